"""Everything that a check may look at: one view of a variation, beside the same view of the control."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from visionqa.engine.geometry import Box
from visionqa.engine.measure import ink
from visionqa.engine.measure.artifacts import (
    Applied,
    Artifact,
    Claims,
    ControlView,
    Journey,
    Network,
    Rule,
    State,
    Tried,
)
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.differences import (
    INHERITED,
    PAINT,
    SIZING,
    Differences,
    family,
    resized,
    style_differences,
)
from visionqa.engine.measure.matching import Matching
from visionqa.engine.measure.noise import Noise
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import Thing, edge_strength, things
from visionqa.engine.trial import Treatment

T = TypeVar("T")
A = TypeVar("A", bound=Artifact)

FAINTEST_CHANGE = 2  # in levels of 255
FAINTEST_EDGE = 5


@dataclass(frozen=True)
class Cause:
    """The change to which a defect goes back. Defects of one type with the same `key` are one defect."""

    key: Hashable
    node: Node
    rule: Rule | None = None


class Scene:
    """Its artifacts decide which checks run on it. With no control, as in a crawl, every element counts as new."""

    def __init__(self, after: Capture, *artifacts: Artifact, treatment: Treatment | None = None) -> None:
        self.after, self.page = after, after.page
        self.treatment = treatment or Treatment()
        self._artifacts: dict[type, Artifact] = {type(artifact): artifact for artifact in artifacts}
        self.applied, self.network = self.get(Applied) or Applied(), self.get(Network) or Network()
        self.before: Capture | None = None
        self.twins: dict[Node, Node] = {}
        self.successors: dict[Node, Node] = {}
        self.noise: Noise | None = None
        if control := self.get(ControlView):
            self.before = control.capture
            matching = Matching(self.before.page, after.page, by_identity=control.by_identity)
            self.twins, self.successors = matching.twins, matching.successors
            self.noise = Noise(control.samples, self.before.page, after.page, matching)
        self._rules: defaultdict[Node, list[Rule]] = defaultdict(list)
        for rule in self.applied.rules:
            for index in rule.nodes:
                self._rules[self.page.nodes[index]].append(rule)
        self._differences: dict[Node, Differences] = {}
        self._remembered: dict[object, Any] = {}
        self._readings: dict[Node, list[ink.Reading]] = {}

    def __getitem__(self, kind: type[A]) -> A:
        """For a check that has `kind` among its needs."""
        return cast(A, self._artifacts[kind])

    def get(self, kind: type[A]) -> A | None:
        return cast(A | None, self._artifacts.get(kind))

    def add(self, artifact: Journey | Tried) -> None:
        self._artifacts[type(artifact)] = artifact

    @cached_property
    def nodes(self) -> list[Node]:
        """What a user can see, less the noise."""
        return [node for node in self.page.nodes if node.seen and not self.is_noise(node)]

    @cached_property
    def texts(self) -> list[Node]:
        return [node for node in self.nodes if node.seen_words]

    @cached_property
    def things(self) -> list[Thing]:
        """What is painted where a user can see it, less the noise."""
        found = (thing for node in self.page.nodes for thing in things(node).values())
        return [thing for thing in found if _is_in_reach(thing) and not self.is_noise(thing.node)]

    def former(self, thing: Thing) -> Thing | None:
        """The same thing in the control, if it could be seen there."""
        twin = self.twins.get(thing.node)
        old = things(twin).get(thing.part) if twin else None
        return old if old and _is_in_reach(old) else None

    def shows(self, thing: Thing) -> bool:
        """Whether the pixels of its arm bear out that it can be told from what is around it."""
        taken = self.after if thing.node.page is self.page else self.before
        return thing.kind == "text" or taken is None or edge_strength(taken.shot, thing) >= FAINTEST_EDGE

    @cached_property
    def suspect_texts(self) -> list[Node]:
        """Texts whose pixels are not the control's. The others cannot have become harder to read."""
        return [node for node in self.texts if not self._reads_the_same(node)]

    def remember(self, work: Callable[["Scene"], T]) -> T:
        """The result of work that several checks share, done once."""
        if work not in self._remembered:
            self._remembered[work] = work(self)
        return cast(T, self._remembered[work])

    @property
    def is_beyond_the_control(self) -> bool:
        """Only the variation leads here, so what the page draws has no twin. A preview's parts cannot be told apart."""
        state = self.get(State)
        return state is not None and state.attempt.is_beyond_the_control and not self.treatment.is_preview

    def has_popped_up(self, node: Node) -> bool:
        """Whether it is in a menu or tooltip that a gesture has brought out, which lies over the page on purpose."""
        state = self.get(State)
        if state is None or state.focus is None or node.page is not self.page:
            return False
        at_rest = state.base.remember(_seen_keys)
        return any(above.positioned and above.key not in at_rest for above in node.lineage())

    def is_noise(self, node: Node) -> bool:
        if self.noise is None or node not in self.noise.elements:
            return False
        # The variation may style a carousel's slides, and then answers for how they look.
        return node.page is not self.page or not any(
            above in self._rules and above in self.noise.elements for above in node.lineage()
        )

    def twin(self, node: Node) -> Node | None:
        """The same element in the control, if it could be seen there."""
        twin = self.twins.get(node)
        return twin if twin and twin.seen else None

    def is_new(self, node: Node, flawed: Callable[[Node], object]) -> bool:
        """Whether a flaw that `node` has is one that the control does not."""
        twin = self.twin(node)
        return twin is None or not flawed(twin)

    def readings(self, node: Node) -> list[ink.Reading]:
        taken = self.after if node.page is self.page else self.before
        if taken and node not in self._readings:
            self._readings[node] = ink.read(taken, node)
        return self._readings[node]

    def rules(self, node: Node) -> list[Rule]:
        return self._rules.get(node, [])

    def declared(self, node: Node) -> set[str]:
        """Properties that the variation's code sets on the element itself."""
        twin = self.twins.get(node)
        inline = [] if twin and twin.attributes == node.attributes else node.inline  # which is then the page's own
        return {family(name) for names in (inline, *(rule.properties for rule in self.rules(node))) for name in names}

    def sets(self, node: Node, *properties: str) -> bool:
        """Whether the variation or `expect` has decided any of these, as opposed to the page."""
        for name in properties:
            for above in node.lineage():
                if above is not node and not (INHERITED.match(name) and above.style.get(name) == node.style.get(name)):
                    break
                if name in self.declared(above) | self.claimed.get(above, set()) or name in self.differences(above):
                    return True
        return False

    def differences(self, node: Node) -> Differences:
        if node not in self._differences:
            twin, found = self.twin(node), {}
            if twin and node.style and not (self.noise and node in self.noise.elements and node not in self._rules):
                declared = self.declared(node)
                found = style_differences(twin, node, declared)
                if twin.text != node.text and not (self.noise and node in self.noise.texts):
                    found["text"] = (twin.text, node.text)
                for name, before, after in (
                    ("source", twin.source, node.source),
                    ("link", twin.href, node.href),
                    ("disabled", twin.disabled, node.disabled),
                ):
                    if before != after:
                        found[name] = (str(before), str(after))
                sized = (
                    any(map(SIZING.match, declared)) or twin.attributes != node.attributes or twin.sizing != node.sizing
                )
                if resized(twin, node) and (sized or found) and node.tag not in ("html", "body"):
                    found["size"] = (_size(twin.box), _size(node.box))
            self._differences[node] = found
        return self._differences[node]

    def cause(self, node: Node, *, paint: bool = False) -> Cause | None:
        """The nearest change at or above an element that could alter its colours (`paint`), or else its layout."""
        if self.before is None:
            return Cause((node.compound, node.parent and node.parent.compound), node)
        nearest = None
        for above in node.lineage():
            if self.twin(above) is None and above.parent and self.twin(above.parent):
                return Cause(("added", above.compound), above, next(reversed(self.rules(above)), None))
            if changed := [name for name in self.differences(above) if name != "link"]:
                fitting = [name for name in changed if bool(PAINT.match(name)) == paint]
                rules = [
                    rule
                    for rule in self.rules(above)
                    if any(bool(PAINT.match(family(name))) == paint for name in rule.properties)
                ]
                rule = next(reversed(rules or self.rules(above)), None)
                cause = Cause(rule.selector if rule else (above.compound, *changed), above, rule)
                if fitting:
                    return cause
                nearest = nearest or cause
        return nearest

    def looks_different(self, old: Box, new: Box) -> bool:
        if self.before is None:
            return True
        new = new.rounded()
        first, second = (
            self.before.shot.patch(Box(*old.rounded()[:2], new.width, new.height)),
            self.after.shot.patch(new),
        )
        if first.shape != second.shape or not first.size:
            return True
        return (
            not np.array_equal(first, second) and int(np.abs(first.astype(np.int16) - second).max()) >= FAINTEST_CHANGE
        )

    def _reads_the_same(self, node: Node) -> bool:
        twin = self.twin(node)
        if (
            twin is None
            or not twin.seen_words
            or (twin.text, twin.ink, twin.opacity) != (node.text, node.ink, node.opacity)
        ):
            return False
        old, new = (Box.around(word.box for word in text.seen_words) for text in (twin, node))
        return new.share_inside(node.window) > 0.99 and not self.looks_different(old, new)

    @cached_property
    def claimed(self) -> dict[Node, set[str]]:
        """The elements that `expect` speaks of, with the properties that it asks for."""
        claimed: defaultdict[Node, set[str]] = defaultdict(set)
        for claim, matches in zip(self.treatment.expect, (self.get(Claims) or Claims()).claims, strict=False):
            for match in matches:
                claimed[self.page.nodes[match.node]] |= {family(name.lower()) for name in claim.style}
        return claimed


def _is_in_reach(thing: Thing) -> bool:
    return thing.box.intersection(thing.clipped_as.reach).area > 4


def _seen_keys(scene: Scene) -> set[int]:
    return {node.key for node in scene.page.nodes if node.seen}


def _size(box: Box) -> str:
    return f"{box.width:.0f}x{box.height:.0f} px"
