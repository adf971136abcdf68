"""The rules, on an app that can only be clicked through."""

from hypothesis import given
from hypothesis import strategies as st

from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import fault
from tests.crawls.fake_app import FakeApp, Widget, explore, text_field
from tests.crawls.support import PASSWORD, Log

NAMES = ["home", "cart", "help", "news", "shop", "team", "blog"]


@given(st.fixed_dictionaries({name: st.lists(st.sampled_from(NAMES), unique=True, max_size=4) for name in NAMES}))
def test_every_reachable_screen_of_any_app_is_found(exits):
    reachable = ["home"]
    for name in reachable:
        reachable += [other for other in exits[name] if other not in reachable]
    screens = {name: [Widget("Like"), *(Widget(f"To {other}", other) for other in exits[name])] for name in NAMES}

    log = explore(FakeApp(**screens))

    assert log.titles == sorted(reachable)
    assert log.stop_reason == "explored"


def test_three_of_a_long_list_are_tried_and_all_of_a_menu():
    rows = [Widget(f"Row {letter}", "detail") for letter in "abcdefghijklmnop"]
    app = FakeApp(
        home=[Widget("List", "list"), *map(Widget, ["Red", "Green", "Blue", "Pink"])],
        list=rows,
        detail=[Widget("Like")],
    )

    explore(app)

    assert len({label for label in app.clicked() if label.startswith("Row")}) == 3
    assert {"Red", "Green", "Blue", "Pink"} <= set(app.clicked())


def test_without_a_guard_on_writes_labels_decide():
    home = [
        text_field("Nickname"),
        Widget("Save"),
        Widget("Erase everything"),
        Widget("Pay now"),
        Widget("Send invoice"),
    ]
    app = FakeApp(home=home)

    log = explore(app)

    assert log.withheld == {
        "Save": "writes",
        "Erase everything": "destructive",
        "Pay now": "payment",
        "Send invoice": "sending",
    }
    assert app.clicked() == []


def test_signing_in_leaves_the_password_out_of_every_record():
    def check(app):
        return "home" if app.values == {"Email": "tester", "Password": PASSWORD} else None

    login = [text_field("Email"), text_field("Password", password=True), Widget("Log in", check)]
    log = explore(FakeApp(login=login, home=[Widget(f"Your password is {PASSWORD}")]), password=PASSWORD)

    assert log.titles == ["home", "login"]
    assert PASSWORD not in repr([log.records, log.ending])


def test_leaving_the_app_and_a_crash_are_survived():
    def crash(app):
        app.stack = []
        return Effect(Outcome.ERROR, faults=[fault("crash", "The app crashed.")])

    log = explore(
        FakeApp(
            home=[Widget("Maps", "other app"), Widget("More", "more")],
            more=[Widget("Sync", crash), Widget("Help", "help")],
            help=[Widget("Like")],
        )
    )

    assert log.outcomes("Maps") == ["left_app"]
    assert [(finding.screen, finding.steps) for finding in log.findings] == [(2, ["Click “Sync”"])]
    assert log.titles == ["help", "home", "more"]


def test_stuck_means_that_something_is_left_and_cannot_be_reached():
    def once(app):
        app.screens["home"] = [Widget("Tour")]
        return "tour"

    def finish(app):
        app.stack = ["home"]

    log = explore(FakeApp(home=[Widget("Tour", once)], tour=[Widget("Finish", finish), Widget("Details")]))

    assert log.stop_reason == "stuck"
    assert [left.target for left in log.ending.unreached] == ["Details"]


def test_limits_and_cancelling_stop_the_crawl():
    def app():
        return FakeApp(home=[Widget(name) for name in NAMES])

    cancelled = Log()
    cancelled.is_cancelled = True
    limited = explore(app(), max_steps=2)

    assert (limited.stop_reason, len(limited.steps), len(limited.ending.unreached)) == ("max_steps", 2, 5)
    assert explore(app(), max_seconds=0).stop_reason == "max_seconds"
    assert explore(app(), log=cancelled).stop_reason == "cancelled"
