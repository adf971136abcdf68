"""Takes tries in one arm, on as few loads of the page as they allow."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from visionqa.engine.browser.replay import Replay
from visionqa.engine.capture.control import Baseline
from visionqa.engine.capture.control_arm import get_ready
from visionqa.engine.capture.delivery import Delivery
from visionqa.engine.capture.journey import walk
from visionqa.engine.capture.same_page import on_same_page
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.tries.hand import Hand, Move
from visionqa.engine.capture.tries.plan import Try
from visionqa.engine.capture.variation_arm import let_it_run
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

    def moves(self, one: Try) -> list[Move]:
        return [move for gesture in one.gestures if (move := gesture.control if self.is_control else gesture.variation)]

    async def play(self, tries: list[Try], after: AfterTry, deadline: float = float("inf")) -> list[Try]:
        """Returns those that there was time for. `after` is given the page as each left it."""
        load, done = self.baseline.load, 0
        while done < len(tries) and time.monotonic() < deadline:
            first, site, course = tries[done], self.delivery.site, self.delivery.course(load.course)
            site = site.model_copy(update={"color_scheme": "dark"}) if first.dark else site
            if first.load_width:
                course = replace(course, viewport=course.viewport.model_copy(update={"width": first.load_width}))
            rest = tries[done:]
            done += await on_same_page(
                site,
                course,
                load.stalled,
                load.outcomes,
                lambda visit, rest=rest: self._play_some(visit, rest, after, deadline),  # type: ignore[misc]
            )
        return tries[:done]

    async def _play_some(self, visit: Visit, tries: list[Try], after: AfterTry, deadline: float) -> int:
        await self._arrive(visit)
        hand = Hand(visit)
        await hand.begin()
        made: list[Move] = []  # that the page stands after
        for number, one in enumerate(tries):
            *prelude, move = self.moves(one)
            if number:
                if time.monotonic() > deadline or (one.dark, one.load_width) != (tries[0].dark, tries[0].load_width):
                    return number
                if made[-1].verb == "view" == move.verb:
                    made.pop()
                elif prelude[: len(made)] != made:
                    last = made.pop()
                    if prelude[: len(made)] != made or last.verb in ("view", "scroll", "leave", "wait"):
                        return number
                    if not await hand.undo(last, may_let_go=not any(step.verb in ("hover", "focus") for step in made)):
                        return number
            missed = ""
            for step in prelude[len(made) :]:
                missed = missed or (await hand.make(step)).missed or "the page was lost" * hand.is_lost
            conduct = Conduct(missed=missed) if missed else await hand.make(move)
            made = [*prelude, move]
            await after(hand, one, conduct)
            if missed or hand.is_lost:
                return number + 1
        return len(tries)

    async def _arrive(self, visit: Visit) -> None:
        load, delivery = self.baseline.load, self.delivery

        async def deliver() -> None:
            if not delivery.before_the_page:
                await visit.probe.tag()
            visit.renew_patience()
            await delivery.deliver(visit)

        visit.tab.interceptor.replay = None if delivery.treatment.is_preview else Replay(load.recording)
        if not visit.site.steps:  # which have seen to it
            await visit.tab.page.intercept_sockets()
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
