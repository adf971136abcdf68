"""Loads and captures the control: one page at one viewport, through all the steps."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from visionqa.engine.browser.replay import Replay
from visionqa.engine.capture.control import Baseline, Checkpoint, Load
from visionqa.engine.capture.frames import add_frames
from visionqa.engine.capture.journey import walk
from visionqa.engine.capture.live_tests import Enrolment
from visionqa.engine.capture.same_page import on_same_page, outcomes_of
from visionqa.engine.capture.spares import Spares
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.taking import add_backdrop, add_clicks, capture
from visionqa.engine.capture.visit import MOST_WINDING_SECONDS, Course, Visit, visiting
from visionqa.engine.measure.noise import read_signatures
from visionqa.engine.observed import shape
from visionqa.engine.trial import Site
from visionqa.engine.viewports import Viewport

WATCH_MS = 4_000  # of the page's clock, for which both arms are watched once they are ready
LATEST_CONTENT_MS = 3_500  # what arrives later is not waited for before the variation is applied
FIRST_PAGE_SECONDS = 30  # for which it waits for tries, which may be taken by another worker
SOURCE_KINDS = ("Document", "Stylesheet", "Script")


async def capture_baseline(site: Site, load: Load) -> Baseline:
    measured = Spares()

    async def work(visit: Visit) -> Baseline:
        return await _capture(visit, Baseline(load.model_copy(deep=True), [], measured=measured))

    async def keep(visit: Visit) -> None:
        if not (site.steps or await visit.probe.has_moved()):
            visit.tab.interceptor.recording = None
            await measured.keep(visit, FIRST_PAGE_SECONDS)

    return await on_same_page(site, load.course, set(), None, work, keep=keep)


async def _capture(visit: Visit, baseline: Baseline) -> Baseline:
    site, load = visit.site, baseline.load

    async def take(name: str) -> None:
        signatures = read_signatures(await visit.probe.signatures())
        await visit.hold_still()
        load.stalled = load.stalled | visit.traffic.unanswered
        load.seconds = load.seconds or visit.seconds
        await visit.probe.has_moved()  # to be asked again, since a screenshot can move things for good
        taken = await capture(visit.probe)
        await add_frames(visit.probe, taken)
        await add_backdrop(visit.probe, taken, taken.page.nodes)
        await add_clicks(visit.probe, taken)
        baseline.checkpoints.append(Checkpoint(name, taken, signatures))

    async def tag() -> None:
        await visit.probe.tag()

    # Steps change what the server holds for a visitor, so then each arm must be a visitor of its own.
    visit.tab.interceptor.recording = None if site.steps or load.course.live else load.recording
    await _settle(visit, load)
    load.redirects, load.lacks = visit.redirects, sorted(visit.tab.page.lacks)
    load.sources = [one.url for one in visit.traffic.exchanges if one.method == "GET" and one.kind in SOURCE_KINDS]
    load.layout_shift = await visit.probe.painted() if site.early else 0
    await take("")
    if load.course.for_preview:
        load.enrolment = await Enrolment.of(visit)
    guard = StepGuard(visit)
    await walk(guard, tag, take)
    guard.lift()
    load.walked = guard.walked
    load.requested = {shape(exchange.url) for exchange in visit.traffic.exchanges}
    load.errors = {error.shape for error in visit.errors}
    load.blocked, load.refusals = visit.tab.blocked, visit.tab.refusals
    load.events, load.fired = await visit.events(), await visit.fired()
    load.outcomes = outcomes_of(visit)
    return baseline


async def learn_noise(site: Site, load: Load, *, replayed: bool) -> None:
    """A variation that is there from the start gives no second look at the plain page, so that takes its own load."""

    async def look(visit: Visit) -> None:
        visit.tab.interceptor.replay = Replay(load.recording) if replayed else None
        await visit.start()
        await get_ready(visit, load)
        await visit.wind(load.ready_ms + WATCH_MS)
        await visit.tidy()
        load.again = read_signatures(await visit.probe.signatures())
        load.requested |= {shape(exchange.url) for exchange in visit.traffic.exchanges}
        load.errors |= {error.shape for error in visit.errors}

    await on_same_page(site, load.course, load.stalled, load.outcomes, look)


async def load_spare(site: Site, load: Load) -> Visit:
    """Paused at the moment at which a variation's code is applied."""
    async with visiting(site, load.course, load.stalled) as visit:
        visit.tab.interceptor.replay = Replay(load.recording)
        await visit.start()
        await get_ready(visit, load)
        await visit.probe.survey()  # which the page remembers
        await visit.pause()
    return visit


@asynccontextmanager
async def visiting_at_rest(site: Site, viewport: Viewport) -> AsyncIterator[Visit]:
    """The first page, settled as the control is, and holding still."""
    load = Load(course=control_course(site, site.url, viewport))
    async with visiting(site, load.course, set()) as visit:
        await _settle(visit, load)
        await visit.hold_still()
        yield visit


def control_course(site: Site, page: str, viewport: Viewport) -> Course:
    return Course(page, site.forced(page, site.control_url), viewport, time.time() * 1000, site.control_cookies)


async def _settle(visit: Visit, load: Load) -> None:
    await visit.start()
    await visit.through_redirects(lambda: _watch(visit, load))
    await visit.refuse_wrong_page()
    await visit.tidy()


async def get_ready(visit: Visit, load: Load) -> None:
    """Brings a later load to the moment at which the control was ready."""

    async def settle() -> None:
        await visit.arrive()
        if visit.redirects < load.redirects:  # a timer sent the control on, and has to run here too
            await visit.wind(WATCH_MS)
            await visit.calm()
        await visit.wind(load.ready_ms)
        await visit.wait_for_selector()
        await visit.tidy()

    visit.wait_as_long_as(load.seconds)
    await visit.through_redirects(settle)
    await visit.refuse_wrong_page(may_be_blank=True)


async def _watch(visit: Visit, load: Load) -> None:
    """Winds the page's clock, and takes the last moment at which content arrived as the one at which it is ready."""
    await visit.arrive()
    await visit.wait_for_selector()
    await _mark_ready(visit, load)
    give_up = time.monotonic() + MOST_WINDING_SECONDS
    while visit.clock_ms < LATEST_CONTENT_MS and time.monotonic() < give_up:
        step = await visit.probe.advance_until_grown(LATEST_CONTENT_MS)
        visit.clock_ms = step["clockMs"]
        if visit.traffic.busy:
            await visit.calm()
        if step["grown"] or await visit.probe.has_grown():
            await _mark_ready(visit, load)
    await visit.wind(load.ready_ms + WATCH_MS)


async def _mark_ready(visit: Visit, load: Load) -> None:
    await visit.tidy()
    load.ready_ms = visit.clock_ms
    load.when_ready = read_signatures(await visit.probe.tag())
    await visit.probe.has_grown()
