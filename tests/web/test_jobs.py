"""An experiment's jobs with the real browser, a real database and a scripted model."""

import pytest

from experiments.gate import starting
from experiments.gate.checked import Options
from experiments.running import controls, tasks
from experiments.spec import parse_values
from tests.support.provider import verdict
from tests.support.site import Reply
from tests.web.samples import CLEAN, PAGE, SPEC, UNREADABLE
from visionqa.engine.page import probe
from visionqa.runs import files, inline, jobs, kinds

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def start(project, site):
    def start(*variations, page=PAGE, **options):
        spec = parse_values(SPEC | {"url": site.add("/", page), "variations": list(variations)} | options)
        return starting.start(project, spec, Options(use_model=True, fix=True))

    return start


def test_the_model_writes_and_judges_and_every_call_is_kept(start, provider):
    provider.script({"css": CLEAN["css"], "js": ""}, verdict())
    run = inline.finish(start(CLEAN | {"css": ""}))
    (variation,) = kinds.result(run)["variations"]
    judge = run.calls.last()
    assert (run.status, variation["submitted_status"], variation["css"]) == ("PASS", None, CLEAN["css"])
    assert run.cost_usd == pytest.approx(sum(call.cost_usd for call in run.calls.all()))
    assert run.cost_usd > 0
    assert [files.read_image(image["name"]) for image in judge.images] == provider.chats[1].images
    assert run.variation_runs.get().variation.css == ""


def test_a_bad_key_fails_the_run_and_spares_the_other_variations(start, provider, monkeypatch, settings):
    monkeypatch.setenv("VISIONQA_MODEL_API_KEY", "sk-wrong")
    settings.CONCURRENCY = 1
    run = inline.finish(start(CLEAN, CLEAN | {"name": "Second"}))
    assert (run.state, run.status, len(provider.chats)) == ("failed", "ERROR", 1)
    assert "VISIONQA_MODEL_API_KEY" in run.error


def test_a_spent_budget_asks_nothing(start, provider):
    (variation,) = kinds.result(inline.finish(start(CLEAN, budget_usd=0)))["variations"]
    assert (variation["stop_reason"], provider.chats) == ("budget", [])
    assert variation["status"] != "PASS"


def test_a_page_that_refuses_us_is_an_error_with_its_reason(start, provider):
    result = kinds.result(inline.finish(start(CLEAN, page=Reply("No", 403))))
    assert (result["state"], result["status"], provider.chats) == ("failed", "ERROR", [])
    assert "403" in result["error"]
    assert result["variations"][0]["stop_reason"] == "error"


def test_a_page_that_hangs_by_itself_is_an_error(start, monkeypatch):
    monkeypatch.setattr(probe, "LONG_CALL_SECONDS", 1)
    run = inline.finish(start(CLEAN, page=PAGE + "<script>while (true) {}</script>", settle_seconds=1))
    assert (run.state, run.status, run.error) == ("failed", "ERROR", "The page stopped responding for 1 s.")


def test_credentials_reach_the_site_and_no_result(start, signed_in):
    def guarded(request):
        return PAGE if request.headers.get("x-token") == "hunter2" else Reply("No", 403)

    run = inline.finish(start(CLEAN, page=guarded, access={"headers": {"X-Token": "hunter2"}}))
    assert run.status == "NEEDS_REVIEW"
    assert "hunter2" not in f"{kinds.result(run)}{run.spec}{signed_in.get(run.get_absolute_url()).text}"


def test_a_job_goes_on_from_its_last_saved_iteration(start, project, monkeypatch):
    save = tasks.SavedProgress.save

    def save_and_stop(progress, iteration, views):
        save(progress, iteration, views)
        if iteration.number == 1:
            jobs.hand_back()
            controls.forget(run)

    monkeypatch.setattr(tasks.SavedProgress, "save", save_and_stop)
    run = start(UNREADABLE)
    project.runs.update(inline=False)  # a server's run, whose control another worker reads from storage
    inline.finish(run)
    assert [each["status"] for each in kinds.result(run)["variations"][0]["iterations"]] == ["CRITICAL_DEFECT", "PASS"]
    assert run.events.filter(message__contains="1/5: measuring").count() == 1
