"""The pages on which members share and export a run, and set up webhooks."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from visionqa.projects import access
from visionqa.projects.links import absolute_url
from visionqa.projects.models import Role
from visionqa.projects.views.common import settings_page
from visionqa.reports import exports, markdown, shares, webhooks
from visionqa.reports.forms import ShareForm, WebhookForm
from visionqa.reports.models import Delivery, Share, Webhook
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run

PAGE_SIZE = 20


@never_cache
def sharing(request: HttpRequest, run_id: UUID) -> HttpResponse:
    role = Role.EDITOR if request.method == "POST" else Role.VIEWER
    run = access.get(request.user, Run.objects.all(), role, pk=run_id)
    form = ShareForm(request.POST if request.method == "POST" else None)
    if not kind_of(run).sign_off:
        del form.fields["can_sign_off"]
    if form.is_valid():
        shares.create(run, request.user, **form.cleaned_data)
        return redirect("reports:sharing", run.pk)
    context = {
        "run": run,
        "form": form,
        "can_edit": access.allows(request.user, run.project_id, Role.EDITOR),
        "page": Paginator(run.shares.all(), PAGE_SIZE).get_page(request.GET.get("page")),
        "origin": absolute_url(request, "/").rstrip("/"),
        "formats": exports.FORMATS,
        "markdown": markdown.render(run, absolute_url(request, run.get_absolute_url())),
    }
    return render(request, "reports/sharing.html", context)


@require_POST
def revoke(request: HttpRequest, share_id: int) -> HttpResponse:
    share = access.get(request.user, Share.objects.all(), Role.EDITOR, via="run__project", pk=share_id)
    shares.revoke(share)
    messages.success(request, "The link is revoked, and opens nothing from now on.")
    return redirect("reports:sharing", share.run_id)


def export(request: HttpRequest, run_id: UUID, extension: str) -> HttpResponse:
    run = access.get(access.actor_of(request), Run.objects.all(), pk=run_id)
    return exports.download(run, extension, absolute_url(request, run.get_absolute_url()))


@never_cache
def webhook_list(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER)
    form, secret = WebhookForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        try:
            _, secret = webhooks.create(
                project, form.cleaned_data["url"], absolute_url(request, "/"), form.cleaned_data["name"]
            )
            form = WebhookForm()
        except ValidationError as error:
            form.add_error(None, error)
    sent = Delivery.objects.filter(webhook__project=project).prefetch_related("webhook", "run")
    page = Paginator(sent, PAGE_SIZE).get_page(request.GET.get("page"))
    return settings_page(request, "reports/webhooks.html", project, form=form, secret=secret, page=page)


@require_POST
def test_webhook(request: HttpRequest, webhook_id: int) -> HttpResponse:
    webhook = access.get(request.user, Webhook.objects.all(), Role.OWNER, pk=webhook_id)
    return _report(request, webhooks.send_test(webhook), "the test message")


@require_POST
def resend(request: HttpRequest, delivery_id: int) -> HttpResponse:
    delivery = access.get(request.user, Delivery.objects.all(), Role.OWNER, via="webhook__project", pk=delivery_id)
    with suppress(ValidationError):  # someone else was first, and the list shows how it went
        return _report(request, webhooks.send_again(delivery), "the message")
    return redirect("reports:webhooks", delivery.webhook.project_id)


def _report(request: HttpRequest, delivery: Delivery, what: str) -> HttpResponse:
    webhook = delivery.webhook
    if delivery.delivered_at:
        messages.success(request, f"{webhook} took {what}.")
    else:
        messages.error(request, f"{webhook} did not take {what}. {delivery.answer}.")
    return redirect("reports:webhooks", webhook.project_id)


@require_POST
def remove_webhook(request: HttpRequest, webhook_id: int) -> HttpResponse:
    webhook = access.get(request.user, Webhook.objects.all(), Role.OWNER, pk=webhook_id)
    webhook.delete()
    messages.success(request, f"The webhook {webhook} is removed.")
    return redirect("reports:webhooks", webhook.project_id)
