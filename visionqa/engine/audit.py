"""The checks that need no control, for a page that a crawl has open."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from visionqa.engine.browser.interface import Page
from visionqa.engine.capture.taking import MAX_HEIGHT, add_backdrop, add_clicks, add_covers, capture, refuse_huge_page
from visionqa.engine.checks.report import run_checks
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box
from visionqa.engine.limits import MOST_ELEMENTS
from visionqa.engine.measure.artifacts import Network
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.grounds import unsure_texts
from visionqa.engine.measure.legibility import words_to_test
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import NOWHERE
from visionqa.engine.page import source
from visionqa.engine.page.probe import SHORT_CALL_SECONDS, Probe


@dataclass
class Audit:
    screenshot: bytes | None  # a PNG of the whole page, if it has defects
    defects: list[Defect]


async def audit_page(page: Page, blocked: Collection[str] = ()) -> Audit:
    """Leaves the page as it found it. `blocked` are the requests that we kept it from making."""
    probe, network = Probe(page), Network(blocked=list(blocked))
    if not await page.evaluate("'__visionqa' in window", SHORT_CALL_SECONDS):
        await page.run_script(source(None), SHORT_CALL_SECONDS)
    # Picturing a page takes most of the time, and most pages can be cleared without.
    if not await _look(probe, network, _glance):
        return Audit(None, [])
    return await _look(probe, network, _gaze) or Audit(None, [])


async def _look(probe: Probe, network: Network, take: Callable[[Probe, Network], Awaitable[Scene]]) -> Audit | None:
    """None for a page with no defect."""
    try:
        await refuse_huge_page(probe, probe.page.url)
        await probe.steady()
        scene = await take(probe, network)
        await add_clicks(probe, scene.after)
    finally:
        await probe.unsteady()
    (report,) = await asyncio.to_thread(run_checks, [scene])
    viewport = f"{scene.page.screen.width:.0f}x{scene.page.screen.height:.0f}"
    defects = [defect.model_copy(update={"viewport": viewport}) for defect in report.defects]
    return Audit(scene.after.shot.png, defects) if defects else None


async def _glance(probe: Probe, network: Network) -> Scene:
    """Pictures only the texts whose styles leave a doubt. It may raise a false alarm, which `_gaze` settles."""
    scene = Scene(Capture(await probe.snapshot(MOST_ELEMENTS), Picture(b"", NOWHERE)), network)
    unsure = unsure_texts(scene.page, scene.texts)
    whole = Box(0, 0, scene.page.screen.right, min(scene.page.area.height, MAX_HEIGHT))
    boxes = [word.box for text in unsure for word in text.seen_words]
    if boxes and (region := Box.around(boxes).grown(4).rounded().intersection(whole)).area:
        beyond = region.share_inside(scene.page.screen) < 1
        scene.after.shot = Picture(await probe.page.screenshot(region, beyond_screen=beyond), region)
        await add_backdrop(probe, scene.after, unsure)
        await add_covers(probe, scene.after, await asyncio.to_thread(words_to_test, scene))
    return scene


async def _gaze(probe: Probe, network: Network) -> Scene:
    scene = Scene(await capture(probe), network)
    await add_backdrop(probe, scene.after, scene.texts)
    await add_covers(probe, scene.after, await asyncio.to_thread(words_to_test, scene))
    return scene
