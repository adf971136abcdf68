"""Content that the variation adds, and that no one can see at any viewport."""

import re
from collections.abc import Iterator

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, Run, Tried
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import READABLE, Node, pixels

FOR_ASSISTIVE_TECHNOLOGY = re.compile(r"sr-only|visually-?hidden|screen-?reader|skip|a11y|assistive", re.I)
OTHER_TRIGGERS = re.compile(
    r"mouse|pointer|scroll|focus|blur|key(up|down)|popover|toggle|visibility|document\.add", re.I
)


@check(DefectType.ELEMENT_MISSING, order=320, needs=[ControlView, Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    awaiting_state = {index for rule in scene.applied.rules if rule.awaits_user for index in rule.in_a_state}
    for node in _unseen_additions(scene):
        if node.key in (scene.get(Tried) or Tried()).shown:
            continue
        on_demand = (
            _may_be_opened(scene, node)
            or node.role in ("dialog", "tooltip", "menu")
            or any(part.index in awaiting_state for part in node.subtree())
        )
        closed_details = any(above.tag in ("details", "select", "datalist") for above in node.lineage())
        if node.seen_on_scroll or on_demand or closed_details or (scene.treatment.is_preview and not node.style):
            when = "after scrolling" if node.seen_on_scroll else "after something that the user does"
            yield Remark(
                "hidden",
                node,
                f"{name(node)} is new, and seems to show only {when}, so its looks were not checked.",
                everywhere=True,
            )
        else:
            description = f"{name(node)} is new, and cannot be seen at any viewport: {_why(node)}."
            fix = f"{selector(node)} must show, either at once or after whatever is meant to bring it out."
            yield Fault(node, description, fix, Cause(node.compound, node), everywhere=True)


def _unseen_additions(scene: Scene) -> Iterator[Node]:
    """New elements with content of which nothing shows, or of a new box that shows empty, the first such content."""
    for root in scene.page.nodes:
        if not (root.parent and _is_added(scene, root)) or _is_added(scene, root.parent):
            continue
        content = [part for part in root.subtree() if part.text or part.is_picture]
        if not content or root.broken or any(part in scene.twins for part in root.subtree()):
            continue
        is_empty_box = root.extent is None and not any(part.pseudo or part.broken for part in root.subtree())
        if not root.seen:
            node = root
        elif is_empty_box and READABLE.search(content[0].text):
            node = content[0]
        else:
            continue
        if not _is_for_screen_readers(node):
            yield node


def _may_be_opened(scene: Scene, node: Node) -> bool:
    """Whether the code listens for something that could show it. Its own close button cannot."""
    if not scene.applied.interactive:
        return False
    listening = [part for part in scene.page.nodes if part.own_handler or (part.handler and part.made)]
    code = scene.applied.code.js
    only_inside = bool(listening) and all(map(node.contains, listening)) and not re.search(r"\.on[a-z]+\s*=", code)
    return not only_inside or bool(OTHER_TRIGGERS.search(code))


def _is_added(scene: Scene, node: Node) -> bool:
    """In a preview, whatever the control lacks is taken to be the variation's."""
    return node.made or (
        scene.treatment.is_preview and node not in scene.twins and not scene.is_noise(node) and node.tag != "iframe"
    )


def _is_for_screen_readers(node: Node) -> bool:
    tiny = bool(node.style) and 0 < node.box.width <= 2 and 0 < node.box.height <= 2
    parked_link = node.positioned and node.control and (node.href or "").startswith("#") and len(node.href or "") > 1
    named = FOR_ASSISTIVE_TECHNOLOGY.search(" ".join([node.id, *node.classes]))
    parked_text = node.positioned and abs(node.box.x) > 2000 and not node.framed  # a painted box is meant for eyes
    return node.concealed or tiny or parked_link or parked_text or bool(named)


def _why(node: Node) -> str:
    hidden = [above for above in node.lineage() if not above.style]
    if hidden and hidden[-1] is not node:
        return f"it is inside {selector(hidden[-1])}, which is not displayed"
    if hidden:
        return "it has `display: none`"
    if not node.drawn:
        return "it is transparent or has `visibility: hidden`"
    if node.text and not pixels(node.style["font-size"]):
        return "it has `font-size: 0`"
    if min(node.box.width, node.box.height) <= 2:
        return f"it measures {node.box.width:.0f}x{node.box.height:.0f} px"
    clipper = node.page.node(node.clipper)
    is_clipped = clipper and not node.box.share_inside(node.clip)
    where = f"outside {selector(clipper)}, which clips it" if clipper and is_clipped else "off the page"
    return f"at ({node.box.x:.0f}, {node.box.y:.0f}) it is {where}"
