from typing import Any

from django import template
from django.utils.html import format_html

from visionqa.defects import changes
from visionqa.defects.models import Unentered
from visionqa.runs.models import Run

register = template.Library()

TONES = {"open": "warn", "new": "warn", "still open": "warn", "regressed": "bad", "fixed": "good", "dismissed": "plain"}
MOST_CHANGES = 30


@register.filter
def state_badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', TONES[state], state.capitalize())


@register.simple_tag
def history_of(run: Run) -> dict[str, Any]:
    found = changes.of(run)
    is_unentered = Unentered.objects.filter(run=run).exists()
    gone = set(run.checks.filter(is_gone=True).values_list("subject", flat=True)) if found else set()
    return {
        "gone": gone,
        "changes": found[:MOST_CHANGES],
        "counts": changes.counts(found),
        "is_unentered": is_unentered,
    }
