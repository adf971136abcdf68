"""Passes what a crawl finds to its recorder: once each, and with no secret in it."""

import re
from collections.abc import Iterable

from crawls.explore.atlas import Screen
from crawls.explore.ports import (
    Change,
    Checkpoint,
    Finding,
    Mark,
    Record,
    Recorder,
    Remark,
    ScreenRecord,
    Unreached,
    Withheld,
)
from crawls.explore.secrets import Secrets
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.tree import Observation
from visionqa.engine.controls.words import generic
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box

MOST_MARKS = 400
MOST_REMARKS = 30


class Casebook:
    LASTING = ("_defects", "_withheld", "_remarks", "outside", "gaps")

    def __init__(self, recorder: Recorder, secrets: Secrets) -> None:
        self._recorder, self._secrets = recorder, secrets
        self._defects: set[tuple[str, ...]] = set()
        self._withheld: set[tuple[object, ...]] = set()
        self._remarks: set[str] = set()
        self.outside: dict[str, Unreached] = {}  # links that leave the scope, by their label
        self.gaps: list[Unreached] = []  # what went unchecked, so that the app cannot be called explored

    def write(self, record: Record) -> None:
        self._recorder.record(self._secrets.redact(record))

    def checkpoint(self, changes: Iterable[Change] = ()) -> None:
        self._recorder.record(Checkpoint(list(changes)))

    def screen(self, screen: Screen, seen: Observation, screenshot: bytes | None, route: list[str]) -> None:
        visible = Box(0, 0, seen.width, seen.height)
        shown = (e for e in seen.usable if (e.clickable or not e.children) and e.bounds.intersection(visible).area)
        boxes = [Mark(e.type, e.label, e.bounds.rounded(), e.clickable) for e in shown]
        title = (seen.heading or "Dialog") if seen.modal else seen.title or seen.heading
        record = ScreenRecord(screen.number, screen.key, seen.url, title, seen.width, seen.height, screenshot)
        record.marks, record.route = boxes[:MOST_MARKS], route
        record.dialog, record.secure, record.blank = screen.modal, seen.secure, seen.blank
        self.write(record)

    def is_new(self, screen: Screen, defect: Defect) -> bool:
        return self._defects.isdisjoint(marks(screen.number, defect))

    def defect(self, screen: Screen, defect: Defect, screenshot: bytes | None, steps: list[str]) -> None:
        if self.is_new(screen, defect):
            self._defects |= marks(screen.number, defect)
            self.write(Finding(screen.number, defect, screenshot, steps))

    def withhold(self, screen: Screen, target: str, hazard: Hazard, detail: str = "", *, shared: bool = False) -> None:
        if hazard is Hazard.OUT_OF_SCOPE:
            self.outside.setdefault(generic(target), Unreached(screen.number, target, "it is out of scope"))
        elif (key := (None if shared else screen.number, generic(target), hazard)) not in self._withheld:
            self._withheld.add(key)
            self.write(Withheld(screen.number, target, hazard, detail))

    def remark(self, text: str) -> None:
        if text not in self._remarks and len(self._remarks) < MOST_REMARKS:
            self._remarks.add(text)
            self.write(Remark(text))


def marks(screen_number: int, defect: Defect) -> set[tuple[str, ...]]:
    """Two defects that share any of these are one."""
    if defect.source == "model":  # it words a defect anew each time
        return {(*defect.identity, str(screen_number))}
    if defect.check == "crawl":
        return {defect.identity}
    # A shared header has the same text under another selector; a shared style, other text under the same selector.
    claim = defect.description.replace(defect.selector, "").split(". ")[0].rstrip(".")
    unquoted = re.sub(r'"[^"]*"', "", claim)
    return {(*defect.identity, unquoted)} | ({(defect.type, claim)} if claim != unquoted else set())
