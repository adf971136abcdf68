"""Content that has grown out of the visible box that holds it."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, sides

MOST_TEXT_PX = 3
MOST_BOX_PX = 8


@check(DefectType.LAYOUT_BROKEN, order=640)
def find(scene: Scene) -> Findings:
    for node in scene.nodes:
        found = _spill(node)
        allowed = MOST_TEXT_PX if node.seen_words else MOST_BOX_PX
        if found is None or found[0] <= allowed:
            continue
        distance, sideways, frame = found
        twin = scene.twin(node)
        if twin and (before := _spill(twin)) and before[0] > distance - allowed:
            continue
        if sideways:
            fix = (
                f"Let it wrap: {selector(node)} "
                f"{{ white-space: normal; overflow-wrap: anywhere; max-width: 100% }}, or widen {selector(frame)} "
                f"by {distance:.0f} px."
            )
        else:
            fix = (
                f"Let the box grow: {selector(frame)} "
                f"{{ height: auto; max-height: none; min-height: {frame.box.height:.0f}px }}"
            )
        holder = "its own box" if frame is node else selector(frame)
        description = f"{name(node)} spills {distance:.0f} px out of {holder}; at most {allowed} px is allowed."
        yield Fault(node, description, fix, scene.cause(node), weight=distance)


def _spill(node: Node) -> tuple[float, bool, Node] | None:
    """How far, whether sideways, and out of what."""
    if (
        node.seen_words
        and not node.carrier
        and (found := _out_of_frame(node, Box.around(word.box for word in node.seen_words), 0))
        and found[0] > 0
    ):
        return found
    if (node.drawn and (node.tag == "img" or node.framed) and node.style["display"] != "inline") or node.tag == "img":
        return _out_of_frame(node, node.box, 1)
    return None


def _out_of_frame(node: Node, box: Box, skip: int) -> tuple[float, bool, Node] | None:
    box = box.intersection(node.window)
    for depth, above in enumerate(node.lineage()):
        if (
            depth >= skip
            and above.framed
            and above.drawn
            and above.style["display"] not in ("inline", "contents")
            and box.area
        ):
            frame = above.box
            across, down = (
                max(frame.x - box.x, box.right - frame.right),
                max(frame.y - box.y, box.bottom - frame.bottom),
            )
            return max(across, down), across > down, above
        if _is_placed(above):
            break
    return None


def _is_placed(node: Node) -> bool:
    """Badges, avatars and lifted cards are put over an edge on purpose."""
    offset = node.style["position"] == "relative" and any(
        side not in ("auto", "0px") for side in node.style["inset"].split()
    )
    moved = node.style["transform"] != "none" or node.style["translate"] != "none" or node.style["scale"] != "none"
    top, right, bottom, left = sides(node.style["margin"])
    pulled = min(top, bottom) < -MOST_TEXT_PX or (min(left, right) < -MOST_TEXT_PX and node.framed)
    return node.positioned or offset or moved or pulled
