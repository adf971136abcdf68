"""Chooses the controls to try from the change itself."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from visionqa.engine.capture.tries.hand import Move
from visionqa.engine.capture.tries.pairing import TOGGLES, Pairing, is_control, is_field, is_plain_link
from visionqa.engine.capture.tries.plan import Gesture, Stop, Try, new_try, on_the_page
from visionqa.engine.measure.artifacts import Survey
from visionqa.engine.measure.conduct import Verb
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.selectors import called, label_of
from visionqa.engine.measure.snapshot import Node

MOST_HUNCHES = 10
MOST_OF_A_KIND = 5
Sample = list[tuple[Node, int]]  # each with the number of others for which it stands


class Planner:
    def __init__(self, stop: Stop, *, has_pointer: bool, has_keyboard: bool, left_to_others: set[int]) -> None:
        self.stop, self.scene, self.touched, self.pairing = stop, stop.scene, stop.touched, Pairing(stop.scene)
        self.has_pointer, self.has_keyboard = has_pointer, has_keyboard
        self.dialogs = self.scene.remember(open_dialogs)
        earlier = stop.before.scene.page.nodes if stop.before and not stop.is_whole else []
        left_out = left_to_others | {node.key for node in earlier if node.seen and not node.disabled}
        self.in_play = [
            node
            for node in self.scene.page.nodes
            if node.seen and node.key not in left_out and node.tag not in ("html", "body")
            if not self.dialogs or any(dialog.contains(node) for dialog in self.dialogs)
        ]
        self.controls = sorted({*self.in_play} & {*self.pairing.controls}, key=lambda node: node.index)

    def tries(self) -> Iterator[Try]:
        """Those that leave the page as it was come first, so that it need not be loaded again for each."""
        reached = list(filter(self.touched.reaches, self.controls))
        uses = _sample((node for node in reached if not self._is_sent_anyway(node)), self._kind, self._wanted)
        forms = [node for node in self.in_play if node.tag == "form" and self.touched.reaches(node)]
        # A touch leaves its hover style on, so one viewport is pointed at even if all of them have touch.
        for node, count in self._hover_targets(reached) if self.has_pointer or self.has_keyboard else []:
            yield self._on("hover", node, count, f"Point at {called(node)}", f"on hover over {_quoted(node)}")
        for node, count in [*_sample(reached, self._look), *self._hidden_toggles()] if self.has_keyboard else []:
            if self.pairing.twin(node):
                step = f"Press Tab until {called(node)} has the focus"
                yield self._on("focus", node, count, step, f"on keyboard focus of {_quoted(node)}")
        for node, count in sorted(uses, key=lambda use: not is_plain_link(use[0])):
            yield from self._use(node, count)
        for form, count in _sample(forms, self._kind, self._wanted):
            yield from self._send(form, count)
        yield from self._ways_out()
        yield from self._refusals(forms)
        used = {node for node, _ in uses}
        for node in self._hunches(node for node in self.controls if node not in used):
            for one in self._use(node, 0):
                one.is_hunch = True
                yield one

    # Which of them

    def _is_sent_anyway(self, node: Node) -> bool:
        """Whether filling in and sending its form is all the use that it needs."""
        if not ((form := node.form) and self.touched.reaches(form)):
            return False
        if not node.input_type:
            return node is self.pairing.trigger(form)
        is_choice = node in self.touched.around_rebuilt and node.input_type in (*TOGGLES, "select")
        # How a box is ticked, or what a field shows while one types in it, is not seen in the filled form.
        on_focus = any(":focus" in rule.selector and node.index in rule.in_a_state for rule in self.scene.applied.rules)
        shows_typing = node.handler or node.role or on_focus
        has_states = bool(self.scene.rules(node)) if node.input_type in TOGGLES else shows_typing
        return not (is_choice or (has_states and node in self.touched.styled))

    def _look(self, node: Node) -> Hashable:
        rules = tuple(rule.selector for part in node.subtree()[:20] for rule in self.scene.rules(part))
        ground = next((above.style["background-color"] for above in node.lineage() if above.filled), "")
        classes = tuple(node.classes) if rules or node.made or node.edited else None
        return node.tag, node.input_type, node.style["color"], ground, rules, classes

    def _kind(self, node: Node) -> Hashable:
        twin = self.scene.twin(node)
        is_same = twin is self.pairing.twin(node) and twin is not None and _wiring(twin) == _wiring(node)
        is_mere_link = is_plain_link(node) and not any(above.own_handler for above in node.lineage())
        if is_same and not node.made and (is_mere_link or node not in self.touched.around_rebuilt):
            return node.tag, node.input_type, node.role, node.handler, bool(node.opens), is_mere_link
        return node.tag, *node.classes[:2], node.parent and node.parent.compound, is_same, node.handler, twin is None

    def _wanted(self, group: list[Node]) -> int:
        """Several of a kind show whether one does another's job. What the code wrote out one by one is tried so."""
        first = group[0]
        if (first.made or first.edited) and len(group) <= MOST_OF_A_KIND:
            return len(group)
        is_plain = is_plain_link(first) and not (first.made or first.edited)
        return 3 if first in self.touched.around_rebuilt and not is_plain else 1

    def _hover_targets(self, reached: list[Node]) -> Sample:
        hoverable = {self.scene.page.nodes[index] for index in self.scene[Survey].hoverable}
        menus = {
            part.parent for part in self.touched.hidden if part.parent and any(map(is_control, part.parent.children))
        }
        if self.stop.first.touched.rises:
            menus |= {node for node in hoverable if any(part.control and not part.seen for part in node.subtree())}
        holders = [node for node in self.in_play if node in menus or (node in hoverable and self.touched.reaches(node))]
        return _sample(dict.fromkeys([*reached, *holders]), lambda node: (self._look(node), node in menus))

    def _hidden_toggles(self) -> Sample:
        """A box that is hidden in favour of a drawn one is still a control, if its label shows."""
        toggles = (node for node in self.scene.page.nodes if node.input_type in TOGGLES and self.stop.is_whole)
        hidden = (node for node in toggles if not node.seen and node.parent and node.parent.extent)
        return _sample(hidden, lambda node: node.compound)

    def _hunches(self, unused: Iterable[Node]) -> list[Node]:
        """Controls that may open what the change reaches, or that may rest on what it replaced."""
        touched, reaches_far = self.touched, self.stop.first.touched.reaches_far
        closed = [root for root, _ in _sample(touched.hidden, self._hidden_kind)]
        if not (closed or reaches_far):
            return []
        named = {f"#{node.id}": node for node in self.scene.page.nodes if node.id}
        targets = {node: one for node in self.controls if (one := named.get(node.opens)) and not one.seen}
        openers = {node for node, target in targets.items() if any(map(target.is_related, closed))}
        are_all_known = all(any(targets[node].is_related(root) for node in openers) for root in closed)
        anchors = sorted(node.index for node in closed or touched.within)[:200] or [0]

        def may_matter(node: Node) -> bool:
            if is_plain_link(node):
                return reaches_far and self.scene.applied.interactive
            return reaches_far or node in openers or not (are_all_known or node.opens in named or is_field(node))

        def rank(node: Node) -> tuple[bool, int]:
            return node not in openers, min(abs(node.index - anchor) for anchor in anchors)

        groups: defaultdict[Hashable, list[Node]] = defaultdict(list)
        for node in sorted((node for node in unused if may_matter(node) and not self._is_sent_anyway(node)), key=rank):
            groups[is_plain_link(node) or (node.compound, node.parent and node.parent.tag)].append(node)
        # Each kind gets one before any gets a second. What only has a listener may well have it for another purpose.
        turns = {
            node: turn
            for kind, group in groups.items()
            for turn, node in enumerate(group[: 1 if kind is True else MOST_OF_A_KIND])
        }
        order = {node: (node not in openers, turns[node] + _only_listens(node), rank(node)) for node in turns}
        return sorted(order, key=order.__getitem__)[:MOST_HUNCHES]

    def _hidden_kind(self, root: Node) -> Hashable:
        rules = frozenset(rule.selector for part in root.subtree() for rule in self.scene.rules(part))
        return root.compound, rules, any(part.made or part.edited for part in root.subtree()) and root.key

    # How each is used

    def _on(self, verb: Verb, node: Node, like_it: int, step: str, state: str, *first: Gesture) -> Try:
        twin = self.pairing.twin(node)
        ticks = verb == "click" and node.input_type in TOGGLES
        moves = [
            Move(verb, one.key, verb in ("submit", "refuse") and is_field(one), ticks) if one else None
            for one in (node, twin)
        ]
        made = new_try(self.stop, verb, state, [*first, Gesture(moves[0] or Move(verb), moves[1], step)], node, twin)
        made.attempt.like_it = like_it
        return made

    def _use(self, node: Node, like_it: int) -> Iterator[Try]:
        twin = self.pairing.twin(node)
        if is_field(node) and (node.role == "combobox" or node.opens or node.style["cursor"] == "pointer"):
            yield self._on("click", node, like_it, f"Click {called(node)}", f"after clicking {_quoted(node)}")
        if is_field(node) or node.input_type == "select":
            step = f"Type into {called(node)}" if is_field(node) else f"Choose another option in {called(node)}"
            yield (typing := self._on("type", node, like_it, step, f"after filling in {_quoted(node)}"))
            if node.tag == "input" and twin and not node.form:
                state = f"after pressing Enter in {_quoted(node)}"
                yield self._on("submit", node, like_it, "Press Enter", state, typing.gestures[-1])
            return
        sends = node.submits or bool(twin and twin.submits)
        fields = self.pairing.fields_for(node) if sends or not (node.input_type or node.href) else None
        first = [self._filling(fields, node)] if fields else []
        step, state = f"Click {called(node)}", f"after clicking {_quoted(node)}"
        yield self._on("submit" if sends else "click", node, like_it, step, state, *first)

    def _filling(self, fields: Node, button: Node | None, verb: Verb = "fill") -> Gesture:
        step = "Fill in the form" if verb == "fill" else 'Type "x" into the first field, and leave the others empty'
        old_button = self.pairing.twin(button) if button else None
        old = (old_button.form if old_button else None) or self.scene.twin(fields)
        return Gesture(Move(verb, fields.key), Move(verb, old.key) if old else None, step)

    def _send(self, form: Node, like_it: int) -> Iterator[Try]:
        trigger = self.pairing.trigger(form)
        filling = self._filling(form, trigger)
        step = f"Click {called(trigger)}" if trigger and not is_field(trigger) else "Press Enter"
        if trigger and any(part.input_type and part.seen for part in form.subtree()):
            spoiling = self._filling(form, trigger, "spoil")
            yield self._on("refuse", trigger, like_it, step, "after sending the form with mistakes", spoiling)
        yield new_try(self.stop, "fill", "after filling in the form", [filling], form, self.scene.twin(form))
        if trigger:
            yield self._on("submit", trigger, like_it, step, "after sending the form", filling)

    def _refusals(self, tried: list[Node]) -> Iterator[Try]:
        """Code that finds nothing on the page at rest is often for a form's messages."""
        others = (node for node in self.in_play if node.tag == "form" and node not in tried)
        for form, _ in _sample(others, self._kind)[:MOST_OF_A_KIND] if self.stop.first.touched.awaits else []:
            for one in self._send(form, 0):
                if one.attempt.verb == "refuse":
                    one.is_hunch = True
                    yield one

    def _ways_out(self) -> Iterator[Try]:
        ways = [(Move("outside"), "Click beside the dialog", "after clicking beside the dialog")]
        ways += [(Move("escape"), "Press Escape", "after pressing Escape")] * self.has_pointer
        for way in ways if self.dialogs else []:
            yield on_the_page(self.stop, *way, in_control_too=False)


def _sample(
    nodes: Iterable[Node], kind: Callable[[Node], Hashable], wanted: Callable[[list[Node]], int] | None = None
) -> Sample:
    """The last of each kind, and before it the first few if more are wanted."""
    groups: defaultdict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[kind(node)].append(node)
    found: Sample = []
    for *others, last in groups.values():
        chosen = others[: wanted([*others, last]) - 1] if wanted else []
        found += [*((node, 0) for node in chosen), (last, len(others) - len(chosen))]
    return found


def _only_listens(node: Node) -> bool:
    return not node.control and node.style["cursor"] != "pointer"


def _wiring(node: Node) -> Hashable:
    return node.href, node.handler, node.submits


def _quoted(node: Node) -> str:
    return f'"{label}"' if (label := label_of(node)) else called(node)
