"""What a player can do."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from visionqa.engine.controls.actions import Point

AIM_MS = 17  # a game that polls must see the pointer arrive before it sees the press
BRIEF_MS = 34
TAP_MS = 100
HOLD_MS = 300
LONG_HOLD_MS = 900
FALLING_MS = 1500  # for a puzzle's pieces to come to rest
ARROWS = ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown")  # each turns a snake that the one before has turned
WASD = ("a", "w", "d", "s")


class Gesture(StrEnum):
    KEY = "key"
    CLICK = "click"
    DRAG = "drag"
    POINT = "point"  # move the pointer, with no button down
    TYPE = "type"
    WAIT = "wait"
    SEARCH = "search"  # many keys or clicks, to learn whether any of them does something


@dataclass(frozen=True)
class Move:
    gesture: Gesture
    key: str = ""  # as Playwright names it, or the text to type
    point: Point | None = None
    to: Point | None = None
    ms: int = TAP_MS  # for which it is held, or waited, or waited after its parts
    parts: tuple["Move", ...] = ()  # made in quick succession
    pressed: bool = True  # if not, the same time passes and the pointer hovers along the same way
    label: str = field(default="", compare=False)  # the text at the point

    @property
    def steers(self) -> bool:
        """Games do not pause or restart on these, as they may on Space or a click."""
        return self.gesture is Gesture.KEY and self.key in (*ARROWS, *WASD)

    @property
    def points(self) -> list[Point]:
        return [point for move in (self, *self.parts) for point in (move.point, move.to) if point]

    @property
    def busy_ms(self) -> int:
        """From its start until all is let go."""
        if self.parts:
            return sum(part.busy_ms + AIM_MS for part in self.parts)
        return AIM_MS * len(self.points) + self.ms

    def unpressed(self, after: int = 0) -> "Move":
        """With nothing pressed but its first parts."""
        return replace(self, pressed=False, parts=(*self.parts[:after], *(p.unpressed() for p in self.parts[after:])))

    @property
    def control(self) -> str:
        """The same for all moves that a player would call one control."""
        if self.gesture is Gesture.SEARCH:
            return "Click" if self.points else "Other keys"
        names = {Gesture.CLICK: "Click", Gesture.DRAG: "Drag", Gesture.POINT: "Mouse movement"}
        return names.get(self.gesture) or (self.key.upper() if len(self.key) == 1 else self.key)

    @property
    def target(self) -> str:
        if self.parts:
            return f"{len(set(self.parts))} {'places' if self.points else 'keys'}"
        return self.label or " to ".join(f"{x:.0f}, {y:.0f}" for x, y in self.points) or self.control

    def __str__(self) -> str:
        held = self.ms > TAP_MS and not self.parts
        place = f"“{self.label}”" if self.label else f"at {self.target}"
        return {
            Gesture.KEY: f"{'Hold' if held else 'Press'} {self.target}",
            Gesture.CLICK: f"{'Press and hold' if held else 'Click'} {place}",
            Gesture.DRAG: f"Drag from {self.target}",
            Gesture.POINT: f"Move the mouse to {self.target}",
            Gesture.TYPE: f"Type “{self.key}”",
            Gesture.WAIT: f"Wait {self.ms / 1000:g} s",
            Gesture.SEARCH: f"Try {self.target}",
        }[self.gesture]


def press(key: str, ms: int = 0) -> Move:
    return Move(Gesture.KEY, key, ms=ms or (HOLD_MS if key in (*ARROWS, *WASD) else TAP_MS))


def click(point: Point, label: str = "", ms: int = TAP_MS) -> Move:
    return Move(Gesture.CLICK, point=point, ms=ms, label=label)


def drag(start: Point, end: Point, ms: int = HOLD_MS) -> Move:
    return Move(Gesture.DRAG, point=start, to=end, ms=ms)


def wait(ms: int) -> Move:
    return Move(Gesture.WAIT, ms=ms)
