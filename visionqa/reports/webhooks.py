"""A project's webhooks, and what they are told."""

import base64
import html
import json
import logging
import secrets
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from pydantic import HttpUrl

from visionqa.defects import changes
from visionqa.defects.models import Kind
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed
from visionqa.reports import deliveries, digest
from visionqa.reports.models import Delivery, Webhook
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run, State

logger = logging.getLogger(__name__)

MOST_WEBHOOKS = 10
MOST_LINES = 12


def create(project: Project, url: str, dashboard_url: str, name: str = "") -> tuple[Webhook, str]:
    """Also returns its signing secret, which is never shown again."""
    try:
        address = HttpUrl(url.strip())
    except ValueError:
        raise ValidationError({"url": "Give the whole address, starting with https:// or http://."}) from None
    if address.username or address.password:
        raise ValidationError({"url": "A user name and password in the address are not sent. Check the signature."})
    if project.webhooks.count() >= MOST_WEBHOOKS:
        raise ValidationError({"url": f"A project can have {MOST_WEBHOOKS} webhooks. Remove one first."})
    secret = deliveries.SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    webhook = project.webhooks.create(
        name=name.strip(),
        host=urlsplit(str(address)).netloc[:300],
        secrets=Sealed.of({"url": str(address), "secret": secret}),
        dashboard_url=dashboard_url.rstrip("/"),
    )
    return webhook, secret


def announce(run: Run, **_: object) -> None:
    """The one place that decides whether a closed run is news. Whoever cancelled one knows already."""
    if run.is_draft and not (run.branch or run.pull_request):  # one of an agent's many rounds
        return
    try:
        with transaction.atomic():
            if run.state == State.CANCELLED or (news := kind_of(run).news(run)) == []:
                return
            for webhook in run.project.webhooks.exclude(deliveries__run=run):
                deliveries.send_on_commit(_queue(webhook, _message(run, webhook, news), run, timezone.now()))
    except Exception:  # raising would undo the closing, and leave the run open for ever
        logger.exception("Run %s: its webhooks could not be queued", run.pk)


def send_test(webhook: Webhook) -> Delivery:
    """Sent at once, and only once."""
    delivery = _queue(webhook, {"type": "test", **_for_slack(f"A test from VisionQA, for {webhook.project}.")})
    deliveries.attempt(delivery)
    return delivery


def send_again(delivery: Delivery) -> Delivery:
    """One more attempt, made at once and under the same id. Only a delivery that has failed is sent again."""
    if delivery.state != "failed":
        raise ValidationError(f"This message is {delivery.state}, and so is not sent again.")
    deliveries.attempt(delivery)
    return delivery


def _queue(webhook: Webhook, message: dict[str, Any], run: Run | None = None, due: datetime | None = None) -> Delivery:
    body = json.dumps({**message, "timestamp": timezone.now().isoformat()})
    return webhook.deliveries.create(run=run, message_id=f"msg_{secrets.token_hex(16)}", body=body, due_at=due)


def _message(run: Run, webhook: Webhook, news: list[str] | None) -> dict[str, Any]:
    url = (settings.PUBLIC_URL or webhook.dashboard_url) + run.get_absolute_url()
    counts = changes.counts(changes.of(run))
    lines = news or [f"{section.name}: {section.verdict}" for section in digest.sections(run) if section.verdict]
    parts = [f"• {line}" for line in lines]
    headline = "the verdict changed" if news else digest.verdict(run)
    if len(parts) > MOST_LINES:
        parts[MOST_LINES:] = [f"• and {len(parts) - MOST_LINES} more"]
    where = f" ({run.branch or f'pull request {run.pull_request}'})" * run.is_draft
    tally = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    return {
        "type": "verdict.changed" if news else "run.finished",
        **_for_slack(f"{run.title}{where}: {headline}", run.error, *parts, tally and f"Defects: {tally}", url),
        "data": {
            "id": str(run.pk),
            "project_id": run.project_id,
            "kind": run.kind,
            "title": run.title,
            "state": run.state,
            "status": run.status,
            "remark": run.remark,
            **run.revision,
            "error": run.error or None,
            "cost_usd": run.cost_usd,
            "defects": {kind.replace(" ", "_"): counts.get(kind, 0) for kind in Kind.values},
            "verdict_changes": news or [],
            "url": url,
        },
    }


def _for_slack(*lines: str) -> dict[str, Any]:
    """Slack reads <…> as a link or a mention even with `mrkdwn` off, unless it is escaped."""
    text = "\n".join(html.escape(" ".join(line.split()), quote=False) for line in lines if line)
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
