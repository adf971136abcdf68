"""Makes one gesture with real input, and watches what it does."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from visionqa.engine.browser.network import Request
from visionqa.engine.capture.tries.holding import INCIDENTAL_KINDS, NO_ANSWER, Holder, as_sent
from visionqa.engine.capture.tries.pen import Pen
from visionqa.engine.capture.visit import Visit
from visionqa.engine.errors import Crashed, Declined, Hung, Navigated
from visionqa.engine.geometry import Box
from visionqa.engine.measure.conduct import Conduct, Part, Verb
from visionqa.engine.measure.picture import Picture, Pixels
from visionqa.engine.observed import PageError
from visionqa.engine.page.probe import Json

AIMED = ("click", "submit", "refuse", "hover", "type")
IDLE_MS = 60_000
MOST_CORRECTIONS = 2
RING_MARGIN = 8
LEAST_RING_LEVELS = 24  # of 255


class Move(NamedTuple):
    verb: Verb
    key: int = 0  # of the element that it is made on
    enter: bool = False  # it is a field, in which Enter is pressed
    ticks: bool = False  # it is a box or an option, which must show that it was chosen
    px: int = 0  # the width of a view, or how far below the element's top to scroll to


class Hand:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.probe, self.page = visit, visit.probe, visit.tab.page
        self.holder, self.pen = Holder(), Pen(visit, self._aim)
        self.is_lost = False  # the page hung, crashed or left
        self._is_parked = False
        self._box: Box | None = None
        self._ring: int | None = None

    async def begin(self) -> None:
        """From here on nothing reaches the site."""
        self.page.listeners.append(self.holder)
        self.visit.tab.interceptor.rules.append(self.holder.rule)
        await self.page.bypass_service_workers()
        self.visit.clock_ms = await self.probe.begin_tries()

    async def make(self, move: Move) -> Conduct:
        try:
            return await (self._send(move) if move.verb == "submit" else self._watch(move))
        except Declined as error:
            return Conduct(missed=str(error))
        except Navigated:  # without a request, as by going back
            self.is_lost = True
            return Conduct(calls=["leaves the page"])
        except (Hung, Crashed):
            self.is_lost = True
            return Conduct(errors=[PageError("the page into an endless loop")])

    async def _send(self, move: Move) -> Conduct:
        """A visitor corrects the fields that the form finds fault with, and sends it again."""
        first = latest = await self._watch(move)
        for refusals in range(1, MOST_CORRECTIONS + 2):
            faulted, hidden = (set(), []) if latest.sent else await self.pen.faulted()
            if hidden or not faulted:
                latest.invalid, latest.faulted = [*latest.invalid, *hidden], faulted
                return latest
            if not await self.pen.correct(faulted, refusals):
                break
            latest = await self._watch(move)
        return first.model_copy(update={"faulted": faulted})

    async def _watch(self, move: Move) -> Conduct:
        self._box = self._ring = None
        point = await self._approach(move)
        self.holder.forget()
        errors, events = len(self.visit.errors), Counter(await self.visit.events())
        if move.verb in AIMED:
            await self.probe.start_watching(first=False)
        unticked = await self._around(move.key) if move.ticks else None
        await self._act(move, point)
        await self._settle()
        effects = await self.probe.effects(pressed=move.verb in ("click", "submit", "refuse"))
        if unticked is not None and not effects["leaves"]:
            await self.probe.blur()
            self._ring = _differing(unticked, await self._around(move.key))
        if effects.pop("leaves") or self.holder.opens_tab:
            await self.holder.departure()
        return self._conduct(effects, self.visit.errors[errors:], Counter(await self.visit.events()) - events)

    async def undo(self, move: Move, *, may_let_go: bool) -> bool:
        """Whether the page is back as it was before its last move. That is many times quicker than a new load."""
        if self.is_lost or self._awaits_answer:
            return False
        try:
            for press in ("nothing", "wait", "Escape", "again") if move.verb == "click" else ("nothing", "wait"):
                if press == "Escape":
                    await self.page.hands.press("Escape")
                elif press == "again":
                    await self.page.hands.click(*await self._aim(move.key))
                if may_let_go:
                    await self._park()
                    self._is_parked = True
                    await self.probe.blur()
                    self.visit.hovering = False
                if press != "nothing":
                    await self._settle()
                if await self.probe.is_as_it_was():
                    return not self._awaits_answer
        except (Declined, Navigated, Hung, Crashed):
            self.is_lost = True
        return False

    @property
    def _awaits_answer(self) -> bool:
        return any(not request.navigates and request.kind not in INCIDENTAL_KINDS for request in self.holder.held)

    async def _approach(self, move: Move) -> tuple[float, float]:
        await self.probe.start_watching(first=True)
        if move.verb not in AIMED:
            return 0, 0
        if move.ticks and (await self.probe.approach(move.key) or {}).get("isChosen"):
            raise Declined("it is chosen already")
        x, y = await self._aim(move.key)
        was_parked, self._is_parked = self._is_parked, False
        if move.enter:
            return x, y
        if move.verb != "hover":  # what the pointer alone brings out is not the click's doing
            await self.page.hands.move(x, y)
        elif was_parked:  # scrolling may have brought the element under the pointer
            await self._park(beside=self._box)
        await self._settle()  # the page's answer to the scrolling is no part of the try either
        return await self._aim(move.key)

    async def _park(self, beside: Box | None = None) -> None:
        """At the screen's left edge."""
        height = self.visit.course.viewport.height
        places = [height / 2, *([beside.bottom + RING_MARGIN, beside.y - RING_MARGIN] if beside else [])]
        clear = (y for y in places if 0 < y < height and not (beside and Box(1, y, 1, 1).intersection(beside).area))
        await self.page.hands.move(1, next(clear, height / 2))

    async def _aim(self, key: int) -> tuple[float, float]:
        found = await self.probe.approach(key)
        if not (found and found["point"]):
            raise Declined("it is covered" if found else "it is not there")
        self._box = Box(*found["box"])
        return found["point"][0], found["point"][1]

    async def _act(self, move: Move, point: tuple[float, float]) -> None:
        hands, screen = self.page.hands, self.visit.course.viewport
        match move.verb:
            case "click" | "submit" | "refuse" if not move.enter:
                await hands.click(*point)
            case "submit" | "refuse":
                await self.probe.focus_on(move.key)
                await hands.press("Enter")
            case "fill":
                await self.pen.fill(move.key)
                await self.probe.blur()  # or the last field's `change` would pass for the doing of the next click
            case "spoil":
                await self.pen.spoil(move.key)
            case "type":
                await self.pen.fill(move.key)
                await hands.press("End")  # for a page that listens to keys
            case "hover":
                await hands.move(*point)
                self.visit.hovering = True
            case "focus":
                await self._tab_to(move.key)
            case "escape":
                await hands.press("Escape")
            case "outside":
                await hands.click(2, screen.height - 2)
            case "scroll":
                await self.probe.scroll_past(move.key, move.px)
            case "leave":
                await self.visit.leave_window()
            case "wait":
                await self.visit.wind(self.visit.clock_ms + IDLE_MS)
            case "view" if move.px:
                await self.page.resize(move.px, screen.height)

    async def _settle(self) -> None:
        self.visit.clock_ms = await self.probe.settle()
        # A held request fails at some real moment, and what the page does then must get its time in each arm.
        if self.visit.traffic.busy or self._awaits_answer:
            self.visit.renew_patience(1)
            await self.visit.calm()
            self.visit.clock_ms = await self.probe.settle()

    async def _tab_to(self, key: int) -> None:
        await self.probe.focus_on(key)
        await self._press_tab()
        if place := await self.probe.has_focus(key):
            focused = await self._pixels(place)
            await self.probe.blur()
            self._ring = _differing(focused, await self._pixels(place))
            await self.probe.focus_on(key)

    async def _press_tab(self) -> None:
        """Away and back, since only the keyboard shows whether the keyboard gets there."""
        await self.page.hands.press("Shift+Tab")
        await self.page.hands.press("Tab")

    async def _around(self, key: int) -> Pixels:
        with suppress(Declined):  # choosing it may have closed the drawer that it is in
            if place := await self.probe.approach(key):
                return await self._pixels(place)
        return np.empty(0, np.uint8)

    async def _pixels(self, place: Json) -> Pixels:
        self._box, size = Box(*place["box"]), self.visit.course.viewport
        on_screen = self._box.grown(RING_MARGIN).intersection(Box(0, 0, size.width, size.height))
        if not (region := on_screen.shifted(*place["scroll"]).rounded()).area:
            raise Declined("it is off the screen")
        await self.probe.finish_animations()
        return Picture(await self.page.screenshot(region), region).patch(region)

    def _conduct(self, effects: Json, errors: list[PageError], events: Counter[str]) -> Conduct:
        held = [one for one in self.holder.held if one.kind not in INCIDENTAL_KINDS and not self.visit.is_tracking(one)]
        went = [as_sent(Request(url, navigates=True), held=False) for url in effects.pop("went")]
        # A frame that comes into view loads its page, which is no message.
        held = [one for one in held if one.kind != "Document" or one.navigates or one.opens_tab or one.method != "GET"]
        conduct = Conduct(
            **effects,
            sent=[*went, *map(as_sent, held)],
            events=events,
            errors=[error for error in errors if not (self.holder.held and NO_ANSWER.search(error.message))],
            fields=self.pen.fields,
            ring=self._ring,
            box=self._box,
        )
        conduct.shown += [Part(key=0, text=message) for message in self.holder.said]
        return conduct


def _differing(first: Pixels, second: Pixels) -> int | None:
    if first.shape != second.shape or not first.size:
        return None
    return int((np.abs(first.astype(np.int16) - second).max(axis=2) >= LEAST_RING_LEVELS).sum())
