"""Deciding through a share link."""

import pytest
from django.test import Client

from experiments.editing import services
from experiments.models import Review
from experiments.sharing import sign_off
from experiments.spec import parse_values
from tests.history.support import check, crawl, defect, iteration
from tests.web.samples import SPEC, finish_with_repair
from visionqa.reports import shares

APPROVAL = {"part": 0, "name": "  Zoë  <b>", "decision": "approve"}


@pytest.fixture
def link(run, client, api_key):
    finish_with_repair(run)
    made = client.post(f"/api/v1/runs/{run.pk}/shares", {"can_sign_off": True}, "application/json", headers=api_key)
    return made.json()["url"]


def test_a_guest_decides_and_the_team_sees_it(link, run, signed_in):
    signed_in.post(f"/experiments/runs/{run.pk}/0/decide/", {"action": "comment", "text": "Between us"})
    guest = Client(enforce_csrf_checks=True)
    assert guest.post(link, APPROVAL).status_code == 403
    token = {"csrfmiddlewaretoken": guest.get(link).cookies["visionqa_csrf"].value}
    page = guest.post(link, APPROVAL | token, follow=True).text
    assert "Approved by Zoë &lt;b&gt; (guest)" in page
    assert "Between us" not in page
    guest.post(link, APPROVAL | token | {"decision": "changes", "text": "Too blue\r\n" * 222})
    assert "Changes asked for by Zoë" in signed_in.get("/").text
    review = Review.objects.first()
    assert (review.action, review.iteration, review.user, review.variation_run.run) == ("reject", 2, None, run)


def test_an_approval_does_not_vouch_for_a_later_failure(link, experiment, signed_in):
    Client().post(link, APPROVAL)
    assert "on another verdict" not in signed_in.get("/").text
    check(experiment, iteration(defect()))
    assert signed_in.get("/").text.count("(guest), on another verdict") == 1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": " "}, "Enter your name"),
        ({"name": "x" * 81}, "at most 80"),
        ({"name": "a\u202eb"}, "no control characters"),
        ({"text": "x" * 2001}, "at most 2000"),
        ({"decision": "changes"}, "Say what should change"),
        ({"decision": "adopt"}, "valid choice"),
        ({"part": []}, "Tick the versions"),
        ({"part": [0, 1]}, "no such variation"),
        ({"part": 1}, "no such variation"),
    ],
)
def test_bad_input_says_why_and_records_nothing(link, fields, message):
    response = Client().post(link, APPROVAL | fields)
    assert (response.status_code, message in response.text, Review.objects.count()) == (400, True, 0)


def test_only_a_live_link_made_for_it_can_and_only_so_often(link, run, owner, monkeypatch):
    plain = shares.create(run, owner).get_absolute_url()
    assert Client().post(plain, APPROVAL).status_code == 405
    monkeypatch.setattr(sign_off, "MOST_FOR_A_LINK", 2)
    assert [Client().post(link, APPROVAL).status_code for _ in range(3)] == [302, 302, 400]
    shares.revoke(run.shares.get(can_sign_off=True))
    assert Client().post(link, APPROVAL).status_code == 404
    assert Review.objects.count() == 2


def test_it_lapses_with_the_shared_code_and_cannot_be_given_again(link, experiment):
    Client().post(link, APPROVAL)
    services.save(experiment, parse_values(SPEC | {"js": "track()"}))
    assert Review.objects.get().has_lapsed
    assert "has changed since this was checked" in Client().post(link, APPROVAL).text
    assert Review.objects.count() == 1


def test_a_crawl_has_no_sign_off(project, signed_in, api_key):
    run = crawl(project, {})
    assert "can_sign_off" not in signed_in.get(f"/runs/{run.pk}/share/").text
    url = f"/api/v1/runs/{run.pk}/shares"
    assert signed_in.post(url, {"can_sign_off": True}, "application/json", headers=api_key).status_code == 422
