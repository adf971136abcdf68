"""A wave or slant that continued a band's colour, and keeps it though the band was given another."""

import numpy as np

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import NOTICEABLE_PX

LEAST_SHARE = 0.15  # of the drawing's pixels
SAME_LEVELS = 6  # of 255


@check(DefectType.COLOR_CLASH, order=520)
def find(scene: Scene) -> Findings:
    drawings = [node for node in scene.nodes if node.tag == "svg" and scene.twin(node)]
    for band in scene.nodes if drawings else ():
        if not (old := scene.twin(band)) or "background-color" not in scene.differences(band):
            continue
        was, opacity = colour.parse(old.style["background-color"])
        for drawing in drawings if opacity == 1 and colour.alpha(band.style["background-color"]) == 1 else ():
            if _spans(drawing, band) and _keeps(scene, drawing, was):
                description = (
                    f"{name(drawing)} continued the {colour.to_hex(was)} of {name(band)}, and is left with it."
                )
                fix = f"{selector(drawing)} must have the new colour of {selector(band)}."
                yield Fault(drawing, description, fix, scene.cause(band, paint=True), other=band)


def _spans(drawing: Node, band: Node) -> bool:
    return drawing.box.width >= band.box.width - NOTICEABLE_PX and drawing.box.distance(band.box) < NOTICEABLE_PX


def _keeps(scene: Scene, drawing: Node, was: colour.Rgb) -> bool:
    """Unless the colour goes on above or below it, in a neighbour that it now continues instead."""
    box = drawing.box.intersection(scene.after.shot.region)
    edges = [box._replace(y=y, height=1) for y in (box.y - NOTICEABLE_PX, box.bottom + NOTICEABLE_PX)]
    own, *around = (
        (np.abs(patch.astype(np.int16) - was).max(axis=2) <= SAME_LEVELS).mean() if patch.size else 0
        for patch in map(scene.after.shot.patch, (box, *edges))
    )
    return bool(own >= LEAST_SHARE > max(around))
