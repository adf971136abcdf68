"""Where things are on a page at one width, as `sketch.js` gives it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from visionqa.engine.geometry import Box
from visionqa.engine.measure.snapshot import EVERYWHERE

LEADING = 0.2  # of a line's height, above and below, has no ink
LEAST_PX = 4


class Trait(StrEnum):
    CONTROL = "c"
    FIELD = "f"
    PICTURE = "p"
    BOXED = "b"  # it has a fill, a border or a shadow
    OPAQUE = "o"
    PLACED = "a"  # absolute or fixed
    WRAPS = "w"  # its code asks for its children to wrap
    INLINE = "i"
    # Also true of all that is inside it:
    IN_MENU = "n"
    SHORTENED = "e"  # by an ellipsis
    TRANSFORMED = "t"


@dataclass(eq=False, repr=False)
class Part:
    """An element that is laid out."""

    key: int  # the same at each width and in each load
    parent: "Part | None"
    traits: str
    box: Box
    lines: list[Box] = field(default_factory=list)  # of its own text
    layer: int = -1  # the fixed element that it is in
    clip: Box = EVERYWHERE  # what its ancestors let a visitor scroll to
    window: Box = EVERYWHERE  # what they show now
    scroller: int = -1
    children: list["Part"] = field(default_factory=list)

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def lineage(self) -> Iterator["Part"]:
        part: Part | None = self
        while part:
            yield part
            part = part.parent

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def below(self, other: "Part") -> list["Part"]:
        """Itself, and its ancestors that do not hold `other`."""
        shared = set(other.lineage())
        return [part for part in self.lineage() if part not in shared]

    @property
    def is_solid(self) -> bool:
        """Its whole box is something to see or to use."""
        return self.has(Trait.PICTURE) or self.has(Trait.FIELD) or (self.has(Trait.CONTROL) and self.has(Trait.BOXED))

    @cached_property
    def content(self) -> list[Box]:
        """What it shows by itself, cut off or not."""
        return [self.box] if self.is_solid and min(self.box.width, self.box.height) > LEAST_PX else self.lines

    @cached_property
    def shown(self) -> list[Box]:
        return [piece for box in self.content if (piece := self.visible(box))]

    def visible(self, box: Box) -> Box | None:
        piece = box if self.clip is EVERYWHERE else box.intersection(self.clip)
        return piece if min(piece.width, piece.height) > LEAST_PX and piece.right > 0 and piece.bottom > 0 else None


class Sketch:
    def __init__(self, data: dict[str, Any]) -> None:
        self.width: int = data["width"]
        self.height: int = data["height"]
        self.sideways: int = data["sideways"]  # how far the page scrolls sideways
        parts: list[Part] = []
        for key, parent, traits, box, lines, layer, clips in data["rows"]:
            part = Part(key, parts[parent] if parent >= 0 else None, traits, Box.from_edges(*box), layer=layer)
            part.lines = [_ink(Box.from_edges(*line)) for line in lines]
            if clips:
                part.clip, part.window, part.scroller = Box.from_edges(*clips[0]), Box.from_edges(*clips[1]), clips[2]
            if part.parent:
                part.parent.children.append(part)
            parts.append(part)
        self.parts = {part.key: part for part in parts}

    def shows(self, key: int) -> bool:
        """Whether some of it, or of what it holds, is within the screen's width."""
        return key in self._showing

    @cached_property
    def _showing(self) -> set[int]:
        keys: set[int] = set()
        for part in reversed(self.parts.values()):
            box = part.visible(part.box) if part.has(Trait.CONTROL) else None
            if part.key in keys or any(
                piece.x < self.width or part.scroller >= 0 for piece in (*part.shown, *filter(None, [box]))
            ):
                keys |= {part.key, part.parent.key} if part.parent else {part.key}
        return keys


def _ink(line: Box) -> Box:
    return Box(line.x, line.y + line.height * LEADING, line.width, line.height * (1 - 2 * LEADING))
