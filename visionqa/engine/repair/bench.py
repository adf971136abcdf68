"""Tries other code where a fault was seen, at the least cost that would show it again."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from visionqa.engine.assembly import Journey, add_page
from visionqa.engine.browser import engines
from visionqa.engine.capture.control import Baseline, Control
from visionqa.engine.capture.delivery import SettledInjection
from visionqa.engine.capture.restyling import LoadedPage, can_restyle
from visionqa.engine.errors import BrowserError, BrowserLost
from visionqa.engine.inspection import inspect_variation
from visionqa.engine.measure.conduct import GestureMark
from visionqa.engine.sightings import Mark, Sighting
from visionqa.engine.trial import Code, Inspection, Site, Treatment

# What a try counts for against a limit.
RESTYLE, LOAD, GESTURES = 1, 2, 3


class OutOfTries(Exception):
    pass


@dataclass(frozen=True)
class Limit:
    tries: int
    seconds: float


class Spot(NamedTuple):
    """One viewport of one page, and what is done there."""

    baseline: Baseline
    gestures: frozenset[GestureMark] | None  # empty for the page at rest; None for all

    @classmethod
    def of(cls, seen: Sighting) -> "Spot":
        return cls(seen.baseline, None if seen.needs_all_tries else frozenset(one.mark for one in seen.attempts))

    @property
    def is_at_rest(self) -> bool:
        return self.gestures == frozenset()

    @property
    def key(self) -> Hashable:
        return id(self.baseline), self.gestures


class Bench:
    def __init__(self, site: Site, control: Control, treatment: Treatment, cancelled: Callable[[], bool] | None):
        self.site, self._control, self._treatment, self._cancelled = site, control, treatment, cancelled
        self._page = LoadedPage()
        self._faults: dict[Hashable, set[Mark] | None] = {}
        self._tries_left, self._deadline = 0, 0.0
        self.tries = 0

    def allow(self, limit: Limit) -> None:
        self._tries_left, self._deadline = limit.tries, time.monotonic() + limit.seconds

    def marks(self, code: Code, spot: Spot) -> set[Mark] | None:
        """Of the faults that the code has there. One try answers for every defect at that spot."""
        if (code, spot.key) not in self._faults:
            found = self.try_at(code, spot)
            self._faults[code, spot.key] = {seen.mark for seen in found.sightings} if found else None
        return self._faults[code, spot.key]

    def try_at(self, code: Code, spot: Spot, *, is_last: bool = False) -> Inspection | None:
        """None if the page cannot be measured with it. The last try for a candidate that works is never refused."""
        if not is_last and (self._tries_left <= 0 or time.monotonic() > self._deadline):
            raise OutOfTries
        self.tries += 1
        treatment = self._with(code)
        try:
            if spot.is_at_rest and can_restyle(self.site, treatment):
                return self._on_loaded_page(treatment, spot.baseline)
            self._tries_left -= LOAD if spot.is_at_rest else GESTURES
            self.close()
            found = inspect_variation(
                self.site,
                Control([spot.baseline]),
                treatment,
                self._cancelled,
                only_at_rest=spot.is_at_rest,
                only=spot.gestures,
            )
        except BrowserLost:
            raise
        except BrowserError:
            return None
        found.sightings = [seen for seen in found.sightings if spot.gestures is None or not seen.needs_all_tries]
        return found if found.views else None

    def check_in_full(self, code: Code) -> Inspection | None:
        """On fresh loads, as any code is checked. Its time is not taken from that for tries."""
        self.close()
        started = time.monotonic()
        try:
            return inspect_variation(self.site, self._control, self._with(code), self._cancelled)
        except BrowserLost:
            raise
        except BrowserError:
            return None
        finally:
            self._deadline += time.monotonic() - started

    def close(self) -> None:
        engines.run(self._page.close())

    def _with(self, code: Code) -> Treatment:
        return self._treatment.model_copy(update={"code": code})

    def _on_loaded_page(self, treatment: Treatment, baseline: Baseline) -> Inspection:
        delivery, found = SettledInjection(self.site, treatment), Inspection()
        self._tries_left -= RESTYLE if self._page.takes(baseline, delivery) else LOAD
        scene = engines.run(self._page.measure(baseline, delivery), self._cancelled)
        add_page(found, [Journey(baseline, [scene])])
        return found
