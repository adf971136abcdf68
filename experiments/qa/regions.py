"""Groups what was found into the parts of a page that are worth a picture."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from visionqa.engine.findings import Change
from visionqa.engine.geometry import Box
from visionqa.engine.trial import Inspection, View

CONTEXT = 56  # pixels of the page around a change, in which its neighbours show
MAX_MERGED_HEIGHT = 480
MAX_WHOLE_HEIGHT = 1000  # a taller region is shown only in part


@dataclass
class Region:
    view: View
    box: Box  # on the variation's screenshot, around what is there now and what was
    pushed: float  # the same place on the control's lies this much higher
    subjects: list[str]  # selectors
    weight: int  # 0 for what the judge most needs to see

    def absorb(self, other: "Region") -> bool:
        box = Box.around([self.box, other.box])
        gap = max(self.box.y, other.box.y) - min(self.box.bottom, other.box.bottom)
        tallest = max(self.box.height, other.box.height)
        # A region takes in what lies within it, unless it is so tall that its picture would leave that out.
        if gap > 2 * CONTEXT or box.height > min(max(MAX_MERGED_HEIGHT, tallest + 2 * CONTEXT), MAX_WHOLE_HEIGHT):
            return False
        self.box, self.weight = box, min(self.weight, other.weight)
        self.subjects += [subject for subject in other.subjects if subject not in self.subjects]
        return True


def regions_of(inspection: Inspection) -> list[Region]:
    regions: list[Region] = []
    for view in inspection.views:
        merged: list[Region] = []
        for spot in sorted(_spots(inspection, view), key=lambda spot: (spot.box.y, -spot.box.height)):
            if not any(region.absorb(spot) for region in merged[-3:]):
                merged.append(spot)
        regions += merged
    return regions


def most_telling(regions: Sequence[Region], count: int) -> list[Region]:
    """Best first: each viewport and each element gets a picture before any gets a second. Side effects come last."""
    left, chosen = list(regions), list[Region]()
    subjects, views = Counter[str](), Counter[str]()
    while left and len(chosen) < count:
        best = min(
            left,
            key=lambda region: (
                region.weight == 2,
                views[region.view.id] > 0,
                min(subjects[subject] for subject in region.subjects),
                region.weight,
                views[region.view.id],
            ),
        )
        left.remove(best)
        chosen.append(best)
        subjects.update(best.subjects)
        views[best.view.id] += 1
    return chosen


def _spots(inspection: Inspection, view: View) -> Iterator[Region]:
    changes = [change for change in inspection.changes if change.view == view.id]
    noted = {note.selector for note in inspection.review}
    for change in changes:
        # Of a move, what was in its new place says more than a second picture of the element.
        former = change.before.shifted(0, change.pushed) if change.before and change.kind != "moved" else None
        if boxes := [box for box in (change.box, former) if box]:
            box = Box.around(boxes)
            yield Region(view, box, change.pushed, [change.selector], _weight(change, box, noted))
    changed = {change.selector for change in changes}
    for defect in (*inspection.defects, *(note for note in inspection.review if note.state)):
        if defect.view == view.id and defect.box and defect.selector not in changed:
            yield Region(view, defect.box, _pushed_at(changes, defect.box.y), [defect.selector], 2)


def _weight(change: Change, box: Box, noted: set[str]) -> int:
    if change.selector in noted or change.kind in ("added", "removed", "text"):
        return 0
    return 2 if change.kind == "size" or (change.kind == "style" and box.height > MAX_WHOLE_HEIGHT) else 1


def _pushed_at(changes: Sequence[Change], y: float) -> float:
    """Roughly how far the variation has pushed the page down at `y`, by the nearest change above it."""
    above = [(change.box, change) for change in changes if change.box and change.box.bottom <= y]
    if not above:
        return 0
    box, change = max(above, key=lambda pair: pair[0].bottom)
    return box.bottom - change.before.bottom if change.before else change.pushed + box.height
