"""What a player can do."""

from dataclasses import dataclass, field
from enum import StrEnum

from visionqa.engine.controls.actions import Point

TAP_MS = 50
HOLD_MS = 300
LONG_HOLD_MS = 900
STROKE_MS = 150
FALLING_MS = 1500  # for a puzzle's pieces to come to rest
ARROWS = ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown")  # each turns a snake that the one before has turned
WASD = ("a", "w", "d", "s")


class Gesture(StrEnum):
    KEY = "key"
    CLICK = "click"
    DRAG = "drag"
    SWAP = "swap"  # many short drags, since most swaps of a puzzle's neighbours are refused
    POINT = "point"  # move the pointer, with no button down
    TYPE = "type"
    WAIT = "wait"


@dataclass(frozen=True)
class Move:
    gesture: Gesture
    key: str = ""  # as Playwright names it, or the text to type
    point: Point | None = None
    to: Point | None = None
    ms: int = TAP_MS  # for which it is held, or waited
    strokes: tuple[tuple[Point, Point], ...] = ()
    label: str = field(default="", compare=False)  # the text at the point

    @property
    def steers(self) -> bool:
        """Games do not pause or restart on these, as they may on Space or a click."""
        return self.gesture is Gesture.KEY and self.key in (*ARROWS, *WASD)

    @property
    def control(self) -> str:
        """The same for all moves that a player would call one control."""
        names = {Gesture.CLICK: "Click", Gesture.DRAG: "Drag", Gesture.POINT: "Mouse movement"}
        return names.get(Gesture.DRAG if self.strokes else self.gesture) or (
            self.key.upper() if len(self.key) == 1 else self.key
        )

    @property
    def target(self) -> str:
        places = " to ".join(f"{x:.0f}, {y:.0f}" for x, y in filter(None, (self.point, self.to)))
        return f"{len(self.strokes)} places" if self.strokes else self.label or places or self.control

    def __str__(self) -> str:
        held = self.ms > TAP_MS
        place = f"“{self.label}”" if self.label else f"at {self.target}"
        return {
            Gesture.KEY: f"{'Hold' if held else 'Press'} {self.target}",
            Gesture.CLICK: f"{'Press and hold' if held else 'Click'} {place}",
            Gesture.DRAG: f"Drag from {self.target}",
            Gesture.SWAP: f"Drag a piece onto its neighbour at {self.target}",
            Gesture.POINT: f"Move the mouse to {self.target}",
            Gesture.TYPE: f"Type “{self.key}” as the player's name",
            Gesture.WAIT: f"Wait {self.ms / 1000:g} s",
        }[self.gesture]


def press(key: str, ms: int = HOLD_MS) -> Move:
    return Move(Gesture.KEY, key, ms=ms)


def click(point: Point, label: str = "", ms: int = TAP_MS) -> Move:
    return Move(Gesture.CLICK, point=point, ms=ms, label=label)


def swap(strokes: list[tuple[Point, Point]]) -> Move:
    return Move(Gesture.SWAP, ms=len(strokes) * STROKE_MS + FALLING_MS, strokes=tuple(strokes))


def wait(ms: int) -> Move:
    return Move(Gesture.WAIT, ms=ms)
