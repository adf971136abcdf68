"""The engine's two jobs for an experiment: capture the control, and measure a variation against it."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from visionqa.engine import blocklist
from visionqa.engine.across import add_engines, excuse_unsupported_css
from visionqa.engine.assembly import Journey, add_page, placed
from visionqa.engine.browser import engines
from visionqa.engine.capture.control import Baseline, Control, Load
from visionqa.engine.capture.control_arm import capture_baseline, control_course, learn_noise
from visionqa.engine.capture.delivery import Delivery, delivery_for
from visionqa.engine.capture.tries.explore import Exploration
from visionqa.engine.capture.tries.shares import Share, share_out
from visionqa.engine.capture.variation_arm import VariationKills, capture_scenes
from visionqa.engine.errors import Crashed
from visionqa.engine.findings import Defect, DefectType, Untried
from visionqa.engine.measure.artifacts import OwnStop, Run
from visionqa.engine.measure.conduct import GestureMark
from visionqa.engine.measure.scene import Scene
from visionqa.engine.page.probe import SHORT_CALL_SECONDS
from visionqa.engine.suggestions import add_suggestions
from visionqa.engine.trial import Inspection, Site, Treatment

__all__ = ["Control", "capture_control", "inspect_variation"]

T = TypeVar("T")
IsCancelled = Callable[[], bool] | None

MOST_REFUSALS = 10


def capture_control(
    site: Site, cancelled: IsCancelled = None, *, injected: bool = True, previews: bool = False
) -> Control:
    """`injected` and `previews` say which kinds of variation will be compared with it."""
    return Control(engines.run(_capture_baselines(site, injected, previews), cancelled))


async def _capture_baselines(site: Site, injected: bool, previews: bool) -> list[Baseline]:
    loads = [
        Load(
            course=replace(control_course(site, page, viewport), for_preview=previews, browser=browser),
            page_number=number * (len(site.pages) > 1),
        )
        for browser in site.browsers
        for number, page in enumerate(site.pages, 1)
        for viewport in site.viewports
    ]
    live = [
        Load(course=replace(load.course, live=True), page_number=load.page_number, is_second=injected) for load in loads
    ]
    # A live test could give a variation to a control that is not forced, so that one goes without the snippet.
    is_live = previews and bool(site.control_url or site.control_cookies)
    baselines = await _all(capture_baseline(site, load) for load in (live if is_live and not injected else loads))
    # If no snippet was blocked, the page without one is the live page.
    has_snippet = any(blocklist.matches(url, site.snippets) for baseline in baselines for url in baseline.load.blocked)
    if injected and is_live and has_snippet:
        baselines += await _all(capture_baseline(site, load) for load in live)
    if previews or site.early:
        await _all(learn_noise(site, baseline.load, replayed=not previews) for baseline in baselines)
    return baselines


def inspect_variation(
    site: Site,
    control: Control,
    treatment: Treatment,
    cancelled: IsCancelled = None,
    *,
    only_at_rest: bool = False,
    only: frozenset[GestureMark] | None = None,
) -> Inspection:
    """With `only`, no other gestures are tried."""
    baselines = control.baselines_for(preview=treatment.is_preview)
    by_width = sorted(baselines, key=lambda baseline: -baseline.load.course.viewport.width)
    widest = {baseline.load.course.browser: baseline for baseline in reversed(by_width)}
    deaths: list[Defect] = []

    deliveries = [delivery_for(site, treatment) for _ in baselines]

    async def attempt(baseline: Baseline, delivery: Delivery) -> Journey:
        try:
            afterlife = baseline is widest[baseline.load.course.browser]
            scenes = await capture_scenes(baseline, delivery, afterlife=afterlife, keeps_page=not only_at_rest)
            own = [scene for scene in scenes if scene.get(OwnStop)]
            return Journey(baseline, [scene for scene in scenes if scene not in own], own=own)
        except VariationKills as death:
            deaths.extend(placed([_death(death)], baseline.view(0, baseline.checkpoints[0].capture)))
            return Journey(baseline, [])

    async def explore(journey: Journey, checkpoint: int, share: Share) -> None:
        delivery, scene = deliveries[journeys.index(journey)], journey.scenes[checkpoint]
        journey.states[checkpoint] = await Exploration(journey.baseline, checkpoint, delivery, scene, share).run()
        await delivery.measured.close()

    async def close_pages() -> None:
        pages = [*(one.measured for one in deliveries), *(one.measured for one in baselines)]
        await asyncio.gather(*(page.close() for page in pages))

    async def all_or_close(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        try:
            return await _all(jobs)
        except BaseException:
            await close_pages()
            raise

    journeys = engines.run(all_or_close(map(attempt, baselines, deliveries)), cancelled)
    pages = [list(of_page) for _, of_page in groupby(journeys, key=_engine_and_page)]
    complete = all(len(journey.scenes) == len(journey.baseline.checkpoints) for journey in journeys)
    inspection = Inspection(complete=complete, broken=not complete, goal_confirmed=complete and bool(treatment.expect))
    inspection.defects += deaths
    excuse_unsupported_css(inspection, journeys)
    scenes = [scene for journey in journeys for scene in journey.scenes]
    if reason := "they were not asked for" if only_at_rest else _why_not_tried(scenes, complete=complete):
        inspection.coverage.untried.append(Untried(what="all controls and states", reason=reason))
    else:
        work = [
            (of_page[number], checkpoint, share.limited_to(only))
            for of_page in pages
            for number, checkpoint, share in share_out(site, [journey.scenes for journey in of_page])
        ]
        engines.run(all_or_close(explore(*one) for one in work), cancelled)
    engines.run(close_pages())
    for of_page in pages:
        add_page(inspection, of_page)
    add_engines(inspection, journeys)
    if not inspection.broken:
        add_suggestions(inspection, pages)
    inspection.awaited = _always_found(scenes)
    if stalled := sorted({url for baseline in baselines for url in baseline.load.stalled}):
        more = f" and {len(stalled) - 1} more" * (len(stalled) > 1)
        inspection.cuts.append(f"{stalled[0]}{more} had not answered within `settle_seconds`.")
    refusals = {refusal for baseline in baselines for refusal in baseline.load.refusals}
    refusals |= {refusal for scene in scenes for refusal in scene.network.refusals}
    inspection.cuts += [f"Requests were blocked: {refusal}." for refusal in sorted(refusals)[:MOST_REFUSALS]]
    return inspection


def _engine_and_page(journey: Journey) -> tuple[str, int]:
    return journey.baseline.load.course.browser, journey.baseline.load.page_number


def _why_not_tried(scenes: list[Scene], *, complete: bool) -> str:
    if not complete:
        return "the page or its steps fail with the variation"
    return "the script sends the visitor to another page" if any(scene[Run].navigated_to for scene in scenes) else ""


def _always_found(scenes: list[Scene]) -> list[str]:
    """The selectors with which the script found elements of the page's own, on every page and at every viewport."""
    found = [{query.selector for query in scene.applied.queries if query.present} for scene in scenes]
    return sorted(set.intersection(*found)) if found else []


async def _all(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `gather`, but the first failure also ends the others."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def _death(death: VariationKills) -> Defect:
    description = f"The page hangs: it answers in the control, and with the variation not for {SHORT_CALL_SECONDS} s."
    if isinstance(death.__cause__, Crashed):
        description = "The page crashes its tab on every load with the variation, and not in the control."
    return Defect(
        type=DefectType.TECHNICAL_ERROR,
        check="hang",
        element="hang",
        description=description,
        suggested_fix="Every loop must end. A `while` cannot wait for an element; `waitForElement` or a timer can.",
    )
