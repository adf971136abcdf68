from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from visionqa.projects import access
from visionqa.projects.bodies import Body
from visionqa.projects.links import absolute_url
from visionqa.projects.models import Role
from visionqa.reports import shares, views, webhooks
from visionqa.reports.models import Delivery, Share, Webhook
from visionqa.runs.models import Run

router = Router()


class ShareIn(Body):
    expires_in_days: float | None = Field(shares.USUAL_DAYS, gt=0, le=shares.MOST_DAYS, description="Null for never")
    label: str = Field("", max_length=100, pattern=r"^[^\x00]*$")
    can_sign_off: bool = Field(False, description="Whether its holder may approve, or ask for changes")


USUAL = ShareIn(expires_in_days=shares.USUAL_DAYS, label="", can_sign_off=False)  # for a request with no body


class ShareOut(Schema):
    id: int
    url: str
    label: str
    can_sign_off: bool
    state: Literal["active", "expired", "revoked"]
    created_at: datetime
    expires_at: datetime | None

    @staticmethod
    def resolve_url(share: Share, context: dict[str, Any]) -> str:
        path = share.get_absolute_url()
        return path and absolute_url(context["request"], path)


class WebhookIn(Body):
    url: str
    name: str = Field("", max_length=100, pattern=r"^[^\x00]*$")


class WebhookOut(Schema):
    id: int
    name: str
    host: str
    created_at: datetime


class NewWebhook(WebhookOut):
    secret: str = Field(description="Signs each message. It is not shown again")


class DeliveryOut(Schema):
    id: int
    message_id: str
    run_id: UUID | None
    state: Literal["delivered", "waiting", "failed"]
    attempts: int
    answer: str
    created_at: datetime


@router.post("/runs/{uuid:run_id}/shares", response=ShareOut)
def share_run(request: HttpRequest, run_id: UUID, body: ShareIn = USUAL) -> Share:
    """Makes a link that shows the run to anyone who has it."""
    actor = access.actor_of(request)
    run = access.get(actor, Run.objects.all(), Role.EDITOR, pk=run_id)
    return shares.create(run, actor, days=body.expires_in_days, label=body.label, can_sign_off=body.can_sign_off)


@router.get("/runs/{uuid:run_id}/shares", response=list[ShareOut])
@paginate
def list_shares(request: HttpRequest, run_id: UUID) -> QuerySet[Share]:
    return access.get(access.actor_of(request), Run.objects.all(), Role.EDITOR, pk=run_id).shares.all()


@router.delete("/shares/{int:share_id}", response={204: None})
def revoke_share(request: HttpRequest, share_id: int) -> Status[None]:
    actor = access.actor_of(request)
    shares.revoke(access.get(actor, Share.objects.all(), Role.EDITOR, via="run__project", pk=share_id))
    return Status(204, None)


@router.get("/runs/{uuid:run_id}/exports/{extension}")
def export_run(
    request: HttpRequest, run_id: UUID, extension: Literal["html", "pdf", "md", "csv", "json"]
) -> HttpResponse:
    return views.export(request, run_id, extension)


@router.get("/webhooks", response=list[WebhookOut])
@paginate
def list_webhooks(request: HttpRequest) -> QuerySet[Webhook]:
    return access.default_project(access.actor_of(request), Role.OWNER).webhooks.all()


@router.post("/webhooks", response=NewWebhook)
def add_webhook(request: HttpRequest, body: WebhookIn) -> NewWebhook:
    project = access.default_project(access.actor_of(request), Role.OWNER)
    webhook, secret = webhooks.create(project, body.url, absolute_url(request, "/"), body.name)
    return NewWebhook(id=webhook.pk, name=webhook.name, host=webhook.host, created_at=webhook.created_at, secret=secret)


@router.delete("/webhooks/{int:webhook_id}", response={204: None})
def remove_webhook(request: HttpRequest, webhook_id: int) -> Status[None]:
    _webhook(request, webhook_id).delete()
    return Status(204, None)


@router.post("/webhooks/{int:webhook_id}/test", response=DeliveryOut)
def test_webhook(request: HttpRequest, webhook_id: int) -> Delivery:
    return webhooks.send_test(_webhook(request, webhook_id))


@router.get("/webhooks/{int:webhook_id}/deliveries", response=list[DeliveryOut])
@paginate
def list_deliveries(request: HttpRequest, webhook_id: int) -> QuerySet[Delivery]:
    return _webhook(request, webhook_id).deliveries.all()


@router.post("/deliveries/{int:delivery_id}/resend", response=DeliveryOut)
def resend_delivery(request: HttpRequest, delivery_id: int) -> Delivery:
    """Sends a failed message once more."""
    actor, rows = access.actor_of(request), Delivery.objects.all()
    return webhooks.send_again(access.get(actor, rows, Role.OWNER, via="webhook__project", pk=delivery_id))


def _webhook(request: HttpRequest, webhook_id: int) -> Webhook:
    return access.get(access.actor_of(request), Webhook.objects.all(), Role.OWNER, pk=webhook_id)
