"""Two loads of a game in step. One gets each input and the other does not, so what differs is the response."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import TypeVar

from crawls.explore.effects import Effect
from crawls.games import frames
from crawls.games.frames import Cells, Frame
from crawls.games.moves import HOLD_MS, Gesture, Move, wait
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
    at_ms: int  # on the game's clock
    before: Frame
    played: Clip
    unplayed: Clip
    noise: Cells
    pointer_from: Point | None = None
    repeatable: bool = True  # a fresh load that got the same inputs ended in the same picture
    sounded: bool = False  # the input set off a sound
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
        """Whether the game was still moving, with no input, at the end of the trial."""
        return bool(self.between(self.unplayed.during, self.unplayed.after).any())


class Twins:
    def __init__(self, spec: CrawlSpec) -> None:
        self._spec, self._date_ms = spec, int(time.time()) * 1000
        self._open: list[Take] = []
        self._unplayed: Take | None = None
        self._pointer: Point | None = None
        self._stalled: set[str] = set()
        self._extra_sounds = 0  # that the lead has made and its twin has not
        self._effects: list[Effect] = []
        self.line: list[Move] = []  # all that has been done, which a fresh load repeats
        self.clock_ms = 0
        self.in_step = True
        self.lead: Take
        self.opened_at: float
        self.frame: Frame
        self.scene: Scene
        self.noise: Cells  # where two loads differ with no input: a video, an advert, a server's own chance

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
        self._note(wait(ms))
        self.noise = self.frame.nowhere()

    async def attempt(self, move: Move) -> Trial:
        if self._unplayed is None:
            self._unplayed = await self._rehearse(self.line)
            await self._calm(self._unplayed, await self._unplayed.film())
        before, at_ms, pointer = self.frame, self.clock_ms, self._pointer
        played, unplayed = await _both(self.lead.play(move), self._unplayed.play(move, pressed=False))
        self._note(move)
        self.frame, self.scene, self._pointer = played.after, played.scene, move.to or move.point or pointer
        trial = Trial(move, at_ms, before, played, unplayed, self.noise, pointer)
        extra_sounds = played.scene.sounds - unplayed.scene.sounds
        trial.sounded, self._extra_sounds = extra_sounds > self._extra_sounds, extra_sounds
        if move.gesture is Gesture.WAIT:
            await self._calm(self._unplayed, unplayed.after)
        elif trial.changed.any():
            await self._retire(self._unplayed)
            if self.noise.any():
                await self._retake(trial)
            self._unplayed = await self._rehearse(self.line)
            trial.repeatable = await self._calm(self._unplayed, await self._unplayed.film())
        elif move.gesture is Gesture.POINT and move.point:
            await self._unplayed.hover(move.point)
        trial.noise = self.noise
        return trial

    async def _rehearse(self, line: list[Move]) -> Take:
        """A fresh load that has repeated these moves."""
        take, self._extra_sounds = await self._create(), 0
        await take.load(self._date_ms)
        for number, move in enumerate(line):
            await take.replay(move, shown=number >= len(line) - SHOWN_AGAIN)
        return take

    async def _retake(self, trial: Trial) -> None:
        """Chance that is out of our reach can land anywhere, in any of a trial's pictures, and look like a response."""
        for pressed, clip in ((True, trial.played), (False, trial.unplayed)):
            take = await self._rehearse(self.line[:-1])
            again = await take.play(trial.move, pressed=pressed)
            await self._retire(take)
            self._learn_noise(again.during.differs(clip.during) | again.after.differs(clip.after))

    def _learn_noise(self, differing: Cells) -> bool:
        """Returns whether any of it was new."""
        stray = frames.within(differing, self.scene.box) & ~self.noise
        self.noise = self.noise | frames.grown(stray, NOISE_MARGIN)
        return bool(stray.any())

    async def _calm(self, twin: Take, seen: Frame) -> bool:
        """Learn where the twins differ with no cause, until that stops spreading. True if nothing was to learn."""
        for beats in range(MOST_CALMING_BEATS + 1):
            if not self._learn_noise(seen.differs(self.frame)):
                return beats == 0
            ours, theirs = await _both(self.lead.play(BEAT), twin.play(BEAT))
            self._note(BEAT)
            self.frame, self.scene, seen = ours.after, ours.scene, theirs.after
        self.in_step = False
        return False

    def _note(self, move: Move) -> None:
        self.line.append(move)
        self.clock_ms += move.ms if move.gesture is Gesture.WAIT else max(move.ms, HOLD_MS) + HOLD_MS

    async def _create(self) -> Take:
        self._open.append(await Take.create(self._spec, self._stalled))
        return self._open[-1]

    async def _retire(self, take: Take) -> None:
        self._effects.append(take.collect())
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
