"""The inputs that a screen offers, in families of like ones."""

import math
import random
from collections.abc import Iterable

from crawls.games import reading
from crawls.games.moves import ARROWS, BRIEF_MS, FALLING_MS, HOLD_MS, WASD, Gesture, Move, click, drag, press
from crawls.games.scene import Scene

SPOTS = ((0.5, 0.5), (0.25, 0.3), (0.75, 0.75), (0.75, 0.3), (0.25, 0.75), (0.5, 0.68), (0.05, 0.05), (0.95, 0.95))
DRAGS = (((0.45, 0.5), (0.7, 0.5)), ((0.3, 0.7), (0.3, 0.35)), ((0.7, 0.35), (0.35, 0.35)), ((0.6, 0.3), (0.6, 0.7)))
POINTS = ((0.2, 0.4), (0.8, 0.45), (0.35, 0.6), (0.7, 0.3))
# One of two opposites comes twice, or the pair would cancel out. Jump keys, whose effect is brief, are last.
KEYS = ("Escape", *"1234567890qwertyuiopasdfghjklvbnmdskl", *ARROWS, *ARROWS[2:], "Shift", "Control", *"czx")
SWAPS, STROKES = 8, 16
MOST_CLICKS = {"canvas": 96, "DOM": 48}  # all over the game
LEAST_GAP = 60  # pixels between them
SEARCHED_AT_ONCE = 24


class Repertoire:
    def __init__(self, scene: Scene, banned: set[Move]) -> None:
        self._scene, self._banned = scene, {(move.key, move.point) for move in banned}
        self.arrows, self.wasd = [press(key) for key in ARROWS], [press(key) for key in WASD]
        self.clicks = self.allowed(click(scene.spot(*spot)) for spot in SPOTS)
        self.drags = self.allowed(drag(scene.spot(*start), scene.spot(*end)) for start, end in DRAGS)
        self.points = [Move(Gesture.POINT, point=scene.spot(*spot)) for spot in POINTS]
        self.buttons = self.allowed(map(reading.click_on, reading.buttons(scene)))
        self.swaps = [move for seed in range(SWAPS) for move in self._swap(random.Random(seed))]
        squares = random.Random(0).sample(scene.cells, min(len(scene.cells), MOST_CLICKS["DOM"]))
        self.squares = self._burst(Gesture.CLICK, (click(cell.centre, ms=BRIEF_MS) for cell in squares))

    def allowed(self, moves: Iterable[Move]) -> list[Move]:
        return [
            move
            for move in moves
            if (move.key, move.point) not in self._banned
            and not any(reading.is_off_limits(line) for point in move.points for line in self._scene.lines_at(point))
        ]

    def like(self, move: Move) -> list[Move]:
        """Its family, from the one after it."""
        for family in (self.arrows, self.wasd, self.clicks, self.drags, self.points, self.buttons, self.swaps):
            if move in family:
                return family[family.index(move) + 1 :] + family[: family.index(move)]
        return []

    def of(self, keys: list[str], gestures: list[Gesture]) -> list[Move]:
        families = {Gesture.CLICK: self.clicks, Gesture.DRAG: self.drags, Gesture.POINT: self.points}
        return [*map(press, keys), *(move for gesture in gestures for move in families[gesture][:2])]

    def searches(self, offset: float) -> list[Move]:
        """Every key, and clicks all over the game. `offset` is a share of the gap between the clicks."""
        box = self._scene.box
        gap = max(LEAST_GAP, math.sqrt(box.area / MOST_CLICKS[self._scene.surface]))
        across, down = (max(1, round(side / gap)) for side in (box.width, box.height))
        spots = (self._scene.at((x + offset) / across, (y + offset) / down) for y in range(down) for x in range(across))
        texts = [line.box.centre for line in self._scene.lines if line.box.share_inside(box) > 0.5][:SEARCHED_AT_ONCE]
        clicks = [click(point, ms=BRIEF_MS) for point in (*spots, *texts)]
        keys = [press(key, BRIEF_MS) for key in (KEYS if offset <= 0.5 else KEYS[::-1])]
        groups = [keys, *(clicks[n : n + SEARCHED_AT_ONCE] for n in range(0, len(clicks), SEARCHED_AT_ONCE))]
        return [move for group in groups for move in self._burst(Gesture.SEARCH, group)]

    def _swap(self, chance: random.Random) -> list[Move]:
        """Many short drags, since most swaps of a puzzle's neighbours are refused."""
        rim = 0 if self._scene.cells else 0.2  # on a canvas the board's own edges are not known
        spots = ((chance.uniform(rim, 1 - rim), chance.uniform(rim, 1 - rim)) for _ in range(STROKES))
        drags = (
            drag(*self._scene.neighbours(*spot, sideways=n % 2 == 0), 3 * BRIEF_MS) for n, spot in enumerate(spots)
        )
        return self._burst(Gesture.DRAG, drags, FALLING_MS)

    def _burst(self, gesture: Gesture, moves: Iterable[Move], rest_ms: int = HOLD_MS // 3) -> list[Move]:
        parts = tuple(self.allowed(moves))
        return [Move(gesture, ms=rest_ms, parts=parts)] if parts else []
