"""Which elements the variation could have affected, hidden ones too."""

import re
from functools import cached_property

from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.differences import PAINT, family
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node

AROUND_IT = re.compile(r"margin|padding|border|box-shadow|size|gap|scroll-|text-align")
POINTED_AT = re.compile(r":(hover|focus|active)")
STACKING = {"position", "z-index", "transform", "opacity", "filter"}
FEW_CONTROLS = 8  # an edit in a part with no more than these may concern any of them


class Touched:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.rebuilt: set[Node] = set()  # may behave otherwise
        self.styled: set[Node] = set()  # may look otherwise
        in_a_state = {index for rule in scene.applied.rules if rule.properties for index in rule.in_a_state}
        passing_on: set[Node] = set()
        for node in scene.page.nodes:
            if node.parent in self.rebuilt or self._is_rebuilt(node):
                self.rebuilt.add(node)
            if node.parent in passing_on or node.index in in_a_state or scene.rules(node) or scene.differences(node):
                self.styled.add(node)
                if node.parent in passing_on or node.index in in_a_state or not self._only_makes_room(node):
                    passing_on.add(node)
        self.rebuilt |= {node for node in scene.page.nodes if node.edited and (node.control or node.tag == "form")}
        # A box whose state a rule asks about stands beside what the rule styles.
        homes = {scene.page.nodes[index].parent for index in in_a_state}
        self.styled |= {part for home in homes if home for part in home.children if part.input_type}
        self.within = self.rebuilt | self.styled
        self.around = _with_holders(self.within | {node for node in scene.page.nodes if node.edited})
        self.around_rebuilt = _with_holders(self.rebuilt)

    def reaches(self, node: Node) -> bool:
        return node in self.within or node in self.around

    def _only_makes_room(self, node: Node) -> bool:
        """As does padding under the body for a new bar, which means nothing to all that the body holds."""
        names = self.scene.declared(node) | self.scene.differences(node).keys()
        return all(map(AROUND_IT.match, names)) and _controls_in(node) > FEW_CONTROLS

    def _is_rebuilt(self, node: Node) -> bool:
        scene, twin = self.scene, self.scene.twins.get(node)
        if node.tag in ("html", "body") or (scene.is_noise(node) and not node.made):
            return False
        if node.made or node.own_handler:
            return True
        if twin is None:
            return not scene.is_beyond_the_control or bool(scene.remember(open_dialogs))  # a dialog must be closed
        is_moved = node.parent is not None and scene.twins.get(node.parent) is not twin.parent
        if not is_moved and node.parent and node.parent.edited and (place := node.parent.children.index(node)):
            is_moved = scene.twins.get(node.parent.children[place - 1], twin).index > twin.index
        # A class that is added can only restyle. One that is taken away may be what a script looks for.
        is_renamed = twin.id != node.id or not set(twin.classes) <= set(node.classes)
        is_rewired = (twin.href, twin.handler, twin.submits) != (node.href, node.handler, node.submits)
        is_edited = (
            node.edited and not any(child.made for child in node.children) and _controls_in(node) <= FEW_CONTROLS
        )
        # A script may find a control's counterpart by its place among its siblings.
        is_jostled = bool(node.parent and node.parent.edited) and _controls_in(node) == 1 and _is_beside_new(node)
        return is_moved or is_renamed or is_rewired or is_edited or is_jostled

    @cached_property
    def keys(self) -> set[int]:
        """Of both arms."""
        twins = self.scene.twins
        return {one.key for node in self.within for one in (node, twins.get(node, node))}

    @cached_property
    def hidden(self) -> list[Node]:
        """The outermost parts that are closed in both arms, and that hold something touched."""
        found: list[Node] = []
        for node in self.scene.page.nodes:
            if node.seen or self.scene.twin(node) or (found and found[-1].contains(node)):
                continue
            if any(part in self.within and (part.text or part.control) for part in node.subtree()):
                found.append(node)
        return found

    def unopened(self, states: list[Scene]) -> list[Node]:
        shown = {node.key for scene in states for node in scene.page.nodes if node.seen}
        return [node for node in self.hidden if not any(part.key in shown for part in node.subtree())]

    def is_wanting(self, states: list[Scene]) -> bool:
        """Whether any part of the code has had nothing to act on in any of them."""
        applied = [scene.applied for scene in states]
        wanted = {rule.selector for rule in self.scene.applied.rules if rule.active} | {
            query.selector for query in self.scene.applied.queries
        }
        wanted -= {rule.selector for one in applied for rule in one.rules if rule.nodes}
        wanted -= {query.selector for one in applied for query in one.queries if query.matched}
        return not all(map(POINTED_AT.search, wanted)) or bool(self.unopened(states))

    @cached_property
    def reaches_far(self) -> bool:
        """Whether a control anywhere may depend on it, or may bring out what it is aimed at."""
        scene, run = self.scene, self.scene.get(Run)
        olds = scene.before.page.nodes if scene.before else []
        is_replaced = any(
            (new := scene.successors.get(old)) is None or new.made or new.id != old.id
            for old in olds
            if (old.id or old.classes) and not scene.is_noise(old)
        )
        return (
            is_replaced
            or self.awaits
            or self.rises
            or bool(run and run.delegates)
            or "MutationObserver" in scene.applied.code.js
        )

    @cached_property
    def awaits(self) -> bool:
        """Whether the code is written for something that the page at rest does not have."""
        applied = self.scene.applied
        is_for_a_state = any(rule.in_a_state and not POINTED_AT.search(rule.selector) for rule in applied.rules)
        return is_for_a_state or not all(applied.matches.values())

    @cached_property
    def risen(self) -> set[Node]:
        """What could now be drawn over a menu, a dialog or a bar."""
        scene = self.scene
        new = {node for node in scene.nodes if scene.twin(node) is None and node.style["z-index"] != "auto"}
        return new | {node for node in scene.nodes if STACKING & scene.differences(node).keys()}

    @property
    def rises(self) -> bool:
        return bool(self.risen)

    @cached_property
    def only_paints(self) -> bool:
        applied = self.scene.applied
        names = [family(name) for rule in applied.rules for name in rule.properties]
        is_plain = not (applied.code.js or self.scene.treatment.is_preview or any(rule.media for rule in applied.rules))
        return is_plain and all(map(PAINT.match, names))


def _is_beside_new(node: Node) -> bool:
    """Next to something that the script made, or of one kind with it."""
    siblings = node.parent.children if node.parent and node.parent.tag != "body" else [node]
    place = siblings.index(node)
    return any(one.made and (abs(at - place) == 1 or one.compound == node.compound) for at, one in enumerate(siblings))


def _controls_in(node: Node) -> int:
    return sum(part.control for part in node.subtree())


def _with_holders(nodes: set[Node]) -> set[Node]:
    found: set[Node] = set()
    for node in nodes:
        for above in node.lineage():
            if above in found:
                break
            found.add(above)
    return found
