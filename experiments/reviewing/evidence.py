"""An iteration's findings, arranged to be looked at: grouped across viewports and placed on screenshots."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar
from urllib.parse import urlsplit

from experiments.qa.results import Iteration
from experiments.qa.tried import counted
from experiments.running.shots import Shot, at_rest
from visionqa.engine.findings import Change, Defect, Note, Placed, Status
from visionqa.engine.geometry import Box
from visionqa.runs.thumbnails import window_on

P = TypeVar("P", bound=Placed)

CROP_MARGIN = 32
CROP_WIDTH = range(300, 1401)
CROP_HEIGHT = range(110, 321)
LEAST_CELL_HEIGHT = 340
CELL_SHAPE = 5 / 8
CELLS_IN_A_ROW = 6
SLIM = 600
BAND_SHAPE, SLIM_BAND_SHAPE = 1.25, 2.7  # two of either fill a sheet's height
TONES_WORST_FIRST = ("critical", "major", "info", "good", "plain")


@dataclass
class Mark:
    box: Box
    tone: str
    title: str


@dataclass
class Figure:
    shot: Shot
    window: Box
    marks: list[Mark]


@dataclass
class Pair:
    """One place in both arms. `after` is missing where the code hung the page."""

    before: Figure | None
    after: Figure | None

    def bands(self) -> list["Pair"]:
        """Cut from top to bottom into parts that each fit a sheet of paper."""
        figures = [each for each in (self.before, self.after) if each]
        width, height = (max((each.window[side] for each in figures), default=1) for side in (2, 3))
        step = round(width * (SLIM_BAND_SHAPE if width < SLIM else BAND_SHAPE))
        windows = (Box(0, top, width, min(step, height - top)) for top in range(0, int(height), step))
        return [
            Pair(*(each and replace(each, window=window) for each in (self.before, self.after))) for window in windows
        ]


@dataclass
class Cell:
    """One view in the grid: the place that matters most, and what was found there in a word or two."""

    view: Shot  # the control's
    figure: Figure | None  # of one of its states, if what matters most was found there
    tone: str
    summary: str


@dataclass
class Finding(Generic[P]):
    """One cause, however many viewports have it."""

    first: P
    viewports: list[str]
    places: dict[str, P]  # its first occurrence in each view
    crop: Pair | None = None

    @property
    def where(self) -> list[str]:
        """The pages, if there are several, and the checkpoints at which it was found."""
        named = (" · ".join(filter(None, [_page_of(item), item.checkpoint])) for item in self.places.values())
        return list(dict.fromkeys(filter(None, named)))

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys(item.state for item in self.places.values() if item.state))


def _page_of(item: Placed) -> str:
    is_one_of_several = re.search(r"-p\d", item.view)
    return (urlsplit(item.page)._replace(scheme="", netloc="").geturl() or "/") if is_one_of_several else ""


def grouped(items: Iterable[P], key: Callable[[P], Hashable]) -> list[Finding[P]]:
    findings: dict[Hashable, Finding[P]] = {}
    for item in items:
        finding = findings.setdefault(key(item), Finding(item, [], {}))
        finding.places.setdefault(item.view, item)
        if item.viewport and item.viewport not in finding.viewports:
            finding.viewports.append(item.viewport)
    return list(findings.values())


def defects_of(iteration: Iteration) -> list[Finding[Defect]]:
    """Those with the same cause follow each other."""
    wordings: dict[Hashable, list[str]] = {}

    def key(defect: Defect) -> Hashable:
        if defect.check or not defect.selector:
            return defect.identity, defect.check or defect.description, defect.dismissed
        # A model words one defect anew at each viewport. Only two wordings at the same one are two defects.
        said = wordings.setdefault((defect.identity, defect.viewport), [])
        said.append(defect.description)
        return defect.identity, said.index(defect.description), defect.dismissed

    findings = grouped(iteration.defects, key)
    causes = [finding.first.cause or finding for finding in findings]
    return [findings[number] for number in sorted(range(len(causes)), key=lambda at: causes.index(causes[at]))]


def notes_of(iteration: Iteration) -> list[Finding[Note]]:
    return grouped(iteration.review, lambda note: (note.kind, note.selector))


class Evidence:
    def __init__(self, iteration: Iteration, control: Sequence[Shot], variation: Sequence[Shot]) -> None:
        self._iteration = iteration
        self._listed = [shot["id"] for shot in control]
        self._before: dict[str, Shot] = {}
        for shot in control:
            states = (each for each in variation if "control" in each and at_rest(each["id"]) == shot["id"])
            self._before |= {shot["id"]: shot} | {each["id"]: each["control"] for each in states}
        self._after = {shot["id"]: shot for shot in variation}
        self.defects = self._cropped(defects_of(iteration))
        self.notes = self._cropped(notes_of(iteration))
        self.changes = grouped(iteration.changes, lambda change: (change.kind, change.selector, change.description))

    @property
    def first_view(self) -> str:
        """The view to open on: one with a defect, or else with a note or a change."""
        found = self._iteration
        views = [*(item.view for item in (*found.defects, *found.review, *found.changes)), *self._before]
        return next((view for view in views if view in self._before), "")

    def pages(self) -> list[Pair]:
        """Each view whole, with a box on every defect and change."""
        found = self._iteration
        before = [
            (change.view, Mark(change.before, "info", change.description)) for change in found.changes if change.before
        ]
        after = [(item.view, mark) for item in (*found.changes, *found.defects) if (mark := mark_of(item))]
        return [Pair(_whole(self._before, view, before), _whole(self._after, view, after)) for view in self._before]

    def cells(self) -> list[Cell]:
        """One for each of `pages`."""
        return [self._cell(view, [view]) for view in self._before]

    def telling_cells(self) -> list[Cell]:
        """The listed views, each standing for its states too. If too many for a row, the worst and the changed."""
        cells = [self._cell(view, [one for one in self._before if at_rest(one) == view]) for view in self._listed]
        changed = {at_rest(change.view) for change in self._iteration.changes}
        ranked = sorted(cells, key=lambda cell: (TONES_WORST_FIRST.index(cell.tone), cell.view["id"] not in changed))
        return [cell for cell in cells if cell in ranked[:CELLS_IN_A_ROW]]

    @property
    def cells_left_out(self) -> int:
        return max(0, len(self._listed) - CELLS_IN_A_ROW)

    @property
    def loads(self) -> list[Shot]:
        """The views whose loading was filmed."""
        return [shot for shot in self._after.values() if shot["filmstrip"]]

    @property
    def worst_load(self) -> Shot | None:
        return max(self.loads, key=lambda shot: shot["flicker_ms"] or 0, default=None)

    def _cell(self, view: str, among: list[str]) -> Cell:
        found = self._iteration
        defects = [defect for defect in _found_in(self.defects, among) if not defect.dismissed]
        notes = _found_in(self.notes, among)
        changes = [change for change in found.changes if change.view in among]
        telling: Sequence[Placed] = defects or notes or changes
        pictured = min((item.view for item in telling), key=among.index, default=view)
        shot = self._after.get(pictured)
        tone: str
        if defects:
            tone, summary = min(defect.severity for defect in defects), counted(len(defects), "defect")
        elif notes:
            tone, summary = "info", f"{len(notes)} to review"
        elif not shot:
            tone, summary = "plain", "Not captured"
        elif shot["checkpoint"] and not changes:  # what was found before it is not listed again
            tone, summary = "plain", "Nothing new"
        else:
            tone = "good" if changes and found.status is Status.PASS else "plain"
            summary = counted(len(changes), "change").capitalize()
        marks = [mark for item in (*defects, *changes) if item.view == pictured and (mark := mark_of(item))]
        return Cell(self._before[view], shot and Figure(shot, _band(marks, shot), marks), tone, summary)

    def _cropped(self, findings: list[Finding[P]]) -> list[Finding[P]]:
        for finding in findings:
            item = finding.first
            before, after, mark = self._before.get(item.view), self._after.get(item.view), mark_of(item)
            # What a control does, or fails to do, shows anywhere on the screen but on the control itself.
            if before and after and "state" in after and (not mark or _is_about_use(item)):
                screen = Box(0, 0, after["width"], min(after["height"], int(after["viewport"].partition("x")[2])))
                finding.crop = Pair(Figure(before, screen, []), Figure(after, screen, [mark] if mark else []))
            elif before and after and mark:
                is_on_control = isinstance(item, Note) and item.kind == "removed"
                finding.crop = Pair(
                    Figure(before, _window(mark.box, before), [mark] if is_on_control else []),
                    Figure(after, _window(mark.box, after), [] if is_on_control else [mark]),
                )
        return findings


def _is_about_use(item: Placed) -> bool:
    return isinstance(item, Defect) and item.check == "behaviour"


def _found_in(findings: list[Finding[P]], views: list[str]) -> list[P]:
    """Each finding once, in the first of these views that has it."""
    firsts = (next((each.places[view] for view in views if view in each.places), None) for each in findings)
    return [item for item in firsts if item]


def _band(marks: list[Mark], shot: Shot) -> Box:
    """The page's full width, around the first mark."""
    height = max(LEAST_CELL_HEIGHT, round(shot["width"] * CELL_SHAPE))
    box = marks[0].box if marks else Box(0, 0, 0, 0)
    return window_on(box, (shot["width"], height), (shot["width"], shot["height"]))


def boxes_of(item: Placed) -> tuple[Box | None, Box | None]:
    """On the control's screenshot, and on the variation's."""
    if isinstance(item, Change):
        return item.before, item.box
    return (item.box, None) if isinstance(item, Note) and item.kind == "removed" else (None, item.box)


def mark_of(item: Placed) -> Mark | None:
    tone = ("plain" if item.dismissed else item.severity) if isinstance(item, Defect) else "info"
    return Mark(item.box.grown(3).rounded(), tone, item.description) if item.box else None


def _whole(shots: Mapping[str, Shot], view: str, marks: Iterable[tuple[str, Mark]]) -> Figure | None:
    if shot := shots.get(view):
        return Figure(shot, Box(0, 0, shot["width"], shot["height"]), [mark for place, mark in marks if place == view])
    return None


def _window(box: Box, shot: Shot) -> Box:
    whole = shot["width"], shot["height"]
    size = [
        min(max(length + 2 * CROP_MARGIN, allowed[0]), allowed[-1], limit)
        for length, allowed, limit in zip(box[2:], (CROP_WIDTH, CROP_HEIGHT), whole, strict=True)
    ]
    return window_on(box, size, whole)
