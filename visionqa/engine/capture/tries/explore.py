"""Takes one view's tries in both arms, captures the states that they reach, and goes on from those."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from visionqa.engine.capture.control import Baseline
from visionqa.engine.capture.delivery import Delivery, NoDelivery
from visionqa.engine.capture.site_files import built_on_demand
from visionqa.engine.capture.tries import views
from visionqa.engine.capture.tries.hand import Hand, Move
from visionqa.engine.capture.tries.plan import Gesture, Stop, Try
from visionqa.engine.capture.tries.planner import MOST_HUNCHES, Planner
from visionqa.engine.capture.tries.shares import Share
from visionqa.engine.capture.tries.stage import Stage
from visionqa.engine.capture.tries.states import control_state, variation_state
from visionqa.engine.findings import Untried
from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.behaviour import lapse_of
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.conduct import Conduct
from visionqa.engine.measure.dialogs import closes, open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called

MOST_TRIES = 80  # in one view
MOST_SECONDS = 300
MOST_DEPTH = 3  # states within states
MOST_CONFIRMED = 4


class Exploration:
    def __init__(self, baseline: Baseline, checkpoint: int, delivery: Delivery, scene: Scene, share: Share) -> None:
        self.baseline, self.delivery, self.share, self.start = baseline, delivery, share, Stop(scene)
        self.control = Stage(baseline, checkpoint, NoDelivery(delivery.site), is_control=True)
        self.variation = Stage(baseline, checkpoint, delivery, is_control=False)
        self.taken: list[Try] = []
        self.untried: list[Untried] = []
        self._planned: set[Move] = set()
        self._confirmed = 0
        self._deadline = 0.0

    async def run(self) -> list[Scene]:
        """Returns the states' scenes. Each scene from which a try set out is given its `Tried`."""
        self._deadline = time.monotonic() + MOST_SECONDS
        try:
            return await self._explore()
        finally:
            await asyncio.gather(self.control.standing.close(), self.variation.standing.close())

    async def _explore(self) -> list[Scene]:
        stops, wave = [self.start], [self.start]
        for _ in range(MOST_DEPTH):
            for stop in wave:
                stop.scene.add(Tried())
            tries = await self._take(await asyncio.to_thread(self._plan, wave, stops))
            await self._confirm(tries)
            stops += [one.reached for one in tries if one.reached]
            wave = [one.reached for one in tries if one.reached and not one.is_an_end]
        self._leave_out(self._plan(wave, stops), f"it lies more than {MOST_DEPTH} gestures deep")
        await asyncio.to_thread(self._sum_up, [stop.scene for stop in stops[1:]])
        scene, tried = self.start.scene, self.start.scene[Tried]
        unmatched = {rule.selector for rule in scene.applied.rules if not rule.matched} - tried.matched
        tried.unbuilt = await built_on_demand(self.delivery.site, self.baseline.load, scene.page, unmatched)
        return [stop.scene for stop in stops[1:]]

    def _plan(self, wave: list[Stop], stops: list[Stop]) -> list[Try]:
        """One hunch leads to another only while something that the code is written for has not come up."""
        found: list[Try] = []
        is_searching = self.start.touched.is_wanting([stop.scene for stop in stops])
        for stop in wave:
            for one in self._candidates(stop):
                if one.is_hunch and stop.is_by_a_hunch and not is_searching:
                    continue
                if self.share.only is not None and one.attempt.mark not in self.share.only:
                    continue
                move = one.gestures[-1].variation
                if not move.key or move not in self._planned:
                    self._planned.add(move)
                    found.append(one)
        # Each state has its own hunches, and they would multiply with the depth.
        hunches = zip_longest(*([one for one in found if one.is_hunch and one.stop is stop] for stop in wave))
        left_out = list(filter(None, chain(*hunches)))[MOST_HUNCHES:] if self.start not in wave else []
        return [one for one in found if one not in left_out]

    def _candidates(self, stop: Stop) -> Iterator[Try]:
        share, has_pointer = self.share, self.baseline.load.course.viewport.device == "desktop"
        if stop.is_whole and share.is_first:  # first, since it is easily undone
            yield from views.scrolled(stop)
        yield from Planner(
            stop, has_pointer=has_pointer, has_keyboard=share.has_keyboard, left_to_others=share.left_to_others
        ).tries()
        if stop is self.start and share.is_first:
            yield from views.triggers(stop)
            yield from views.at_widths(stop, share.widths)
            yield from views.in_dark_mode(stop) if share.in_dark_mode else ()

    async def _take(self, tries: list[Try]) -> list[Try]:
        by_need = sorted(tries, key=lambda one: (one.is_hunch, one.attempt.verb in ("hover", "focus")))
        past_limit = by_need[max(MOST_TRIES - len(self.taken), 0) :]
        self._leave_out(past_limit, f"one view has at most {MOST_TRIES} tries")
        done = await self._play([one for one in tries if one not in past_limit])
        # Only the variation showed that these are worth a look, so the control's state has yet to be captured.
        await self._play([one for one in done if one.lacks_control])
        for one in done:
            one.stop.scene[Tried].attempts.append(one.attempt)
        self.taken += done
        return done

    async def _play(self, tries: list[Try]) -> list[Try]:
        twinned = [one for one in tries if one.gestures[-1].control and not self._recall(one)]
        if twinned:
            asked_at = time.monotonic()
            async with self.baseline.trying:
                self._deadline += time.monotonic() - asked_at
                twinned = [one for one in twinned if not self._recall(one)]
                in_time = await self.control.play(twinned, self._after_control, self._deadline)
            twinned = [one for one in twinned if one not in in_time]
        tries = [one for one in tries if not self._came_to_nothing(one)]
        ready = [one for one in tries if one not in twinned]
        done = await self.variation.play(ready, self._after_variation, self._deadline)
        self._leave_out([one for one in tries if one not in done], f"one view has at most {MOST_SECONDS} s")
        return done

    def _came_to_nothing(self, one: Try) -> bool:
        """A control that was tried in case it opens what the CSS reaches, and that opens something else."""
        stop, at_rest, node, conduct = one.stop, one.stop.first, one.attempt.node, one.attempt.control
        has_script = at_rest.scene.applied.code.js or at_rest.scene.treatment.is_preview
        if not one.is_hunch or has_script or at_rest.touched.reaches_far or conduct is None or node is None:
            return False
        if stop.scene.remember(open_dialogs) or not stop.touched.within.isdisjoint(node.lineage()):
            return False
        return bool(conduct.changed) and not self._is_worth_a_look(one, conduct)

    def _leave_out(self, tries: list[Try], reason: str) -> None:
        self.untried += [Untried(what=one.attempt.steps[-1], reason=reason) for one in tries if not one.is_hunch]

    def _memory_key(self, one: Try) -> object:
        return self.control.checkpoint, one.dark, one.load_width, *self.control.moves(one)

    def _recall(self, one: Try) -> bool:
        """The control does the same for each version of the code."""
        conduct, taken = self.baseline.tried.get(self._memory_key(one), (None, None))
        if conduct is None or (taken is None and self._is_worth_a_look(one, conduct)):
            return False
        # What an earlier version had captured must not make this one look further than it would by itself.
        one.attempt.control, one.control_capture = conduct, taken if self._is_worth_a_look(one, conduct) else None
        return True

    def _is_worth_a_look(self, one: Try, conduct: Conduct) -> bool:
        if conduct.missed or any(sent.navigates and "#" not in sent.place for sent in conduct.sent):
            return False
        touched, node, changed = one.stop.touched, one.attempt.node, conduct.in_focus
        is_reached = node is not None and node.key not in self.share.left_to_others and not one.is_hunch
        has_new_parts = not changed <= {part.key for part in one.stop.scene.page.nodes}
        at_rest = one.stop.first.touched
        may_matter = at_rest.awaits or (at_rest.rises and bool(conduct.shown)) or bool(changed & touched.keys)
        return one.always_looks or one.lacks_control or (bool(changed) and (is_reached or has_new_parts or may_matter))

    async def _after_control(self, hand: Hand, one: Try, conduct: Conduct) -> None:
        one.attempt.control, one.control_capture = conduct, None
        if not hand.is_lost and self._is_worth_a_look(one, conduct):
            one.control_capture = await control_state(hand, one, conduct)
        self.baseline.tried[self._memory_key(one)] = conduct, one.control_capture

    async def _after_variation(self, hand: Hand, one: Try, conduct: Conduct) -> None:
        attempt, stop = one.attempt, one.stop
        attempt.variation, one.reached = conduct, None
        dialogs = stop.scene.remember(open_dialogs)
        uncovers = bool(dialogs) and closes(attempt, dialogs)
        if uncovers and stop.way_out and stop.way_out.reached:
            return
        if hand.is_lost or not (uncovers or self._is_worth_a_look(one, conduct)):
            return
        if not (uncovers or one.control_capture) and attempt.control and attempt.control.changed:
            one.lacks_control = bool({part.key for part in conduct.shown} & stop.touched.keys)
            return
        if attempt.verb in ("scroll", "view") and not one.control_capture:
            return
        is_whole = uncovers or attempt.verb == "view"
        scene = await variation_state(hand, one, self.share.lost_at_rest, is_whole=is_whole)
        one.reached = Stop(scene, one.gestures, attempt.state, stop, is_whole, one.is_hunch)
        if uncovers:
            stop.way_out = one

    async def _confirm(self, tries: list[Try]) -> None:
        """A difference counts only if fresh loads of both arms show it again."""
        for one in tries:
            attempt = one.attempt
            if not ((lapse := lapse_of(one.stop.scene, attempt)) and lapse.is_fault):
                continue
            if self._confirmed >= MOST_CONFIRMED:
                one.stop.scene[Tried].attempts.remove(attempt)
                what = called(attempt.node) if attempt.node else attempt.steps[-1]
                self.untried.append(Untried(what=what, reason="it seems broken too, and was not tried again"))
                one.reached = None
                continue
            await self._again(replace(one, gestures=self._second_chance(one, tries)))
            if attempt.variation.missed:  # the second chance got in its way
                await self._again(one)
            if (lapse := lapse_of(one.stop.scene, attempt)) and lapse.is_fault:
                self._confirmed += 1
                one.reached = None  # how it looks when it is broken says nothing more

    async def _again(self, one: Try) -> None:
        attempt, pictures = one.attempt, []

        async def keep(hand: Hand, _: Try, conduct: Conduct, *, is_control: bool) -> None:
            if not is_control:
                attempt.variation = conduct
            elif attempt.control:
                attempt.control = conduct.steady_with(attempt.control)
            pictures.append(b"" if hand.is_lost else await hand.page.screenshot())

        stand_still = (*one.gestures[:-1], Gesture(Move("view"), Move("view"), ""))
        twinned = one if one.gestures[-1].control else replace(one, gestures=stand_still)
        await self.control.play([twinned], lambda *given: keep(*given, is_control=True), afresh=True)
        before = pictures[-1]
        await self.variation.play([one], lambda *given: keep(*given, is_control=False), afresh=True)
        attempt.pictures = (before, pictures[-1] or before) if before else None

    def _second_chance(self, one: Try, tries: list[Try]) -> tuple[Gesture, ...]:
        """A new control may have nothing to do yet, as with the tab that is open or a button that leads to the top."""
        node = one.attempt.node
        if one.attempt.twin or node is None or one.attempt.variation.acts:
            return one.gestures
        family = list(node.lineage())[:3][-1]
        siblings = [
            other.gestures[-1]
            for other in tries
            if other.stop is one.stop
            and other.attempt.twin is None
            and other.attempt.verb == "click"
            and other.attempt.node
            and family.contains(other.attempt.node)
            if (done := other.attempt.variation).changed
            and not done.sent
            and all(part.key != node.key for part in done.hidden)
        ]
        first = [*siblings[:1], Gesture(Move("scroll"), None, "Scroll down")]
        return (*one.gestures[:-1], *first, one.gestures[-1])

    def _sum_up(self, states: list[Scene]) -> None:
        tried = self.start.scene[Tried]
        tried.untried = self.untried
        tried.shown = {node.key for scene in states for node in scene.page.nodes if node.seen}
        tried.matched = {name for scene in states for name, matched in scene.applied.matches.items() if matched}
        tried.has_effect = any(scene.remember(list_changes) for scene in states) or any(
            (old.sent, old.events, old.ring) != (new.sent, new.events, new.ring)
            for one in self.taken
            if (old := one.attempt.control) and not (old.missed or (new := one.attempt.variation).missed)
        )
        tried.unopened = self.start.touched.unopened(states)
