"""Runs the checks on one page's scenes, and gathers what they find into an inspection: each thing once."""

from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

from visionqa.engine.capture.control import Baseline
from visionqa.engine.checks.report import Report, run_checks
from visionqa.engine.coverage import add_coverage
from visionqa.engine.findings import Change, Defect, Note, Placed
from visionqa.engine.geometry import Box
from visionqa.engine.measure.artifacts import Claims, FirstView, OwnStop, Run, State
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.sightings import Sighting
from visionqa.engine.steps import LAST_OWN_CHECKPOINT, Step
from visionqa.engine.trial import EventCount, Inspection, View

P = TypeVar("P", bound=Placed)

MOST_EVENTS = 50  # at one viewport
MOST_CHANGES = 100  # in one view
MOST_STATES_FOR_CHANGES = 3  # of one view, that are pictured though nothing is wrong in them


@dataclass(eq=False)
class Journey:
    """The variation at one viewport of one page."""

    baseline: Baseline
    scenes: list[Scene]  # one for each checkpoint that was reached
    states: dict[int, list[Scene]] = field(default_factory=dict)  # by checkpoint
    own: list[Scene] = field(default_factory=list)  # at the checkpoints of the variation's own steps


class _OwnSteps:
    """Says how to reach a view, as an `Attempt` does."""

    width = 0  # that of the listed viewport

    def __init__(self, state: str, steps: list[Step]) -> None:
        self.state, self.steps = state, [f"{step.action.capitalize()} {step.target}" for step in steps]


def add_page(inspection: Inspection, journeys: list[Journey]) -> None:
    for journey in journeys:
        for run in (scene[Run] for scene in (*journey.scenes, *journey.own)):
            run.dropped_css = [one for one in run.dropped_css if one not in journey.baseline.read_elsewhere]
    at_rest = [scene for journey in journeys for scene in (*journey.scenes, *journey.own)]
    states = [scene for journey in journeys for scenes in journey.states.values() for scene in scenes]
    reports = dict(zip([*at_rest, *states], run_checks([*at_rest, *states]), strict=True))
    # A state answers only for what no listed viewport shows at rest.
    known = {
        defect.identity
        for scene in at_rest
        for defect in reports[scene].defects
        if defect.identity not in reports[scene].attempts
    }
    changed = {change.selector for one in journeys for scene in one.scenes for change in scene.remember(list_changes)}
    shown = {node.key for scene in reports for node in scene.page.nodes if node.seen}
    for journey in journeys:
        for scene in (*journey.scenes, *journey.own, *chain(*journey.states.values())):
            inspection.sightings += [Sighting(journey.baseline, scene, *one) for one in reports[scene].faults]
        teller = _Teller(inspection, journey.baseline, known, changed, shown)
        for number, scene in enumerate(journey.scenes):
            teller.add_at_rest(number, scene, reports[scene])
            for state in journey.states.get(number, []):
                teller.add_state(number, state, reports[state])
        for scene in journey.own:
            teller.add_own_stop(scene, reports[scene])
        if journey.scenes:
            teller.add_events([*journey.scenes, *journey.own][-1])


def placed(findings: list[P], view: View, attempt: Attempt | _OwnSteps | None = None) -> list[P]:
    place = {"view": view.id, "viewport": view.viewport, "page": view.page, "checkpoint": view.checkpoint}
    place["browser"] = view.browser
    how = {"state": attempt.state, "steps": attempt.steps} if attempt else {}
    return [finding.model_copy(update={**place, **how}) for finding in findings]


def _within(finding: P, region: Box, name: str = "box") -> P:
    """A state's picture may show only a band of the page."""
    box = getattr(finding, name)
    return finding.model_copy(update={name: box and box.shifted(-region.x, -region.y)})


class _Teller:
    def __init__(
        self,
        inspection: Inspection,
        baseline: Baseline,
        known: set[tuple[str, str]],
        changed: set[str],
        shown: set[int],
    ) -> None:
        self.inspection, self.baseline, self.known, self.changed = inspection, baseline, known, changed
        self.shown = shown
        self.told: set[object] = set()  # what is there from the start is not said again at each checkpoint
        self.states = self.states_for_changes = 0

    def add_at_rest(self, number: int, scene: Scene, report: Report) -> None:
        inspection, view = self.inspection, self.baseline.view(number, scene.after)
        if (first := scene.get(FirstView)) and first.filmstrip:
            view.filmstrip, view.layout_shift = first.filmstrip, round(first.layout_shift, 3)
            view.flicker_ms = round(first.flicker.ms) if first.flicker else 0
        changes = [change for change in scene.remember(list_changes) if change.description not in self.told]
        self.told |= {change.description for change in changes}
        self._add(view, None, self._new_defects(report, set()), self._new_notes(report), changes[:MOST_CHANGES])
        self._add_tries(view, scene, report)
        inspection.advice += placed(report.advice, view)
        inspection.goal_confirmed &= report.claims_hold
        inspection.cuts += [f"{view.label}: {cut}" for cut in scene.after.cuts]
        if len(changes) > MOST_CHANGES:
            inspection.cuts.append(
                f"{view.label}: only the first {MOST_CHANGES} of {len(changes):,} changes are listed."
            )
        blocked = (url.partition("?")[0] for url in (*self.baseline.load.blocked, *scene.network.blocked))
        inspection.blocked = sorted({*inspection.blocked, *blocked})  # a beacon's query can hold a visitor's ids

    def add_own_stop(self, scene: Scene, report: Report) -> None:
        stop, last = scene[OwnStop], len(self.baseline.checkpoints) - 1
        attempt = _OwnSteps(f"after its own steps ({stop.name})".replace(f" ({LAST_OWN_CHECKPOINT})", ""), stop.steps)
        base = replace(self.baseline.view(last, scene.after), checkpoint=stop.name)
        before = self.baseline.checkpoints[last].capture.shot
        view = self._state_view(base, attempt, before, scene.after.shot)
        own = {selector(node) for node in scene.nodes if node.made}.difference(self.changed, self.told)
        changes = [one for one in scene.remember(list_changes) if one.selector in own and one.box]
        self.told |= {change.selector for change in changes}
        self._add(view, attempt, self._new_defects(report, set()), self._new_notes(report), changes[:MOST_CHANGES])
        self._add_tries(base, scene, report)
        self.inspection.goal_confirmed &= report.claims_hold

    def add_events(self, last: Scene) -> None:
        load, fired = self.baseline.load, last[Claims].fired
        claimed = [claim.event for claim in last.treatment.expect if claim.event]
        self.inspection.events += [
            EventCount(
                event=name,
                page=load.course.page,
                viewport=str(load.course.viewport),
                browser=load.course.browser,
                control=load.fired.get(name, 0),
                variation=fired.get(name, 0),
            )
            for name in list(dict.fromkeys([*claimed, *load.fired, *fired]))[:MOST_EVENTS]
        ]

    def add_state(self, number: int, scene: Scene, report: Report) -> None:
        state, base = scene[State], self.baseline.view(number, scene.after)
        defects, notes = self._new_defects(report, self.known), self._new_notes(report)
        boxes = [node.box for node in scene.nodes if state.focus and node.key in state.focus]
        changes = [
            change
            for change in scene.remember(list_changes)
            if change.selector not in self.changed and change.box and state.attempt.verb != "scroll"
            if state.focus is None or any(change.box.intersection(box).area for box in boxes)
        ]
        self.states_for_changes += bool(changes)
        if scene.before and (defects or notes or (changes and self.states_for_changes <= MOST_STATES_FOR_CHANGES)):
            self.changed |= {change.selector for change in changes}
            view = self._state_view(base, state.attempt, scene.before.shot, scene.after.shot)
            old, new = scene.before.shot.region, scene.after.shot.region
            notes = [_within(note, old if note.kind == "removed" else new) for note in notes]
            changes = [_within(_within(change, new), old, "before") for change in changes[:MOST_CHANGES]]
            self._add(view, state.attempt, [_within(defect, new) for defect in defects], notes, changes)
        self._add_tries(base, scene, report)

    def _add_tries(self, base: View, scene: Scene, report: Report) -> None:
        screen = Box(0, 0, *scene.page.screen[2:])
        for defect in report.defects:
            if (attempt := report.attempts.get(defect.identity)) and defect.identity not in self.told:
                self.told.add(defect.identity)
                if attempt.pictures:
                    view = self._state_view(base, attempt, *(Picture(png, screen) for png in attempt.pictures))
                    box = attempt.variation.box and attempt.variation.box.intersection(screen).rounded()
                    self._add(view, attempt, [defect.model_copy(update={"box": box})], [], [])
                else:
                    self.inspection.defects += placed([defect], self.baseline.view(0, scene.after), attempt)
        add_coverage(self.inspection.coverage, scene, base, self.shown)
        self.inspection.broken |= report.broken

    def _new_defects(self, report: Report, known: set[tuple[str, str]]) -> list[Defect]:
        defects = [defect for defect in report.defects if defect.identity not in {*self.told, *known, *report.attempts}]
        self.told |= {defect.identity for defect in defects}
        return defects

    def _new_notes(self, report: Report) -> list[Note]:
        noted = {(note.kind, note.selector or note.description) for note in self.inspection.review}
        return [note for note in report.notes if (note.kind, note.selector or note.description) not in noted]

    def _add(
        self,
        view: View,
        attempt: Attempt | _OwnSteps | None,
        defects: list[Defect],
        notes: list[Note],
        changes: list[Change],
    ) -> None:
        self.inspection.views.append(view)
        self.inspection.defects += placed(defects, view, attempt)
        self.inspection.review += placed(notes, view, attempt)
        self.inspection.changes += placed(changes, view, attempt)

    def _state_view(self, base: View, attempt: Attempt | _OwnSteps, before: Picture, after: Picture) -> View:
        self.states += 1
        listed = self.baseline.load.course.viewport
        view = replace(
            base,
            id=f"{base.id}-s{self.states}",
            label=f"{base.label} · {attempt.state}",
            viewport=f"{attempt.width or listed.width}x{listed.height}",
            state=attempt.state,
            filmstrip=[],
            flicker_ms=None,
            layout_shift=None,
        )
        old, new = (
            replace(view, screenshot=one.png, width=int(one.region.width), height=int(one.region.height))
            for one in (before, after)
        )
        return replace(new, control=old)
