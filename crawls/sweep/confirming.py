"""Decides whether a visitor would see a fault, from what is drawn on top and from its picture, and words it."""

from PIL import ImageChops

from crawls.sweep.breaks import SCROLLS_PX, Break, Kind
from crawls.sweep.sketch import Sketch, Trait
from visionqa.engine import images
from visionqa.engine.findings import Defect, DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.selectors import name, selector, sentence
from visionqa.engine.measure.snapshot import Node

CHECK = "sweep"
INSIDE = 0.9
FAINTEST = 6  # in levels of 255
WORDING: dict[Kind, tuple[DefectType, str, str]] = {
    Kind.GONE: (
        DefectType.ELEMENT_MISSING,
        "{0} and the header's other links are gone, and no menu button takes their place",
        "Show the links, or a button that opens them, at these widths. Two breakpoints may disagree.",
    ),
    Kind.COLLISION: (DefectType.LAYOUT_BROKEN, "{0} lies over {1}", "Let them shrink, or stack them at these widths."),
    Kind.OFF_SCREEN: (
        DefectType.LAYOUT_BROKEN,
        "{0} runs off the edge of the screen",
        "Let it wrap or shrink, as `max-width: 100%` does, or put it in a box that scrolls sideways.",
    ),
    Kind.CUT: (DefectType.LAYOUT_BROKEN, "{0} is cut off by the box around it", "Let it wrap, or let the box scroll."),
    Kind.SPILL: (DefectType.LAYOUT_BROKEN, "{0} spills out of {1}", "Let it wrap, or let the box grow."),
    Kind.STRAY: (
        DefectType.TEXT_MISALIGNED,
        "{0} drops out of its row, alone on a second line",
        "Make room for the whole row. If it is meant to wrap, say so with `display: flex; flex-wrap: wrap`.",
    ),
}


def harms(fault: Break, sketch: Sketch, top_key: int) -> bool:
    """Words on a picture, an icon in a field and a card over a photo are how pages are made."""
    if not top_key:
        return False
    top, under = (sketch.parts[key] for key in sorted(fault.keys, key=lambda key: key != top_key))
    if not under.shown:
        return False  # it is only a background
    is_inside = top.box.share_inside(under.box) > INSIDE or all(
        piece.share_inside(under.box) > INSIDE for piece in top.shown or [top.box]
    )
    is_placed = any(part.has(Trait.PLACED) and part.layer < 0 for part in (*top.below(under), *under.below(top)))
    if under.has(Trait.PICTURE):
        return not (is_inside or is_placed or (top.lines and not top.is_solid))
    return not (under.is_solid and is_inside and is_placed)


def shows(fault: Break, sketch: Sketch, box: Box | None, png: bytes, without: bytes) -> bool:
    """Whether hiding its element changes the picture. Nobody sees an empty frame, or white words on white."""
    if box is None or fault.kind is Kind.GONE or (fault.kind is Kind.OFF_SCREEN and sketch.sideways >= SCROLLS_PX):
        return True
    difference = ImageChops.difference(*(images.decode(each).convert("L") for each in (png, without)))
    scale = difference.width / sketch.width
    return any(images.crop(difference, Box(*(side * scale for side in box)).rounded()).histogram()[FAINTEST:])


def defect(fault: Break, nodes: list[Node], sketch: Sketch, where: str) -> Defect:
    """`nodes` are its elements, with any that is on top first. `where` is the sentence about the widths."""
    kind, claim, fix = WORDING[fault.kind]
    return Defect(
        type=kind,
        check=CHECK,
        selector=selector(nodes[0]),
        element=f"{fault.kind} {selector(nodes[0])}"[:300],
        description=f"{sentence(claim.format(*map(name, nodes[:2])))}. {where}",
        suggested_fix=fix,
        viewport=f"{sketch.width}x{sketch.height}",
        box=fault.box,
    )
