"""Typed work in a real browser."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect, sync_playwright

from experiments.editing import services
from experiments.models import Experiment, Review
from experiments.spec import parse_values
from tests.team.test_members import PASSWORD
from tests.web.samples import CLEAN, SPEC, UNREADABLE, finish_with_repair
from visionqa.engine.browser.chromium import launching
from visionqa.runs.models import Run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def page(live_server, signed_in, owner, monkeypatch):
    """Signed in. It says yes to each question, and notes its kind in `page.asked`."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop on this thread
    owner.set_password(PASSWORD)
    owner.save()
    signed_in.force_login(owner)
    faults = []
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=launching.find_binary(), args=launching.FLAGS)
        page = browser.new_context(base_url=live_server.url).new_page()
        page.set_default_timeout(60_000)
        cookie = {"name": "visionqa_session", "value": signed_in.session.session_key, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.asked = []
        page.on("dialog", lambda dialog: (page.asked.append(dialog.type), dialog.accept()))
        page.on("pageerror", faults.append)
        yield page
    assert not faults


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def sign_in(page):
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def test_an_edit_survives_back_and_an_ended_session(page, experiment):
    services.save(experiment, parse_values(SPEC | {"variations": [CLEAN, UNREADABLE]}))
    edit, restored = f"/experiments/{experiment.pk}/edit/", page.get_by_text("what you typed earlier")
    page.goto(edit)
    page.get_by_role("button", name="Remove this variation").last.click()
    page.get_by_role("button", name="Add a variation").click()
    added = page.locator("[data-form]").last
    added.get_by_label("Variation name").fill("Third")
    added.get_by_label("What should it do?").fill("Hide it")
    added.get_by_role("button", name="Add a claim").click()
    added.get_by_label("Selector").fill(".offer")
    added.get_by_label("Has the text").fill("Free")
    added.locator(".ace_editor").first.click()
    page.keyboard.insert_text("p { top: 0 }")
    page.get_by_text("Access to the site").click()
    page.get_by_label("Headers").fill("X-Token: hush")

    follow(page, "Runs")
    assert page.asked == ["beforeunload"]
    assert "hush" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.go_back()
    expect(restored).to_be_in_viewport()
    expect(added.locator(".ace_content").first).to_have_text("p { top: 0 }")

    Session.objects.all().delete()
    press(page, "Save")
    sign_in(page)
    expect(restored).to_be_visible()
    press(page, "Save")
    kept, third = experiment.values()["variations"]
    assert (kept["css"], third["css"], third["expect"][0]["text"]) == (CLEAN["css"], "p { top: 0 }", "Free")

    page.go_back()
    expect(added.locator(".ace_content").first).to_have_text("p { top: 0 }")
    expect(restored).to_have_count(0)
    page.get_by_label("Name", exact=True).fill("Not wanted")
    follow(page, "Cancel")
    page.goto(edit)
    expect(page.get_by_label("Name", exact=True)).to_have_value("Teapots")
    assert page.asked == ["beforeunload", "confirm"]


def test_an_untouched_save_keeps_line_breaks(page, experiment):
    claim = {"selector": "main\n.offer", "text": "Free\ndelivery"}
    variation = CLEAN | {"request": "Tint\nit", "expect": [claim]}
    spec = SPEC | {"wait_for": "main\np", "steps": [{"click": "main\na"}], "variations": [variation]}
    stored = services.save(experiment, parse_values(spec)).values()
    page.goto(f"/experiments/{experiment.pk}/edit/")
    press(page, "Save")
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    assert Experiment.objects.get().values() == stored


def test_a_comment_survives_a_change_of_view_and_each_click_acts_once(page, experiment, run):
    viewer = finish_with_repair(run).variation_runs.get().get_absolute_url()
    page.goto(viewer)
    page.locator("#comment").fill("Too dark")
    with page.expect_navigation():
        page.locator("#iterations a").first.click()
    expect(page.locator("#comment")).to_have_value("Too dark")
    Session.objects.all().delete()
    press(page, "Comment")
    sign_in(page)
    press(page, "Comment")
    expect(page.locator("#comment")).to_have_value("")
    assert (list(Review.objects.values_list("text", "iteration")), page.asked) == ([("Too dark", 1)], [])

    page.goto(run.get_absolute_url())
    with page.expect_navigation():
        page.get_by_role("button", name="Run again").dblclick()
    assert Run.objects.count() == 2
    page.go_back()
    press(page, "Run again")
    assert Run.objects.count() == 3


def test_enter_starts_nothing_and_a_draft_holds_no_password(page, experiment):
    steps = [{"type": "#q", "text": "teapot"}, {"type": "#a", "text": "x"}, {"type": "#b", "text": "x"}]
    services.save(experiment, parse_values(SPEC | {"steps": steps}))
    page.goto(f"/experiments/{experiment.pk}/edit/")
    texts = page.locator(".step textarea")
    texts.nth(1).fill("hush")
    texts.nth(2).fill("${CODE}")
    page.locator("#id_url").fill("https://qa:hush@shop.example/")
    page.get_by_label("Name", exact=True).fill("")
    page.keyboard.press("Enter")
    press(page, "Save")  # which comes back with what was typed
    assert "hush" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.goto(f"/experiments/{experiment.pk}/edit/")
    expect(page.get_by_text("the text that steps type are not kept")).to_be_visible()
    assert [each.input_value() for each in texts.all()] == ["teapot", "", "${CODE}"]

    texts.nth(1).fill("x")
    page.get_by_label("Name", exact=True).fill("Valid")
    page.keyboard.press("Enter")
    press(page, "Save")
    assert not Run.objects.exists()

    page.goto("/experiments/import/")
    page.locator(".ace_editor").click()
    page.keyboard.insert_text("access: {password: hush}")
    assert "hush" not in page.evaluate("JSON.stringify(sessionStorage)")
