"""Tries other CSS on a page that is already loaded. A script cannot be undone, so another one takes a new load."""

from contextlib import AsyncExitStack
from urllib.parse import urlsplit

from visionqa.engine.capture.control import Baseline
from visionqa.engine.capture.delivery import SettledInjection
from visionqa.engine.capture.variation_arm import Arm, spare_for
from visionqa.engine.capture.visit import visiting
from visionqa.engine.handover import Styles
from visionqa.engine.measure.scene import Scene
from visionqa.engine.observed import shape
from visionqa.engine.trial import Site, Treatment


def can_restyle(site: Site, treatment: Treatment) -> bool:
    """Steps leave the page in their last state, and code that comes first is judged by how the page loads."""
    return not (site.steps or treatment.steps or site.early or treatment.is_preview)


class LoadedPage:
    """Holds one of the browser's few turns until it is closed, so close it before anything else is loaded."""

    def __init__(self) -> None:
        self._arm: Arm | None = None
        self._exits = AsyncExitStack()
        self._known_requests: set[str] = set()
        self._tried_css = ""

    def takes(self, baseline: Baseline, delivery: SettledInjection) -> bool:
        """Whether it differs from what is loaded in nothing but its rules."""
        if self._arm is None or self._arm.baseline is not baseline:
            return False
        old, new = self._arm.delivery.code, delivery.code
        return old.js == new.js and Styles.of(old.css).imports == Styles.of(new.css).imports

    async def measure(self, baseline: Baseline, delivery: SettledInjection) -> Scene:
        """The page at rest with this code. Its script has not seen the new rules, so a verdict needs a fresh load."""
        try:
            if self._arm and self.takes(baseline, delivery):
                return await self._restyled(self._arm, delivery)
            await self.close()
            load, spare = baseline.load, await spare_for(baseline, delivery)
            visit = await self._exits.enter_async_context(visiting(delivery.site, load.course, load.stalled, spare))
            self._arm = Arm(visit, baseline, delivery)
            scenes = await self._arm.capture(afterlife=False)
            self._known_requests, self._tried_css = set(self._arm.known_requests), delivery.code.css
            return scenes[0]
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        self._arm = None
        await self._exits.aclose()

    async def _restyled(self, arm: Arm, delivery: SettledInjection) -> Scene:
        visit, code = arm.visit, delivery.code
        # What only earlier rules asked for is none of this code's doing.
        files = {one.url: urlsplit(one.url).path.rpartition("/")[2] for one in visit.traffic.exchanges}
        dropped = [url for url, name in files.items() if name in self._tried_css and name not in code.css + code.js]
        arm.known_requests = self._known_requests | set(map(shape, dropped))
        self._tried_css += code.css
        visit.renew_patience()
        delivery.dropped_css = await delivery.sheet.dropped(visit.probe)
        await visit.probe.replace_css(Styles.of(code.css).rules)
        await visit.release()
        await visit.tidy()
        return await arm.measure_again(delivery)
