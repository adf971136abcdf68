"""The HTML report, printed by the same Chromium that does the runs."""

from django.conf import settings

from visionqa.engine.browser import engines
from visionqa.runs import report
from visionqa.runs.models import Run


def render(run: Run) -> bytes:
    sheet = (settings.STATICFILES_DIRS[0] / "reports/print.css").read_text("utf-8")
    return engines.run(_print(report.render(run).replace("</head>", f"<style>{sheet}</style></head>", 1)))


async def _print(html: str) -> bytes:
    async with engines.turn():
        return await engines.get().print_pdf(html)
