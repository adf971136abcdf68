import shutil
import subprocess
import sys

import pytest
from django.contrib.auth.models import User
from hypothesis import HealthCheck, settings

import visionqa.celery  # noqa: F401 (work that a view starts goes to the in-memory queue, where nothing takes it)
from tests.support.command import Install
from tests.support.site import LocalSite
from visionqa.projects import accounts

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.fixture
def site():
    with LocalSite() as site:
        yield site


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def project(owner):
    return accounts.create_project("Shop", owner)


@pytest.fixture
def signed_in(client, owner, project):
    """Django's test client, as the project's owner."""
    client.force_login(owner)
    return client


@pytest.fixture
def api_key(project):
    """The headers of an API request."""
    return {"Authorization": f"Bearer {accounts.create_api_key(project, 'Tests')}"}


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    migrating = [sys.executable, "-c", "from visionqa.cli.startup import set_up; set_up()"]
    subprocess.run(migrating, env=Install(folder).env, check=True)
    return folder / "visionqa.sqlite3"


@pytest.fixture
def empty_install(tmp_path):
    """The real `visionqa` command, on an empty data folder."""
    with Install(tmp_path / "data") as install:
        yield install


@pytest.fixture
def install(empty_install, migrated_database, tmp_path):
    """The same with its tables made, which takes two seconds."""
    (tmp_path / "data").mkdir(mode=0o700)
    shutil.copy(migrated_database, tmp_path / "data")
    return empty_install
