"""What a share link opens, and for how long."""

import re

import pytest
from django.test import Client
from django.utils import timezone

from experiments.qa.results import Stop
from tests.history.support import check, crawl, defect, iteration
from visionqa.engine.images import encode, swatch
from visionqa.runs import files


@pytest.fixture(params=["experiment", "crawl"])
def run(request, experiment, project):
    if request.param == "crawl":
        run = crawl(project, {"home": [defect()]}, username="PRIVATE", password="PRIVATE")
    else:
        run = check(experiment, iteration(defect()))
    run.calls.create(job=run.jobs.first(), step=1, instructions="PRIVATE", prompt="PRIVATE", reply="PRIVATE")
    return run


def test_a_link_opens_one_run_and_its_images_until_it_is_revoked(run, experiment, client, api_key):
    made = client.generic("POST", f"/api/v1/runs/{run.pk}/shares", headers=api_key).json()
    url, stranger = made["url"], Client()
    page = stranger.get(url)
    assert ".buy is too faint" in page.text
    assert "no-store" in page["Cache-Control"]
    assert not re.search(r"<form|/calls/|href=\"/(runs|crawls|experiments|defects)/", page.text)
    image = re.search(r'"(/shared/[^"]+\.png)"', page.text)[1]
    assert stranger.get(image)["Content-Type"] == "image/png"
    others = files.save_image(check(experiment), encode(swatch("blue")))
    assert stranger.get(f"{url}images/{others}").status_code == 404
    opened = [url, *(f"{url}report.{extension}" for extension in ("html", "md", "csv", "json"))]
    assert all(each.status_code == 200 and "PRIVATE" not in each.text for each in map(stranger.get, opened))
    assert stranger.post(url).status_code == 405
    assert url.split("/")[-2] not in str(run.shares.values_list("digest", "token").get())

    assert client.delete(f"/api/v1/shares/{made['id']}", headers=api_key).status_code == 204
    assert {stranger.get(each).status_code for each in [*opened, image]} == {404}


def test_a_link_expires(experiment, signed_in, api_key):
    run = check(experiment, iteration())
    signed_in.post(f"/runs/{run.pk}/share/", {"days": 7, "label": "Client"})
    share = run.shares.get()
    assert (share.expires_at - timezone.now()).days == 6
    assert Client().get(share.get_absolute_url()).status_code == 200
    run.shares.update(expires_at=timezone.now())
    assert Client().get(share.get_absolute_url()).text == Client().get("/shared/guess/").text
    assert signed_in.get(f"/api/v1/runs/{run.pk}/shares", headers=api_key).json()["items"][0]["state"] == "expired"


@pytest.mark.parametrize("body", [{"expires": 1}, {"expires_in_days": 0}, {"expires_in_days": 1e99}])
def test_an_expiry_that_cannot_be_read_makes_no_link(experiment, client, api_key, body):
    run = check(experiment)
    assert client.post(f"/api/v1/runs/{run.pk}/shares", body, "application/json", headers=api_key).status_code == 422


def test_a_link_can_be_revoked_after_the_encryption_key_has_changed(experiment, signed_in, settings):
    run = check(experiment, iteration())
    url = signed_in.post(f"/runs/{run.pk}/share/", follow=True).context["page"][0].get_absolute_url()
    settings.ENCRYPTION_KEY = "another"
    assert "the encryption key has changed" in signed_in.get(f"/runs/{run.pk}/share/").text
    signed_in.post(f"/shares/{run.shares.get().pk}/revoke/")
    assert Client().get(url).status_code == 404


@pytest.mark.parametrize(("body", "days"), [("", 29), ({"label": "Client"}, 29), ({"expires_in_days": None}, None)])
def test_a_link_from_the_api_expires_unless_told_not_to(experiment, client, api_key, body, days):
    run = check(experiment)
    client.post(f"/api/v1/runs/{run.pk}/shares", body, "application/json", headers=api_key)
    expires_at = run.shares.get().expires_at
    assert (expires_at and (expires_at - timezone.now()).days) == days


@pytest.mark.parametrize("reason", ["budget", "error"])
def test_a_link_does_not_say_why_something_failed(run, signed_in, reason):
    said = 'The project\'s <monthly> "limit" of $4,321.00 at `gpu_1` é\nwould not cover it.'
    if run.kind == "crawls":
        run.crawl.stop_reason = reason
        run.crawl.remarks = [said if reason == "budget" else f"The rules went on where the model failed. {said}"]
        run.crawl.save()
    else:
        row, stop = run.variation_runs.get(), Stop(reason=reason, message=said)
        row.iterations.update(data=iteration(defect(), stop=stop, reasoning=said).model_dump(mode="json"))
        row.end(stop)
    run.error = "A file could not be written in /srv/4,321/."
    run.save()
    assert "$4,321" in signed_in.get(run.get_absolute_url()).text
    url = signed_in.post(f"/runs/{run.pk}/share/", follow=True).context["page"][0].get_absolute_url()
    shown = {end: Client().get(url + end) for end in ("", "report.html", "report.md", "report.csv", "report.json")}
    assert [end for end, each in shown.items() if "4,321" in each.text or "too faint" not in each.text] == []
    assert "could not be finished" in shown["report.json"].json()["error"]
