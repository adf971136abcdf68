"""A small picture that stands for a result in a list."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from visionqa.engine.geometry import Box

SHAPE = 4 / 3
WIDTHS = (375, 900)  # of the page, in one picture
MARGIN = 24


class Thumbnail(NamedTuple):
    run_id: UUID
    image: str
    width: int
    height: int
    box: Box | None = None  # what matters in it
    tone: str = "info"

    @property
    def window(self) -> Box:
        box = self.box or Box(0, 0, self.width, 0)
        width = min(max(box.width + 2 * MARGIN, WIDTHS[0]), WIDTHS[1] if self.box else self.width, self.width)
        return window_on(box, (width, width / SHAPE), (self.width, self.height))


def window_on(box: Box, size: Sequence[float], whole: Sequence[float]) -> Box:
    """Of that size and within the whole: centred on a box that fits, and at the beginning of one that does not."""
    x, y = (
        max(0, min(start + (length - room) / 2, start - MARGIN, limit - room))
        for start, length, room, limit in zip(box[:2], box[2:], size, whole, strict=True)
    )
    return Box(x, y, *size).rounded()
