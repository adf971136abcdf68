"""The relations that are broken at one width. Whether they hold at another is for `ranges.py` to say."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from crawls.sweep.sketch import Part, Sketch, Trait
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure.things import NOTICEABLE_PX

LEAST_ROW = 3  # items that stay in a row from which one drops
MOST_ITEM_HEIGHT = 90
SCROLLS_PX = 20  # a page that scrolls sideways by this much is felt to
PHOTO_PX = 200
FULL_WIDTH = 0.9
TOP_PX = 200  # a page's header lies within this


class Kind(StrEnum):
    """The most telling first."""

    GONE = "gone"
    COLLISION = "collision"
    OFF_SCREEN = "off-screen"
    CUT = "cut"
    SPILL = "spill"
    STRAY = "stray"


@dataclass(frozen=True)
class Break:
    """The same at each width at which it shows."""

    kind: Kind
    keys: tuple[int, ...]
    box: Box = field(compare=False)
    px: float = field(compare=False)  # by how much


def breaks_in(sketch: Sketch) -> dict[Break, Break]:
    found = (*_collisions(sketch), *_cuts(sketch), *_spills(sketch), *_strays(sketch), *_dropped_buttons(sketch))
    return {one: one for one in sorted(found, key=lambda one: one.px)}


def _collisions(sketch: Sketch) -> Iterator[Break]:
    """Content that meets other content, or that meets a filled box which it is not in."""
    pieces = [(box, part) for part in sketch.parts.values() for box in part.shown]
    panels = [
        (box, part)
        for part in sketch.parts.values()
        if part.has(Trait.OPAQUE) and not (part.is_solid or part.has(Trait.INLINE)) and (box := part.visible(part.box))
    ]
    index = BoxIndex(pieces)
    for entries, once in ((pieces, True), (panels, False)):
        for box, part in entries:
            for other_box, other in index.touching(box):
                if other is part or (once and other.key < part.key):
                    continue
                shared = box.intersection(other_box)
                if part.scroller != other.scroller:
                    shared = shared.intersection(part.window).intersection(other.window)
                depth = min(shared.width, shared.height)
                if depth > NOTICEABLE_PX and shared.x < sketch.width and _should_be_apart(sketch, part, other):
                    yield Break(Kind.COLLISION, (part.key, other.key), shared, depth)


def _should_be_apart(sketch: Sketch, one: Part, other: Part) -> bool:
    if one in other.lineage() or other in one.lineage():
        return False
    if one.layer == other.layer:
        return True
    # What is fixed scrolls past the rest, but nothing can be scrolled out from under a header.
    flowing, floating = sorted((one, other), key=lambda part: part.layer)
    frame = list(sketch.parts.values())[floating.layer].box
    return flowing.layer < 0 and frame.bottom < TOP_PX and frame.width > sketch.width / 2


def _cuts(sketch: Sketch) -> Iterator[Break]:
    """Content that lies across the screen's edge, or across that of a box which hides the rest."""
    for part in sketch.parts.values():
        scrolls = part.scroller >= 0 and part.clip.width > part.window.width
        if not part.shown or scrolls or part.has(Trait.SHORTENED):
            continue
        left, right = max(part.clip.x, 0), min(part.clip.right, sketch.width)
        for box in part.content:
            lost, is_off = max(left - box.x, box.right - right), box.x >= right or box.right <= left
            widens = (
                part.layer < 0 and sketch.sideways > NOTICEABLE_PX and min(box.right, part.clip.right) > sketch.width
            )
            if lost <= NOTICEABLE_PX or not part.visible(box) or (is_off and not widens):
                continue
            at_edge = (left < 2 and box.x < 0) or (right > sketch.width - 2 and box.right > sketch.width)
            if (widens and sketch.sideways >= SCROLLS_PX) or not _is_cropped(part, at_edge, lost):
                yield Break(Kind.OFF_SCREEN if at_edge else Kind.CUT, (part.key,), box, lost)


def _is_cropped(part: Part, at_edge: bool, lost: float) -> bool:
    """On purpose, as a carousel's slides are, and pictures in a frame or in the background."""
    if part.has(Trait.TRANSFORMED):
        return True
    is_placed = any(above.has(Trait.PLACED) for above in part.lineage())
    bleeds = part.box.height > PHOTO_PX and lost < part.box.width / 4
    return part.has(Trait.PICTURE) and (is_placed or bleeds or not at_edge or part.box.width > part.clip.width)


def _spills(sketch: Sketch) -> Iterator[Break]:
    """Text and controls that have left the box in which they are drawn."""
    for part in sketch.parts.values():
        if not part.shown or part.has(Trait.PICTURE) or part.has(Trait.TRANSFORMED):
            continue
        for above in part.lineage():
            if above.has(Trait.BOXED) and not above.has(Trait.INLINE) and not (above is part and part.is_solid):
                shown = Box.around(part.shown).intersection(part.window)
                distance = -min(shown.room_in(above.box))
                is_page = not (above.parent and above.parent.parent)
                if distance > NOTICEABLE_PX and shown.area and above.box.area and not is_page:
                    yield Break(Kind.SPILL, (part.key, above.key), shown, distance)
                break
            if above.has(Trait.PLACED):
                break


def _strays(sketch: Sketch) -> Iterator[Break]:
    """The last of a row of links, alone on a second line, where the code does not ask for wrapping."""
    for parent in sketch.parts.values():
        if len(parent.children) <= LEAST_ROW or parent.has(Trait.WRAPS) or parent.lines:
            continue
        items = [part for part in parent.children if sketch.shows(part.key) and not part.has(Trait.PLACED)]
        if len(items) <= LEAST_ROW or any(item.box.height > MOST_ITEM_HEIGHT for item in items):
            continue
        *row, last = items
        has_dropped = all(last.box.y >= item.box.bottom - NOTICEABLE_PX for item in row)
        if has_dropped and are_level(row) and 2 * sum(map(_is_a_link, items)) > len(items):
            yield Break(Kind.STRAY, (last.key, *(item.key for item in row)), last.box, last.box.y - row[0].box.y)


def _dropped_buttons(sketch: Sketch) -> Iterator[Break]:
    """A field's small button, fallen beneath it. A form that is stacked on purpose has wide fields, and space."""
    for parent in (part for part in sketch.parts.values() if not part.has(Trait.WRAPS)):
        for first, last in pairwise(part for part in parent.children if part.shown):
            is_pair = first.has(Trait.FIELD) and last.has(Trait.CONTROL) and last.is_solid
            has_fallen = abs(last.box.y - first.box.bottom) <= NOTICEABLE_PX and not last.has(Trait.PLACED)
            if is_pair and has_fallen and 2 * last.box.width < first.box.width < FULL_WIDTH * parent.box.width:
                yield Break(Kind.STRAY, (last.key, first.key), last.box, last.box.y - first.box.y)


def are_level(parts: list[Part]) -> bool:
    return max(part.box.y for part in parts) < min(part.box.bottom for part in parts) - NOTICEABLE_PX


def _is_a_link(item: Part) -> bool:
    return any(part.has(Trait.CONTROL) or part.has(Trait.PICTURE) for part in item.walk())
