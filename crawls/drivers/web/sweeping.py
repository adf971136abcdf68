"""Measures the open page from phone to desktop width, and looks again at each fault in a fresh load."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from crawls.drivers.web.page import call
from crawls.explore.ports import Swept
from crawls.sweep import confirming, ranges
from crawls.sweep.breaks import Break, Kind, breaks_in
from crawls.sweep.ranges import Lapse
from crawls.sweep.sketch import Sketch
from visionqa.engine.browser.interface import Ability, Page
from visionqa.engine.capture.tries.views import breakpoint_sides
from visionqa.engine.errors import Navigated
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box
from visionqa.engine.limits import MOST_ELEMENTS
from visionqa.engine.measure.snapshot import Node, Snapshot

MOST_FAULTS = 8  # of one screen
MOST_TRIES = 12  # of the lapses that make up one fault
DESKTOP = 1024


class Sweeper:
    def __init__(self, page: Page, height: int, reload: Callable[[], Awaitable[None]], settled: set[object]) -> None:
        """`settled` has the faults that other screens share and that were looked at there."""
        self._page, self._height, self._reload, self._settled = page, height, reload, settled
        self._nodes: dict[int, Node] = {}

    async def sweep(self) -> Swept:
        fits_phones = await call(self._page, "fitsPhones")
        queries = [] if Ability.FOREIGN_STYLES in self._page.lacks else await self._page.media_queries()
        widths = ranges.widths_to_try(breakpoint_sides(queries), fits_phones=fits_phones)
        await call(self._page, "markSweep", True)
        sketches = [await self._sketch(width) for width in widths]
        found = await asyncio.to_thread(ranges.lapses, sketches)
        if not fits_phones:  # it has a least width, and is scrolled sideways below that
            found = [one for one in found if one.fault.kind is not Kind.OFF_SCREEN or one.widths[-1] >= DESKTOP]
        groups = [group for group in ranges.by_cause(found, sketches) if _mark(group[0]) not in self._settled]
        swept = Swept(widths[-1], fits_phones, has_more=len(groups) > MOST_FAULTS)
        for width in {group[0].worst for group in groups[:MOST_FAULTS]}:
            fresh = await self._load(width)
            broken = breaks_in(fresh)
            for group in (group for group in groups[:MOST_FAULTS] if group[0].worst == width):
                self._settled.add(_mark(group[0]))
                if confirmed := await self._confirm(group, fresh, broken, sketches):
                    swept.findings.append(confirmed)
        return swept

    async def _sketch(self, width: int) -> Sketch:
        await self._page.resize(width, self._height)
        if not (data := await call(self._page, "sketch")):
            raise Navigated
        return Sketch(data | {"width": width})

    async def _load(self, width: int) -> Sketch:
        """A script may lay the page out only as it loads, and few visitors drag a window's edge."""
        await self._page.resize(width, self._height)
        await self._reload()
        self._nodes = {}
        return await self._sketch(width)

    async def _confirm(
        self, group: list[Lapse], fresh: Sketch, broken: dict[Break, Break], sketches: list[Sketch]
    ) -> tuple[Defect, bytes] | None:
        for lapse in [one for one in group if fresh.width in one.widths][:MOST_TRIES]:
            is_gone = lapse.fault.kind is Kind.GONE and not ranges.newcomers(fresh, sketches[0])
            is_gone = is_gone and not any(map(fresh.shows, lapse.fault.keys))
            fault = lapse.fault if is_gone else broken.get(lapse.fault)
            if fault and fault.kind is Kind.COLLISION:
                top = await call(self._page, "onTop", [*fault.keys, *fault.box.centre])
                ordered = tuple(sorted(fault.keys, key=lambda key: key != top))
                fault = replace(fault, keys=ordered) if confirming.harms(fault, fresh, top) else None
            if fault and (nodes := await self._named(fault)):
                alike = [one for one in group if one.fault.kind is fault.kind]
                where = ranges.in_words(alike, [sketch.width for sketch in sketches])
                if pictured := await self._pictured(confirming.defect(fault, nodes, fresh, where), fault, fresh):
                    return pictured
        return None

    async def _named(self, fault: Break) -> list[Node]:
        if not self._nodes:
            snapshot = Snapshot(await call(self._page, "snapshot", {"limit": MOST_ELEMENTS}))
            self._nodes = {node.key: node for node in snapshot.nodes}
        keys = fault.keys[:2]
        return [self._nodes[key] for key in keys] if all(key in self._nodes for key in keys) else []

    async def _pictured(self, defect: Defect, fault: Break, sketch: Sketch) -> tuple[Defect, bytes] | None:
        """Only the screen is pictured, since that is what a visitor gets. None if the fault does not show."""
        top = await call(self._page, "bringIntoView", [fault.keys[0], fault.box.y])
        shown = fault.box.shifted(0, -top).intersection(Box(0, 0, sketch.width, sketch.height))
        png = await self._page.screenshot()
        await call(self._page, "hideSought")
        without = await self._page.screenshot()
        await call(self._page, "backToTop")
        if not confirming.shows(fault, sketch, shown if min(shown.width, shown.height) >= 2 else None, png, without):
            return None
        return defect.model_copy(update={"box": shown.grown(4) if shown.area else None}), png


def _mark(lapse: Lapse) -> object:
    return lapse.fault, lapse.widths, lapse.fault.box.x, lapse.fault.box.width
