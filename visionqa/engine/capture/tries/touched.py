"""Which elements the variation could have affected, hidden ones too."""

from functools import cached_property

from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.differences import PAINT, family
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node

FEW_CONTROLS = 8  # an edit in a part with no more than these may concern any of them


class Touched:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.rebuilt: set[Node] = set()  # may behave otherwise
        self.styled: set[Node] = set()  # may look otherwise
        in_a_state = {index for rule in scene.applied.rules for index in rule.in_a_state}
        for node in scene.page.nodes:
            if node.parent in self.rebuilt or self._is_rebuilt(node):
                self.rebuilt.add(node)
            is_aimed_at = scene.rules(node) or node.index in in_a_state
            if node.parent in self.styled or is_aimed_at or scene.differences(node):
                self.styled.add(node)
        self.rebuilt |= {node for node in scene.page.nodes if node.edited and (node.control or node.tag == "form")}
        self.within = self.rebuilt | self.styled
        self.around = _with_holders(self.within | {node for node in scene.page.nodes if node.edited})
        self.around_rebuilt = _with_holders(self.rebuilt)

    def _is_rebuilt(self, node: Node) -> bool:
        scene, twin = self.scene, self.scene.twins.get(node)
        if node.tag in ("html", "body") or (scene.is_noise(node) and not node.made):
            return False
        if twin is None or node.made or node.own_handler:
            return True
        is_moved = node.parent is not None and scene.twins.get(node.parent) is not twin.parent
        # A class that is added can only restyle. One that is taken away may be what a script looks for.
        is_renamed = twin.id != node.id or not set(twin.classes) <= set(node.classes)
        is_rewired = (twin.href, twin.handler, twin.submits) != (node.href, node.handler, node.submits)
        is_small = node.edited and sum(part.control for part in node.subtree()) <= FEW_CONTROLS
        return is_moved or is_renamed or is_rewired or is_small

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
        awaits = not all(scene.applied.matches.values())
        return is_replaced or awaits or bool(run and run.delegates) or "MutationObserver" in scene.applied.code.js

    @cached_property
    def only_paints(self) -> bool:
        applied = self.scene.applied
        names = [family(name) for rule in applied.rules for name in rule.properties]
        is_plain = not (applied.code.js or self.scene.treatment.is_preview or any(rule.media for rule in applied.rules))
        return is_plain and all(map(PAINT.match, names))


def _with_holders(nodes: set[Node]) -> set[Node]:
    found: set[Node] = set()
    for node in nodes:
        for above in node.lineage():
            if above in found:
                break
            found.add(above)
    return found
