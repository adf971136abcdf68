"""Formatting that every kind of run shares."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from django import template
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.timesince import timesince

from visionqa.engine.findings import Status
from visionqa.runs import files, kinds
from visionqa.runs.models import Run, State
from visionqa.runs.spend import Spend
from visionqa.runs.thumbnails import Thumbnail

register = template.Library()

STALE = "stale"  # a pass that rested on something that has changed
BADGES: dict[str, tuple[str, str]] = {
    Status.GOAL_NOT_MET: ("Goal not met", "bad"),
    Status.CRITICAL_DEFECT: ("Critical defect", "bad"),
    Status.MAJOR_DEFECT: ("Major defect", "warn"),
    Status.ERROR: ("Could not check", "plain"),
    Status.NEEDS_REVIEW: ("Needs review", "info"),
    Status.PASS: ("Pass", "good"),
    STALE: ("Out of date", "plain"),
    State.QUEUED: ("Queued", "busy"),
    State.RUNNING: ("Running", "busy"),
    State.FINISHED: ("Finished", "plain"),
    State.FAILED: ("Failed", "bad"),
    State.CANCELLED: ("Cancelled", "plain"),
}


@register.filter
def badge(status_or_state: str) -> str:
    label, tone = BADGES[status_or_state]
    return format_html('<span class="badge {}">{}</span>', tone, label)


@register.filter
def run_badge(run: Run) -> str:
    return with_badges([run])[0][1]


@register.filter
def with_badges(runs: Iterable[Run]) -> list[tuple[Run, str]]:
    """For a list, in a few queries however long it is."""
    runs = list(runs)
    stale = kinds.stale_passes(runs)
    return [(run, _run_badge(run, run.pk in stale)) for run in runs]


@register.filter
def with_pictures(runs: Iterable[Run]) -> list[tuple[Run, str, Thumbnail | None]]:
    badged = with_badges(runs)
    pictures = kinds.thumbnails(run for run, _ in badged)
    return [(run, badge, pictures.get(run.pk)) for run, badge in badged]


def _run_badge(run: Run, is_stale: bool) -> str:
    """The verdict of a run that came to one, and otherwise its state."""
    if run.state == State.CANCELLED or not run.status:
        return badge(run.state)
    if is_stale:
        return format_html('{} <span class="count">passed before a change</span>', badge(STALE))
    return (
        format_html('{} <span class="count">{}</span>', badge(run.status), run.remark)
        if run.remark
        else badge(run.status)
    )


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


@register.filter
def spent(spend: Spend) -> str:
    """Never a sum alone when part of it is unknown."""
    return f"{dollars(spend.known_usd)} + unknown" if spend.usd is None and spend.known_usd else dollars(spend.usd)


@register.filter
def ago(moment: datetime) -> str:
    return "Just now" if timezone.now() - moment < timedelta(minutes=1) else f"{timesince(moment, depth=1)} ago"


@register.filter
def prose(text: str) -> str:
    """Text in which `backticks` mark code. Nothing else in it is markup."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def duration(length: timedelta) -> str:
    seconds = length.total_seconds()
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {int(seconds % 60)} s"


@register.simple_tag(takes_context=True)
def image_url(context: Context, name: str) -> str:
    """The address of one of the run's images; in a report, the image itself."""
    if base := context.get("image_base"):  # a shared run's images are served under its token
        return f"{base}{name}"
    if context.get("is_report"):
        return files.data_url(name)
    return reverse("runs:image", args=[context["run"].pk, name])


@register.simple_tag(takes_context=True)
def svg_image(context: Context, name: str, width: int, height: int) -> str:
    """One of the run's images, inside an <svg>. A report holds each image once, however often it is shown."""
    embedded = context.get("embedded_images")
    if embedded is None:
        return format_html('<image href="{}" width="{}" height="{}"/>', image_url(context, name), width, height)
    if name in embedded:
        return format_html('<use href="#{}"/>', name)
    embedded.add(name)
    return format_html('<image id="{}" href="{}" width="{}" height="{}"/>', name, files.data_url(name), width, height)
