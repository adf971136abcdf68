"""Text with something drawn over it wherever the user scrolls, or under a box that floats for good in mid-screen."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.dialogs import belongs_to_dialog, closable_notice
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.dialogs import says_close
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

WATERMARK_ALPHA = 0.15  # text that faint is a pattern, and is meant to have things on it
DOCKED_PX = 64  # from an edge of the screen, where visitors expect a bar or a bubble to lie over the page


@check(
    DefectType.TEXT_UNREADABLE,
    DefectType.ELEMENT_MISSING,
    order=530,
    symptom_of=["covered_control", "scroll_lock", "spill"],
    conceals=True,
)
def find(scene: Scene) -> Findings:
    reported = set()
    for (index, word), cover in scene.after.covers.items():
        node, over = scene.page.nodes[index], cover.always or _afloat(scene, cover.now)
        if over is None or node in reported or belongs_to_dialog(scene, over):
            continue
        if colour.alpha(node.ink) * node.opacity < WATERMARK_ALPHA:
            continue
        if not scene.is_new(node, lambda twin: any(reading.gap for reading in scene.readings(twin))) or _was_so(
            scene, node, over
        ):
            continue
        reported.add(node)
        if notice := closable_notice(scene, over, node):
            yield notice
            continue
        if node.made and node not in scene.twins and _is_wholly_hidden(scene, node):
            description = f"{name(node)} is new, and cannot be seen: all of it lies behind {selector(over)}."
            fix = f"{selector(node)} must be where it can be seen, and hide nothing itself."
            yield Fault(node, description, fix, scene.cause(node), type=DefectType.ELEMENT_MISSING, other=over)
            continue
        fix = f"{selector(over)} must be clear of the text of {selector(node)}, and both must show."
        if cover.always and over.layer >= 0 and node.layer < 0:
            fix = f"The page must leave room for {selector(over)}, so that all of its text can be scrolled into view."
        description = f'{name(over)} is drawn over {name(node)} and hides some of "{word.text}"; all of it must show.'
        cause = scene.cause(over) or scene.cause(node)
        yield Fault(node, description, fix, cause, weight=node.font_size, other=over)


def _afloat(scene: Scene, over: Node | None) -> Node | None:
    """The same element, if it is in a newly fixed box that is away from every edge and that offers no way out."""
    box = scene.page.node(over.layer) if over and scene.before and not scene.has_popped_up(over) else None
    if box is None or not scene.is_new(box, lambda twin: twin.layer >= 0) or any(map(says_close, box.subtree())):
        return None
    return over if min(box.box.room_in(scene.page.screen)) > DOCKED_PX else None


def _is_wholly_hidden(scene: Scene, node: Node) -> bool:
    readings = scene.readings(node)
    return bool(readings) and all(reading.gap for reading in readings)


def _was_so(scene: Scene, node: Node, over: Node) -> bool:
    """Whether a menu lay over it in the control too, or both stood as they do now and were only pushed along."""
    old, old_over = scene.twin(node), scene.twin(over)
    menus = (scene.twin(part) for part in over.below(node) if part.filled and scene.has_popped_up(part))
    if old and not scene.has_popped_up(node) and any(menu and menu.box.intersection(old.box).area for menu in menus):
        return True
    if old is None or old_over is None or scene.cause(over) or scene.cause(over, paint=True):
        return False
    return abs(old.box.share_inside(old_over.box) - node.box.share_inside(over.box)) < 0.1
