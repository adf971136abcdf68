import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from crawls.kind import KIND
from tests.web.samples import PNG
from visionqa.defects.observations import Observation
from visionqa.engine.errors import BrowserError, BrowserLost
from visionqa.engine.llm import Call, Picture, Prompt
from visionqa.projects import accounts
from visionqa.projects.sealed import Sealed
from visionqa.runs import broker, events, files, inline, jobs, kinds, lifecycle, recovery, status, tasks
from visionqa.runs.ledger import RunLedger
from visionqa.runs.models import Job, State

behaviour = {}


def task(given):
    behaviour["task"](given)


@pytest.fixture
def start(project, monkeypatch):
    """Starts a run of no particular kind, whose task is any function."""
    kind = replace(KIND, jobs={"any": task}, conclude=lambda run: "PASS", observe=lambda run: Observation("", ""))
    monkeypatch.setitem(kinds._registered, "any", lambda: kind)

    def start(function, budget_usd=1, **options):
        monkeypatch.setitem(behaviour, "task", function)
        return lifecycle.start("any", task, project=project, title="Run", spec={}, budget_usd=budget_usd, **options)

    return start


@pytest.fixture
def sent(monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "call_workers", lambda: sent.append("call"))
    return sent


def perform(run):
    jobs.perform(run.jobs.first().pk)
    run.refresh_from_db()
    return run


def lapse(**fields):
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1), **fields)


def test_a_job_delivered_twice_is_done_once(start):
    done = []
    run = start(lambda given: (done.append(1), jobs.perform(given.job.pk)))
    perform(perform(run))
    assert (done, run.state, run.status) == ([1], State.FINISHED, "PASS")
    assert [event["kind"] for event in events.since(run.pk, 0)] == ["closed"]


def test_the_last_job_closes_the_run_and_erases_its_secrets(start):
    run = start(lambda given: lifecycle.add_job(given.run, task, "part"), secrets=Sealed.of({"password": "x"}))
    assert (perform(run).state, run.secrets.open()) == (State.RUNNING, {"password": "x"})
    jobs.perform(run.jobs.get(key="part").pk)
    run.refresh_from_db()
    assert (run.state, run.secrets.open(), run.jobs.count()) == (State.FINISHED, {}, 2)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (BrowserError("The page answered 403."), "The page answered 403."),
        (OSError(28, "No space left on device"), "No space left on device"),
        (KeyError("hunter2"), "unexpected KeyError"),
    ],
)
def test_a_task_that_raises_fails_its_run_with_a_reason(start, error, message):
    def fail(given):
        raise error

    run = perform(start(fail))
    assert run.state == State.FAILED
    assert message in run.error
    assert "hunter2" not in run.error


def test_cancelling_a_queued_run_needs_no_worker(start):
    run = start(pytest.fail)
    lifecycle.cancel(run)
    assert perform(run).state == State.CANCELLED


def test_a_running_job_sees_the_cancel(start):
    seen = []
    run = start(lambda given: seen.extend([given.cancelled(), lifecycle.cancel(given.run), given.cancelled()]))
    assert (perform(run).state, seen) == (State.CANCELLED, [False, None, True])


def test_cancelling_a_closed_run_changes_nothing(start):
    run = perform(start(lambda given: None))
    lifecycle.cancel(run)
    assert perform(run).state == State.FINISHED


def test_a_job_whose_lease_lapsed_is_queued_again_and_its_old_holder_saves_nothing(start, sent):
    def stall(given):
        lapse()
        recovery.sweep()
        with given.saving():
            pytest.fail("saved without the lease")

    run = perform(start(stall))
    job = run.jobs.get()
    assert (job.state, sent, run.state) == (State.QUEUED, ["call"], State.RUNNING)


def test_a_job_that_keeps_killing_its_worker_fails(start, sent):
    run = start(pytest.fail)
    lapse(state=State.RUNNING, attempts=jobs.MAX_ATTEMPTS)
    recovery.sweep()
    run.refresh_from_db()
    assert (run.state, sent) == (State.FAILED, [])


def test_a_run_that_cannot_be_closed_does_not_hold_up_the_sweep(start, sent, monkeypatch):
    broken, sound = start(pytest.fail), start(pytest.fail)
    lapse(state=State.RUNNING)
    broken.jobs.update(attempts=jobs.MAX_ATTEMPTS)
    monkeypatch.setattr(lifecycle, "kind_of", lambda run: 1 / 0)
    monkeypatch.setattr(recovery.logger, "disabled", True)
    recovery.sweep()
    assert (sound.jobs.get().state, sent) == (State.QUEUED, ["call"])


def test_a_sweep_calls_workers_for_waiting_runs_but_never_for_a_commands(start, sent):
    done = []
    served, own = (start(lambda given: done.append(given.run), inline=inline) for inline in (False, True))
    recovery.sweep()
    tasks.take_jobs()
    assert (sent, done) == (["call"], [served])
    lapse()
    recovery.sweep()
    own.refresh_from_db()
    assert own.state == State.FAILED


def test_one_projects_backlog_does_not_starve_anothers_run(start, owner):
    done = []
    backlog = [start(lambda given: done.append(given.run.pk)) for _ in range(5)]
    single = lifecycle.start(
        "any", task, project=accounts.create_project("Other", owner), title="", spec={}, budget_usd=1
    )
    tasks.take_jobs()
    assert single.pk in done[:2]
    assert [pk for pk in done if pk != single.pk] == [run.pk for run in backlog]


def test_a_transient_run_waits_behind_no_other_and_is_in_no_list(start, project, monkeypatch):
    waiting, transient = (start(lambda given: None, transient=transient) for transient in (False, True))
    assert status.current().queued == 1
    monkeypatch.setitem(tasks._slots, False, threading.Semaphore(0))
    tasks.take_jobs()
    transient.refresh_from_db()
    assert (transient.state, transient.status) == (State.FINISHED, "")
    assert list(project.runs.values_list("pk", "state")) == [(waiting.pk, State.QUEUED)]


def test_a_waiting_run_says_why(start):
    first, second = start(pytest.fail), start(pytest.fail)
    assert status.waiting(second) == "Waiting for a worker: none is running"
    status.check_in(slots=1, busy=1, schedules=False)
    first.jobs.update(state=State.RUNNING)
    assert (status.waiting(first), status.waiting(second)) == (None, "Waiting for a worker: all are busy")


def test_a_browser_that_keeps_crashing_ends_in_an_error(start):
    def crash(given):
        raise BrowserLost("The browser crashed.")

    run = start(crash)
    tasks.take_jobs()
    run.refresh_from_db()
    assert (run.state, run.error) == (State.FAILED, "The browser crashed. The run was tried 3 times.")


def test_a_saved_reply_answers_only_the_same_question_of_a_later_attempt(start):
    prompt, recalled = Prompt("judge", "", "The button is orange"), []

    def ask(given):
        ledger = RunLedger(given)
        if given.job.attempts == 1:
            ledger.record(Call(prompt, "m", reply="Cut o", error="Cut off"))
            ledger.record(Call(prompt, "m", reply="Yes"))
            recalled.append(ledger.recall(prompt))
            raise BrowserLost
        recalled.extend(map(ledger.recall, [Prompt("judge", "", "The button is gone"), prompt, prompt]))

    start(ask)
    tasks.take_jobs()
    assert recalled == [None, None, "Yes", None]


@pytest.mark.django_db(transaction=True)
def test_jobs_side_by_side_cannot_overspend_and_number_their_events_without_gaps(start):
    together, granted, told = threading.Barrier(3, timeout=60), [], []

    def spend(given):
        if not given.key:
            for key in "abc":
                lifecycle.add_job(given.run, task, key)
            return
        together.wait()
        granted.append(RunLedger(given).reserve("m", 0.4))
        for _ in range(5):
            given.emit("step", given.key)
        together.wait()

    run = inline.finish(start(spend, inline=True), told.append)
    assert (run.state, sorted(granted)) == (State.FINISHED, [False, True, True])
    assert [event["number"] for event in told] == list(range(1, 17))


def test_a_call_is_kept_whole_and_frees_what_it_did_not_spend(start):
    prompt, granted = Prompt("judge", "Be fair", "Is it met?", [Picture(PNG, "After")]), []

    def ask(given):
        ledger = RunLedger(given, "Orange")
        for _ in range(3):
            granted.append(ledger.reserve("m", 0.6))
            if granted[-1]:
                ledger.record(Call(prompt, "m", 0.6, "Yes", input_tokens=7, output_tokens=2, cost_usd=0.25))

    run = perform(start(ask))
    call = run.calls.first()
    assert (granted, run.cost_usd) == ([True, True, False], 0.5)
    assert (call.instructions, call.prompt, call.reply, call.input_tokens) == ("Be fair", "Is it met?", "Yes", 7)
    assert files.read_image(call.images[0]["name"]) == PNG


def test_an_unknown_price_is_never_zero(start):
    run = perform(start(lambda given: RunLedger(given).record(Call(Prompt("judge", "", ""), "m", cost_usd=None))))
    assert run.cost_usd is None
