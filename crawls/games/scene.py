"""What is on a game's screen: where the game lies, and the text around and in it."""

from dataclasses import dataclass, field

from visionqa.engine.controls.actions import Point
from visionqa.engine.geometry import Box

USUAL_PIECES = 8  # along the side of a puzzle


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    painted: bool = False  # on a canvas, so nothing says whether it is a button
    pressable: bool = False
    field: bool = False  # an empty field for the player's name
    floats: bool = False  # above the page, as a dialog does
    link: str = ""


@dataclass(frozen=True)
class Scene:
    view: Box
    box: Box  # the part of the view that is compared
    surface: str = "DOM"  # or "canvas"
    framed: bool = False
    lines: list[Line] = field(default_factory=list)
    cells: list[Box] = field(default_factory=list)  # the squares of a board made of elements
    sounds: int = 0  # begun since the page loaded

    @property
    def needs_ocr(self) -> bool:
        return self.surface == "canvas" and not any(line.painted for line in self.lines)

    def spot(self, across: float, down: float) -> Point:
        """The point at these shares of the game's width and height, or the middle of the nearest square."""
        area = Box.around(self.cells) if self.cells else self.box
        x, y = area.x + area.width * across, area.y + area.height * down
        centres = [cell.centre for cell in self.cells] or [(x, y)]
        x, y = min(centres, key=lambda centre: (centre[0] - x) ** 2 + (centre[1] - y) ** 2)
        return round(x), round(y)

    def neighbours(self, across: float, down: float, *, sideways: bool) -> tuple[Point, Point]:
        """A spot, and the next piece towards the middle."""
        step = round(self.cells[0].width if self.cells else min(self.box.width, self.box.height) / USUAL_PIECES)
        x, y = self.spot(across, down)
        step *= 1 if (across if sideways else down) < 0.5 else -1
        return (x, y), ((x + step, y) if sideways else (x, y + step))

    def lines_at(self, point: Point) -> list[Line]:
        return [line for line in self.lines if Box(*point, 1, 1).share_inside(line.box.grown(6))]
