"""Rectangles on a page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_edges(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        return cls(left, top, max(0.0, right - left), max(0.0, bottom - top))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*(box.edges for box in boxes), strict=True)
        return cls.from_edges(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def intersection(self, other: "Box") -> "Box":
        # Written out, since a large page asks this a million times.
        x, y, width, height = self
        left, top, across, down = other
        right, bottom = min(x + width, left + across), min(y + height, top + down)
        left, top = max(x, left), max(y, top)
        return Box(left, top, right - left if right > left else 0.0, bottom - top if bottom > top else 0.0)

    def share_inside(self, other: "Box") -> float:
        area = self.width * self.height
        return self.intersection(other).area / area if area else 0.0

    def distance(self, other: "Box") -> float:
        """The space between them; if negative, how far one must move to be clear of the other."""
        return max(other.x - self.right, self.x - other.right, other.y - self.bottom, self.y - other.bottom)

    def room_in(self, other: "Box") -> tuple[float, float, float, float]:
        """From its left, top, right and bottom to those of a box around it; negative where it sticks out."""
        return self.x - other.x, self.y - other.y, other.right - self.right, other.bottom - self.bottom

    def grown(self, margin: float) -> "Box":
        return Box.from_edges(self.x - margin, self.y - margin, self.right + margin, self.bottom + margin)

    def shifted(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def rounded(self) -> "Box":
        x, y, width, height = self
        left, top = round(x), round(y)
        return Box(left, top, round(x + width) - left, round(y + height) - top)


class BoxIndex(Generic[T]):
    """Finds what touches a box without comparing it with the whole page."""

    BAND = 64

    def __init__(self, entries: Iterable[tuple[Box, T]]) -> None:
        self._bands: defaultdict[int, list[tuple[Box, T]]] = defaultdict(list)
        for entry in entries:
            for band in self._bands_of(entry[0]):
                self._bands[band].append(entry)

    def touching(self, box: Box) -> Iterator[tuple[Box, T]]:
        left, top, right, bottom = box.edges
        for band in self._bands_of(box):
            for entry in self._bands.get(band, ()):
                x, y, width, height = entry[0]
                # A pair is given once, in the band where its overlap starts.
                if (
                    x < right
                    and left < x + width
                    and y < bottom
                    and top < y + height
                    and max(y, top) // self.BAND == band
                ):
                    yield entry

    def _bands_of(self, box: Box) -> range:
        return range(int(box.y // self.BAND), int(box.bottom // self.BAND) + 1)
