"""A label or icon that is not in the middle of its button or badge."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import NOTICEABLE_PX, solid, things

MOST_SHARE = 0.15
MOST_SHARE_ACROSS = 0.25  # of the height too: a wide button does not hide a lopsided label
TALLEST_PX = 160
LONGEST_LABEL = 60


@check(DefectType.TEXT_MISALIGNED, order=710, symptom_of=["spill", "clipped_text"])
def find(scene: Scene) -> Findings:
    for node in scene.nodes:
        offset = _offset(node)
        if offset is None:
            continue
        twin = scene.twin(node)
        before = _offset(twin, needs_frame=False) if twin else None
        if twin and (before is None or not (node.control or twin.framed)):
            continue
        was_down = twin and before and abs(before[1]) > _allowed(twin, down=True)
        if abs(offset[1]) > _allowed(node, down=True) and not was_down:
            yield _fault(scene, node, offset[1], down=True)
        elif abs(offset[0]) > _allowed(node, down=False) and _belongs_in_the_middle(scene, node, before):
            yield _fault(scene, node, offset[0], down=False)


def _belongs_in_the_middle(scene: Scene, node: Node, before: tuple[float, float] | None) -> bool:
    """Labels at one side are common, so only a button counts that was centred, or is new and says that it is."""
    has_ornament = any((part.pseudo and part.text) or (part is not node and part.positioned) for part in node.subtree())
    is_disc = node.box.width < 1.2 * node.box.height
    if not (node.control or is_disc) or has_ornament:
        return False
    twin, centred = scene.twin(node), node.style["text-align"] == "center"
    if twin is None or before is None:
        return centred and not node.children and not node.style["display"].endswith(("flex", "grid"))
    realigned = scene.sets(node, "text-align", "justify-content")
    return twin.framed and abs(before[0]) <= 2 and not realigned


def _offset(node: Node, *, needs_frame: bool = True) -> tuple[float, float] | None:
    """How far the label is from the centre, if the element is a box with one short label."""
    if (
        not node.drawn
        or (needs_frame and not node.framed)
        or node.box.height > TALLEST_PX
        or node.tilted
        or node.tag in ("td", "th")  # which are as high as their row
        or node.carrier
    ):
        return None
    if (
        (node.style["display"] == "inline" and needs_frame)
        or "url(" in node.style["background-image"]
        or node.end - node.index > 6
    ):
        return None
    parts = [part for part in node.subtree() if part.drawn and not (part is not node and part.positioned)]
    ink = [
        one.box
        for part in parts
        for one in things(part).values()
        if one is not solid(node) and not (one.is_ornament and one.anchor is part)
    ]
    letters = sum(len(part.text) for part in parts if part.seen_words)
    is_badge = letters or (node.box.width < 2 * node.box.height and len(ink) == 1)
    if not (ink and is_badge) or letters > LONGEST_LABEL or any(part.control for part in parts[1:]):
        return None
    label = Box.around(ink)
    # Signs take up room in the line, but how high they sit says nothing about the label.
    line = Box.around([label, *(sign for part in parts for sign in part.signs)])
    if label.share_inside(node.box) < 0.95 or (
        not node.control and len({part.block for part in parts if part.seen_words}) > 1
    ):
        return None
    return line.centre[0] - node.box.centre[0], label.centre[1] - node.box.centre[1]


def _allowed(node: Node, *, down: bool) -> float:
    return max(NOTICEABLE_PX, node.box.height * (MOST_SHARE if down else MOST_SHARE_ACROSS))


def _fault(scene: Scene, node: Node, offset: float, *, down: bool) -> Fault:
    side = ("above", "below")[offset > 0] if down else ("left of", "right of")[offset > 0]
    allowed = _allowed(node, down=down)
    description = (
        f"The label of {name(node)} is {abs(offset):.0f} px {side} its centre; at most {allowed:.0f} px is allowed."
    )
    fix = (
        f"The label of {selector(node)} must be in its middle, {'from top to bottom' if down else 'from side to side'}."
    )
    return Fault(node, description, fix, scene.cause(node), weight=abs(offset))
