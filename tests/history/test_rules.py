"""When an experiment's defect is open, fixed, regressed or dismissed."""

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.editing import services
from experiments.qa.results import Ruling
from experiments.running import history
from tests.history.support import DESKTOP, PHONE, check, defect, finish, iteration, states
from visionqa.defects import changes, recording, triage
from visionqa.defects.models import Attempt, Unentered
from visionqa.engine.findings import Note, Status
from visionqa.projects import team
from visionqa.projects.models import Role
from visionqa.runs import lifecycle, recovery
from visionqa.runs.models import Run


def test_a_defect_keeps_its_identity_from_open_to_fixed_to_regressed(experiment, project):
    first = check(experiment, iteration(defect(element="button")))
    second = check(experiment, iteration(defect("#buy", element="button", description="Other words")))
    assert states(project) == {"#buy": "open"}
    fixing = check(experiment, iteration())
    assert project.defects.get().fixed_in == fixing
    assert [change.kind for change in changes.of(fixing)] == ["fixed"]
    last = check(experiment, iteration(defect(element="button")))

    row = project.defects.get()
    assert (row.state, row.occurrence_count, row.fixed_at) == ("regressed", 3, None)
    assert (row.first_seen, row.last_seen) == (first.created_at, last.created_at)
    assert [changes.of(run)[0].kind for run in (first, second, last)] == ["new", "still open", "regressed"]
    assert all(each.run.images.filter(name=each.crop["image"]).exists() for each in row.occurrences.all())


def test_a_repair_fixes_nothing_and_its_own_defects_are_not_entered(experiment, project):
    check(
        experiment,
        iteration(defect()),
        iteration(defect(".new"), number=2, author="fixer"),
        iteration(number=3, author="fixer"),
    )
    assert states(project) == {".buy": "open"}
    assert project.defects.get().occurrences.get().repaired
    assert Attempt.objects.get().ending == "repaired"


def test_of_code_that_the_model_wrote_the_best_counts(experiment, project):
    draft = iteration(defect(), defect(".other"), author="writer")
    check(experiment, draft, iteration(defect(), number=2, author="fixer"))
    assert states(project) == {".buy": "open"}


@pytest.mark.parametrize(
    ("iterations", "how"),
    [
        ([], {}),
        ([iteration(status="ERROR")], {}),
        ([iteration()], {"cancelled": True}),
        ([iteration()], {"viewports": [DESKTOP]}),
        ([iteration(defect("script", type="technical-error"), broken=True)], {}),
        ([iteration(defect("script", type="technical-error"), broken=True), iteration(number=2, author="fixer")], {}),
        ([iteration(review=[Note(kind="cut", description="Too long")], status="NEEDS_REVIEW")], {}),
    ],
    ids=["nothing checked", "error", "cancelled", "other viewport", "broken code", "only its repair ran", "cut"],
)
def test_only_a_completed_check_of_the_same_place_fixes(experiment, project, iterations, how):
    check(experiment, iteration(defect()))
    check(experiment, *iterations, **how)
    assert states(project)[".buy"] == "open"
    check(experiment, iteration(defect()))
    assert states(project)[".buy"] == "open"


LARGE, ELSEWHERE = (0, 0, 64, 64), (40, 40, 20, 20)


@pytest.mark.parametrize(
    ("others", "state"),
    [
        ([defect(".cover", check="covered_control", type="not-clickable")], "open"),
        ([defect(".hero", check="contrast", box=LARGE)], "open"),
        ([defect(f".n{number}", check="contrast", box=ELSEWHERE) for number in range(12)], "open"),
        ([defect(".cover", check="covered_control", type="not-clickable", box=ELSEWHERE)], "fixed"),
        ([defect(".hero", check="gap", type="spacing-issue", box=LARGE)], "fixed"),
        ([defect(".other", check="contrast")], "fixed"),
    ],
    ids=["covered", "folded into its parent", "past the most", "cover elsewhere", "other check", "same size"],
)
def test_a_defect_that_another_may_hide_is_not_fixed(experiment, project, others, state):
    check(experiment, iteration(defect(check="contrast")))
    check(experiment, iteration(*others))
    assert states(project)[".buy"] == state
    check(experiment, iteration())
    assert states(project)[".buy"] == "fixed"


@pytest.mark.parametrize(
    ("view", "expect", "found"),
    [
        ({"page": "https://shop.example/cart"}, [], {"page": "https://shop.example/cart"}),
        ({"checkpoint": "Menu"}, [], {"checkpoint": "Menu"}),
        ({"flicker_ms": 0}, [], {"check": "flicker"}),
        ({}, [{"selector": ".buy", "visible": True}], {"check": "claims"}),
    ],
    ids=["page", "checkpoint", "flicker", "claims"],
)
def test_a_run_that_no_longer_looks_there_fixes_nothing(experiment, project, view, expect, found):
    def run_with(view, expect, *defects):
        experiment.variations.update(options={"expect": expect})
        check(experiment, iteration(*defects), further=[view])

    run_with(view, expect, defect(**found), defect(".plain"))
    run_with({}, [{"selector": ".other", "visible": True}])
    assert states(project) == {".buy": "open", ".plain": "fixed"}
    run_with(view, expect)
    assert states(project)[".buy"] == "fixed"


def test_a_run_that_could_not_be_entered_says_so_and_is_tried_again(experiment, project, signed_in, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(recording, "_settle", lambda row: 1 / 0)
        broken.setattr(recording.logger, "disabled", True)
        run = check(experiment, iteration(defect()))
        recovery.sweep()
    pages = [run.get_absolute_url(), "/defects/"]
    assert (run.state, states(project)) == ("finished", {})
    assert all("could not be entered" in signed_in.get(page).text for page in pages)

    Unentered.objects.update(due_at=run.finished_at)
    recovery.sweep()
    assert states(project) == {".buy": "open"}
    assert not any("could not be entered" in signed_in.get(page).text for page in pages)


def test_another_variation_fixes_nothing_but_a_renamed_one_does(experiment, project):
    check(experiment, iteration(defect()))
    original = experiment.variations.get()
    experiment.variations.update(is_removed=True)
    experiment.variations.create(position=0, name="Other", request="Anything", css="a {}")
    check(experiment, iteration())
    assert states(project) == {".buy": "open"}
    experiment.variations.update(is_removed=True)
    experiment.variations.filter(pk=original.pk).update(is_removed=False, name="Renamed")
    check(experiment, iteration())
    assert states(project) == {".buy": "fixed"}


def test_only_a_judge_can_miss_what_a_judge_saw(experiment, project):
    check(experiment, iteration(defect(source="model"), judged=True))
    check(experiment, iteration())
    check(experiment, iteration(judged=True, ruling=Ruling(Status.NEEDS_REVIEW, [], "Cannot tell.", False, [])))
    assert states(project) == {".buy": "open"}
    check(experiment, iteration(judged=True))
    assert states(project) == {".buy": "fixed"}


def test_the_order_of_closing_and_closing_twice_change_nothing(experiment, project):
    @settings(max_examples=20)
    @given(st.lists(st.booleans(), min_size=2, max_size=5).filter(any), st.randoms(use_true_random=False))
    def holds(has_defect, random):
        with transaction.atomic():
            runs = [(services.start_run(experiment), found) for found in has_defect]
            for run, found in random.sample(runs, len(runs)):
                closed = finish(run, iteration(*[defect()] * found))
                lifecycle.run_closed.send(Run, run=closed)
            row, since_first = project.defects.get(), has_defect[has_defect.index(True) :]
            assert row.state == ("open" if all(since_first) else "regressed" if has_defect[-1] else "fixed")
            times = [run.created_at for run, found in runs if found]
            assert (row.first_seen, row.last_seen, row.occurrence_count) == (times[0], times[-1], len(times))
            assert Attempt.objects.count() == len(runs)
            transaction.set_rollback(True)

    holds()


def test_a_dismissal_holds_for_its_own_place_and_undoing_it_shows_what_happened_since(experiment, project, owner):
    run = check(experiment, iteration(defect()))
    variation, ids = run.variation_runs.get(), [project.defects.get().pk]
    with pytest.raises(triage.Refused, match="Give a reason"):
        triage.apply(owner, ids, "dismiss", reason=" ")
    triage.apply(owner, ids, "dismiss", reason="Brand colours")
    asked = [defect(), defect(viewport=DESKTOP), defect(".other"), defect(type="not-clickable", viewport=PHONE)]
    assert [history.is_dismissed(variation, each) for each in asked] == [True, False, False, False]

    check(experiment, iteration())
    check(experiment, iteration(defect(dismissed=True), status="PASS"))
    assert states(project) == {".buy": "dismissed"}
    triage.apply(owner, ids, "restore")
    assert states(project) == {".buy": "regressed"}
    assert not history.is_dismissed(variation, defect())
    assert [each.text for each in project.defects.get().decisions.all()] == [
        "Undid the dismissal",
        "Dismissed: Brand colours",
    ]


def test_a_member_who_leaves_hands_back_their_defects(experiment, project, owner):
    check(experiment, iteration(defect(), defect(".other")))
    member = project.memberships.create(user=User.objects.create_user("ana"), role=Role.EDITOR)
    for row, name in zip(project.defects.all(), ["ana", "owner"], strict=True):
        triage.apply(owner, [row.pk], "assign", assignee=name)
    team.remove(member)
    assert [row.assignee for row in project.defects.all()] == [None, owner]


def test_only_a_run_in_its_own_engine_fixes_a_defect(experiment, project):
    check(experiment, iteration(defect(browser="firefox")), browser="firefox")
    check(experiment, iteration())
    row = project.defects.get()
    assert (row.state, row.viewport, row.size) == ("open", f"{PHONE} in Firefox", PHONE)
    check(experiment, iteration(), browser="firefox")
    assert states(project) == {".buy": "fixed"}
