"""An editor's approval makes a later run that finds the same a pass."""

import pytest

from experiments.editing import services
from experiments.gate import starting
from experiments.gate.checked import Options
from experiments.models import Iteration
from experiments.qa import results
from experiments.qa.stopping import stop_after
from experiments.reviewing import approvals, decisions, readiness
from experiments.spec import parse_values
from tests.web.samples import CLEAN, CONFIRMED, PAGE, SPEC
from tests.web.test_decisions import is_listed, say
from tests.web.test_review import act
from visionqa.engine.findings import Change, Defect, Note
from visionqa.engine.trial import Code
from visionqa.reports import shares
from visionqa.runs import tasks
from visionqa.runs.revision import Revision

COVERS = Note(kind="covers", selector=".popup", description="It covers the page.")
CUT = Note(kind="cut", description="Part of the change was not tried.")


def popup(description="Added a pop-up", box=(10, 20, 300, 200)):
    return [Change(kind="added", selector=".popup", description=description, box=box)]


def ran(experiment, **found):
    return ended(services.start_run(experiment), **found)


def ended(run, **found):
    row = run.variation_runs.get()
    found = {"status": "NEEDS_REVIEW", "review": [COVERS], "changes": popup()} | found
    data = approvals.applied(row, results.Iteration(number=1, author="user", code=Code(css=row.variation.css), **found))
    Iteration.objects.create(variation_run=row, number=1, data=data.model_dump(mode="json"))
    row.end(stop_after([data], max_iterations=1, no_fix="No repair."))
    return row


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("", "NEEDS_REVIEW"),
        ("ana+", "PASS"),
        ("Guest+", "NEEDS_REVIEW"),
        ("ana+ ana-", "NEEDS_REVIEW"),
        ("ana- ana+", "PASS"),
        ("bo- ana+", "NEEDS_REVIEW"),
        ("ana+ Guest-", "NEEDS_REVIEW"),
        ("ana+ Guest- Guest+", "PASS"),
    ],
)
def test_it_takes_an_editor_and_no_open_objection(experiment, owner, script, status):
    first = ran(experiment)
    say(first, shares.create(first.run, owner), script)
    later = ran(experiment)
    assert (later.status, later.outdated_by, first.outcome().status) == (status, [], "NEEDS_REVIEW")


@pytest.mark.parametrize(
    ("found", "status", "words"),
    [
        ({"changes": popup(box=(10, 90, 300, 200))}, "PASS", "Approved by ana"),
        ({"changes": popup(box=(10, 20, 300, 600))}, "NEEDS_REVIEW", "the changes to the page differ"),
        ({"changes": popup("Added something else")}, "NEEDS_REVIEW", "the changes to the page differ"),
        ({"changes": []}, "NEEDS_REVIEW", "the changes to the page differ"),
        ({"review": [COVERS, Note(kind="removed", description="Gone")]}, "NEEDS_REVIEW", "the review notes differ"),
        ({"status": "MAJOR_DEFECT", "defects": [Defect(type="flicker", description="x")]}, "MAJOR_DEFECT", "No repair"),
    ],
)
def test_the_run_must_find_the_same(experiment, found, status, words):
    say(ran(experiment), None, "ana+")
    later = ran(experiment, **found)
    assert (later.status, words in later.stop["message"]) == (status, True)


def test_nobody_can_vouch_for_an_untried_part(experiment):
    say(ran(experiment, review=[CUT]), None, "ana+")
    later = ran(experiment, review=[CUT])
    assert (later.status, "was not tried" in later.stop["message"]) == ("NEEDS_REVIEW", True)


@pytest.mark.parametrize(
    "edit",
    [
        {"variations": [CONFIRMED | {"css": "p { top: 0 }"}]},
        {"variations": [CONFIRMED | {"request": "Something else"}]},
        {"viewports": ["desktop"]},
        {"js": "go()"},
    ],
)
def test_it_holds_only_for_what_was_checked(experiment, edit):
    say(ran(experiment), None, "ana+")
    assert ran(services.save(experiment, parse_values(SPEC | edit))).status == "NEEDS_REVIEW"
    assert ran(services.save(experiment, parse_values(SPEC))).status == "PASS"


def test_what_is_approved_on_a_pull_request_passes_there_and_after_the_merge(project):
    def check(**revision):
        return ended(starting.start(project, parse_values(SPEC), Options(revision=Revision(**revision))))

    say(check(branch="popup", pull_request=12), None, "ana+")
    assert [check(branch="popup", pull_request=12).status, check(branch="main").status] == ["PASS", "PASS"]


def test_the_pass_names_its_approver_and_goes_out_of_date_when_they_take_it_back(experiment):
    say(ran(experiment), None, "ana+")
    second = ran(experiment)
    assert (list(map(str, decisions.of(second))), is_listed()) == (["Approved by ana"], False)
    assert "Approved by ana" in readiness.advise(second, second.saved_iterations()).reason
    say(second, None, "ana+")
    third = ran(experiment)
    assert (third.status, third.is_stale_pass) == ("PASS", False)
    say(second, None, "ana-")
    assert third.outdated_by == ["the approval"]


def test_an_approved_variation_passes_strictly_in_a_real_browser(project, site, signed_in, owner):
    spec = parse_values(SPEC | {"url": site.add("/", PAGE), "variations": [CLEAN]})
    experiment = services.import_spec(project, spec, replace=True)

    def check():
        run = services.start_run(experiment, use_model=False)
        tasks.take_jobs()
        return run.variation_runs.get()

    first = check()
    act(signed_in, first, "approve")
    second = check()
    assert [results.exit_code([row.outcome()], strict=True) for row in (first, second)] == [1, 0]
    assert second.outcome().result("")["approved_by"] == owner.get_username()
    assert "This run found the same changes" in signed_in.get(second.run.get_absolute_url()).text
