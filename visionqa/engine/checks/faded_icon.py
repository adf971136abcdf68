"""An icon or logo that has sunk into a new background, as a white menu icon does on a header made white."""

import numpy as np

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.colour import Rgb
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

LEAST = 1.25
CLEAR_BEFORE = 1.5
LARGEST_PX = (320, 120)


@check(DefectType.TEXT_UNREADABLE, order=520)
def find(scene: Scene) -> Findings:
    for node in filter(_is_icon, scene.nodes):
        twin, cause = scene.twin(node), scene.cause(node, paint=True)
        if not (scene.before and twin and cause and _is_icon(twin)) or any(above.disabled for above in node.lineage()):
            continue
        if not {"background-color", "background-image", "color", "fill"} & scene.differences(cause.node).keys():
            continue
        now, behind = _peak(scene.after, node)
        if now >= LEAST or (before := _peak(scene.before, twin)[0]) < CLEAR_BEFORE:
            continue
        description = (
            f"The icon {name(node)} has a contrast of {now:.2f}:1 on {colour.to_hex(behind)}, "
            f"where it had {before:.2f}:1; at least {LEAST}:1 is required."
        )
        fix = f"Use a version of {selector(node)} that stands out from {colour.to_hex(behind)}."
        fault = Fault(node, description, fix, cause)
        takes_colour = node.tag != "img" and node.style["color"] in (
            node.style.get(paint, node.style["color"]) for paint in ("fill", "stroke")
        )
        readable = colour.nearest_readable(colour.parse(node.style["color"])[0], [behind], LEAST)
        if takes_colour and readable and not scene.sets(node, "color"):
            fault.repair = {"color": colour.to_hex(readable)}
        yield fault


def _is_icon(node: Node) -> bool:
    if not (node.drawn and (node.is_glyph or node.tag in ("svg", "img"))) or node.broken:
        return False
    fits = 6 <= node.box.width <= LARGEST_PX[0] and 6 <= node.box.height <= LARGEST_PX[1]
    return fits and node.box.share_inside(node.window.intersection(node.page.area)) > 0.9


def _peak(taken: Capture, node: Node) -> tuple[float, Rgb]:
    """The contrast of its clearest pixels with the colour around it."""
    patch = taken.shot.patch(node.box.grown(1))
    if not patch.size:
        return 21.0, colour.WHITE
    around = colour.to_rgb(np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0))
    return float(np.quantile(colour.contrast(patch.reshape(-1, 3), around), 0.98)), around
