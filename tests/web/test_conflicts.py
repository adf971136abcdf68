import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.editing import services
from experiments.models import Experiment
from experiments.spec import parse_values
from tests.web.samples import CLEAN, CONFIRMED, SPEC, UNREADABLE
from tests.web.test_form import as_shown

BLUE, GREEN = "a { color: blue }", "a { color: green }"


@pytest.fixture
def save(signed_in, experiment):
    """Posts a form that was opened before `others` were stored. Gives the page, and saves it again as it stands."""

    def post(typed, others, then=(CONFIRMED, UNREADABLE), **options):
        url = f"/experiments/{experiment.pk}/edit/"
        opened = as_shown(services.save(experiment, parse_values(SPEC | {"variations": list(then)})))
        stored = services.save(experiment, parse_values(SPEC | {"variations": others, **options})).values()
        page = signed_in.post(url, opened | typed)
        if page.status_code == 200:
            assert Experiment.objects.get().values() == stored
            editor = page.context["editor"]
            assert signed_in.post(url, dict(editor.form.data.lists()) | {"opened": editor.opened}).status_code == 302
        values = Experiment.objects.get().values()
        return page.text, values, {each["name"]: each for each in values["variations"]}

    return post


def test_what_others_changed_and_added_is_kept_beside_what_was_typed(save):
    added = CONFIRMED | {"name": "Added"}
    others = [CLEAN | {"css": BLUE}, UNREADABLE, added]
    page, values, variations = save({"variations-0-request": "Mine"}, others, steps=[{"click": "a"}], watch="6h")
    assert "CSS of “Tint” was changed" in page
    assert "“Added” was added" in page
    assert [variations["Tint"][part] for part in ("request", "css", "expect")] == ["Mine", BLUE, []]
    assert variations["Added"]["expect"][0]["style"] == added["expect"][0]["style"]
    assert (values["steps"][0]["target"], values["watch"]) == ("a", "6h")


def test_where_both_changed_a_field_both_are_shown(save):
    page, _, variations = save({"variations-0-css": GREEN}, [CONFIRMED | {"css": BLUE}, UNREADABLE])
    assert (BLUE in page, GREEN in page, variations["Tint"]["css"]) == (True, True, GREEN)


@pytest.mark.parametrize(
    ("typed", "others", "names"),
    [
        ({}, [CONFIRMED], ["Tint"]),
        ({"variations-1-css": GREEN}, [CONFIRMED], ["Tint", "Dark"]),
        ({"variations-1-DELETE": "on"}, [CONFIRMED, UNREADABLE | {"css": BLUE}], ["Tint", "Dark"]),
        ({"variations-1-DELETE": "on"}, [CONFIRMED | {"css": BLUE}, UNREADABLE], ["Tint"]),
    ],
)
def test_a_removal_never_takes_work_that_was_not_seen(save, typed, others, names):
    page, _, variations = save(typed, others)
    assert "has changed since you opened" in page
    assert list(variations) == names


@pytest.mark.parametrize("typed", [{"variations-0-css": BLUE}, {"opened": "[1]"}, {"opened": '{"experiment": 1}'}])
def test_the_same_change_or_no_mark_is_no_conflict(save, typed):
    assert save(typed, [CONFIRMED | {"css": BLUE}, UNREADABLE])[0] == ""


def test_a_file_with_an_error_comes_back_as_text_and_can_be_chosen_again(signed_in):
    text = "name: Thé\nurl: shop.example\nvariations: [{name: A, request: B}]\n"
    bad = SimpleUploadedFile("shop.yaml", f"{text}colour: red\n".encode("utf-16"))
    form = signed_in.post("/experiments/import/", {"file": bad, "replace": "on"}).context["form"]
    shown = {field.name: field.value() for field in form if field.name != "file"}
    assert shown == {"text": f"{text}colour: red\n", "copied_from": "shop.yaml", "replace": True}
    signed_in.post("/experiments/import/", shown | {"file": SimpleUploadedFile("shop.yaml", text.encode())})
    assert Experiment.objects.get().name == "Thé"
