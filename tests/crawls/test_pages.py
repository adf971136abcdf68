"""The crawl's pages and API routes."""

import pytest
from django.contrib.auth.models import User

from crawls import services
from crawls.models import Crawl
from crawls.spec import CrawlSpec
from tests.crawls.support import act, advice, page
from visionqa.projects import accounts
from visionqa.runs import jobs, kinds, lifecycle


def finish(run):
    jobs.perform(run.jobs.get().pk)
    run.refresh_from_db()
    return run


@pytest.fixture
def crawl(project):
    return lambda url, **options: finish(
        services.start(project, CrawlSpec(target=url, sweep=False, **options), inline=True)
    )


def test_the_api_starts_a_crawl_and_gives_its_result(client, api_key, site):
    body = {"url": site.add("/", page("Shop")).replace("://", "://gate:keeper-pass@"), "max_steps": 5}

    started = client.post("/api/v1/crawls", body, "application/json", headers=api_key).json()
    address = f"/api/v1/crawls/{started['id']}"
    queued = client.get(address, headers=api_key).json()
    finish(Crawl.objects.get().run)
    result = client.get(address, headers=api_key).json()

    assert (queued["state"], queued["stop_reason"]) == ("queued", None)
    assert (result["state"], result["status"], result["stop_reason"]) == ("finished", "PASS", "explored")
    assert result["target"] == site.origin + "/"
    assert "authorization" in site.requests[0].headers
    assert client.get("/api/v1/crawls", headers=api_key).json()["items"][0]["stop_reason"] == "explored"


def test_the_api_refuses_a_bad_crawl_without_echoing_its_password(client, api_key):
    reply = client.post(
        "/api/v1/crawls", {"target": "file:///etc", "password": "hunter2"}, "application/json", headers=api_key
    )

    assert reply.status_code == 422
    assert "http or https" in reply.text
    assert "hunter2" not in reply.text


def test_the_form_marks_what_is_wrong_and_keeps_the_rest(signed_in):
    reply = signed_in.post("/crawls/new/", {"target": "shop.test", "max_steps": "many", "exclude": "/admin\r\n\r\n"})

    assert list(reply.context["form"].errors) == ["max_steps"]
    assert "shop.test" in reply.text
    signed_in.post("/crawls/new/", {"target": " shop.test ", "exclude": "/admin\r\n\r\n"})
    run = Crawl.objects.get().run
    assert (run.spec["target"], run.spec["exclude"]) == ("http://shop.test/", ["/admin"])
    assert "/admin</textarea>" in signed_in.get(f"/crawls/{run.pk}/again/").text


def test_the_next_crawl_shows_what_is_new_and_gone(signed_in, crawl, site):
    site.add("/old", page("Old offers", "<p>Then</p>"))
    site.add("/new", page("New offers", "<p>Now</p>"))
    crawl(site.add("/", page("Shop", "<a href=/old>Offers</a> <a href=/lost>Lost</a>")))
    run = crawl(site.add("/", page("Shop", "<a href=/new>Offers</a> <a href=/missing>Missing</a>")))

    changes = signed_in.get(run.get_absolute_url()).context["comparison"]

    assert [*map(str, changes.new_screens + changes.gone_screens)] == ["New offers", "Old offers"]
    assert [(change.kind, str(change.defect).split()[2]) for change in run.changes.order_by("kind")] == [
        ("fixed", "/lost"),
        ("new", "/missing"),
    ]


def test_a_screens_page_shows_its_text_and_what_the_model_was_sent(
    signed_in, crawl, site, provider, real_ocr, monkeypatch
):
    for name, value in provider.env().items():
        monkeypatch.setenv(name, value)
    provider.script(advice(act("scroll"), reasoning="There may be <more>"), advice())
    run = crawl(site.add("/", page("Sales chart", "<canvas width=600 height=300></canvas>")), image={"max_width": 640})
    address = f"/crawls/{run.pk}/screens/1/"

    shown = signed_in.post(address + "read/", follow=True).text

    assert run.cost_usd > 0
    assert "There may be &lt;more&gt;" in shown
    assert f"/runs/{run.pk}/calls/{run.calls.first().pk}/" in shown
    assert run.crawl.screens.get().lines[0]["text"] == "Sales chart"
    stranger = User.objects.create_user("stranger")
    accounts.create_project("Other", stranger)
    signed_in.force_login(stranger)
    assert signed_in.get(address).status_code == 404


def test_a_crawl_that_saw_only_part_of_the_app_does_not_pass(crawl, project, site):
    cut_short = crawl(site.add("/", page("Shop", "<button>One</button><button>Two</button>")), max_steps=1)
    unreachable = crawl(site.origin + "/nowhere")
    cancelled = services.start(project, CrawlSpec(target=site.origin))
    lifecycle.cancel(cancelled)

    assert (cut_short.status, unreachable.status) == ("NEEDS_REVIEW", "ERROR")
    assert unreachable.error == "The app could not be opened: HTTP 404."
    assert kinds.result(Crawl.objects.get(run=cancelled).run)["stop_reason"] == "cancelled"
