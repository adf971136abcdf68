"""A control that looks the same and does nothing: rebuilt without its handler, or cut off from its link or form."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, Run
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

KEEP_IT = (
    "Keep the original element: add markup with `insertAdjacentHTML` and change words with `textContent`, "
    "instead of setting `innerHTML` or replacing it."
)


@check(DefectType.NOT_CLICKABLE, order=430, needs=[ControlView, Run])
def find(scene: Scene) -> Findings:
    for node in scene.nodes:
        twin = scene.twin(node)
        if twin is None or node.handler or node.disabled or _is_handled_above(scene, node):
            continue
        if twin.handler and _looks_clickable(twin) and not (_leads_somewhere(node) and node.href != twin.href):
            rebuilt = next((above for above in node.lineage() if not above.made), node)
            description = (
                f"{name(node)} has lost its event handler: it has one in the control, and none in "
                f"{selector(rebuilt)} now."
            )
            cause = Cause(("rebuilt", rebuilt.compound), rebuilt)
            yield Fault(node, description, KEEP_IT, cause, weight=node.box.area)
        elif _leads_somewhere(twin) and not _leads_somewhere(node):
            description = (
                f"{name(node)} no longer leads anywhere: its link was {twin.href} and is {node.href or 'gone'}."
            )
            yield Fault(node, description, f'Give it href="{twin.href}" again.', scene.cause(node))
        elif twin.submits and not node.submits:
            description = f"{name(node)} submits a form in the control, and none now."
            fix = "Keep it a submit button inside its <form>, or name the form in its `form` attribute."
            yield Fault(node, description, fix, scene.cause(node))
    yield from _dead_replacements(scene)


def _dead_replacements(scene: Scene) -> Findings:
    """A new button that does nothing, where one that worked has gone. It is too unlike that one to be its twin."""
    for node in scene.nodes:
        home = scene.twin(node.parent) if node.parent and node.made and node not in scene.twins else None
        if home is None or node.tag not in ("button", "a") or node.disabled:
            continue
        if node.handler or node.submits or _leads_somewhere(node) or _is_handled_above(scene, node) or home.handler:
            continue
        old = next((old for old in home.children if old.control and old.handler and old not in scene.successors), None)
        if old:
            description = f"{name(node)} replaces {name(old)}, which has an event handler in the control, and has none."
            yield Fault(node, description, KEEP_IT, scene.cause(node), weight=node.box.area)


def _looks_clickable(node: Node) -> bool:
    small = node.box.area < node.page.screen.area / 20
    return small or node.style["cursor"] == "pointer" or any(part.control for part in node.subtree())


def _is_handled_above(scene: Scene, node: Node) -> bool:
    return scene[Run].delegates or any(above.own_handler for above in node.lineage())


def _leads_somewhere(node: Node) -> bool:
    return node.href not in (None, "", "#") and not (node.href or "").endswith(("undefined", "null"))
