"""Webhooks, against a real server on loopback."""

import base64
import hmac
import json

import pytest
from django.utils import timezone

from tests.history.support import check, defect, iteration
from tests.support.command import wait_for
from tests.support.site import Reply
from visionqa.reports import deliveries, webhooks
from visionqa.reports.models import Delivery
from visionqa.runs import lifecycle, recovery
from visionqa.runs.models import Run


@pytest.mark.django_db(transaction=True)
def test_a_finished_run_is_posted_once_signed_and_retried_by_the_sweeper(site, experiment, project):
    answers = [Reply(status=503), Reply("ok")]
    _, secret = webhooks.create(project, site.add("/hook", lambda _: answers.pop(0)) + "?k=1", "http://qa.example/")
    experiment.variations.update(name="<!channel> & <https://x.example|click>")
    check(experiment, iteration(), cancelled=True)
    run = check(experiment, iteration(defect()))
    lifecycle.run_closed.send(Run, run=run)
    wait_for(Delivery.objects.filter(answer="HTTP 503").exists)
    Delivery.objects.update(due_at=timezone.now())
    recovery.sweep()
    wait_for(lambda: Delivery.objects.get().state == "delivered")

    first, request = site.requests
    assert (request.path, request.headers["webhook-id"]) == ("/hook?k=1", first.headers["webhook-id"])
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    signature = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert request.headers["webhook-signature"] == "v1," + base64.b64encode(signature).decode()
    message = json.loads(request.body)
    assert message["text"].splitlines() == [
        "Teapots: Critical defect",
        "• &lt;!channel&gt; &amp; &lt;https://x.example|click&gt;: Critical defect",
        "Defects: 1 new",
        f"http://qa.example/runs/{run.pk}/",
    ]
    assert (message["data"]["status"], message["data"]["defects"]["new"]) == ("CRITICAL_DEFECT", 1)


@pytest.mark.parametrize(("status", "attempts"), [(500, 5), (429, 5), (404, 1), (307, 1)])
def test_attempts_end_and_no_redirect_is_followed(site, experiment, project, status, attempts):
    webhooks.create(project, site.add("/hook", Reply(status=status, headers={"Location": "/elsewhere"})), "")
    delivery = check(experiment, iteration()).deliveries.get()
    for _ in range(7):
        deliveries.send(delivery.pk)
        deliveries.send(delivery.pk)  # not due yet
        Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    assert [request.path for request in site.requests] == ["/hook"] * attempts
    assert Delivery.objects.get().state == "failed"


def test_an_owner_adds_tests_and_removes_one_and_its_address_stays_hidden(site, signed_in, project):
    page = f"/projects/{project.pk}/webhooks/"
    for bad in ("file:///report", "hooks.example/x", site.origin.replace("//", "//me:word@")):
        assert signed_in.post(page, {"url": bad}).context["form"].errors["url"]
    assert "whsec_" in signed_in.post(page, {"url": f" {site.add('/T0/private', 'ok')} "}).text
    webhook = project.webhooks.get()
    shown = signed_in.post(f"/webhooks/{webhook.pk}/test/", follow=True).text
    assert "took the test message" in shown
    assert "whsec_" not in shown
    assert "/T0/private" not in shown
    signed_in.post(f"/webhooks/{webhook.pk}/remove/")
    assert not project.webhooks.exists()


def test_a_named_webhook_is_sent_a_failed_message_again(site, project, signed_in):
    answers, page = [Reply(status=404), Reply("ok")], f"/projects/{project.pk}/webhooks/"
    signed_in.post(page, {"name": "Release room", "url": site.add("/hook", lambda _: answers.pop(0))})
    failed = webhooks.send_test(project.webhooks.get())
    assert "Send again" in signed_in.get(page).text
    assert "Release room took the message" in signed_in.post(f"/deliveries/{failed.pk}/resend/", follow=True).text
    assert "Send again" not in signed_in.post(f"/deliveries/{failed.pk}/resend/", follow=True).text
    assert [request.headers["webhook-id"] for request in site.requests] == [failed.message_id] * 2
