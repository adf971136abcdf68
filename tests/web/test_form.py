import pytest
from django.db import connection

from experiments.editing import services
from experiments.editing.claims import PARTS
from experiments.editing.fields import ExperimentForm, VariationForm
from experiments.editing.forms import ExperimentEditor
from experiments.editing.rows import STEP_PARTS
from experiments.models import Experiment
from experiments.spec import ExperimentSpec, VariationSpec, parse_values
from tests.web.samples import CLEAN, SPEC, UNREADABLE
from visionqa.engine.browser.options import Access
from visionqa.engine.trial import Claim
from visionqa.projects import accounts
from visionqa.projects.forms import AccessForm
from visionqa.projects.models import Project

NEW = "/experiments/new/"


def typed(*variations, **fields):
    data = {"name": "Teapots", "url": "shop.example", "variations-INITIAL_FORMS": 0, **fields}
    for index, variation in enumerate(variations or [CLEAN]):
        data |= {f"variations-{index}-{name}": value for name, value in variation.items()}
        data["variations-TOTAL_FORMS"] = index + 1
    return data


def as_shown(experiment):
    """What a browser posts for the edit page, untouched."""
    editor = ExperimentEditor(experiment, Project.objects.all())
    forms = [editor.form, editor.access, editor.variations.management_form, *editor.variations]
    data = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    for name in [name for name in data if name.endswith(("-expect", "steps"))]:
        rows = data.pop(name)
        data |= {f"{name}-{part}": [row[part] for row in rows] for part in (STEP_PARTS if "steps" in name else PARTS)}
    return data | {"opened": editor.opened}


def test_the_form_has_a_field_for_every_option():
    assert ExperimentSpec.model_fields.keys() - {"access", "variations"} <= ExperimentForm.base_fields.keys()
    assert VariationSpec.model_fields.keys() <= VariationForm.base_fields.keys()
    assert Access.model_fields.keys() <= AccessForm.base_fields.keys()


def test_input_as_people_type_it_just_works(signed_in):
    pasted = CLEAN | {"css": "<style>\r\na { color: red }\r\nb { color: red }\r\n</style>"}
    signed_in.post(NEW, typed(pasted, {}, viewports="Desktop, 400 x 700", budget_usd="$1"))
    values = Experiment.objects.get().values()
    assert (values["url"], values["budget_usd"]) == ("https://shop.example", 1)
    assert [viewport["width"] for viewport in values["viewports"]] == [1280, 400]
    assert [variation["css"] for variation in values["variations"]] == ["a { color: red }\nb { color: red }"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"url": "file:///tmp/page.html"}, "Page address: must be an http or https address"),
        ({"viewports": "99999x800"}, "Viewports, entry 1: the width of 99999x800"),
        ({"name": ""}, "Name: is missing"),
        ({"budget_usd": "lots"}, "must be a number"),
        ({"variations-0-request": ""}, "What should it do: is missing"),
        ({"variations-0-expect-selector": ".offer"}, "Expect, entry 1: says nothing to check"),
        ({"variations-0-expect-style": "green"}, "as CSS, such as"),
        ({"variations-0-expect-text": "Buy"}, "its selector is empty"),
        ({"variations-0-DELETE": "on"}, "variations: needs at least 1"),
        ({"steps-action": ["click", "wait"], "steps-target": ["a", "99s"]}, "Steps, entry 2: waits for more"),
        ({"variations-0-url": "shop.example/?v=2"}, "has both code and a url"),
        (
            {
                "variations-0-expect-selector": "a",
                "variations-0-expect-text": "b",
                "variations-0-expect-checkpoint": "c",
            },
            "no step has",
        ),
        ({"control_cookies": "arm"}, "must be written as name=value"),
        ({"watch": "6"}, "with its unit"),
        ({"watch": "0.5m"}, "between 1 minute and 30 days"),
        ({"access-password": "secret"}, "has a password but no username"),
        ({"access-headers": "token"}, "Name: value"),
        ({"access-storage_state": "{"}, "not valid JSON"),
    ],
)
def test_bad_input_names_field_and_cause_and_loses_nothing(signed_in, fields, message):
    page = signed_in.post(NEW, typed() | fields).text
    assert message in page
    assert CLEAN["css"] in page
    assert not Experiment.objects.exists()


def test_claims_are_typed_as_rows_and_blank_rows_are_left_out(signed_in):
    rows = {
        "expect-selector": [" .offer", "", "h1"],
        "expect-style": ["{color:#111; background: url('a;b');}", "", ""],
        "expect-text": ["", "", "Teapots"],
        "expect-visible": ["", "", "no"],
    }
    signed_in.post(NEW, typed(CLEAN | rows))
    assert services.spec_of(Experiment.objects.get()).variations[0].expect == [
        Claim(selector=".offer", style={"color": "#111", "background": 'url("a;b")'}),
        Claim(selector="h1", text="Teapots", visible=False),
    ]


def test_an_error_lands_on_its_own_variation_after_one_is_removed(signed_in):
    response = signed_in.post(NEW, typed(CLEAN | {"DELETE": "on"}, CLEAN | {"request": ""}))
    assert list(response.context["editor"].variations.forms[1].errors) == ["request"]


def test_saving_the_edit_page_untouched_changes_nothing(signed_in, project):
    options = {"viewports": ["tablet", "phone 390x844"], "ignore": [".ad", "#a, #b"], "third_party": "block"}
    claims = [{"selector": "a[href='#x']", "text": "yes: 1.10"}, {"selector": "#b", "visible": False}]
    options |= {
        "steps": [{"type": "#q", "text": " tea\n"}, {"checkpoint": "Found"}],
        "urls": ["http://127.0.0.1:1/a", "http://127.0.0.1:1/b"],
        "platform": "vwo",
        "inject": "settled",
        "css": "b {}",
        "js": "go()",
        "control_cookies": {"arm": "0", "x": "a=b"},
        "analytics_urls": ["/collect", "/t/*"],
        "watch": "every 90 minutes",
    }
    claims[0]["checkpoint"] = "Found"
    preview = {"name": "Live", "request": "Tint it", "url": "http://127.0.0.1:1/?v=2", "cookies": {"arm": "1"}}
    variations = [UNREADABLE, CLEAN | {"expect": claims}, preview]
    spec = parse_values(SPEC | options | {"variations": variations, "access": {"cookies": {"id": "7"}}})
    experiment = services.save(Experiment(project=project), spec)
    before = experiment.values()
    assert signed_in.post(f"/experiments/{experiment.pk}/edit/", as_shown(experiment)).status_code == 302
    experiment.refresh_from_db()
    assert (experiment.values(), experiment.access.open()) == (before, {"cookies": {"id": "7"}})


def test_a_renamed_variation_keeps_its_history_and_earlier_runs_keep_their_spec(signed_in, experiment, run):
    signed_in.post(f"/experiments/{experiment.pk}/edit/", as_shown(experiment) | {"variations-0-name": "Amber"})
    run.refresh_from_db()
    assert run.variation_runs.get().variation.name == "Amber"
    assert run.spec["variations"][0]["name"] == "Tint"


def test_credentials_are_stored_encrypted_and_never_shown(signed_in):
    secrets = {"access-username": "qa", "access-password": "hunter2", "access-cookies": "a=hunter2; b=c=d"}
    page = signed_in.post(NEW, typed(run="", **secrets), follow=True)
    experiment = Experiment.objects.get()
    assert experiment.access.open()["cookies"] == {"a": "hunter2", "b": "c=d"}
    assert "hunter2" not in page.text + signed_in.get(f"/experiments/{experiment.pk}/edit/").text
    assert "hunter2" not in "".join(connection.connection.iterdump())


def test_stored_credentials_do_not_follow_the_address_to_another_site(signed_in, project):
    experiment = services.save(Experiment(project=project), parse_values(SPEC | {"access": {"username": "qa"}}))
    url, moved = f"/experiments/{experiment.pk}/edit/", as_shown(experiment) | {"url": "other.example"}
    assert (
        "were removed, since the address is now on https://other.example"
        in signed_in.post(url, moved, follow=True).text
    )
    experiment.refresh_from_db()
    assert (experiment.url, experiment.access.open()) == ("https://other.example", {})


def test_a_name_in_use_is_refused(signed_in, experiment):
    assert "has this name" in signed_in.post(NEW, typed()).text


def test_someone_in_two_projects_chooses_one(signed_in, owner):
    second = accounts.create_project("Second", owner)
    signed_in.post(NEW, typed(project=second.pk))
    assert Experiment.objects.get().project == second
