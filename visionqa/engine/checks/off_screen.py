"""Content that is partly past an edge of the page to which no one can scroll."""

import re

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.advice import fitting
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

MOST_PX = 8
PARKED_PX = 2_000  # further out than this, something is hidden on purpose
PARKED_OUT_OF_FLOW_PX = 800  # as with `position: absolute; left: -999px`
ASKS_TO_PUT_AWAY = re.compile(r"\b(hid(e|den)|remove|screen.?reader|skip|drawer|off.?canvas|slide)", re.I)


@check(DefectType.LAYOUT_BROKEN, order=620, symptom_of=["scroll_lock"])
def find(scene: Scene) -> Findings:
    for node in scene.page.nodes:
        distance, edge = _lost(node)
        replaced = distance > PARKED_OUT_OF_FLOW_PX and node.box.share_inside(scene.page.area) > 0.9  # by `text-indent`
        if distance < MOST_PX or (replaced and not node.seen_words) or scene.is_noise(node):
            continue
        twin, cause = scene.twins.get(node), scene.cause(node)
        if (twin and twin.drawn and _lost(twin)[0] > distance - MOST_PX) or (
            not node.seen and _is_put_away(scene, node, distance)
        ):
            continue
        description = (
            f"{name(node)} lies {distance:.0f} px past the {edge} edge, where no one can scroll; under {MOST_PX} "
            "px is allowed."
        )
        mover = cause.node if cause else node
        fix = (
            fitting(mover)
            if edge in ("left", "right")
            else (
                f"Move {selector(mover)} {distance:.0f} px away from the {edge} edge, or let it scroll with "
                "`max-height: 100vh; overflow-y: auto`."
            )
        )
        yield Fault(node, description, fix, cause, weight=distance + 1e4 * node.seen)


def _lost(node: Node) -> tuple[float, str]:
    if (
        not node.drawn
        or node.scroller >= 0
        or not (node.words or (node.control and node.framed) or (node.tag == "img" and not node.positioned))
    ):
        return 0, ""
    boxes = [word.box for word in node.words if not node.carrier.startswith(("::b", "::a"))] + [node.box] * (
        not node.words or (node.control and node.framed)
    )
    box = Box.around(boxes).intersection(node.clip) if boxes else None
    if (
        box is None
        or min(box.width, box.height) <= 2
        or any(
            above.style["animation-name"] != "none"
            for above in node.lineage()
            if above.style["white-space"] == "nowrap"
        )
    ):
        return 0, ""
    area = node.page.screen if node.layer >= 0 else node.page.area
    distance, edge = max(
        (area.x - box.x, "left"),
        (box.right - area.right, "right"),
        (area.y - box.y, "top"),
        (box.bottom - area.bottom, "bottom"),
    )
    return (0, "") if node.tag == "img" and box.share_inside(area) > 0.75 else (distance, edge)


def _is_put_away(scene: Scene, node: Node, distance: float) -> bool:
    """Skip links, drawers and `left: -9999px` are wholly out of sight, and count as removals or unseen elements."""
    if distance > PARKED_PX or scene.twin(node) is None:
        return True
    cause = scene.cause(node)
    if cause is None:
        return True
    mover = cause.node
    if mover.seen or not mover.positioned:
        return False
    is_drawer = mover.layer >= 0 and sum(part.control for part in mover.subtree()) > 1
    comes_back = scene.applied.interactive or any(mover.index in rule.in_a_state for rule in scene.applied.rules)
    asked = ASKS_TO_PUT_AWAY.search(scene.treatment.request)
    return distance > PARKED_OUT_OF_FLOW_PX or mover.tag == "label" or is_drawer or comes_back or bool(asked)
