"""A link, button, field or frame that clicks no longer reach."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.dialogs import belongs_to_dialog, closable_notice
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node


@check(DefectType.NOT_CLICKABLE, order=420, needs=[], symptom_of=["scroll_lock"])
def find(scene: Scene) -> Findings:
    for index, miss in scene.after.misses.items():
        node, blocker = scene.page.nodes[index], scene.page.node(miss.blocker)
        twin = scene.twin(node)
        if scene.is_noise(node) or (scene.before and twin and twin.index in scene.before.misses):
            continue
        if not node.control and not (twin and blocker and not _is_a_poster(blocker)):
            continue  # pages keep the pointer from a map or a video on purpose
        measured = f"{miss.landed} of 5 clicks land on it, and at least 3 must"
        if node.style["pointer-events"] == "none":
            yield from _switched_off(scene, node, measured)
        elif blocker is node:
            if not scene.remember(open_dialogs):
                yield Fault(
                    node,
                    f"{name(node)} is inert: {measured}.",
                    "Neither it nor anything around it may be `inert` while it is meant to be used.",
                    scene.cause(node),
                )
        elif blocker and blocker.style and not scene.is_noise(blocker) and not belongs_to_dialog(scene, blocker):
            yield from _covered(scene, node, blocker, measured)


def _is_a_poster(cover: Node) -> bool:
    return any(above.control or (above.own_handler and above.made) for above in cover.lineage())


def _switched_off(scene: Scene, node: Node, measured: str) -> Findings:
    source = [above for above in node.lineage() if above.style["pointer-events"] == "none"][-1]
    if scene.before is None or (
        scene.twin(node) is None and (node.opacity < 0.7 or node.style["cursor"] == "not-allowed")
    ):
        return  # that is how sites show a control as disabled
    description = (
        f"{name(node)} has `pointer-events: none`"
        + (f", inherited from {selector(source)}" if source is not node else "")
        + f": {measured}."
    )
    fix = f"Clicks must reach {selector(node)}: `pointer-events: none` may not apply to it."
    yield Fault(node, description, fix, scene.cause(source, paint=True), weight=node.box.area)


def _covering_pseudo(scene: Scene, blocker: Node, node: Node) -> str:
    """A click on a pseudo-element is reported as one on its element, so which of them covers has to be worked out."""
    layers = [
        which
        for which, style in blocker.pseudo.items()
        if style.get("position") in ("absolute", "fixed") and style["pointer-events"] != "none"
    ]
    changed = [which for which in layers if any(name.startswith(which) for name in scene.differences(blocker))]
    covers_by_itself = not blocker.contains(node) and blocker.box.intersection(node.box).area > 0
    return "" if covers_by_itself else next(reversed(changed or layers), "")


def _covered(scene: Scene, node: Node, blocker: Node, measured: str) -> Findings:
    if notice := closable_notice(scene, blocker, node):
        yield notice
        return
    pseudo = _covering_pseudo(scene, blocker, node)
    sunk = any(above.style["z-index"].startswith("-") for above in node.lineage())
    if blocker.contains(node) and not (pseudo or sunk):
        return  # the points fell beside its shape, or on a part that is cut off, which other checks report
    if scene.before is None and (
        blocker.layer >= 0 or blocker.control or blocker.filled or pseudo or blocker.seen_words or blocker.is_picture
    ):
        return  # with no control to go by, only an invisible cover is surely a mistake
    target = selector(blocker) + pseudo
    cause = scene.cause(blocker) or scene.cause(node) or Cause(target, blocker)
    fix = f"{selector(node)} must be clear of {target}, or clicks must pass through that if it is only decoration."
    if blocker.layer >= 0:
        fix = f"A visitor must be able to bring {selector(node)} out from under {target}, which stays on top."
    description = f"{name(node)} is covered by {target}: {measured}."
    yield Fault(node, description, fix, cause, weight=node.box.area, other=blocker)
