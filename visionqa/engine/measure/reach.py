"""How the variation came to change each element. What its code was aimed at is intent; the rest is consequence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from visionqa.engine.measure.artifacts import ControlView, Rule
from visionqa.engine.measure.differences import INHERITED, SIZING
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.snapshot import Node

# What a declaration may ask for, by the properties that it takes.
OFFSET = {"margin", "position", "inset", "transform", "translate"}
SPACING = {"margin", "padding", "gap"}
SCALE = {"transform", "scale", "zoom"}
WIDTH = {"width", "min-width", "max-width", "inline-size", "flex-basis", "flex-grow", "grid-column", "aspect-ratio"}
HEIGHT = {"height", "min-height", "max-height", "block-size", "grid-row", "aspect-ratio"}
BULK = {"padding", "font-size", "line-height", "border-width"}
SIDE = {"text-align", "float", "direction", "align-self", "justify-self", "align-items", "justify-content"}
FLOW = {"display", "flex-direction", "grid-template-columns", "grid-template-areas", "grid-auto-flow", "column-count"}

NOT_STYLE = {"size", "text", "source", "link", "disabled"}
ADDS_A_SHEET = re.compile(r"""createElement\(\s*.(style|link)|<style|insertRule|adoptedStyleSheets""")


@dataclass(frozen=True)
class Accident:
    """`structure`: the page's own rules match otherwise than they did. `name`: a new element's class was taken."""

    kind: Literal["structure", "name", "breadth", "variable"]
    cause: Cause


def decided(scene: Scene, node: Node) -> set[str]:
    """The properties that the variation meant to set on the element, by a declaration or by a change of class."""
    if node in scene.remember(accidents):
        return set()
    found, twin = scene.declared(node) | scene.differences(node).keys(), scene.twin(node)
    if twin and twin.sizing != node.sizing and not any(map(SIZING.match, found)):
        found |= {"width", "height"}
    return found


def asks(scene: Scene, nodes: Iterable[Node], properties: set[str]) -> bool:
    return any(properties & decided(scene, node) for node in nodes)


def restyled(scene: Scene, node: Node) -> set[str]:
    return scene.differences(node).keys() - NOT_STYLE


def accidents(scene: Scene) -> dict[Node, Accident]:
    """The elements that changed though the code was not aimed at them. Without its code there is no telling."""
    code = scene.applied.code
    if not scene.get(ControlView) or not (code.css or code.js):
        return {}
    found = dict(pair for rule in scene.applied.rules for pair in _caught_by(scene, rule))
    if not ADDS_A_SHEET.search(code.js):
        found |= {node: one for node in scene.page.nodes if (one := _caught_by_the_page(scene, node))}
    return found


def _caught_by(scene: Scene, rule: Rule) -> Iterator[tuple[Node, Accident]]:
    """A list of selectors names each thing that it means, and `*` or a bare tag means them all."""
    matched = [node for index in rule.nodes if (node := scene.page.nodes[index]).seen]
    changed = [node for node in matched if scene.differences(node).keys() - {"text"} and not node.edited]
    if "," in rule.selector or not changed or len(matched) < 2:
        return
    kind: Literal["name", "breadth"] = "breadth"
    if (new := [node for node in matched if node.made and node not in scene.twins]) and "." in rule.selector:
        kind, aimed = "name", new
    else:
        aimed = [node for node in matched if node in scene.claimed]
        aimed = aimed or [node for node in matched if not _margin_of_the_page(node)]
    # More of the same, in the same part of the page, is what a selector is for.
    meant = {_sort(node) if kind == "breadth" else node.control and node.compound for node in aimed}
    for node in changed if aimed else ():
        if not meant & {_sort(node), node.compound} and node not in scene.claimed:
            yield node, Accident(kind, Cause(rule.selector, node, rule))


def _sort(node: Node) -> tuple[Node | None, str]:
    return _margin_of_the_page(node), node.tag


def _margin_of_the_page(node: Node) -> Node | None:
    """The navigation, sidebar or footer that it is in."""
    for above in reversed(list(node.lineage())):
        is_bar = above.tag in ("header", "footer") and above.box.width > node.page.screen.width * 0.9
        is_hero = above.tag == "header" and above.box.height > node.page.screen.height / 4
        if above.tag in ("nav", "aside") or above.role == "navigation" or (is_bar and not is_hero):
            return above
    return None


def _caught_by_the_page(scene: Scene, node: Node) -> Accident | None:
    twin = scene.twin(node)
    if twin is None or scene.rules(node) or twin.attributes != node.attributes or scene.is_noise(node):
        return None
    vanished = not node.style and node.parent is not None and node.parent.seen and not node.parent.made
    if not (vanished or restyled(scene, node)):
        return None
    edit = None
    for above in node.lineage():
        old, declared = scene.twins.get(above), scene.declared(above)
        if variable := next((name for name in sorted(declared) if name.startswith("--")), None):
            is_stray = scene.claimed and not any(one in scene.claimed for one in node.lineage())
            return Accident("variable", Cause(variable, above)) if is_stray or _margin_of_the_page(node) else None
        if old and old.attributes != above.attributes:
            return None  # a class on an ancestor is a way to restyle what it holds
        if any(INHERITED.match(name) or name == "display" for name in declared) and above in scene.twins:
            return None  # through `em`, `currentColor` and the like
        is_rebuilt = above.edited and (old is None or [scene.twins.get(one) for one in above.children] != old.children)
        if edit is None and is_rebuilt and above is not node:
            edit = above
    return Accident("structure", Cause(("structure", edit.compound), edit)) if edit else None
