"""What is on a game's screen: where the game lies, and the text around and in it."""

from dataclasses import dataclass, field

from visionqa.engine.controls.actions import Point
from visionqa.engine.geometry import Box

LEAST_SQUARES = 8
USUAL_PIECES = 8  # along the side of a puzzle


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    painted: bool = False  # on a canvas, so nothing says whether it is a button
    pressable: bool = False
    field: str = ""  # what to type, if it is an empty field for a name or a guess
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
    signs: int = 0  # of life, since the page loaded: sounds, and changes to the page as an input came

    @property
    def needs_ocr(self) -> bool:
        return self.surface == "canvas" and not any(line.painted for line in self.lines)

    @property
    def board(self) -> Box | None:
        """Where play takes place. A few like squares may be no more than a row of buttons."""
        if self.surface == "canvas":
            return self.box
        return Box.around(self.cells) if len(self.cells) >= LEAST_SQUARES else None

    def is_on_board(self, point: Point) -> bool:
        return self.board is not None and Box(*point, 1, 1).share_inside(self.board) > 0

    def at(self, across: float, down: float) -> Point:
        return round(self.box.x + self.box.width * across), round(self.box.y + self.box.height * down)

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
