"""Whole crawls of the simulated app, through a real Appium server."""

from contextlib import closing

import pytest

from crawls.drivers.android.driver import AndroidDriver
from crawls.drivers.android.options import AndroidOptions
from crawls.explore.effects import Outcome
from crawls.explore.ports import CrawlError
from crawls.explore.secrets import Secrets
from tests.android.rig import PACKAGE
from tests.crawls.support import ACCOUNT, PASSWORD, Log, act, advice
from visionqa.engine import images
from visionqa.engine.controls.actions import Action, Verb


@pytest.fixture
def drive(appium):
    def drive(phone):
        options = AndroidOptions(appium_url=appium.url, device=phone.udid)
        driver = AndroidDriver(PACKAGE, options, Secrets(**ACCOUNT), Log(), patience=1)
        driver.perform(Action(Verb.RESTART))
        return closing(driver)

    return drive


def named(driver, name):
    return next(element for element in driver.observe().elements if element.clickable and element.name == name)


def test_it_finds_every_screen_and_defect_and_does_no_harm(appium, crawl):
    phone = appium.plug_in()

    log = crawl(phone, **ACCOUNT)

    assert (log.stop_reason, log.ending.error, log.ending.unreached) == ("explored", "", [])
    assert log.titles == [
        *("About", "Allow Pantry to take pictures?", "Delete old lists?", "Offers", "Pantry", "Plain Rice"),
        *("Products", "Recipes", "Settings", "Statement", "Suppliers", "Tips", "Tools", "Wallet", "Welcome"),
    ]
    assert [(screen.title, screen.screenshot) for screen in log.screens if screen.secure] == [("Wallet", None)]
    assert [description.splitlines()[0] for description in log.defects] == [
        '"Coupons" overlaps "Vouchers", by 40% of the smaller.',
        '"Ends on Friday" has a contrast of 1.14:1 (#f0f0f0 on #ffffff); at least 1.5:1 is required.',
        '"See all offers" runs off the edge of the 400x800 screen.',
        "The app crashed. Its log:",
        "The app stopped responding. Its log:",
    ]
    crash = next(finding for finding in log.findings if "crashed" in finding.defect.description)
    assert "java.lang.IllegalStateException: no folder\nat android.view" in crash.defect.description
    assert (log.ending.routes[crash.screen] + crash.steps)[-3:] == [
        "Click “Sign in”",
        "Click “Tools”",
        "Click “Export”",
    ]
    assert crash.screenshot == log.screens[crash.screen - 1].screenshot
    assert log.outcomes("Our website") == ["left_app"]
    assert {"Delete account", "Sign out", "Buy now", "Remove", "Reminders", "OK"} <= log.withheld.keys()
    assert phone.events("harm", "wipe") == []
    assert phone.events("open product").count("open product") == 3
    assert phone.events("session", "quit") == ["session", "quit"]
    assert "horse" not in repr(log.records) + appium.log.read_text()


def test_a_wrong_password_is_tried_once_and_named(appium, crawl):
    log = crawl(appium.plug_in(), username="tester", password="not this one")

    assert log.outcomes("Sign in") == ["rejected"]
    assert "refused the test account" in log.ending.error


@pytest.mark.parametrize("how", ["error", "black", "placeholder"])
def test_a_secure_screen_is_marked_and_explored_without_a_picture(appium, crawl, how):
    log = crawl(appium.plug_in(first="wallet", secure=how))

    assert [(s.title, s.secure, bool(s.screenshot)) for s in log.screens] == [
        ("Wallet", True, False),
        ("Statement", False, True),
    ]
    assert (log.stop_reason, log.defects) == ("explored", [])


def test_the_model_is_told_to_rely_on_the_tree_of_a_secure_screen(appium, crawl, provider):
    provider.default = advice()

    crawl(appium.plug_in(first="vault", secure="black"), provider)

    assert provider.chats[0].images == []
    assert "secure screen, so there is no screenshot: rely on the element tree" in provider.chats[0].text


def test_the_model_gets_a_picture_of_what_the_tree_does_not_describe(appium, crawl, provider):
    provider.script(advice(act("long_press", x=200, y=300)))
    provider.default = advice()
    phone = appium.plug_in(first="scanner")

    crawl(phone, provider)

    assert len(provider.chats[0].images) == 1
    assert '"type":"canvas"' in provider.chats[0].text
    assert phone.events("hold") == ["hold viewfinder"]


def test_a_crash_at_the_start_is_a_defect(appium, crawl):
    log = crawl(appium.plug_in(first="doomed"))

    assert ["Unable to start activity" in description for description in log.defects] == [True]


def test_a_crash_that_leaves_no_log_is_known_by_its_dialog(appium, crawl):
    log = crawl(appium.plug_in(first="tools", silent=True))

    assert log.defects == ["The app crashed. It left no log.", "The app stopped responding. It left no log."]


def test_another_app_that_hangs_is_not_blamed_on_this_one(appium, crawl):
    log = crawl(appium.plug_in(first="recipes", neighbourHangs=True))

    assert (log.titles, log.defects) == (["Recipes"], [])
    assert log.remarks == ["Another app on the device crashed or hung during the crawl."]


def test_an_empty_screen_is_a_defect(appium, crawl):
    assert crawl(appium.plug_in(first="blank")).defects == [f"The screen at {PACKAGE}/.MainActivity is blank."]


def test_a_lost_connection_is_made_again_and_the_lost_tap_repeated(appium, crawl):
    phone = appium.plug_in(first="wallet", dropAtTap=1)

    log = crawl(phone)

    assert (log.stop_reason, log.outcomes("Statement"), log.defects) == ("explored", ["new_screen"], [])
    assert log.remarks == ["The connection to the device was lost, and made again."]


def test_a_device_that_stays_away_ends_the_crawl_with_the_cause(appium, drive):
    phone = appium.plug_in(first="wallet", dropAtTap=1)
    with drive(phone) as driver:
        appium.unplug_all()

        with pytest.raises(CrawlError, match=r"connection to the device was lost\. No Android device is connected"):
            driver.perform(Action(Verb.CLICK, named(driver, "Statement")))


def test_a_drag_and_keys_reach_the_device(appium, drive):
    phone = appium.plug_in(first="tips")
    with drive(phone) as driver:
        driver.perform(Action(Verb.SWIPE, point=(200, 400), to=(50, 400)))
        driver.perform(Action(Verb.KEY, text="Tab"))

    assert phone.events("drag", "key") == ["drag", "key 61"]


def test_typing_replaces_what_a_field_holds_and_never_presses_enter(appium, drive):
    with drive(appium.plug_in(first="wallet")) as driver:
        effects = [driver.perform(Action(Verb.TYPE, named(driver, "Memo"), text=t)) for t in ("a", "größer", "b\\n")]

        assert [effect.outcome for effect in effects] == [None, None, Outcome.FAILED]
        assert named(driver, "Memo").value == "größer"


def test_a_password_shown_on_screen_is_painted_over(appium, drive):
    with drive(appium.plug_in(first="mirror")) as driver:
        shown = next(element for element in driver.observe().elements if PASSWORD in element.text)

        assert len(images.crop(images.decode(driver.screenshot()), shown.bounds).getcolors()) == 1


def test_a_permission_is_granted_only_where_writes_are_allowed(appium, crawl):
    assert "Scanner" not in crawl(appium.plug_in(first="tools")).titles
    assert "Scanner" in crawl(appium.plug_in(first="tools"), submit_forms=True).titles
