"""What a branch's run may touch, and what it takes from the team's experiment."""

from datetime import timedelta

import pytest
from django.utils import timezone

from experiments.gate import starting
from experiments.gate.checked import Options
from experiments.models import Experiment, Review, VariationRun
from experiments.reviewing import reviews
from experiments.running import history
from experiments.spec import parse_values
from tests.web.samples import CLEAN, CONFIRMED, SPEC, UNREADABLE, finish_with_repair
from visionqa.data import tasks
from visionqa.defects import triage
from visionqa.defects.models import TrackedDefect
from visionqa.reports import digest
from visionqa.runs import kinds
from visionqa.runs.models import Run
from visionqa.runs.revision import Revision

MAIN = Revision(commit="aaa111", branch="main")
BRANCH = Revision(commit="bbb222", branch="bar", pull_request=12)


@pytest.fixture
def check(project):
    def start(revision=MAIN, only=(), **values):
        return starting.start(project, parse_values(SPEC | values), Options(only=only, revision=revision))

    return start


@pytest.fixture
def get(client, api_key):
    return lambda path: client.get(f"/api/v1{path}", headers=api_key).json()


def test_a_branch_changes_nothing_that_the_team_sees(check, get):
    main = finish_with_repair(check(access={"username": "me", "password": "stored"}))
    paths = ["/experiments", f"/experiments/{main.experiment_run.experiment_id}", "/experiments/undecided", "/defects"]
    before = [get(path) for path in [*paths, f"/runs/{main.pk}"]]
    changed = check(BRANCH, variations=[UNREADABLE], watch="daily")
    assert changed.secrets.open()["password"] == "stored"
    assert not check(BRANCH, url="https://other.example/").secrets
    finish_with_repair(changed, "other words")
    finish_with_repair(check(BRANCH, name="New"))
    assert [get(path) for path in [*paths, f"/runs/{main.pk}"]] == before
    assert not any(each.access or each.next_check_at for each in Experiment.objects.exclude(draft=""))


def test_a_branchs_pass_is_not_out_of_date_for_differing_from_the_teams_code(check):
    check()
    result = kinds.result(finish_with_repair(check(BRANCH, variations=[CLEAN | {"css": "a { color: red }"}])))
    assert (result["is_stale_pass"], result["variations"][0]["outdated_by"]) == (False, [])
    assert [result[key] for key in ("commit", "branch", "pull_request", "is_draft")] == ["bbb222", "bar", 12, True]


def test_what_the_team_dismissed_does_not_fail_a_branch(check, owner):
    defect = finish_with_repair(check()).variation_runs.get().saved_iterations()[0].defects[0]
    row = check(BRANCH).variation_runs.get()
    assert not history.is_dismissed(row, defect)
    triage.apply(owner, [TrackedDefect.objects.get().pk], "dismiss", reason="Meant")
    assert history.is_dismissed(row, defect)


@pytest.mark.parametrize(("first", "then"), [(MAIN, BRANCH), (BRANCH, MAIN)])
def test_a_decision_follows_unchanged_code_across_the_merge(check, owner, first, then):
    own = CONFIRMED | {"css": "a { color: blue }"}
    row = finish_with_repair(check(first, variations=[own])).variation_runs.get()
    reviews.record(row, reviews.Reviewer.of(owner), "approve")

    def decided(variation):
        result = kinds.result(finish_with_repair(check(then, variations=[variation])))
        return [each["name"] for each in result["variations"][0]["decision"]]

    assert decided(own) == ["owner"]
    assert decided(own | {"request": "Something else"}) == decided(own | {"css": "b { color: blue }"}) == []


def test_only_keeps_the_other_variations_and_says_that_it_checked_a_part(check):
    run = finish_with_repair(check(only=["dark"], variations=[CLEAN, UNREADABLE]))
    assert [each["name"] for each in run.spec["variations"]] == [run.variation_runs.get().name] == ["Dark"]
    assert [each.name for each in Experiment.objects.get().current_variations] == ["Tint", "Dark"]
    assert digest.verdict(run) == "Pass after repair for 1 of 2 variations"


@pytest.mark.parametrize(
    ("query", "branches"),
    [
        ("", ["bar", "main"]),
        ("branch=main", ["main"]),
        ("pull_request=%2312", ["bar"]),
        ("commit=+AAA", ["main"]),
        ("branch=bar&commit=aaa", []),
        ("pull_request=twelve", []),
        ("branch=%00", []),
    ],
)
def test_runs_are_found_by_their_revision(check, get, signed_in, query, branches):
    check(), check(BRANCH)
    assert [run["branch"] for run in get(f"/runs?{query}")["items"]] == branches
    assert [run.branch for run in signed_in.get(f"/runs/?{query}").context["page"]] == branches


def test_old_drafts_are_pruned_unless_a_person_has_reviewed_them(check, project, owner):
    def aged(run, days):
        Run.objects.filter(pk=finish_with_repair(run).pk).update(finished_at=timezone.now() - timedelta(days=days))
        return run.pk

    def of_a_watch():
        return starting.start(project, parse_values(SPEC), Options(), draft="a watch")

    kept = {aged(check(), 400), aged(check(BRANCH), 29), aged(of_a_watch(), 1)}
    aged(check(BRANCH), 31), aged(of_a_watch(), 3), aged(check(Revision(branch="long-gone")), 31)
    kept.add(reviewed := aged(check(Revision(branch="reviewed")), 31))
    row = VariationRun.objects.get(run=reviewed)
    Review.objects.create(variation=row.variation, variation_run=row, action="comment", name="Ada", user=owner)
    assert (tasks.plan().leftovers["old drafts"], tasks.prune().leftovers["old drafts"]) == (3, 3)
    assert set(Run.objects.values_list("pk", flat=True)) == kept
    assert {one.draft for one in Experiment.objects.all()} == {"", "pull request 12", "a watch", "branch reviewed"}
