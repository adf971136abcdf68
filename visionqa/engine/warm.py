"""For a process that checks one page again and again: keeps its control, and has the page loaded ahead."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from visionqa.engine.browser import engines
from visionqa.engine.browser.interface import Ability
from visionqa.engine.capture.control import Control
from visionqa.engine.capture.control_arm import load_spare
from visionqa.engine.capture.sentry import Sentry
from visionqa.engine.inspection import capture_control
from visionqa.engine.trial import Site

KEPT_SECONDS = 300
MOST_SPARES = 6
SPARES_OF_A_VIEW = 3  # the look at rest, the tries after it, and the control's side of a try that is new


@dataclass
class _Kept:
    terms: object
    site: Site
    control: Control
    sentry: Sentry
    until: float

    async def holds(self) -> bool:
        return time.monotonic() < self.until and not await self.sentry.has_changed()

    async def load_ahead(self) -> None:
        seconds, site = self.until - time.monotonic(), self.site
        # Code that runs before the page's own, and a preview, need a load that begins with them.
        views = [one for one in self.control.baselines if not (site.early or one.load.course.live or seconds <= 0)]
        views = [one for one in views if Ability.WAITING not in one.load.lacks]
        for place, baseline in enumerate((views * SPARES_OF_A_VIEW)[:MOST_SPARES]):
            if len(baseline.spares) <= place // len(views):
                baseline.spares.load(load_spare(site, baseline.load), seconds)

    async def close(self) -> None:
        for baseline in self.control.baselines:
            await baseline.spares.close()
        await self.sentry.close()


class Warm:
    def __init__(self) -> None:
        self._kept: _Kept | None = None
        self._lock = threading.Lock()

    def control(
        self, site: Site, cancelled: Callable[[], bool] | None = None, *, injected: bool = True, previews: bool = False
    ) -> Control:
        """As `capture_control`. The last one is given again, unless it is old or the site's files have changed."""
        terms = site.model_dump(exclude={"css", "js"}), injected, previews
        if (kept := self._kept) and kept.terms == terms and engines.run(kept.holds(), cancelled):
            site.passwords_typed.update(kept.site.passwords_typed)
            return kept.control
        self._keep(None)
        control = capture_control(site, cancelled, injected=injected, previews=previews)
        sentry = engines.run(Sentry.post(site, [one.load for one in control.baselines], KEPT_SECONDS), cancelled)
        self._keep(_Kept(terms, site, control, sentry, time.monotonic() + KEPT_SECONDS))
        return control

    def load_ahead(self) -> None:
        """Returns at once. Call it when a check is over, so that the loading takes no time from that."""
        with self._lock:
            if self._kept:
                engines.run(self._kept.load_ahead())

    def close(self) -> None:
        self._keep(None)

    def _keep(self, kept: _Kept | None) -> None:
        with self._lock:
            old, self._kept = self._kept, kept
        if old:
            engines.run(old.close())
