"""Pictures of a game, and where two of them differ."""

import io
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from visionqa.engine.controls.actions import Point
from visionqa.engine.geometry import Box

CELL = 8  # pixels
LEAST_CHANGE = 20  # of 255, in any colour
Cells = NDArray[np.bool_]  # a grid over the viewport


class Frame:
    def __init__(self, jpeg: bytes) -> None:
        self.jpeg = jpeg

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        """At half size, cut to whole cells."""
        half = np.asarray(Image.open(io.BytesIO(self.jpeg)).convert("RGB").reduce(2))
        side = CELL // 2
        return half[: half.shape[0] // side * side, : half.shape[1] // side * side]

    def nowhere(self) -> Cells:
        return np.zeros((self.pixels.shape[0] * 2 // CELL, self.pixels.shape[1] * 2 // CELL), bool)

    def differs(self, other: "Frame") -> Cells:
        cells = self.nowhere()
        if self.jpeg == other.jpeg:
            return cells
        gap = np.maximum(self.pixels, other.pixels) - np.minimum(self.pixels, other.pixels)
        rows, columns = cells.shape
        return np.asarray(gap.reshape(rows, CELL // 2, columns, -1).max(axis=(1, 3)) >= LEAST_CHANGE)

    def is_blank(self, box: Box) -> bool:
        """Whether the box is of one colour, apart from its border."""
        left, top, right, bottom = (max(0, int(edge) // 2) for edge in box.grown(-2 * CELL).edges)
        part = self.pixels[top:bottom, left:right]
        return not part.size or int(np.ptp(part, axis=(0, 1)).max()) < LEAST_CHANGE


def within(cells: Cells, box: Box) -> Cells:
    left, top, right, bottom = (max(0, round(edge / CELL)) for edge in box.edges)
    kept = np.zeros_like(cells)
    kept[top:bottom, left:right] = cells[top:bottom, left:right]
    return kept


def grown(cells: Cells, steps: int = 1) -> Cells:
    for _ in range(steps):
        padded = np.pad(cells, 1)
        tall = padded[:-2] | padded[1:-1] | padded[2:]
        cells = tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
    return cells


def away_from(cells: Cells, points: list[Point], reach: float) -> Cells:
    """Without the patches that come within `reach` of a point."""
    near = np.zeros_like(cells)
    for point in points:
        near |= within(cells, Box(*point, 0, 0).grown(reach))
    while not np.array_equal(wider := grown(near, 2) & cells, near):
        near = wider
    return cells & ~near


def bounds(cells: Cells) -> Box | None:
    rows, columns = np.nonzero(cells)
    if not rows.size:
        return None
    return Box.from_edges(
        *(int(edge) * CELL for edge in (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
    )


def share(cells: Cells, box: Box) -> float:
    return float(within(cells, box).sum()) * CELL**2 / max(box.area, 1)
