import pytest

from experiments.demo import serve_shop
from experiments.editing import services
from experiments.models import Experiment
from experiments.spec import parse_values
from tests.support.provider import FakeProvider
from tests.web.samples import SPEC


@pytest.fixture
def experiment(project):
    return services.save(Experiment(project=project), parse_values(SPEC))


@pytest.fixture
def run(experiment):
    """Queued, with no worker to take it."""
    return services.start_run(experiment)


@pytest.fixture
def shop():
    with serve_shop() as shop:
        yield shop


@pytest.fixture
def provider(monkeypatch):
    with FakeProvider() as provider:
        for name, value in provider.env().items():
            monkeypatch.setenv(name, value)
        yield provider
