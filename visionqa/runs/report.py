"""A run as one HTML file that needs nothing else."""

from django.conf import settings
from django.template.loader import render_to_string

from visionqa.runs import kinds
from visionqa.runs.models import Run

SHEETS = ["css/base.css", "css/layout.css", "css/components.css", "css/evidence.css"]


def render(run: Run, *, is_shared: bool = False, is_print: bool = False) -> str:
    static = settings.STATICFILES_DIRS[0]
    context = kinds.context(run)
    sheets = [*SHEETS, *context.get("stylesheets", []), *["reports/print.css"] * is_print]
    return render_to_string(
        "runs/report.html",
        {
            **context,
            "is_report": True,
            "is_shared": is_shared,
            "is_print": is_print,
            "embedded_images": set(),
            "stylesheet": "\n".join((static / sheet).read_text("utf-8") for sheet in sheets),
        },
    )
