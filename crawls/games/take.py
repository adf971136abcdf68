"""One load of a game, in a tab whose clock moves only when it is wound."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from crawls.drivers.web.watch import TRACKER, Watch
from crawls.explore.effects import Effect
from crawls.games.frames import Frame
from crawls.games.moves import AIM_MS, HOLD_MS, Gesture, Move
from crawls.games.scene import Line, Scene
from crawls.spec import CrawlSpec
from visionqa.engine.browser.interface import Frame as PageFrame
from visionqa.engine.browser.tab import Tab, open_tab
from visionqa.engine.controls.actions import Point
from visionqa.engine.controls.addresses import Scope
from visionqa.engine.controls.writes import WriteGuard
from visionqa.engine.errors import Crashed, Declined, Hung, Navigated
from visionqa.engine.geometry import Box
from visionqa.engine.page import source
from visionqa.engine.page.probe import ask

HANG_SECONDS = 20
LOAD_SECONDS = 30
DRAG_STEPS = 3
FRAME_RATE_MS = 1000
LEAST_FRAME_SHARE = 0.08  # of the view; a smaller iframe is a widget


class NotOpened(Exception):
    """The game's page did not arrive. The message says why."""

    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status


class Died(Exception):
    """The page hung, or its tab crashed."""


@dataclass(frozen=True)
class Clip:
    """A move's two pictures: while it acts, and after it."""

    during: Frame
    after: Frame
    scene: Scene


class Take:
    def __init__(self, tab: Tab, spec: CrawlSpec, stalled: set[str]) -> None:
        self.tab, self._spec, self._page = tab, spec, tab.page
        self._guard = WriteGuard(spec.allow_requests)
        self._watch = Watch(tab, Scope(spec.target, spec.include, spec.exclude), self._guard)
        self._traffic = tab.traffic
        self._traffic.stalled = stalled  # shared, so that only the first load waits for what never comes
        self._view = Box(0, 0, spec.viewport.width, spec.viewport.height)
        self._main = self._home = tab.page.frames()[0]  # home is where the game is
        self._documents = 0

    @classmethod
    async def create(cls, spec: CrawlSpec, stalled: set[str]) -> "Take":
        return cls(await open_tab(spec, spec.viewport, [spec.target]), spec, stalled)

    async def load(self, date_ms: int) -> None:
        await self._page.add_script(source({"task": "game", "date": date_ms}))
        await self._page.bypass_service_workers()
        await self._page.pause_animations()
        try:
            await self._page.open(self._spec.target, LOAD_SECONDS)
        except TimeoutError:
            raise NotOpened(f"it did not answer within {LOAD_SECONDS} s") from None
        except Declined as error:
            raise NotOpened(self.tab.why_failed(self.tab.lost_page or self._spec.target, str(error))) from error
        if self._watch.status >= 400:
            raise NotOpened(f"HTTP {self._watch.status}", self._watch.status)
        await self._arrive()
        self._watch.hold_back()

    async def close(self) -> None:
        await self.tab.close()

    def collect(self) -> Effect:
        return self._watch.collect()

    def blocked(self, *, code_only: bool) -> list[str]:
        """What we kept from it."""
        kinds = ("Script", "Document") if code_only else ("Script", "Document", "Image", "Media", "XHR", "Fetch")
        failed = (each.url for each in self._traffic.exchanges if each.failure and each.kind in kinds)
        return [url for url in failed if not TRACKER.search(url) and self.tab.blocks(url)]

    @property
    def missing_scripts(self) -> list[str]:
        failed = (each.url for each in self._traffic.exchanges if each.failure and each.kind == "Script")
        return [url for url in failed if not TRACKER.search(url) and not self.tab.blocks(url)]

    async def title(self) -> str:
        return str(await self._ask(self._main, "title") or "")

    async def frame_rate(self) -> float:
        return float(await self._ask(self._home, "frameRate", FRAME_RATE_MS) or 0)

    async def play(self, move: Move) -> Clip:
        await self._begin(move, shown=True)
        during = await self.film()
        await self._end(move, shown=True)
        return Clip(during, *await self.look())

    async def replay(self, move: Move, *, shown: bool = True) -> None:
        """Without `shown`, no frame of it need be painted, which is most of the cost of WebGL."""
        await self._begin(move, shown=False)
        await self._end(move, shown=shown)

    async def hover(self, point: Point) -> None:
        await self._alive(self._page.hands.move(*point))

    async def look(self) -> tuple[Frame, Scene]:
        scene = await self._survey()
        return await self.film(), scene

    async def film(self) -> Frame:
        return Frame(await self._alive(self._page.screenshot(quality=80)))

    async def _begin(self, move: Move, *, shown: bool) -> None:
        """Up to the moment of a move's first picture, in which a long press is still held."""
        if move.gesture is Gesture.WAIT:
            await self._advance(move.ms // 2, shown=shown)
            return
        await self._focus()
        self._guard.touched = self._watch.acting = True
        for part in move.parts:
            if not (part.pressed or part.points):
                await self._advance(part.busy_ms + AIM_MS)
                continue
            await self._hold(part, shown=False)
            await self._switch(part, down=False)
            await self._advance(AIM_MS)
        if move.parts:
            await self._advance(move.ms, shown=shown)
            return
        await self._hold(move, shown=shown and move.ms >= HOLD_MS)
        if move.ms < HOLD_MS:
            await self._switch(move, down=False)
            await self._advance(HOLD_MS - move.ms, shown=shown)

    async def _end(self, move: Move, *, shown: bool) -> None:
        if move.gesture is Gesture.WAIT:
            await self._advance(move.ms // 2, shown=shown)
            return
        if move.ms >= HOLD_MS and not move.parts:
            await self._switch(move, down=False)
        await self._advance(HOLD_MS, shown=shown)
        await self._focus()

    async def _hold(self, move: Move, *, shown: bool) -> None:
        if move.point:
            if move.pressed or move.gesture is not Gesture.POINT:
                await self.hover(move.point)
            await self._advance(AIM_MS)
        await self._switch(move, down=True)
        for point in _way(move):
            await self._advance(move.ms // DRAG_STEPS)
            await self.hover(point)
        await self._advance(AIM_MS if move.to else move.ms, shown=shown)

    async def _switch(self, move: Move, *, down: bool) -> None:
        hands = self._page.hands
        if not move.pressed or move.gesture is Gesture.POINT:
            return
        if move.gesture is Gesture.KEY:
            await self._alive(hands.key(move.key, down=down))
        else:
            await self._alive(hands.button(down=down))
        if move.gesture is Gesture.TYPE and not down:
            await self._alive(hands.type(move.key))

    async def _advance(self, ms: int, *, shown: bool = False) -> None:
        async def wind(frame: PageFrame) -> None:
            left = round(ms * 60 / 1000)
            while left:
                left = await self._ask(frame, "advance", {"count": left, "shown": shown}) or 0

        if self._documents == self._watch.documents:  # a new document starts with the next stretch, whenever it came
            await asyncio.gather(*map(wind, self._page.frames()))
        if self._watch.navigating or self._traffic.busy or self._documents != self._watch.documents:
            await self._arrive()

    async def _arrive(self) -> None:
        with suppress(Crashed, TimeoutError):  # a game can run while one of its files never comes
            async with asyncio.timeout(LOAD_SECONDS / 2):
                await self._watch.navigation_done()
                await self._page.wait_until("load", LOAD_SECONDS)
        await self._traffic.wait(LOAD_SECONDS / 6)
        self._documents = self._watch.documents

    async def _focus(self) -> None:
        if len(self._page.frames()) > 1:
            await self._survey()  # finds the frame that the game is in
        for frame in self._page.frames():
            is_home = frame == self._home or len(self._page.frames()) == 1
            if is_home and not frame.is_main:
                with suppress(Declined, Navigated):
                    await self._alive(frame.scroll_into_view())
            await self._ask(frame, "focus", is_home)

    async def _survey(self) -> Scene:
        lines: list[Line] = []
        places: list[tuple[tuple[bool, float], PageFrame, Box, dict[str, Any], Box]] = []
        for frame in self._page.frames():
            window, found = await self._window(frame), await self._ask(frame, "survey")
            if window is None or found is None:
                continue
            lines += [Line(**line | {"box": Box(*line["box"]).shifted(*window[:2])}) for line in found["lines"]]
            box = Box(*found["canvas"]).shifted(*window[:2]).intersection(window) if found["canvas"] else window
            if found["canvas"] and frame.is_main:
                box = Box(*found["canvas"])  # it may lie below the fold
            if frame.is_main or window.area >= LEAST_FRAME_SHARE * self._view.area:
                is_game = bool(found["canvas"] or found["cells"])
                extent = Box.around(Box(*cell) for cell in found["cells"]) if found["cells"] else box
                weight = extent.area if is_game or not frame.is_main else 0
                places.append(((is_game and weight > 20_000, weight), frame, box, found, window))
        if not places:
            return Scene(self._view, self._view)
        _, self._home, box, found, window = max(places, key=lambda place: place[0])
        shown = box.intersection(self._view)
        return Scene(
            self._view,
            shown if shown.area else self._view,
            "canvas" if found["canvas"] else "DOM",
            not self._home.is_main,
            lines,
            [Box(*cell).shifted(*window[:2]) for cell in found["cells"]],
            found["signs"],
        )

    async def _window(self, frame: PageFrame) -> Box | None:
        if frame.is_main:
            return self._view
        with suppress(Declined, Navigated):
            box: Box | None = await self._alive(frame.box())
            return box
        return None

    async def _ask(self, frame: PageFrame, name: str, argument: Any = None) -> Any:
        """None if the frame has gone, as when a start button leads to another page."""
        try:
            return await self._alive(ask(frame, name, argument, HANG_SECONDS))
        except (Declined, Navigated):
            await self._arrive()
            return None

    async def _alive(self, work: Any) -> Any:
        try:
            return await asyncio.wait_for(work, HANG_SECONDS)
        except (Hung, TimeoutError):
            raise Died(f"The page did not respond for {HANG_SECONDS} s.") from None
        except Crashed as error:
            raise Died(str(error)) from error


def _way(move: Move) -> list[Point]:
    if not (move.point and move.to):
        return []
    (x, y), (last_x, last_y) = move.point, move.to
    return [(x + (last_x - x) * n / DRAG_STEPS, y + (last_y - y) * n / DRAG_STEPS) for n in range(1, DRAG_STEPS + 1)]
