"""When a watched experiment is checked, and who is told."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from experiments.editing import services
from experiments.models import Experiment
from experiments.running import verdicts, watching
from experiments.spec import dump_yaml, parse_text, parse_values
from tests.history.support import check, defect, finish, iteration
from tests.web.samples import CLEAN, SPEC
from visionqa.reports import webhooks
from visionqa.runs.models import Run


@pytest.fixture
def experiment(project):
    return services.save(Experiment(project=project), parse_values(SPEC | {"watch": "hourly"}))


def after_downtime():
    Experiment.objects.exclude(next_check_at=None).update(next_check_at=timezone.now() - timedelta(days=3))
    watching.start_due()
    return Run.objects.first()


@pytest.mark.parametrize(
    ("written", "meant"), [("Daily", "1d"), ("every 2 hours", "2h"), ("1.5h", "90m"), ("weekly", "7d"), ("off", "")]
)
def test_a_schedule_is_read_as_people_write_it(written, meant):
    spec = parse_text(dump_yaml(parse_values(SPEC)) + f"watch: {written}")
    assert spec.watch == parse_text(dump_yaml(spec)).watch == meant


def test_missed_checks_make_one_run_and_none_starts_beside_another(experiment):
    watching.start_due()
    assert not Run.objects.exists()
    run = after_downtime()
    assert after_downtime() == run
    finish(run, iteration())
    watching.start_due()
    assert Run.objects.count() == 1
    assert after_downtime() != run


def test_archived_experiments_and_copies_are_not_checked(experiment):
    services.duplicate(experiment)
    services.set_archived(experiment, True)
    assert after_downtime() is None


def test_only_a_changed_verdict_is_announced(experiment, project, site, signed_in):
    webhook, _ = webhooks.create(project, site.add("/hook", "ok"), "")
    check(experiment, iteration())
    finish(after_downtime(), iteration())
    finish(after_downtime(), iteration(defect()), cancelled=True)
    assert "Verdicts that changed" not in signed_in.get("/").text
    broken = finish(after_downtime(), iteration(defect()), iteration(number=2, author="measurement"))
    finish(after_downtime(), iteration(defect()))
    changed, by_hand = (json.loads(delivery.body) for delivery in webhook.deliveries.all())
    assert (by_hand["type"], changed["type"]) == ("run.finished", "verdict.changed")
    assert "Tint: Pass → Critical defect" in changed["text"]
    for url in ("/", experiment.get_absolute_url(), broken.get_absolute_url()):
        assert "Tint: was pass, now" in signed_in.get(url).text


def test_only_a_scheduled_run_of_the_same_request_may_reuse_answers(experiment):
    def remembered(run):
        count = len(verdicts.earlier_outcomes(run.variation_runs.get()))
        finish(run, iteration())
        return count

    check(experiment, iteration())
    assert [remembered(after_downtime()), remembered(services.start_run(experiment))] == [1, 0]
    services.save(experiment, parse_values(SPEC | {"watch": "1h", "variations": [CLEAN | {"request": "Hide it"}]}))
    assert remembered(after_downtime()) == 0


def test_the_page_and_the_api_set_the_schedule(experiment, signed_in, api_key):
    page, api = f"/experiments/{experiment.pk}/watch/", f"/api/v1/experiments/{experiment.pk}"
    assert "with its unit" in signed_in.post(page, {"every": "soon"}, follow=True).text
    assert "Start watching" in signed_in.post(page, {"every": "1h", "stop": ""}, follow=True).text
    assert signed_in.get(api, headers=api_key).json()["next_check_at"] is None
    assert signed_in.put(f"{api}/watch", {"every": "0m"}, "application/json", headers=api_key).status_code == 422
    assert (
        signed_in.put(f"{api}/watch", {"every": "daily"}, "application/json", headers=api_key).json()["watch"] == "1d"
    )
    assert "Checked every 1d" in signed_in.get(experiment.get_absolute_url()).text


@pytest.mark.parametrize("was_run_by_hand", [False, True])
def test_a_schedules_first_failure_is_announced_once(was_run_by_hand, experiment, project, site, signed_in):
    if was_run_by_hand:
        check(experiment, iteration(defect()))
    webhook, _ = webhooks.create(project, site.add("/hook", "ok"), "")
    for _ in range(2):
        finish(after_downtime(), iteration(defect()))
    assert "Tint: First scheduled check → Critical defect" in json.loads(webhook.deliveries.get().body)["text"]
    assert "at its first scheduled check" in signed_in.get("/").text
