import json
import shutil
import stat
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import connection

import visionqa.defects.migrations
from experiments.editing import services
from experiments.models import Experiment
from tests.data.support import contents, stored
from visionqa.data import backup, restore, tables
from visionqa.data.archive import Refused
from visionqa.defects.models import Target
from visionqa.projects import model_choice
from visionqa.projects.models import Project
from visionqa.projects.sealed import UnreadableSecret
from visionqa.reports import shares
from visionqa.reports.models import Delivery
from visionqa.runs import files, status
from visionqa.runs.models import OPEN, Image, Job, Run, State

LATER_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("defects", {latest!r})]
    operations = [
        migrations.RenameField("target", "name", "title"),
        migrations.RunSQL("UPDATE defects_target SET title = 'Later ' || title", migrations.RunSQL.noop),
    ]
"""


def altered(source, target, changes):
    """`changes` maps a member to a function of its content, which may give None to leave it out."""
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in {*old.namelist(), *changes}:
            content = old.read(name) if name in old.namelist() else b""
            if (content := changes.get(name, bytes)(content)) is not None:
                new.writestr(name, content)
    return target


def manifest_with(**values):
    return {"manifest.json": lambda content: json.dumps(json.loads(content) | values)}


def test_a_bad_archive_or_an_install_in_use_is_refused_and_nothing_is_lost(facts, release, settings, tmp_path):
    lost = Image.objects.first().name
    files.delete_image(lost)  # so that a restore has a file to add, and to take away again
    assert backup.write(tmp_path / "before.zip").lacking == 1
    with pytest.raises(Refused, match="may still hold"):
        backup.write(tmp_path / "before.zip")
    Image.objects.filter(name=lost).delete()
    backup.write(tmp_path / "before.zip")
    pictures, whole = stored(settings.MEDIA_ROOT), release.backup.read_bytes()
    with pytest.raises(Refused, match=r"not empty .* --replace"):
        restore.load(release.backup)
    status.check_in(slots=1, busy=0, schedules=False)
    with pytest.raises(Refused, match="is using this install"):
        restore.load(release.backup, replace=True)
    status.check_out()

    flipped = bytearray(whole)
    flipped[whole.index(b"IDAT") + 9] ^= 1
    for content, message in [
        (whole[:-900], "cut off"),
        (b"", "not a VisionQA"),
        (b"a: b", "not a VisionQA"),
        (flipped, "damaged"),
    ]:
        (tmp_path / "bad.zip").write_bytes(content)
        with pytest.raises(Refused, match=message):
            restore.load(tmp_path / "bad.zip", replace=True)
    for changes, message in [
        ({"manifest.json": lambda _: None}, "not a VisionQA backup"),
        ({"manifest.json": lambda _: b'{"name": "an extension"}'}, "not a VisionQA backup"),
        (manifest_with(format=2, release="9.0", rows=None), r"newer VisionQA \(9.0\)"),
        (manifest_with(migrations=[["runs", "9999_later"]]), "newer VisionQA"),
        ({"images/../../escaped.png": lambda _: b"x"}, "does not belong"),
        ({f"images/{lost}": lambda _: None}, r"has \d+ of its \d+ screenshots"),
        ({f"images/{lost}": lambda _: b"x"}, "has been changed"),
        ({"tables/runs.run.jsonl": lambda _: None}, "is missing"),
        (
            {"tables/runs.run.jsonl": lambda rows: rows.replace(facts["runs"]["crawl"][:8].encode(), b"0" * 8)},
            "do not fit",
        ),
    ]:
        with pytest.raises(Refused, match=message):
            restore.load(altered(release.backup, tmp_path / "bad.zip", changes), replace=True)

    backup.write(tmp_path / "after.zip")
    assert contents(tmp_path / "after.zip") == contents(tmp_path / "before.zip")
    assert (stored(settings.MEDIA_ROOT), list(tmp_path.rglob("escaped*"))) == (pictures, [])


def test_a_backup_is_of_one_moment_and_its_open_runs_end_on_restore(facts, settings, tmp_path, monkeypatch):
    experiment = Experiment.objects.get(name="Offer")
    queued, running = services.start_run(experiment), services.start_run(experiment)
    running.jobs.update(state=State.RUNNING)
    dump, late = tables.dump, []

    def work_meanwhile():
        late.append(files.save_image(services.start_run(experiment), b"later"))
        connection.close()

    def dump_while_others_write(model, file):
        if model._meta.label_lower == "runs.run":
            (writer := threading.Thread(target=work_meanwhile)).start()
            writer.join()
        return dump(model, file)

    monkeypatch.setattr(tables, "dump", dump_while_others_write)
    assert (backup.write(tmp_path / "b.zip").manifest.rows["runs.run"], Run.objects.count()) == (6, 7)
    deliveries = Delivery.objects.count()

    assert restore.load(tmp_path / "b.zip", replace=True).cancelled == 2
    ended = Run.objects.filter(pk__in=[queued.pk, running.pk])
    assert [(run.state, "backup" in run.error, bool(run.secrets)) for run in ended] == [("cancelled", True, False)] * 2
    assert (Run.objects.count(), Job.objects.filter(state__in=OPEN).count(), Delivery.objects.count()) == (
        6,
        0,
        deliveries,
    )
    assert late[0] not in stored(settings.MEDIA_ROOT)
    assert Experiment.objects.get(name="Offer").access.open() == facts["access"]
    assert model_choice.settings_for(Project.objects.get()).api_key.startswith("sk-")


def test_a_backup_is_private_and_replaces_only_a_backup_once_it_is_whole(facts, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    (folder / "notes.txt").write_text("Mine")
    with pytest.raises(Refused, match="not overwritten"):
        backup.write(folder / "notes.txt")
    for _ in range(2):
        backup.write(folder / "b.zip")
    earlier = (folder / "b.zip").read_bytes()
    assert stat.S_IMODE((folder / "b.zip").stat().st_mode) == 0o600
    text = repr(contents(folder / "b.zip")) + repr(ZipFile(folder / "b.zip").read("manifest.json"))
    secrets = [
        facts["encryption_key"],
        facts["api_key"],
        facts["access"]["password"],
        facts["share"][-30:-1],
    ]
    assert [secret for secret in secrets if secret in text] == []

    def fail(name):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(files, "read_image", fail)
    with pytest.raises(OSError, match="Input/output"):
        backup.write(folder / "b.zip")
    assert (stored(folder), (folder / "b.zip").read_bytes()) == ({"notes.txt", "b.zip"}, earlier)


def test_a_later_release_with_another_key_loads_and_then_migrates(
    transactional_db, release, settings, tmp_path, monkeypatch
):
    later = shutil.copytree(Path(visionqa.defects.migrations.__file__).parent, tmp_path / "later_migrations")
    latest = max(path.stem for path in later.glob("0*.py"))
    (later / "0999_later.py").write_text(LATER_MIGRATION.format(latest=latest))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"defects": "later_migrations"}

    done = restore.load(release.backup, replace=True)
    call_command("migrate", "defects", latest, verbosity=0, skip_checks=True)
    assert Target.objects.filter(name="Later Offer").exists()

    assert not done.has_same_key
    assert shares.find(release.facts["share"].split("/")[-2])
    with pytest.raises(UnreadableSecret):
        Experiment.objects.get(name="Offer").access.open()
