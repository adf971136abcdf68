"""Text with something drawn over it, wherever the user scrolls."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.dialogs import belongs_to_dialog, closable_notice
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

WATERMARK_ALPHA = 0.15  # text that faint is a pattern, and is meant to have things on it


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
        node, over = scene.page.nodes[index], cover.always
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
            fix = f"Put it in the flow, or give it a `z-index` above that of {selector(over)}."
            yield Fault(node, description, fix, scene.cause(node), type=DefectType.ELEMENT_MISSING)
            continue
        if over.layer >= 0 and node.layer < 0:
            bar = next(
                above
                for above in reversed(list(over.lineage()))
                if above.layer >= 0 and (above.filled or above is over)
            )
            side = "top" if bar.box.centre[1] < scene.page.screen.height / 2 else "bottom"
            fix = f"Make room for the fixed element: body {{ padding-{side}: {bar.box.height:.0f}px }}"
        else:
            fix = (
                f"Move {selector(over)} at least "
                f"{min(over.box.bottom - word.box.y, word.box.bottom - over.box.y):.0f} px clear of the text, or "
                "put it in the flow with `position: static`."
            )
        description = (
            f'{name(over)} is drawn over {name(node)} and hides at least a third of "{word.text}"; no part of a '
            "word may be hidden."
        )
        cause = scene.cause(over) or scene.cause(node)
        yield Fault(node, description, fix, cause, weight=node.font_size)


def _is_wholly_hidden(scene: Scene, node: Node) -> bool:
    readings = scene.readings(node)
    return bool(readings) and all(reading.gap for reading in readings)


def _was_so(scene: Scene, node: Node, over: Node) -> bool:
    """Whether both stood in the control as they do now, and so were only pushed along together."""
    old, old_over = scene.twin(node), scene.twin(over)
    if old is None or old_over is None or scene.cause(over) or scene.cause(over, paint=True):
        return False
    return abs(old.box.share_inside(old_over.box) - node.box.share_inside(over.box)) < 0.1
