import pytest

from experiments import demo
from experiments.demo import showcase
from experiments.models import Experiment
from visionqa.data import backup, restore
from visionqa.engine import guard


@pytest.fixture
def serve_in(settings, tmp_path, monkeypatch):
    """Starts the demo with a data folder, as `serve` does."""
    monkeypatch.setattr(guard, "allow", lambda url: None)
    with demo.serve_shop() as shop:
        monkeypatch.setattr(demo, "serve_shop", lambda port: shop)

        def start(name):
            settings.DATA_DIR = tmp_path / name
            settings.DATA_DIR.mkdir(exist_ok=True)
            showcase.start()

        yield start, shop


@pytest.mark.parametrize("had_demo", [True, False])
def test_a_restored_install_adds_no_demo(transactional_db, project, serve_in, settings, tmp_path, had_demo):
    start, shop = serve_in
    if had_demo:
        start("old")
    backup.write(tmp_path / "backup.zip")
    settings.DATA_DIR = tmp_path / "new"
    settings.DATA_DIR.mkdir()
    restore.load(tmp_path / "backup.zip", replace=True)
    shop.url = shop.url.replace("127.0.0.1", "localhost")
    start("new")
    assert [each.url for each in Experiment.objects.all()] == [shop.url] * had_demo
