"""Several people decide on one variation."""

import pytest
from django.test import Client

from experiments.editing import services
from experiments.models import Experiment
from experiments.reviewing import decisions, reviews
from experiments.spec import parse_values
from tests.web.samples import CONFIRMED, SPEC, finish_with_repair
from tests.web.test_review import REPAIR, act, checked, edit_code
from visionqa.reports import shares


def say(row, link, script):
    """Such as "ana- Guest+": a name with a capital is a guest's, + approves, - objects, and ! adopts."""
    for word in script.split():
        reviewer = reviews.Reviewer(word[:-1], share=link if word[0].isupper() else None)
        reviews.record(row, reviewer, {"+": "approve", "-": "reject", "!": "adopt"}[word[-1]], f"So says {word}")


def is_listed():
    return bool(decisions.undecided(Experiment.objects.all()))


@pytest.mark.parametrize(
    ("status", "script", "listed"),
    [
        ("CRITICAL_DEFECT", "Guest+", True),
        ("CRITICAL_DEFECT", "ana- Guest+", True),
        ("CRITICAL_DEFECT", "Guest+ ana-", False),
        ("CRITICAL_DEFECT", "ana- bo+", True),
        ("CRITICAL_DEFECT", "ana- ana+", False),
        ("NEEDS_REVIEW", "Guest+", False),
        ("NEEDS_REVIEW", "Other- Guest+", True),
        ("PASS", "Guest-", True),
        ("PASS", "Guest- ana+", True),
        ("PASS", "Guest- ana-", False),
        ("PASS", "Guest- GUEST+", False),
        ("repaired", "Guest- ana+", True),
        ("repaired", "ana- ana+", True),
        ("repaired", "Guest- Guest+", True),
        ("repaired", "Guest- Guest+ ana!", False),
        ("repaired", "Guest- ana+ ana!", True),
    ],
)
def test_what_needs_a_decision(experiment, owner, status, script, listed):
    if status == "repaired":
        row = finish_with_repair(services.start_run(experiment)).variation_runs.get()
    else:
        row = checked(experiment, status)
    say(row, shares.create(row.run, owner), script)
    assert is_listed() is listed


def test_every_decision_is_shown_with_its_comment_but_a_link_shows_no_comments(run, owner, signed_in, api_key):
    row, link = finish_with_repair(run).variation_runs.get(), shares.create(run, owner)
    say(row, link, "ana- Other- Guest+")
    names = ["Rejected by ana", "Changes asked for by Other (guest)", "Approved by Guest (guest)"]
    pages = ["/", run.get_absolute_url(), row.get_absolute_url(), row.variation.experiment.get_absolute_url()]
    for page in pages + [f"{run.get_absolute_url()}report.{each}" for each in ("html", "md", "csv")]:
        text = signed_in.get(page).text
        assert all(words in text for words in [*names, "So says ana-", "So says Other-", "So says Guest+"]), page
    for page in ("", "report.html", "report.md", "report.csv", "report.json"):
        text = Client().get(link.get_absolute_url() + page).text
        assert ("So says" in text, "Other" in text) == (False, True), page
    standing = signed_in.get(f"/api/v1/runs/{run.pk}", headers=api_key).json()["variations"][0]["decision"]
    assert [(each["action"], each["is_guest"], each["text"]) for each in standing] == [
        ("reject", True, "So says Other-"),
        ("reject", False, "So says ana-"),
        ("approve", True, "So says Guest+"),
    ]


def test_an_objection_stays_in_sight_until_it_is_answered(experiment, owner, signed_in):
    row = checked(experiment, "PASS")
    say(row, shares.create(row.run, owner), "Guest-")
    say(row, shares.create(row.run, owner), "Guest+")  # the same name, through another link
    objection = row.reviews.get(action="reject")
    services.save(experiment, parse_values(SPEC | {"viewports": ["desktop"]}))
    row = checked(experiment, "PASS")
    assert [each.review for each in decisions.of(row) if each.stands] == [objection]
    assert "Write your answer" in act(signed_in, row, "", objection=objection.pk)
    assert "no such objection" in act(signed_in, row, "", objection=objection.pk + 1, text="Agreed")
    assert is_listed()
    assert "(guest), answered by owner" in act(signed_in, row, "", objection=objection.pk, text="Agreed by phone")
    assert not is_listed()


def test_an_edit_does_not_hide_an_objection(experiment, owner):
    say(checked(experiment, "PASS"), None, "ana- bo+")
    edit_code(experiment, "b { color: red }")
    say(row := checked(experiment, "PASS"), None, "cy+")
    assert list(map(str, decisions.of(row))) == ["Approved by cy", "Rejected by ana, lapsed: the code changed"]


def test_an_adoption_can_be_undone_until_the_code_is_edited(experiment, run, signed_in):
    row = finish_with_repair(run).variation_runs.get()
    pages = [run.get_absolute_url(), row.get_absolute_url(), experiment.get_absolute_url()]

    def state():
        (offered,) = {"Restore your own code" in signed_in.get(page).text for page in pages}
        return experiment.variations.get().css, offered

    act(signed_in, row, "adopt")
    assert state() == (REPAIR, True)
    act(signed_in, row, "revert")
    assert state() == (CONFIRMED["css"], False)
    act(signed_in, row, "adopt")
    edit_code(experiment, "b { color: red }")
    assert "no longer that which was adopted" in act(signed_in, row, "revert")
    assert state() == ("b { color: red }", False)
