"""The checks that need no control, for a page that a crawl has open."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from visionqa.engine.browser.interface import Page
from visionqa.engine.capture.taking import add_backdrop, add_clicks, add_covers, capture, refuse_huge_page
from visionqa.engine.checks.report import run_checks
from visionqa.engine.findings import Defect
from visionqa.engine.measure.artifacts import Network
from visionqa.engine.measure.legibility import words_to_test
from visionqa.engine.measure.scene import Scene
from visionqa.engine.page import source
from visionqa.engine.page.probe import SHORT_CALL_SECONDS, Probe


@dataclass
class Audit:
    screenshot: bytes  # a PNG of the whole page
    defects: list[Defect]


async def audit_page(page: Page, blocked: Collection[str] = ()) -> Audit:
    """Leaves the page as it found it. `blocked` are the requests that we kept it from making."""
    probe = Probe(page)
    await page.run_script(source(None), SHORT_CALL_SECONDS)
    try:
        await refuse_huge_page(probe, page.url)
        await probe.steady()
        taken = await capture(probe)
        scene = Scene(taken, Network(blocked=list(blocked)))
        await add_backdrop(probe, taken, scene.texts)
        await add_clicks(probe, taken)
        await add_covers(probe, taken, await asyncio.to_thread(words_to_test, scene))
    finally:
        await probe.unsteady()
    (report,) = await asyncio.to_thread(run_checks, [scene])
    viewport = f"{scene.page.screen.width:.0f}x{scene.page.screen.height:.0f}"
    return Audit(taken.shot.png, [defect.model_copy(update={"viewport": viewport}) for defect in report.defects])
