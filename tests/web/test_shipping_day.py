"""From the form to a client's sign-off and a release that breaks the test, with the real server, beat and browser."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from tests.support.command import wait_for
from tests.support.provider import verdict

SHOP = """<!doctype html><title>Shop</title><meta name="viewport" content="width=device-width">
<body style="font: 18px sans-serif"><h1>Teapots</h1>
<button id="open" style="padding: 12px" onclick="cart.hidden = false">Open the cart</button>
<div id="cart" hidden><p class="{offer}" style="padding: 12px; {style}">Free delivery</p></div>"""


def make_due(install):
    with closing(sqlite3.connect(next(Path(install.env["VISIONQA_DATA_DIR"]).glob("*.sqlite3")), timeout=60)) as db, db:
        db.execute("UPDATE experiments_experiment SET next_check_at = '2020-01-01 00:00:00'")


def fill_in(page, url):
    page.get_by_role("link", name="New experiment").click()
    page.get_by_label("Name", exact=True).fill("Cart")
    page.get_by_label("Page address").fill(url)
    page.get_by_label("Viewports").fill("phone")
    page.get_by_text("Steps and more pages").click()
    for action, target in [("checkpoint", "Cart open"), ("hover", "h1"), ("click", "#open")]:
        page.get_by_role("button", name="Add a step").click()
        page.locator(".step select").last.select_option(action)
        page.locator(".step input").last.fill(target)
    page.get_by_role("button", name="Remove this step").nth(1).click()
    page.get_by_role("button", name="Move this step up").last.click()
    page.get_by_role("button", name="Add a variation").click()
    coded, preview = page.get_by_role("group", name="Variation").all()
    for form, name in [(coded, "Coded"), (preview, "Live")]:
        form.get_by_label("Variation name").fill(name)
        form.get_by_label("What should it do?").fill("Tint the offer in the cart")
    coded.get_by_role("textbox", name="CSS").focus()
    page.keyboard.insert_text(".offer { background: #fde68a }")
    coded.get_by_role("button", name="Add a claim").click()
    coded.get_by_label("Selector").fill(".offer")
    coded.get_by_label("Has the style").fill("background-color: #fde68a")
    coded.get_by_label("At checkpoint").fill("Cart open")
    preview.get_by_text("Or check a preview").click()
    preview.get_by_label("Preview link").fill(f"{url}?tinted")
    page.get_by_text("Keep watching").click()
    page.get_by_label("Check again every").fill("1 day")


def test_steps_and_a_preview_are_signed_off_and_watched_until_a_release_breaks_them(provider, install, site):
    release = {"offer": "offer"}
    url = site.add(
        "/", lambda request: SHOP.format(**release, style="background: #fde68a" * ("tinted" in request.path))
    )
    provider.default = verdict()
    install.env |= provider.env()
    server = install.serve("--no-demo")

    def recheck():
        count = server.api("/runs")["count"]
        make_due(install)
        wait_for(lambda: server.api("/runs")["count"] > count)
        return server.result(server.api("/runs")["items"][0]["id"])

    with server.page() as page:
        fill_in(page, url)
        page.get_by_role("button", name="Save and run").click()
        expect(page.locator("#verdict")).to_contain_text("Pass")
        expect(page.locator(".cell", has_text="Cart open")).to_have_count(2)
        assert len(provider.chats) == 2

        page.get_by_role("link", name="Share").click()
        page.get_by_label("Its holder may approve").check()
        page.get_by_role("button", name="Create link").click()
        guest = page.context.browser.new_page()
        guest.goto(page.locator("a[id^=link-]").inner_text())
        guest.get_by_role("checkbox").last.check()
        guest.get_by_label("Your name").fill("The client")
        guest.get_by_role("button", name="Approve").click()
        expect(guest.locator("#sign-off")).to_contain_text("Approved by The client")

        page.goto(f"{server.url}/projects/1/webhooks/")
        page.get_by_label("Address").fill(site.add("/hook", "ok"))
        page.get_by_label("Address").press("Enter")
        expect(page.get_by_text("whsec_")).to_be_visible()
        unchanged = recheck()
        assert (unchanged["status"], unchanged["verdict_changes"], len(provider.chats)) == ("PASS", [], 2)
        page.goto(f"{server.url}/runs/{unchanged['id']}/")
        expect(page.get_by_text("ruling was reused")).to_have_count(2)

        release["offer"] = "promo"
        assert [change["variation"] for change in recheck()["verdict_changes"]] == ["Coded"]
        (told,) = wait_for(lambda: [request for request in site.requests if request.path == "/hook"])
        assert json.loads(told.body)["type"] == "verdict.changed"
        page.goto(server.url)
        expect(page.get_by_text("Coded: was pass")).to_be_visible()
        expect(page.get_by_text("Approved by The client")).to_be_visible()
