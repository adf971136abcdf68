import pytest

from tests.crawls.conftest import _no_model_download, provider, real_ocr  # noqa: F401


@pytest.fixture(autouse=True)
def _short_frame_count(monkeypatch):
    monkeypatch.setattr("crawls.games.take.FRAME_RATE_MS", 100)
