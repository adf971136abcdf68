import sqlite3
import threading
import uuid
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.db import connection

from tests.data.support import Release
from visionqa import database


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def release():
    return Release("0.1.0")


@pytest.fixture
def facts(transactional_db, settings, release, tmp_path):
    """This process's database and storage hold the first release's data set. Gives what is known about it."""
    settings.ENCRYPTION_KEY = release.facts["encryption_key"]
    release.unpack(tmp_path)
    connection.ensure_connection()
    with closing(sqlite3.connect(tmp_path / "visionqa.sqlite3")) as source:
        source.backup(connection.connection)
    database.migrate()
    return release.facts


@pytest.fixture
def s3(monkeypatch, caplog):
    """An empty bucket on moto's S3 server, on loopback."""
    from moto.moto_server.werkzeug_app import create_backend_app
    from werkzeug.serving import make_server

    from visionqa.runs.bucket import Bucket

    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    caplog.set_level("ERROR", "werkzeug")
    app, requests = create_backend_app("s3"), []

    def answer(environ, start):
        requests.append(environ["REQUEST_METHOD"])
        return app(environ, start)

    server = make_server("127.0.0.1", 0, answer, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    options = {
        "bucket_name": f"shots-{uuid.uuid4()}",
        "location": "qa",
        "endpoint_url": f"http://127.0.0.1:{server.server_port}",
        "region_name": "us-east-1",
        "access_key": "test",
        "secret_key": "test",
    }
    bucket = Bucket(**options).bucket
    bucket.create()
    names = ["BUCKET", "PREFIX", "ENDPOINT_URL", "REGION", "ACCESS_KEY", "SECRET_KEY"]
    env = {f"VISIONQA_S3_{name}": value for name, value in zip(names, options.values(), strict=True)}
    yield SimpleNamespace(
        bucket=bucket, options=options, requests=requests, env=env | {"AWS_EC2_METADATA_DISABLED": "true"}
    )
    server.shutdown()
    server.server_close()


@pytest.fixture
def install(empty_install):
    """These tests bring data of their own."""
    return empty_install
