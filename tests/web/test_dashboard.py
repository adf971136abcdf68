"""The real server, with its queue and sockets, in a real browser."""

import json
import signal
import threading

import pytest
import websocket
from playwright.sync_api import expect

from experiments.demo import demo_experiment
from experiments.spec import dump_yaml
from tests.support.command import wait_for
from tests.web.samples import CONFIRMED, PAGE, SPEC


def test_an_experiment_made_in_the_browser_is_repaired_live_and_check_agrees(install, shop, tmp_path):
    spec = demo_experiment(shop.url)
    dark = spec.variations[1]
    server = install.serve("--no-demo")
    with server.page() as page:
        page.get_by_role("link", name="New experiment").click()
        page.get_by_label("Name", exact=True).fill("Banner")
        page.get_by_label("Page address").fill(shop.url)
        page.get_by_label("Viewports").fill("phone")
        page.get_by_role("button", name="Add a variation").click()
        page.get_by_role("button", name="Remove this variation").first.click()
        form = page.get_by_role("group", name="Variation")
        form.get_by_label("Variation name").fill(dark.name)
        form.get_by_label("What should it do?").fill(dark.request)
        form.get_by_role("textbox", name="CSS").focus()
        page.keyboard.insert_text(dark.css)
        form.get_by_role("button", name="Add a claim").click()
        form.get_by_label("Selector").fill(".delivery")
        form.get_by_label("Has the style").fill("background-color: #1d3a2f")
        page.get_by_role("button", name="Preview the page").click()
        expect(page.locator(".match")).to_have_text([".delivery 1 match"])
        page.get_by_role("button", name="Save and run").click()
        page.wait_for_url("**/runs/*/")
        page.evaluate("window.isSamePage = true")

        expect(page.locator("#verdict")).to_contain_text("Pass")
        expect(page.get_by_text("The repaired code is what passed")).to_be_visible()
        assert page.evaluate("window.isSamePage")
        watched = page.locator("#live").inner_text()
        page.get_by_role("button", name="Copy CSS").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        page.locator("label", has_text="As submitted").click()
        expect(page.locator(".finding").first).to_contain_text("text-unreadable")
        expect(page.locator(".finding rect.critical").first).to_be_visible()

        page.reload()
        assert page.locator("#live").inner_text() == watched

    path = tmp_path / "experiment.yaml"
    path.write_text(dump_yaml(spec.model_copy(update={"variations": [dark], "viewports": spec.viewports[:1]})))
    (checked,) = json.loads(install.run("check", path, "--json").stdout)["variations"]
    assert (
        checked["status"],
        checked["submitted_status"],
    ) == ("PASS", "CRITICAL_DEFECT")
    assert copied.partition("*/")[2].strip() == checked["css"].strip()


def test_a_run_outlives_its_server_and_its_page_reconnects_and_cancels(install, site):
    may_answer = threading.Event()
    url = site.add("/", lambda request: may_answer.wait(120) and PAGE)
    server = install.serve("--no-demo")
    experiment = server.api("/experiments", SPEC | {"url": url, "variations": [CONFIRMED]})
    started = server.api(f"/experiments/{experiment['id']}/runs", {})
    with server.page() as page:
        page.goto(started["url"])
        expect(page.locator("#progress")).to_contain_text("Capturing")
        socket_url = f"ws://127.0.0.1:{server.port}/ws/runs/{started['id']}/"
        cookie = "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())
        for refused in ({}, {"cookie": cookie, "origin": site.origin}):
            with pytest.raises(websocket.WebSocketBadStatusException):
                websocket.create_connection(socket_url, **refused)

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        expect(page.locator("#offline")).to_be_visible()
        may_answer.set()
        install.serve("--no-demo", port=server.port)
        expect(page.locator("#verdict")).to_contain_text("Pass")

        may_answer.clear()
        site.requests.clear()
        page.get_by_role("button", name="Run again").click()
        wait_for(lambda: site.requests)
        page.get_by_role("button", name="Cancel run").click()
        expect(page.locator("#verdict")).to_contain_text("Cancelled")
        may_answer.set()


def test_the_viewer_follows_a_run_and_keeps_a_comment(install, site):
    may_answer = threading.Event()
    url = site.add("/", lambda request: may_answer.wait(120) and PAGE)
    server = install.serve("--no-demo")
    experiment = server.api("/experiments", SPEC | {"url": url})
    started = server.api(f"/experiments/{experiment['id']}/runs", {})
    with server.page() as page:
        page.goto(f"{server.url}/experiments/runs/{started['id']}/0/")
        page.locator("#comment").fill("Half typed")
        page.evaluate("window.isSamePage = true")
        may_answer.set()
        expect(page.locator(".advice")).to_contain_text("Can ship")
        expect(page.get_by_text("Claims that hold")).to_be_visible()
        page.get_by_role("button", name="Slider").click()
        expect(page.locator("#stage")).to_have_attribute("data-mode", "slider")
        assert page.evaluate("window.isSamePage")
        page.get_by_role("button", name="Approve").click()
        expect(page.locator(".decisions")).to_contain_text("Half typed")
