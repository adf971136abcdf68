"""The HTML report, printed by the same Chromium that does the runs."""

from visionqa.engine.browser import engines
from visionqa.runs import report
from visionqa.runs.models import Run


def render(run: Run) -> bytes:
    return engines.run(_print(report.render(run, is_print=True)))


async def _print(html: str) -> bytes:
    async with engines.turn():
        return await engines.get().print_pdf(html)
