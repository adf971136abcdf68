"""A crawl that is interrupted, loses its browser or is cancelled."""

import json
import threading
from itertools import count

import pytest

from crawls import launch, services
from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import fault
from crawls.explore.ports import Checkpoint
from crawls.spec import CrawlSpec
from tests.crawls.fake_app import FakeApp, Widget, explore, text_field
from tests.crawls.support import ACCOUNT, PASSWORD, Log, advice, page, redirect
from tests.crawls.test_hard_pages import SIGN_IN
from tests.crawls.test_pages import finish
from tests.games.support import game
from tests.support.browser import browser_process


class Killed(BaseException):
    pass


class DoomedLog(Log):
    """Dies at its nth record and, as the database does, keeps only what a checkpoint has closed."""

    def __init__(self, fatal):
        super().__init__()
        self.fatal, self.told, self.unsaved, self.remembered = fatal, count(), [], []

    def record(self, record):
        if next(self.told) == self.fatal:
            self.unsaved = []
            raise Killed
        self.unsaved.append(record)
        if isinstance(record, Checkpoint):
            self.records += self.unsaved
            self.remembered += json.loads(json.dumps(record.changes))
            self.unsaved = []


def shop():
    def check(app):
        return "home" if app.values == {"Email": "tester", "Password": PASSWORD} else None

    def crash(app):
        return Effect(Outcome.ERROR, faults=[fault("crash", "The app crashed.")])

    return FakeApp(
        login=[text_field("Email"), text_field("Password", password=True), Widget("Log in", check)],
        home=[Widget("More", "more"), Widget("Profile", "profile"), Widget("Erase everything")],
        more=[Widget("Sync", crash), Widget("Help", "help")],
        profile=[text_field("Nickname"), Widget("Save")],
        help=[Widget("Like")],
    )


def test_wherever_a_crawl_is_killed_it_goes_on_and_records_and_sends_nothing_twice():
    options = {"password": PASSWORD, "submit_forms": True}
    whole = explore(unbroken := shop(), **options)
    assert (len(whole.screens), len(whole.defects), unbroken.clicked().count("Save")) == (5, 1, 1)

    for fatal in range(len(whole.records)):
        log, first, second = DoomedLog(fatal), shop(), shop()
        with pytest.raises(Killed):
            explore(first, log=log, **options)
        explore(second, log=log, remembered=list(log.remembered), **options)

        assert (log.titles, log.defects, log.withheld) == (whole.titles, whole.defects, whole.withheld), fatal
        assert [step.number for step in log.steps] == list(range(1, len(log.steps) + 1))
        assert [*first.clicked(), *second.clicked()].count("Save") == 1
        assert [step.target for step in log.steps].count("Sync") == 1


def killing_the_browser(answer, *, at=1):
    """Answers a request, but kills this process's browser first if it is the nth."""

    def handle(_):
        if next(requests) == at:
            browser.kill()
        return answer

    browser, requests = browser_process(), count(1)
    return handle


def test_a_crawl_outlives_its_browser_signs_in_again_and_pays_for_no_reply_twice(project, site, provider, monkeypatch):
    for name, value in provider.env().items():
        monkeypatch.setenv(name, value)
    provider.script(killing_the_browser(advice({"action": "scroll"})), advice())
    site.add("/login", lambda request: redirect("/home") if request.body else page("Sign in", SIGN_IN))
    site.add("/home", page("Home", "<a href=/gone>Gone</a> <a href=/chart>Chart</a>"))
    site.add("/chart", page("Chart", "<canvas width=600 height=300></canvas>"))

    run = finish(services.start(project, CrawlSpec(target=site.origin + "/login", sweep=False, **ACCOUNT), inline=True))
    assert (run.jobs.get().state, len(provider.chats)) == ("queued", 1)
    crawl = finish(run).crawl

    assert (crawl.stop_reason, [*map(str, crawl.screens.all())]) == ("explored", ["Sign in", "Home", "Chart"])
    assert [str(finding).split()[:3] for finding in crawl.findings.all()] == [["Dead", "link:", "/gone"]]
    assert [step.target for step in crawl.steps.all()].count("Sign in") == 2
    assert (crawl.consultations.count(), run.calls.count(), len(provider.chats)) == (2, 2, 2)


def test_a_game_is_not_blamed_for_a_lost_browser(project, site):
    url = site.add("/", killing_the_browser(game("dodge"), at=3))  # the twin that follows the first input
    spec = CrawlSpec(target=url, kind="game", viewport="480x400", max_steps=2, use_model=False)

    run = finish(services.start(project, spec, inline=True))
    assert run.jobs.get().state == "queued"
    crawl = finish(run).crawl

    assert (crawl.game["verdict"], crawl.screens.count(), crawl.steps.count()) == ("undecided", 1, 2)
    assert not crawl.findings.exists()


@pytest.mark.parametrize("kind", ["web", "game"])
def test_cancel_does_not_wait_for_a_page_that_never_comes(site, kind):
    log, ended = Log(), threading.Event()

    def stall(_):
        log.is_cancelled = True
        ended.wait()
        return ""

    try:
        ending = launch.crawl(CrawlSpec(target=site.add("/", stall), kind=kind), log)
    finally:
        ended.set()

    assert (ending.stop_reason, log.defects) == ("cancelled", [])
