"""From an embedded install to PostgreSQL and S3, and back, by the real commands."""

import subprocess
import sys
from pathlib import Path

from experiments.models import Experiment
from tests.data.support import contents
from tests.support.services import Postgres
from visionqa.data import backup, restore
from visionqa.runs.models import Event


def test_embedded_to_postgresql_and_s3_and_back(facts, install, s3, tmp_path):
    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    # SQLite takes text of any length.
    event = Event.objects.first()
    Event.objects.filter(pk=event.pk).update(kind=event.kind.ljust(30) + "too long")
    backup.write(there)
    expected = contents(there)
    assert "too long" in str(expected["tables/runs.event.jsonl"])

    with Postgres() as postgres:
        install.env |= s3.env | {"DATABASE_URL": postgres.url, "VISIONQA_RETENTION_DAYS": "90"}
        done = install.run("restore", there)
        assert (done.returncode, "Restored 4 runs" in done.stdout) == (0, True), done.stderr
        assert "encryption key is not the one" in done.stderr
        assert str(tmp_path / "data/encryption.key") in done.stderr
        assert not (tmp_path / "data/files").exists()
        assert {each.key.split("/")[0] for each in s3.bucket.objects.all()} == {"qa"}

        (tmp_path / "data/encryption.key").write_text(facts["encryption_key"])
        done = install.run("backup", back)
        assert (done.returncode, "key is not in the backup" in done.stdout, done.stderr) == (0, True, "")

        # It adds a project, which also needs its sequence to have been moved on.
        race = [sys.executable, "-m", "tests.data.race"]
        assert subprocess.check_output(race, env=install.env, cwd=Path(__file__).parents[2]) == b"True\n"

    assert contents(back) == expected
    assert restore.load(back, replace=True).has_same_key
    assert Experiment.objects.get(name="Offer").access.open() == facts["access"]
    backup.write(there)
    assert contents(there) == expected
