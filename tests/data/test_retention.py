import os
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from celery.beat import Scheduler
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone

from experiments.models import Review
from tests.data import race
from tests.data.support import stored
from visionqa.celery import app
from visionqa.data import retention, tasks
from visionqa.reports.models import Delivery, Share
from visionqa.runs import files
from visionqa.runs.models import Image, Run


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture(autouse=True)
def ninety_days(settings):
    settings.RETENTION_DAYS = 90


def without_pictures():
    return {str(run.pk) for run in Run.objects.exclude(images_removed_at=None)}


def test_old_screenshots_go_but_for_those_that_a_kept_run_uses(facts, settings, monkeypatch):
    runs, before = facts["runs"], stored(settings.MEDIA_ROOT)
    Run.objects.update(finished_at=ago(89))
    assert retention.remove() == retention.Removal()
    Run.objects.update(finished_at=ago(91))
    settings.RETENTION_DAYS = 0
    assert retention.plan() == retention.remove() == retention.Removal()

    settings.RETENTION_DAYS = 90
    kept = set(Image.objects.filter(run__in=[runs["approved"], runs["shared"]]).values_list("name", flat=True))
    assert Image.objects.filter(run=runs["unkept"], name__in=kept).exists()  # they saw the same control
    planned = retention.plan()
    assert (planned.runs, planned.files, stored(settings.MEDIA_ROOT)) == (2, len(before - kept), before)
    assert retention.remove() == planned
    assert (without_pictures(), stored(settings.MEDIA_ROOT)) == ({runs["unkept"], runs["crawl"]}, kept)

    Share.objects.update(expires_at=ago(1))
    assert (retention.remove().runs, runs["shared"] in without_pictures()) == (1, True)

    def fail(name):
        raise OSError("S3 storage: gone away")

    Review.objects.filter(action="approve").delete()
    with monkeypatch.context() as outage:
        outage.setattr(files, "delete_image", fail)
        with pytest.raises(OSError, match="gone away"):
            retention.remove()
    retention.remove()
    assert (stored(settings.MEDIA_ROOT), Image.objects.count()) == (set(), 0)


def test_a_run_without_its_screenshots_still_opens_and_says_so(facts, client):
    Run.objects.update(images_removed_at=timezone.now())
    retention.remove()
    client.force_login(User.objects.get(username="editor"))
    for path in [*facts["pages"], facts["share"], f"{facts['share']}report.html"]:
        response = client.get(path)
        page = response.content.decode()
        assert (response.status_code, "/images/" in page, "data:image" in page) == (200, False, False), path
        is_of_a_run = any(run in path for run in facts["runs"].values()) or facts["share"] in path
        if (is_of_a_run and not path.endswith("csv")) or "Occurrences" in page:
            assert "screenshots were removed" in page, path
    for run in facts["runs"].values():
        result = client.get(f"/api/v1/runs/{run}", headers={"Authorization": f"Bearer {facts['api_key']}"}).json()
        assert (bool(result["images_removed_at"]), result["status"]) == (
            True,
            facts["answers"][f"/runs/{run}"]["status"],
        )
    assert client.post(f"/crawls/{facts['runs']['crawl']}/screens/1/read/").status_code == 302


def test_a_picture_that_a_run_is_saving_is_not_lost(transactional_db):
    assert race.picture_survives()


def test_leftovers_go_and_what_is_in_use_stays(project, settings):
    webhook = project.webhooks.create()
    for message_id, due_at in [("old", None), ("waiting", ago(0)), ("recent", None)]:
        webhook.deliveries.create(message_id=message_id, due_at=due_at)
    Delivery.objects.exclude(message_id="recent").update(created_at=F("created_at") - timedelta(days=31))
    for key, days in [("expired", 1), ("live", -1)]:
        Session.objects.create(session_key=key, expire_date=ago(days))
    waiting, closed = project.runs.create(budget_usd=0), project.runs.create(budget_usd=0, state="failed")
    for run in (waiting, closed):
        files.save_scratch(run, b"control")
    (settings.MEDIA_ROOT / "drafts/killed").touch()
    for path in settings.MEDIA_ROOT.glob("*/*"):
        os.utime(path, (0, 0))
    (settings.MEDIA_ROOT / "drafts/being-written").touch()

    planned = tasks.plan()
    assert tasks.prune() == planned
    assert stored(settings.MEDIA_ROOT) == {str(waiting.pk), "being-written"}
    assert {each.message_id for each in Delivery.objects.all()} == {"waiting", "recent"}
    assert Session.objects.get().pk == "live"


def test_beat_prunes_soon_after_a_start_and_then_daily():
    entry = Scheduler(app).schedule["prune"]
    assert (entry.task, tasks.__name__ in app.conf.include) == (tasks.prune.name, True)
    is_due, wait = entry.is_due()
    assert is_due or wait <= 600
    assert next(entry).is_due() == (False, pytest.approx(24 * 3600, abs=60))


def test_the_command_has_a_dry_run(install, release, tmp_path):
    release.unpack(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/visionqa.sqlite3")) as database, database:
        database.execute("UPDATE runs_run SET finished_at = '2020-01-01 00:00:00'")
    before = stored(tmp_path / "data/files")
    assert install.run("prune").stdout.startswith("Screenshots are kept.")
    install.env["VISIONQA_RETENTION_DAYS"] = "90"
    planned = install.run("prune", "--dry-run").stdout
    assert planned.startswith("Would remove the screenshots of 2 runs older than 90 days: ")
    assert stored(tmp_path / "data/files") == before
    assert install.run("prune").stdout == planned.replace("Would remove", "Removed")
    assert stored(tmp_path / "data/files") < before
