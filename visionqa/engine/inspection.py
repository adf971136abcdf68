"""The engine's two jobs for an experiment: capture the control, and measure a variation against it."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from visionqa.engine import blocklist
from visionqa.engine.browser import engines
from visionqa.engine.capture.control import Baseline, Control, Load
from visionqa.engine.capture.control_arm import capture_baseline, control_course, learn_noise
from visionqa.engine.capture.variation_arm import VariationKills, capture_scenes
from visionqa.engine.checks.report import Report, run_checks
from visionqa.engine.errors import Crashed
from visionqa.engine.findings import Defect, DefectType, Placed
from visionqa.engine.measure.artifacts import FirstView
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.scene import Scene
from visionqa.engine.page.probe import SHORT_CALL_SECONDS
from visionqa.engine.trial import Inspection, Site, Treatment, View

__all__ = ["Control", "capture_control", "inspect_variation"]

T = TypeVar("T")
P = TypeVar("P", bound=Placed)
IsCancelled = Callable[[], bool] | None

MOST_CHANGES = 100  # in one view
MOST_REFUSALS = 10


def capture_control(
    site: Site, cancelled: IsCancelled = None, *, injected: bool = True, previews: bool = False
) -> Control:
    """`injected` and `previews` say which kinds of variation will be compared with it."""
    return Control(engines.run(_capture_baselines(site, injected, previews), cancelled))


async def _capture_baselines(site: Site, injected: bool, previews: bool) -> list[Baseline]:
    loads = [
        Load(
            course=replace(control_course(site, page, viewport), for_preview=previews),
            page_number=number * (len(site.pages) > 1),
        )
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


def inspect_variation(site: Site, control: Control, treatment: Treatment, cancelled: IsCancelled = None) -> Inspection:
    baselines = control.baselines_for(preview=treatment.is_preview)
    widest = max(baselines, key=lambda baseline: baseline.load.course.viewport.width)
    deaths: list[Defect] = []

    async def attempt(baseline: Baseline) -> list[Scene]:
        try:
            return await capture_scenes(site, baseline, treatment, afterlife=baseline is widest)
        except VariationKills as death:
            deaths.append(_placed([_death(death)], baseline.view(0, baseline.checkpoints[0].capture))[0])
            return []

    journeys = list(zip(baselines, engines.run(_all(map(attempt, baselines)), cancelled), strict=True))
    complete = all(len(scenes) == len(baseline.checkpoints) for baseline, scenes in journeys)
    inspection = Inspection(complete=complete, broken=not complete, goal_confirmed=complete and bool(treatment.expect))
    inspection.defects += deaths
    for _, of_page in groupby(journeys, key=lambda journey: journey[0].load.page_number):
        _add_page(inspection, list(of_page))
    inspection.awaited = _always_found([scene for _, scenes in journeys for scene in scenes])
    if stalled := sorted({url for baseline in baselines for url in baseline.load.stalled}):
        more = f" and {len(stalled) - 1} more" * (len(stalled) > 1)
        inspection.cuts.append(f"{stalled[0]}{more} had not answered within `settle_seconds`.")
    refusals = {refusal for baseline in baselines for refusal in baseline.load.refusals}
    refusals |= {refusal for _, scenes in journeys for scene in scenes for refusal in scene.network.refusals}
    inspection.cuts += [f"Requests were blocked: {refusal}." for refusal in sorted(refusals)[:MOST_REFUSALS]]
    return inspection


def _always_found(scenes: list[Scene]) -> list[str]:
    """The selectors with which the script found elements of the page's own, on every page and at every viewport."""
    found = [{query.selector for query in scene.applied.queries if query.present} for scene in scenes]
    return sorted(set.intersection(*found)) if found else []


def _add_page(inspection: Inspection, journeys: list[tuple[Baseline, list[Scene]]]) -> None:
    reports = iter(run_checks([scene for _, scenes in journeys for scene in scenes]))
    for baseline, scenes in journeys:
        told: set[object] = set()  # what is there from the start is not said again at each checkpoint
        for number, scene in enumerate(scenes):
            _add_view(inspection, baseline.view(number, scene.after), scene, next(reports), told)
            inspection.blocked = sorted(
                {*inspection.blocked, *map(_without_query, (*baseline.load.blocked, *scene.network.blocked))}
            )


def _add_view(inspection: Inspection, view: View, scene: Scene, report: Report, told: set[object]) -> None:
    if (first := scene.get(FirstView)) and first.filmstrip:
        view.filmstrip, view.layout_shift = first.filmstrip, round(first.layout_shift, 3)
        view.flicker_ms = round(first.flicker.ms) if first.flicker else 0
    defects = [defect for defect in report.defects if defect.identity not in told]
    changes = [change for change in scene.remember(list_changes) if change.description not in told]
    told |= {defect.identity for defect in defects} | {change.description for change in changes}
    noted = {(note.kind, note.selector or note.description) for note in inspection.review}
    notes = [note for note in report.notes if (note.kind, note.selector or note.description) not in noted]
    inspection.views.append(view)
    inspection.defects += _placed(defects, view)
    inspection.review += _placed(notes, view)
    inspection.changes += _placed(changes[:MOST_CHANGES], view)
    inspection.broken |= report.broken
    inspection.goal_confirmed &= report.claims_hold
    inspection.cuts += [f"{view.label}: {cut}" for cut in scene.after.cuts]
    if len(changes) > MOST_CHANGES:
        inspection.cuts.append(f"{view.label}: only the first {MOST_CHANGES} of {len(changes):,} changes are listed.")


async def _all(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `gather`, but the first failure also ends the others."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def _placed(findings: list[P], view: View) -> list[P]:
    place = {"view": view.id, "viewport": view.viewport, "page": view.page, "checkpoint": view.checkpoint}
    return [finding.model_copy(update=place) for finding in findings]


def _without_query(url: str) -> str:
    """A beacon's query differs each time, and can hold a visitor's ids."""
    return url.partition("?")[0]


def _death(death: VariationKills) -> Defect:
    description = f"The page hangs: it answers in the control, and with the variation not for {SHORT_CALL_SECONDS} s."
    if isinstance(death.__cause__, Crashed):
        description = "The page crashes its tab on every load with the variation, and not in the control."
    return Defect(
        type=DefectType.TECHNICAL_ERROR,
        check="hang",
        element="hang",
        description=description,
        suggested_fix="End the endless loop. To wait for an element, use `waitForElement` or a timer, never `while`.",
    )
