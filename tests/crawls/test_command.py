"""`visionqa crawl`, and a crawl that is started and watched in the browser."""

import json
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.crawls.support import PASSWORD, page, redirect
from tests.crawls.test_hard_pages import SIGN_IN
from visionqa.cli.crawl import command


def test_the_command_signs_in_reports_defects_and_stores_no_password(install, site, tmp_path):
    site.add("/login", lambda request: redirect("/home") if request.body else page("Sign in", SIGN_IN))
    site.add("/home", page("Home", f"<p>{PASSWORD}</p><a href=/gone>&lt;b&gt;Gone</a> <button>Delete account</button>"))
    install.env["SHOP_PASSWORD"] = PASSWORD
    account = ["--username", "tester", "--password-env", "SHOP_PASSWORD"]

    done = install.run(
        "crawl", site.origin + "/login", "--json", "--no-model", "--report", tmp_path / "out.html", *account
    )

    result, report = json.loads(done.stdout), (tmp_path / "out.html").read_text("utf-8")
    assert (done.returncode, result["stop_reason"], result["cost_usd"]) == (1, "explored", 0)
    assert [(screen["id"], screen["title"], screen["secure"]) for screen in result["screens"]] == [
        (1, "Sign in", False),
        (2, "Home", False),
    ]
    step = {
        "screen": 1,
        "action": "click",
        "target": "Sign in",
        "layer": "heuristic",
        "confidence": 95,
        "outcome": "new_screen",
    }
    assert step.items() <= result["steps"][2].items()
    assert [(each["screen"], each["target"], each["reason"]) for each in result["withheld"]] == [
        (2, "Delete account", "destructive")
    ]
    assert result["defects"][0]["steps"][-3:] == [
        "Type “{{password}}” into “Password”",
        "Click “Sign in”",
        "Click “<b>Gone”",
    ]
    assert "data:image/jpeg" in report
    assert not any(text in report for text in ("<b>Gone", "/runs/", "/static/", "<script"))
    stored = [path.read_bytes() for path in Path(install.env["VISIONQA_DATA_DIR"]).rglob("*") if path.is_file()]
    assert not any(b"s3cret" in content for content in [*stored, (done.stdout + done.stderr + report).encode()])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ftp://shop.test"], "TARGET: must be an http or https address"),
        (["shop.test", "--max-steps", "0"], "--max-steps: must be at least 1"),
        (["shop.test", "--username", "ada"], "--password-env: a test account needs one"),
        (["shop.test", "--password-env", "NOT_SET"], "--password-env: give the name of an environment variable"),
        (["shop.test", "--allow-signup"], "--signup-email: signing up needs a test email"),
        (["shop.test", "--image", "jpeg_quality=101"], "--image jpeg_quality: "),
        (["shop.test", "--storage-state", __file__], "is not valid JSON"),
    ],
)
def test_bad_input_names_the_option_and_the_cause(arguments, message):
    done = CliRunner().invoke(command, arguments)

    assert done.exit_code == 2
    assert message in done.stderr


def test_a_crawl_is_started_in_the_browser_and_watched_live(install, site):
    seen_live = threading.Event()
    site.add("/slow", lambda request: seen_live.wait(25) and page("Slow", "<a href=/gone>Gone</a>"))
    site.add("/help", page("Help", "<p>Ask us</p>"))
    url = site.add("/", page("Shop", "<a href=/help>Help</a> <a href=/slow>Slow</a>"))

    with install.serve().page() as browser:
        browser.get_by_role("link", name="Crawls").click()
        browser.get_by_role("link", name="New crawl").click()
        browser.get_by_label("Address", exact=True).fill(url)
        browser.get_by_text("Limits, browser and model").click()
        browser.get_by_label("Check each kind of screen").uncheck()
        browser.get_by_role("button", name="Start crawl").click()
        expect(browser.locator("#now")).to_contain_text("Now on screen 2")
        expect(browser.locator("#step-1")).to_contain_text("Rule 90")
        seen_live.set()
        expect(browser.locator("#ending")).to_be_visible()
        expect(browser.locator("#defects")).to_contain_text("Dead link: /gone")
        browser.locator("#screen-1 a").first.click()
        expect(browser.locator("rect.control")).to_have_count(2)
