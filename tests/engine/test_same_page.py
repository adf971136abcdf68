"""Both arms must have had the same page."""

from itertools import count

import pytest

from tests.engine.lab import Lab, checks, page
from tests.support.site import Reply
from visionqa.engine.capture.delivery import SettledInjection
from visionqa.engine.capture.same_page import UNANSWERED, differences, doubts_of_control
from visionqa.engine.errors import BrowserError

STYLED = page("<link rel=stylesheet href=/site.css><h1>Spring sale</h1>")
DARK = "body{background:#111} h1{color:#fff}"
LISTING = page("<ul></ul><h1>Tea</h1><script>fetch('/teas').then(r => r.text()).then(t => document.title = t)</script>")


def failing_on(loads, answer):
    numbers = count(1)
    return lambda _: Reply("Oops", 500) if next(numbers) in loads else answer


@pytest.mark.parametrize("load", [1, 2], ids=["control", "variation"])
def test_a_stylesheet_that_fails_once_changes_no_verdict(site, load):
    site.add("/site.css", failing_on([load], DARK))
    assert checks(Lab(site).run("h1{color:#222}", html=STYLED)) == ["contrast"]


def test_a_stylesheet_that_has_gone_since_the_control_is_no_verdict(site):
    site.add("/site.css", failing_on(range(2, 9), DARK))
    with pytest.raises(BrowserError, match=r"same page on each load: GET .*/site\.css gave HTTP 500"):
        Lab(site).run("h1{color:#ff0}", html=STYLED)


def test_a_failure_of_the_controls_data_is_not_replayed(site):
    site.add("/teas", failing_on([1], "Assam"))
    found = Lab(site).run(js="document.querySelector('h1').textContent = document.title", html=LISTING)
    assert "Assam" in found.changes[0].description


def test_what_always_fails_is_part_of_the_page(site):
    site.add("/teas", Reply("Oops", 503))
    assert checks(Lab(site).run("h1{color:#036}", html=LISTING)) == []


def test_only_failures_that_may_pass_put_the_control_in_doubt():
    now = {"GET a": "HTTP 404", "GET b": "HTTP 429", "GET c": "net::ERR_FAILED", "GET d": UNANSWERED, "GET e": ""}
    assert doubts_of_control(now, None) == ["GET b", "GET c"]
    assert doubts_of_control(now, now) == []
    assert doubts_of_control(now, now | {"GET c": ""}) == ["GET c"]


def test_a_write_that_is_refused_twice_is_the_variations_doing():
    control, now = {"GET a": "", "POST b": ""}, {"GET a": UNANSWERED, "POST b": "HTTP 422", "GET new": "HTTP 500"}
    assert differences(now, None, control) == ["GET a", "POST b"]
    assert differences(now, now, control) == ["GET a"]


def test_a_page_that_waits_for_its_service_worker_is_checked(site):
    site.add("/worker.js", "addEventListener('fetch', event => event.respondWith(fetch(event.request)))")
    waiting = """<p>Loading</p><script>navigator.serviceWorker.register('/worker.js');
    navigator.serviceWorker.ready.then(() => document.body.innerHTML = '<h1>Your orders</h1>')</script>"""
    found = Lab(site).run("h1{color:#036}", html=page(waiting))
    assert (checks(found), len(found.changes)) == ([], 1)


def test_a_variation_that_crashes_its_tab_each_time_is_a_defect(lab, monkeypatch):
    async def crash(_, visit):
        await visit.tab.page._send("Page.crash")

    lab.control()
    monkeypatch.setattr(SettledInjection, "run_script", crash)
    (defect,) = lab.run(js="1").defects
    assert "crashes its tab on every load" in defect.description
