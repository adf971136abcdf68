"""Takes tries in one arm, on as few loads of the page as they allow."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial

from visionqa.engine.browser.replay import Replay
from visionqa.engine.capture.control import Baseline
from visionqa.engine.capture.control_arm import get_ready
from visionqa.engine.capture.delivery import Delivery
from visionqa.engine.capture.journey import walk
from visionqa.engine.capture.same_page import on_same_page
from visionqa.engine.capture.spares import Spares
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.tries.hand import Hand, Move
from visionqa.engine.capture.tries.plan import Try
from visionqa.engine.capture.variation_arm import let_it_run, spare_for
from visionqa.engine.capture.visit import Visit
from visionqa.engine.measure.conduct import Conduct
from visionqa.engine.steps import Step

AfterTry = Callable[[Hand, Try, Conduct], Awaitable[None]]


@dataclass
class Stage:
    baseline: Baseline
    checkpoint: int
    delivery: Delivery
    is_control: bool
    standing: Spares = field(default_factory=Spares)  # the page as the last tries left it. Close it at the end
    _left: dict[Visit, tuple[Hand, list[Move]]] = field(default_factory=dict)  # with the moves that each stands after

    def moves(self, one: Try) -> list[Move]:
        return [move for gesture in one.gestures if (move := gesture.control if self.is_control else gesture.variation)]

    async def play(
        self, tries: list[Try], after: AfterTry, deadline: float = float("inf"), *, afresh: bool = False
    ) -> list[Try]:
        """Returns those that there was time for. `after` is given the page as each left it.

        With `afresh`, they begin on a page that nothing has touched.
        """
        load, done = self.baseline.load, 0
        while done < len(tries) and time.monotonic() < deadline:
            first, site, course = tries[done], self.delivery.site, self.delivery.course(load.course)
            site = site.model_copy(update={"color_scheme": "dark"}) if first.dark else site
            if first.load_width:
                course = replace(course, viewport=course.viewport.model_copy(update={"width": first.load_width}))
            is_usual = not (first.dark or first.load_width)
            used = await self._used_page() if is_usual and not afresh else None
            done += await on_same_page(
                site,
                course,
                load.stalled,
                load.outcomes,
                partial(self._play_some, used=used, tries=tries[done:], after=after, deadline=deadline),
                loaded=used or (await spare_for(self.baseline, self.delivery) if is_usual else None),
                keep=self._keep if is_usual and not afresh else None,
            )
        return tries[:done]

    async def _used_page(self) -> Visit | None:
        measured = self.baseline.measured if self.is_control else self.delivery.measured
        return await self.standing.take() or await measured.take()

    async def _keep(self, visit: Visit) -> None:
        if visit in self._left:
            await self.standing.keep(visit)

    async def _play_some(
        self, visit: Visit, *, used: Visit | None, tries: list[Try], after: AfterTry, deadline: float
    ) -> int:
        if visit in self._left:
            hand, made = self._left.pop(visit)
        else:
            if visit is not used:
                await self._arrive(visit)
            await visit.release()
            hand, made = Hand(visit), []
            await hand.begin()
        for number, one in enumerate(tries):
            *prelude, move = self.moves(one)
            is_alike = (one.dark, one.load_width) == (tries[0].dark, tries[0].load_width)
            if made and not (is_alike and time.monotonic() < deadline and await _go_back(hand, made, prelude, move)):
                return number
            missed = ""
            for step in prelude[len(made) :]:
                missed = missed or (await hand.make(step)).missed or "the page was lost" * hand.is_lost
            conduct = Conduct(missed=missed) if missed else await hand.make(move)
            made = [*prelude, move]
            await after(hand, one, conduct)
            if missed or hand.is_lost:
                return number + 1
        self._left[visit] = hand, made
        return len(tries)

    async def _arrive(self, visit: Visit) -> None:
        load, delivery = self.baseline.load, self.delivery

        async def deliver() -> None:
            if not delivery.before_the_page:
                await visit.probe.tag()
            visit.renew_patience()
            await delivery.deliver(visit)

        if not visit.has_opened:
            visit.tab.interceptor.replay = None if delivery.treatment.is_preview else Replay(load.recording)
            await delivery.prepare(visit)
            await visit.start()
            await get_ready(visit, load)
        await deliver()
        await let_it_run(visit, load, delivery)
        await visit.tidy()
        guard = StepGuard(visit, load.walked)

        async def is_gone(number: int, _: Step) -> bool:
            return number in delivery.skipped_steps

        await walk(guard, deliver, lambda _: asyncio.sleep(0), checkpoints=self.checkpoint, is_gone=is_gone)
        guard.lift()  # the tries hold back everything, and must see it all


async def _go_back(hand: Hand, made: list[Move], prelude: list[Move], move: Move) -> bool:
    """Whether the page can be brought to a start of `prelude`. `made` is then what it stands after."""
    if made[-1].verb == "view" == move.verb:
        made.pop()
        return True
    if prelude[: len(made)] == made:
        return True
    last = made.pop()
    if prelude[: len(made)] != made or last.verb in ("view", "leave", "wait"):
        return False
    return await hand.undo(last, may_let_go=not any(step.verb in ("hover", "focus") for step in made))
