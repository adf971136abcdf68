"""Two loads of a game in step. One gets each input and the other does not, so what differs is the response."""

import asyncio
import time
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from crawls.explore.effects import Effect
from crawls.games import frames
from crawls.games.frames import Cells, Frame
from crawls.games.moves import HOLD_MS, Gesture, Move, click, press, wait
from crawls.games.scene import Scene
from crawls.games.take import Clip, Take
from crawls.spec import CrawlSpec
from visionqa.engine.controls.actions import Point
from visionqa.engine.geometry import Box

T = TypeVar("T")

BEAT = wait(2 * HOLD_MS)
MOST_CALMING_BEATS = 4
SHOWN_AGAIN = 2  # of the moves that a fresh load repeats: a game may have stopped painting in the last
NOISE_MARGIN = 2  # cells


@dataclass
class Trial:
    move: Move
    line: tuple[Move, ...]  # that led up to it
    before: Frame
    scene: Scene
    played: Clip
    unplayed: Clip
    noise: Cells
    pointer_from: Point | None = None
    repeatable: bool = True  # a fresh load that got the same inputs ended in the same picture
    is_noticed: bool = False  # the input set off a sound, or some change to the page
    left_alone: Frame | None = None  # a while after the input
    made_twice: Clip | None = None  # the same input again, after that
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = Box.around([self.played.scene.box, self.unplayed.scene.box])

    def between(self, one: Frame, other: Frame) -> Cells:
        return frames.within(one.differs(other), self.box) & ~self.noise

    @property
    def lasting(self) -> Cells:
        return self.between(self.played.after, self.unplayed.after)

    @property
    def changed(self) -> Cells:
        return self.between(self.played.during, self.unplayed.during) | self.lasting

    @property
    def moves_alone(self) -> bool:
        """Whether the game moved with no input."""
        return any(self.between(frame, self.unplayed.after).any() for frame in self._unplayed_frames())

    @property
    def goes_on(self) -> bool:
        """Whether the game was still moving some time after the input."""
        return bool(self.between(self.played.during, self.played.after).any())

    def _unplayed_frames(self) -> list[Frame]:
        """Where the pointer moves, so may a cursor."""
        return [self.unplayed.during] if self.move.points else [self.before, self.unplayed.during]


def duration_ms(line: Iterable[Move]) -> int:
    def of(move: Move) -> int:
        if move.gesture is Gesture.WAIT:
            return move.ms
        return (move.busy_ms + move.ms if move.parts else max(move.busy_ms, HOLD_MS)) + HOLD_MS

    return sum(map(of, line))


class Twins:
    def __init__(self, spec: CrawlSpec) -> None:
        self._spec, self._date_ms = spec, int(time.time()) * 1000
        self._open: list[Take] = []
        self._unplayed: Take | None = None
        self._pointer: Point | None = None
        self._stalled: set[str] = set()
        self._extra_signs = 0  # that the lead has made and its twin has not
        self._futile: set[Move] = set()  # long moves that did nothing, which are slow to repeat
        self._effects: list[Effect] = []
        self.line: list[Move] = []  # all that has been done, which a fresh load repeats
        self.in_step = True
        self.lead: Take
        self.opened_at: float
        self.frame: Frame
        self.scene: Scene
        self.noise: Cells  # where two loads differ with no input: a video, an advert, a server's own chance

    @property
    def clock_ms(self) -> int:
        return duration_ms(self.line)

    async def open(self) -> None:
        self.lead = await self._create()
        self.opened_at = time.monotonic()
        await self.lead.load(self._date_ms)

    async def close(self) -> None:
        await asyncio.gather(*(take.close() for take in self._open))

    def collect(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects + [take.collect() for take in self._open]

    async def run_alone(self, ms: int) -> None:
        """While the game loads, before there is a twin."""
        await self.lead.replay(wait(ms))
        self.frame, self.scene = await self.lead.look()
        self.line.append(wait(ms))
        self.noise = self.frame.nowhere()

    async def go_back(self, line: Sequence[Move]) -> None:
        """Makes an earlier moment the present."""
        await self._retire(self.lead)
        if self._unplayed:
            await self._retire(self._unplayed)
        self.line, self._unplayed = list(line), None
        self._pointer = next((move.points[-1] for move in reversed(line) if move.points), None)
        self.lead = await self._rehearse(line)
        self.frame, self.scene = await self.lead.look()

    async def attempt(self, move: Move, *, in_depth: bool = False) -> Trial:
        """`in_depth` also learns whether a change fades, and whether the same input undoes it."""
        if self._unplayed is None:
            self._unplayed = await self._rehearse(self.line)
            await self._calm(self._unplayed, await self._unplayed.film())
        twin = self._unplayed
        played, unplayed = await _both(self.lead.play(move), twin.play(move.unpressed()))
        trial = Trial(move, tuple(self.line), self.frame, self.scene, played, unplayed, self.noise, self._pointer)
        self.line.append(move)
        self.frame, self.scene, self._pointer = played.after, played.scene, [self._pointer, *move.points][-1]
        extra_signs = played.scene.signs - unplayed.scene.signs
        trial.is_noticed, self._extra_signs = extra_signs > self._extra_signs, extra_signs
        if trial.changed.any():
            await self._retire(twin)
            if self.noise.any():
                await self._retake(trial)
            if in_depth:
                self.lead, ahead = await _both(self._rehearse(self.line), self._look_ahead(self.lead, trial))
                await self._retire(ahead, with_faults=False)
            self._unplayed = await self._rehearse(self.line)
            trial.repeatable = await self._calm(self._unplayed, await self._unplayed.film())
        elif move.parts:
            self._futile.add(move)
        elif move.gesture is Gesture.POINT and move.point:
            await twin.hover(move.point)
        trial.noise = self.noise
        return trial

    async def instead(self, trial: Trial, move: Move) -> Trial:
        """The trial as it would have been with another move."""
        take = await self._rehearse(trial.line)
        played = await take.play(move)
        await self._retire(take, with_faults=False)
        return replace(trial, move=move, played=played)

    async def narrow(self, search: Trial) -> Move:
        """Finds by halving the part of a search that did something, and goes back to the moment before it."""
        quick = [wait(duration_ms([move])) if move in self._futile else move for move in search.line]
        if quick != list(search.line):
            await self.go_back(quick)
            search = again if (again := await self.attempt(search.move)).changed.any() else search
        parts = search.move.parts
        idle, active = 0, len(parts)
        while active - idle > 1:
            middle = (idle + active) // 2
            reacts = (await self.instead(search, search.move.unpressed(after=middle))).changed.any()
            idle, active = (idle, middle) if reacts else (middle, active)
        await self.go_back([*search.line, wait(Move(Gesture.SEARCH, parts=parts[:idle], ms=0).busy_ms)])
        return click(point) if (point := parts[idle].point) else press(parts[idle].key)

    async def _look_ahead(self, take: Take, trial: Trial) -> Take:
        self._effects.append(take.collect())
        await take.replay(BEAT)
        trial.left_alone = await take.film()
        if not trial.move.parts:
            trial.made_twice = await take.play(trial.move)
        return take

    async def _rehearse(self, line: Sequence[Move]) -> Take:
        """A fresh load that has repeated these moves."""
        take, self._extra_signs = await self._create(), 0
        await take.load(self._date_ms)
        for number, move in enumerate(line):
            await take.replay(move, shown=number >= len(line) - SHOWN_AGAIN)
        return take

    async def _retake(self, trial: Trial) -> None:
        """Chance that is out of our reach can land anywhere, in any of a trial's pictures, and look like a response."""
        for move, clip in ((trial.move, trial.played), (trial.move.unpressed(), trial.unplayed)):
            again = (await self.instead(trial, move)).played
            self._learn_noise(again.during.differs(clip.during) | again.after.differs(clip.after))

    def _learn_noise(self, differing: Cells) -> bool:
        """Returns whether any of it was new."""
        stray = frames.within(differing, self.scene.box) & ~self.noise
        self.noise = self.noise | frames.grown(stray, NOISE_MARGIN)
        return bool(stray.any())

    async def _calm(self, twin: Take, seen: Frame) -> bool:
        """Learn where the twins differ with no cause, until that stops spreading. True if nothing was to learn."""
        if (seen.differs(self.frame) & ~self.noise).any():  # on a busy machine a picture can be a frame behind
            self.frame, seen = await _both(self.lead.film(), twin.film())
        for beats in range(MOST_CALMING_BEATS + 1):
            if not self._learn_noise(seen.differs(self.frame)):
                return beats == 0
            ours, theirs = await _both(self.lead.play(BEAT), twin.play(BEAT))
            self.line.append(BEAT)
            self.frame, self.scene, seen = ours.after, ours.scene, theirs.after
        self.in_step = False
        return False

    async def _create(self) -> Take:
        self._open.append(await Take.create(self._spec, self._stalled))
        return self._open[-1]

    async def _retire(self, take: Take, *, with_faults: bool = True) -> None:
        """An error on a side road has no place on the clock of the main one."""
        effect = take.collect()
        self._effects.append(effect if with_faults else replace(effect, faults=[]))
        self._open.remove(take)
        await take.close()


async def _both(one: Awaitable[T], other: Awaitable[T]) -> tuple[T, T]:
    """If one fails, the other is not left running."""
    tasks = asyncio.ensure_future(one), asyncio.ensure_future(other)
    try:
        first, second = await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
    return first, second
