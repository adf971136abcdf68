"""Looks for the least change to the code that ends its defects, adds none, and keeps what was asked for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from visionqa.engine.repair.bench import Bench, OutOfTries, Spot
from visionqa.engine.repair.edits import candidates
from visionqa.engine.repair.source import Edit
from visionqa.engine.repair.suspects import Case, cases_of
from visionqa.engine.sightings import Mark, Sighting
from visionqa.engine.trial import Code, Inspection

MOST_FULL_CHECKS = 3
MOST_EDITS = 6
CONTENT = {"added", "text"}  # kinds of change
LOSSES = ("removed", "rearranged")  # kinds of review note


@dataclass
class Version:
    code: Code
    found: Inspection
    edits: tuple[Edit, ...] = ()

    @property
    def marks(self) -> set[Mark]:
        return {seen.mark for seen in self.found.sightings}


@dataclass
class Search:
    bench: Bench
    first: Version
    is_open: Callable[[Sighting], bool]
    causes: list[Case]
    failed: list[str] = field(default_factory=list)  # each candidate, and what was wrong with it
    _refuted: set[Code] = field(default_factory=set)

    def run(self) -> Version | None:
        """The best version that a full check has confirmed."""
        best = latest = self.first
        for _ in range(MOST_FULL_CHECKS):
            mended = self._mend(latest)
            if mended is latest and latest is not best:
                # What it broke elsewhere cannot be mended in turn, so another way is tried.
                self._refuted.add(latest.edits[len(best.edits)].on(best.code))
                mended = self._mend(latest := best)
            if mended is latest or not (found := self.bench.check_in_full(mended.code)):
                break
            latest = replace(mended, found=found)
            if harm := self._harm(self.first, latest, None):
                self.failed.append(f"{'; '.join(one.words for one in latest.edits)}: {harm}")
            elif self._defects(latest) < self._defects(best):
                best = latest
            if not self._defects(best):
                break
        return None if best is self.first else best

    def _defects(self, version: Version) -> int:
        return len({seen.identity for seen in version.found.sightings if self.is_open(seen)})

    def _mend(self, checked: Version) -> Version:
        """Mends what it can at one spot. The same edits most often mend the other viewports too."""
        version, given_up = checked, set[Mark]()
        with suppress(OutOfTries):
            while len(version.edits) < MOST_EDITS:
                left = [seen for seen in version.found.sightings if self.is_open(seen) and seen.mark not in given_up]
                if version is not checked:
                    left = [seen for seen in left if seen.mark in checked.marks or not seen.fault.everywhere]
                if not (case := next(cases_of(version.code, left), None)):
                    break
                if better := self._step(version, self._informed(case, checked)):
                    version = better
                else:
                    given_up |= {seen.mark for seen in left if seen.identity == case.sightings[0].identity}
        return version

    def _informed(self, case: Case, checked: Version) -> Case:
        """With the cause that was found for it, and with the widths of the whole run."""
        marks = {seen.mark for seen in case.sightings}
        known = [one for one in self.causes if marks & {seen.mark for seen in one.sightings}]
        case.take_cause([one.cause for one in known if one.cause])
        case.submitted = self.first.code
        alike = [seen for seen in checked.found.sightings if seen.check.name in case.checks]
        case.failing_widths = {int(seen.scene.page.screen.width) for seen in alike}
        listed = {viewport.width for viewport in self.bench.site.viewports}
        case.widths = listed | set(checked.found.coverage.widths)
        return case

    def _step(self, version: Version, case: Case) -> Version | None:
        """The first candidate that ends the defect, or else the one that ends most of it."""
        spot, marks = Spot.of(case.sightings[0]), {seen.mark for seen in case.sightings}
        partial: list[tuple[Edit, Version]] = []
        try:
            for edit in candidates(case):
                if (tried := self._attempt(version, edit, spot)) is None:
                    continue
                if not marks & tried.marks:
                    return self._gentlest(version, edit, tried, spot)
                if marks - tried.marks:
                    partial.append((edit, tried))
                self.failed.append(f"{edit.words}: the defect stays")
        except OutOfTries:
            return None
        if not partial:
            return None
        edit, tried = min(partial, key=lambda one: len(marks & one[1].marks))
        return self._gentlest(version, edit, tried, spot)

    def _attempt(self, version: Version, edit: Edit, spot: Spot) -> Version | None:
        code = edit.on(version.code)
        is_refuted = {code, (edit.gentler or edit).on(version.code)} & self._refuted
        if is_refuted or not (found := self.bench.try_at(code, spot)):
            return None
        tried = Version(code, found, (*version.edits, edit))
        if harm := self._harm(version, tried, spot):
            self.failed.append(f"{edit.words}: {harm}")
        return None if harm else tried

    def _gentlest(self, version: Version, edit: Edit, tried: Version, spot: Spot) -> Version:
        code = edit.gentler and edit.gentler.on(version.code)
        if edit.gentler and code and (found := self.bench.try_at(code, spot, is_last=True)):
            gentle = Version(code, found, (*version.edits, replace(edit.gentler, concedes=edit.concedes)))
            if gentle.marks <= tried.marks and _changes(gentle.found) == _changes(tried.found):
                return gentle
        return tried

    def _harm(self, before: Version, after: Version, spot: Spot | None) -> str:
        """What is wrong with a version, in words. One spot cannot tell what holds at every viewport."""
        known = self.first.marks | before.marks
        for seen in after.found.sightings:
            if self.is_open(seen) and seen.mark not in known and not (spot and seen.fault.everywhere):
                return f"it adds a defect: {seen.fault.description}"
        if spot is None and not after.found.complete:
            return "the page fails with it"
        if spot is None and self._defects(after) and any(one.concedes for one in after.edits):
            return "it gives up some of what was asked for, and a defect stays"
        if any(one.changes_content for one in after.edits[len(before.edits) :]):
            return ""
        return _loss(self.first.found if spot is None else before.found, after.found)


def _changes(found: Inspection) -> list[str]:
    return [change.description for change in found.changes]


def _loss(before: Inspection, after: Inspection) -> str:
    """What the code added or reworded must stay, it must still change something, and nothing more may go."""
    noted = {(note.kind, note.selector) for note in before.review}
    if gone := [note for note in after.review if note.kind in LOSSES and (note.kind, note.selector) not in noted]:
        return f"it loses something: {gone[0].description}"
    for view in {view.id for view in after.views if not view.state}:
        old, new = ({one.kind for one in found.changes if one.view == view} for found in (before, after))
        if (old and not new) or (old & CONTENT and not new & CONTENT):
            return "it undoes what was asked for"
    return ""
