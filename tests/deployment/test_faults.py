"""Faults that strike the embedded server."""

import json
import os
import signal
import time
from contextlib import suppress
from urllib.error import HTTPError

import psutil
import pytest

from tests.deployment.support import Held, descendants, experiment, kinds_of_events, wait_until_gone
from tests.support.browser import browser_process
from tests.support.command import Install
from tests.support.provider import error, verdict
from tests.web.samples import CLEAN, PAGE, UNREADABLE
from visionqa.engine.browser import engines
from visionqa.engine.browser.chromium import process as chromium
from visionqa.engine.errors import BrowserLost

LEASE_SECONDS = 10


@pytest.fixture(scope="module")
def server(tmp_path_factory, provider):
    with Install(tmp_path_factory.mktemp("data")) as install:
        install.env |= {"VISIONQA_LEASE_SECONDS": str(LEASE_SECONDS), **provider.env()}
        yield install.serve("--no-demo")


def test_a_killed_server_goes_on_from_the_last_saved_iteration(install, provider, site):
    install.env |= {"VISIONQA_LEASE_SECONDS": str(LEASE_SECONDS), "VISIONQA_CONCURRENCY": "1", **provider.env()}
    provider.chats.clear()
    provider.script(verdict(), second_judge := Held(verdict()))
    server = install.serve("--no-demo")
    under_way = server.start_run(experiment(site, UNREADABLE))
    with second_judge:
        queued = server.start_run(experiment(site), "?model=false")
        assert server.api(f"/runs/{queued}")["waiting"] == "Waiting for a worker: all are busy"
        browser = descendants(server.process)
        server.process.kill()
    wait_until_gone(browser)

    install.serve("--no-demo", port=server.port)
    iterations = server.result(under_way)["variations"][0]["iterations"]
    assert [each["status"] for each in iterations] == ["CRITICAL_DEFECT", "PASS"]
    assert (len(provider.chats), server.result(queued)["status"]) == (3, "PASS")
    assert kinds_of_events(server, under_way).count("closed") == 1


def part_of_browser(process):
    command = " ".join(process.cmdline())
    if "--type=" in command:
        return command.partition("--type=")[2].split()[0]
    return "driver" if "run-driver" in command else "browser"


@pytest.mark.parametrize("victim", ["driver", "browser", "renderer"])
def test_a_run_outlives_its_browser(server, site, victim):
    photo = Held("")
    site.add("/photo.png", photo)
    variation = CLEAN | {"css": CLEAN["css"] + " h1 { background: url(/photo.png) }"}
    run_id = server.start_run(experiment(site, variation))
    with photo:
        old = descendants(server.process)
        for process in old:
            with suppress(psutil.NoSuchProcess):
                if part_of_browser(process) == victim:
                    process.kill()
    (variation,) = server.result(run_id)["variations"]
    assert [each["status"] for each in variation["iterations"]] == ["PASS"]
    # A tab that dies is tried again by itself, and so disturbs no other job.
    assert ("resumed" in kinds_of_events(server, run_id)) == (victim != "renderer")
    if victim != "renderer":
        wait_until_gone(old)


def test_a_frozen_browser_is_replaced_and_nothing_measured_in_it_counts(monkeypatch):
    async def freeze(pid):
        os.kill(pid, signal.SIGSTOP)
        return "The page hangs"

    frozen = browser_process()
    with monkeypatch.context() as patch:
        patch.setattr(chromium, "FROZEN_SECONDS", 1)
        with pytest.raises(BrowserLost):
            engines.run(freeze(frozen.pid))
    wait_until_gone([frozen])
    assert browser_process().pid != frozen.pid


def test_a_model_outage_is_an_error_though_every_claim_holds(server, provider, site):
    provider.script(*[error(503, "Overloaded")] * 4)
    (variation,) = server.result(server.start_run(experiment(site)))["variations"]
    assert (variation["status"], variation["stop_reason"]) == ("ERROR", "error")
    assert "Overloaded" in variation["message"]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux")
def test_a_disk_that_takes_no_write_leaves_no_run_stuck(server, site):
    process = psutil.Process(server.process.pid)
    unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
    page = Held(PAGE)
    run_id = server.start_run(experiment(site, page=page))
    with page:
        process.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited[1]))
    with pytest.raises(HTTPError) as refused:
        server.start_run(experiment(site))
    assert (refused.value.code, "disk is full" in json.load(refused.value)["detail"]) == (503, True)
    time.sleep(LEASE_SECONDS / 2)  # for the worker's own writes to fail
    process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    result = server.result(run_id)
    assert result["status"] == "PASS" or "could not be read or written" in result["error"]
    assert server.result(server.start_run(experiment(site)))["status"] == "PASS"


def test_cancel_does_not_wait_for_the_model(server, provider, site):
    provider.script(judge := Held(verdict()))
    run_id = server.start_run(experiment(site))
    with judge:
        server.api(f"/runs/{run_id}/cancel", {})
        result = server.result(run_id)
    assert (result["state"], result["status"]) == ("cancelled", "ERROR")
