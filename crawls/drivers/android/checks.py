"""What the tree and the pixels can show to be broken: unreadable text, and overlapping or off-screen controls."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from PIL import Image

from crawls.drivers.android import pixels
from crawls.drivers.android.elements import ancestors, is_control
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.findings import Defect, DefectType
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure import colour
from visionqa.engine.measure.legibility import LEAST_WITHOUT_A_CONTROL

WORDY = (Role.TEXT, Role.HEADING, Role.BUTTON)
LEAST_OVERLAP = 0.3  # of the smaller of the two
BUTTON_RIM = 0.22  # of its height: margins, borders and shadows, whose contrast is not the text's
GLYPH_WIDTH = 0.35  # of a line's height, on average
SLIVER = 0.05  # of the screen's shorter side, or about 20 dp
MOST_OF_A_KIND = 10


def audit(seen: Observation, image: Image.Image | None) -> list[Defect]:
    shown = [element for element in seen.usable if element.bounds.area and not _is_scrolled_out(element)]
    texts = [element for element in shown if _draws_text(element)]
    controls = [element for element in shown if is_control(element)]
    kinds = [
        _overlaps(controls, "Move them apart, so that a tap can reach each."),
        _overlaps([e for e in texts if _fills_its_box(e) and not is_control(e)], "Give each text room of its own."),
        _off_screen(controls, seen, image),
        _unreadable(texts, seen, image) if image else iter(()),
    ]
    return [defect for kind in kinds for defect in islice(kind, MOST_OF_A_KIND)]


def _unreadable(texts: list[Element], seen: Observation, image: Image.Image) -> Iterator[Defect]:
    solid = BoxIndex((e.bounds, e) for e in seen.usable if is_control(e) or e.scrollable or _draws_text(e))
    for element in texts:
        lineage = [element, *ancestors(element)]
        maybe_covered = any(other not in lineage for _, other in solid.touching(element.bounds))
        patch = pixels.under(image, _text_area(element)).reshape(-1, 3)
        if maybe_covered or not patch.size or not all(each.enabled for each in lineage):
            continue
        behind = colour.to_rgb(np.median(patch, axis=0))
        contrasts = colour.contrast(patch, behind)
        if (best := float(contrasts.max())) < LEAST_WITHOUT_A_CONTROL:
            ink = colour.to_rgb(patch[contrasts.argmax()])
            readable = colour.nearest_readable(ink, [behind], colour.COMFORTABLE_CONTRAST) or colour.BLACK
            yield _defect(
                DefectType.TEXT_UNREADABLE,
                "contrast",
                element,
                f"has a contrast of {best:.2f}:1 ({colour.to_hex(ink)} on {colour.to_hex(behind)}); "
                f"at least {LEAST_WITHOUT_A_CONTROL:g}:1 is required",
                f"Give it the text colour {colour.to_hex(readable)}.",
            )


def _overlaps(elements: list[Element], fix: str) -> Iterator[Defect]:
    index = BoxIndex((element.bounds, order) for order, element in enumerate(elements))
    for order, first in enumerate(elements):
        for second in (elements[other] for _, other in index.touching(first.bounds) if other > order):
            small, large = sorted((first.bounds, second.bounds), key=lambda box: box.area)
            share = small.share_inside(large)
            # A badge or a field's icon lies on another by design, and a floating button on whatever scrolls by.
            is_inset = share > 0.95 and (large.area > 2 * small.area or first.label == second.label)
            is_apart = first in ancestors(second) or _scroller(first) is not _scroller(second)
            if share >= LEAST_OVERLAP and not is_inset and not is_apart:
                claim = f"overlaps {_quoted(second)}, by {share:.0%} of the smaller"
                defect = _defect(DefectType.LAYOUT_BROKEN, "overlap", first, claim, fix)
                yield defect.model_copy(update={"box": Box.around([small, large])})


def _off_screen(controls: list[Element], seen: Observation, image: Image.Image | None) -> Iterator[Defect]:
    """Appium cuts bounds to the screen, so what is pushed off it shows as a sliver, or as text that meets the edge."""
    screen = Box(0, 0, seen.width, seen.height)
    sliver = SLIVER * min(seen.width, seen.height)
    for element in controls:
        box, scroller = element.bounds, _scroller(element)
        if scroller and (scroller.sideways or box.bottom > screen.bottom):
            continue
        at_side = box.x <= 0 or box.right >= screen.right
        is_sliver = (at_side and box.width < sliver) or (box.bottom >= seen.root.bounds.bottom and box.height < sliver)
        is_cut = at_side and image is not None and _draws_text(element) and _ink_meets_edge(element, image)
        if box.share_inside(screen) < 0.5 or (is_sliver and element.label) or is_cut:
            claim = f"runs off the edge of the {seen.width:.0f}x{seen.height:.0f} screen"
            yield _defect(DefectType.LAYOUT_BROKEN, "off_screen", element, claim, "Constrain it to its parent's size.")


def _ink_meets_edge(element: Element, image: Image.Image) -> bool:
    box, text = element.bounds, _text_area(element)
    if box.width >= image.width or text.share_inside(Box(0, 0, *image.size)) < 1 or not text.rounded().area:
        return False
    behind = np.median(pixels.under(image, text), axis=(0, 1))
    reach = max(2, text.height / 8)  # wider than the gap between two letters
    edge = pixels.under(image, Box(0 if box.x <= 0 else image.width - reach, text.y, reach, text.height))
    inked_rows = (colour.contrast(edge, behind) >= 2).any(axis=1)
    return bool(0 < inked_rows.mean() < 0.9)  # a border or a margin is in every row


def _text_area(element: Element) -> Box:
    box = element.bounds
    return box.grown(-BUTTON_RIM * min(box.height, box.width)) if "Button#" in element.shape else box


def _draws_text(element: Element) -> bool:
    return element.type in WORDY and any(map(str.isalnum, element.text)) and not element.children


def _fills_its_box(element: Element) -> bool:
    """A short text in a wide view may be anywhere in it."""
    return len(element.text) * GLYPH_WIDTH * element.bounds.height >= element.bounds.width * 0.6


def _scroller(element: Element) -> Element | None:
    return next((above for above in ancestors(element) if above.scrollable), None)


def _is_scrolled_out(element: Element) -> bool:
    """Partly, that is: its bounds are cut where its list ends."""
    scroller = _scroller(element)
    if scroller is None:
        return False
    box, frame = element.bounds, scroller.bounds
    at_side = box.x <= frame.x or box.right >= frame.right
    return at_side if scroller.sideways else box.y <= frame.y or box.bottom >= frame.bottom


def _quoted(element: Element) -> str:
    return f'"{element.name[:80]}"'


def _defect(kind: DefectType, check: str, element: Element, claim: str, fix: str) -> Defect:
    name = element.shape if element.resource_id or element.listed else f"{element.shape} {element.name[:80]}"
    return Defect(
        type=kind,
        check=check,
        selector=f"id/{element.resource_id}" if element.resource_id else "",
        element=f"{check} {name}"[:300],
        description=f"{_quoted(element)} {claim}.",
        suggested_fix=fix,
        box=element.bounds,
    )
