"""What the model can see of a screen besides its tree: the prepared screenshot and the text read from it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field

from PIL import Image

from crawls.vision.screenshot import ImageSettings, Prepared, prepare
from crawls.waiting import unless_cancelled
from visionqa.engine import ocr
from visionqa.engine.controls.actions import Point
from visionqa.engine.controls.tree import Observation
from visionqa.engine.geometry import Box
from visionqa.engine.ocr import OcrUnavailable, TextLine

Reader = Callable[[bytes], list[TextLine]]


@dataclass(frozen=True)
class Sight:
    image: Prepared | None = None
    lines: list[TextLine] = field(default_factory=list)  # in the observation's units
    scale: float = 1  # from the observation's units to those of the model, which are the image's pixels
    ocr_failure: str = ""
    density: float = 1  # the screenshot's own pixels to one of the observation's units

    def to_model(self, box: Box) -> list[int]:
        return [round(edge * self.scale) for edge in box.edges]

    def from_model(self, x: float, y: float) -> Point:
        return x / self.scale, y / self.scale

    def line(self, target: str) -> TextLine | None:
        return {f"ocr_{index}": line for index, line in enumerate(self.lines)}.get(target)

    def line_at(self, point: Point) -> TextLine | None:
        spot = Box(*point, 1, 1)
        return next((line for line in self.lines if spot.share_inside(line.box.grown(line.box.height / 2))), None)


class Eyes:
    def __init__(self, settings: ImageSettings, read: Reader) -> None:
        self._settings, self._read = settings, read
        self._ocr_failure = ""  # remembered, since finding out can take seconds

    def look(self, seen: Observation, screenshot: bytes | None) -> Sight:
        if screenshot is None or seen.secure:
            return Sight()
        image = prepare(screenshot, self._settings) if self._settings.send else None
        lines: list[TextLine] = []
        if not self._ocr_failure:
            try:
                lines = read_lines(screenshot, seen.width, self._read)
            except OcrUnavailable as error:
                self._ocr_failure = str(error)
        density = Image.open(io.BytesIO(screenshot)).width / seen.width
        return Sight(image, lines, image.width / seen.width if image else 1, self._ocr_failure, density)


def reader(cancelled: Callable[[], bool]) -> Reader:
    """OCR that gives way to Cancel: its first use loads the models, and may download them."""
    return lambda image: unless_cancelled(lambda: ocr.read_text(image), cancelled)


def read_lines(screenshot: bytes, width: float, read: Reader = ocr.read_text) -> list[TextLine]:
    """The text in a screenshot, placed in the units of a screen that is `width` wide."""
    ratio = width / Image.open(io.BytesIO(screenshot)).width
    return [TextLine(line.text, Box(*(part * ratio for part in line.box)).rounded()) for line in read(screenshot)]
