"""A crawl keeps its credentials, to be run again by a click or on a schedule."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crawls import services, watching
from crawls.models import Crawl, Watch
from crawls.spec import CrawlSpec
from tests.crawls.fake_app import FakeApp, Widget, explore, text_field
from tests.crawls.support import ACCOUNT, PASSWORD, page, redirect
from tests.crawls.test_hard_pages import SIGN_IN
from tests.crawls.test_pages import finish
from tests.history.support import close, crawl, defect
from visionqa.runs import kinds

GIVEN = {**ACCOUNT, "access": {"cookies": {"gate": "open"}}}


def latest():
    return Crawl.objects.order_by("run__created_at").last()


def test_crawl_again_is_one_click_and_has_the_account(project, signed_in, client, api_key):
    first = crawl(project, {"home": []}, exclude=["/admin"], **GIVEN)
    assert not first.secrets

    signed_in.post(f"/crawls/{first.pk}/repeat/")
    by_click = latest().run
    client.post(f"/api/v1/crawls/{first.pk}/again", headers=api_key)

    assert Crawl.objects.count() == 3
    for run in (by_click, latest().run):
        assert (run.spec, run.secrets.open()) == (first.spec, GIVEN)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"target": "https://shop.example/cart"}, GIVEN),
        ({"password": "changed"}, GIVEN | {"password": "changed"}),
        ({"access-remove": "on"}, {}),
        ({"username": "another"}, "password"),
        ({"target": "https://elsewhere.example"}, "target"),
    ],
)
def test_the_form_keeps_stored_credentials_only_for_their_own_site_and_account(project, signed_in, typed, expected):
    address = f"/crawls/{crawl(project, {'home': []}, **GIVEN).pk}/again/"
    assert "s3cret" not in signed_in.get(address).text

    reply = signed_in.post(address, {"target": "https://shop.example", **typed})

    if isinstance(expected, str):
        assert (list(reply.context["form"].errors), Crawl.objects.count()) == ([expected], 1)
    else:
        assert (latest().run.secrets.open(), Crawl.objects.count()) == (expected, 2)


def test_a_crawl_whose_credentials_were_removed_is_not_repeated_without_them(project, signed_in, client, api_key):
    run = crawl(project, {"home": []}, **ACCOUNT)
    watching.set_schedule(run.crawl, "daily")

    signed_in.post(f"/crawls/{run.pk}/forget/")

    assert "are not stored" in signed_in.post(f"/crawls/{run.pk}/repeat/", follow=True).text
    assert client.post(f"/api/v1/crawls/{run.pk}/again", headers=api_key).status_code == 409
    assert (Crawl.objects.count(), Watch.objects.count(), bool(latest().secrets)) == (1, 0, False)


def test_a_schedule_crawls_once_when_it_is_due_and_has_news_only_of_a_change(project, signed_in):
    run = crawl(project, {"home": [defect()]}, **ACCOUNT)
    assert "must be a length of time" in signed_in.post(f"/crawls/{run.pk}/watch/", {"every": "soon"}, follow=True).text
    signed_in.post(f"/crawls/{run.pk}/watch/", {"every": "6 hours"})
    watching.start_due()
    assert Crawl.objects.count() == 1

    news = []
    for defects in ([defect()], []):
        for _ in range(2):  # the second time, the first is still going
            Watch.objects.update(next_crawl_at=timezone.now() - timedelta(days=3))
            watching.start_due()
        started = latest()
        assert started.run.secrets.open() == ACCOUNT
        screen = started.screens.create(number=1, key="home", width=1280, height=800)
        for each in defects:
            started.findings.create(screen=screen, data=each.model_dump(mode="json"))
        Crawl.objects.filter(pk=started.pk).update(stop_reason="explored")
        closed = close(started.run)
        news.append(kinds.kind_of(closed).news(closed))

    assert Crawl.objects.count() == 3
    assert news == [[], ["Critical defect → Pass", "Fixed: .buy is too faint."]]


def test_a_crawl_that_reached_only_the_sign_in_could_not_check_and_fixes_nothing(project, site):
    faint = "<p style='color:#fdfdfd'>Welcome back to the shop</p><a href=/about>About us</a>"
    site.add("/login", page("Sign in", SIGN_IN + faint))
    site.add("/about", page("Who we are", "<p>A shop</p>"))

    run = finish(services.start(project, CrawlSpec(target=site.add("/", redirect("/login")), sweep=False), inline=True))

    assert (run.status, run.crawl.findings.count(), run.checks.count()) == ("ERROR", 1, 0)
    assert run.error.startswith("The crawl reached nothing but the sign-in. Give it a test account")


@pytest.mark.parametrize(
    ("beside", "password", "is_locked_out"),
    [("forgot password", "", True), ("forgot password", PASSWORD, True), ("catalogue", "", False)],
)
def test_the_pages_that_go_with_a_sign_in_are_not_the_app(beside, password, is_locked_out):
    form = [text_field("Email"), text_field("Password", password=True), Widget("Log in")]
    app = FakeApp(start=[*form, Widget("More", beside)], **{beside: [Widget("Read")]})

    ending = explore(app, password=password).ending

    assert (ending.is_locked_out, bool(ending.error)) == (is_locked_out, is_locked_out)
