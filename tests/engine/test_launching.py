import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.async_api import async_playwright

from visionqa.engine.browser.chromium import launching
from visionqa.engine.errors import BrowserError

REAL = launching.find_binary()


def program(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def ubuntu(tmp_path, monkeypatch):
    """A user who is not root, and a Chromium that fails as it does where user namespaces are withheld."""
    program(tmp_path / "chromium-headless-shell", "echo 'FATAL: No usable sandbox! If you are on Ubuntu' >&2; exit 1")
    (tmp_path / "restriction").write_text("1\n")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.delenv("VISIONQA_CHROMIUM", raising=False)
    monkeypatch.setattr(launching, "is_sandboxed", lambda: True)
    monkeypatch.setattr(launching, "_started", None)
    monkeypatch.setattr(launching, "GOOGLE_CHROME", tmp_path / "chrome")
    monkeypatch.setattr(launching, "APPARMOR_RESTRICTION", tmp_path / "restriction")
    return tmp_path


def launch():
    async def start():
        async with async_playwright() as playwright:
            await (await launching.launch(playwright)).close()

    with ThreadPoolExecutor() as thread:  # another test's Playwright may have a loop running on this one
        thread.submit(asyncio.run, start()).result()


@pytest.mark.parametrize(("restricted", "words"), [("1", "AppArmor.*sudo sysctl"), ("0", "withholds.*seccomp")])
def test_a_sandbox_that_cannot_start_is_named_with_its_remedy(ubuntu, restricted, words):
    (ubuntu / "restriction").write_text(restricted)
    with pytest.raises(BrowserError, match=f"sandbox needs user namespaces.*{words}"):
        launch()


@pytest.mark.skipif(not REAL, reason="needs the path of a Chromium")
def test_google_chrome_is_started_instead_and_asked_for_its_sandbox(ubuntu):
    program(ubuntu / "chrome", f'echo "$@" > {ubuntu}/arguments; exec {REAL} --no-sandbox "$@"')
    launch()
    assert "--no-sandbox" not in (ubuntu / "arguments").read_text()
    assert launching.describe() == f"at {ubuntu}/chrome, with its sandbox"
