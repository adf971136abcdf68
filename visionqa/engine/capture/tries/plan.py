"""Chooses what to try from the change itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from visionqa.engine.capture.tries.hand import Move
from visionqa.engine.capture.tries.touched import Touched
from visionqa.engine.measure.artifacts import Survey
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.conduct import Attempt, Verb
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called, label_of
from visionqa.engine.measure.snapshot import Node

MOST_HUNCHES = 10
NEAR_LEVELS = 3  # how far up the tree a button's fields, or the control that it replaces, are looked for
TOGGLES = ("checkbox", "radio")
LEAVING = re.compile(r"(mouse|pointer)(leave|out|move)")


@dataclass(frozen=True)
class Gesture:
    variation: Move
    control: Move | None  # None if the control has nothing to make it on
    step: str  # for a person to follow


@dataclass(eq=False)
class Stop:
    """A state that has been reached and captured, from which tries set out."""

    scene: Scene
    path: tuple[Gesture, ...] = ()
    state: str = ""
    before: "Stop | None" = None
    is_whole: bool = True  # all of the page is in play, and not only what the last gesture brought out
    way_out: "Try | None" = None  # the first that closed its dialog

    @cached_property
    def touched(self) -> Touched:
        return Touched(self.scene)

    @cached_property
    def first(self) -> "Stop":
        return self.before.first if self.before else self


@dataclass(eq=False)
class Try:
    stop: Stop
    gestures: tuple[Gesture, ...]  # from the page at rest. The last is the one that is watched
    attempt: Attempt
    is_hunch: bool = False  # nothing says that the change reaches it, so leaving it out bars no pass
    always_looks: bool = False  # its state is checked whatever the gesture seemed to change
    dark: bool = False
    load_width: int = 0
    control_capture: Capture | None = field(default=None, repr=False)
    reached: Stop | None = field(default=None, repr=False)


def new_try(
    stop: Stop, verb: Verb, state: str, gestures: Iterable[Gesture], node: Node | None = None, twin: Node | None = None
) -> Try:
    path = (*stop.path, *gestures)
    state = ", ".join(filter(None, [stop.state, state]))
    return Try(stop, path, Attempt(verb, node, twin, state, [gesture.step for gesture in path]))


class Planner:
    def __init__(self, stop: Stop, *, has_pointer: bool, has_keyboard: bool, left_to_others: set[int]) -> None:
        self.stop, self.scene, self.touched = stop, stop.scene, stop.touched
        self.has_pointer, self.has_keyboard = has_pointer, has_keyboard
        self.dialogs = self.scene.remember(open_dialogs)
        earlier = {node.key for node in stop.before.scene.page.nodes if node.seen} if stop.before else set()
        self.in_play = [
            node
            for node in self.scene.page.nodes
            if node.seen
            and (stop.is_whole or node.key not in earlier)
            and node.key not in left_to_others
            and (not self.dialogs or any(dialog.contains(node) for dialog in self.dialogs))
        ]
        self.controls = [node for node in self.in_play if _is_control(node)]

    def tries(self) -> list[Try]:
        """Those that leave the page as it was come first, so that it need not be loaded again for each."""
        reached = [node for node in self.controls if node in self.touched.within or node in self.touched.around]
        looks = _sample(reached, self._look, lambda _: 1)
        uses = _sample([node for node in reached if not self._is_in_form(node)], self._kind, self._wanted)
        forms = [node for node in self.in_play if node.tag == "form" and self._is_reached(node)]
        found = [
            *(self._hover(node, count) for node, count in self._hover_targets(reached) if self.has_pointer),
            *(self._focus(node, count) for node, count in (*looks, *self._hidden_toggles()) if self.has_keyboard),
            *(
                one
                for node, count in sorted(uses, key=lambda use: not _is_plain_link(use[0]))
                for one in self._use(node, count)
            ),
            *(one for form, count in _sample(forms, self._kind, self._wanted) for one in self._send(form, count)),
            *self._ways_out(),
        ]
        return [*(one for one in found if one), *self._hunches({node for node, _ in uses} | set(forms))]

    def _is_reached(self, node: Node) -> bool:
        return node in self.touched.within or node in self.touched.around

    def _is_rebuilt(self, node: Node) -> bool:
        return node in self.touched.around_rebuilt

    def _is_in_form(self, node: Node) -> bool:
        """What is used anyway when its form is filled in and sent."""
        form = self._form_of(node)
        is_plain_field = node.input_type and not (self._is_rebuilt(node) and node.input_type in (*TOGGLES, "select"))
        return bool(form and (is_plain_field or (node is self._trigger(form) and self._is_reached(form))))

    def _look(self, node: Node) -> Hashable:
        rules = tuple(rule.selector for part in node.subtree()[:20] for rule in self.scene.rules(part))
        ground = next((above.style["background-color"] for above in node.lineage() if above.filled), "")
        is_singled_out = bool(rules) or node.made
        return node.tag, node.input_type, node.style["color"], ground, rules, is_singled_out and tuple(node.classes)

    def _kind(self, node: Node) -> Hashable:
        twin = self.scene.twin(node)
        is_same = twin is not None and (twin.href, twin.handler, twin.submits) == (
            node.href,
            node.handler,
            node.submits,
        )
        if (
            is_same
            and not node.made
            and (
                not self._is_rebuilt(node)
                or (_is_plain_link(node) and not any(above.own_handler for above in node.lineage()))
            )
        ):
            return node.tag, node.input_type, node.role, node.handler, node.opens and node.key, _is_plain_link(node)
        return (
            node.tag,
            tuple(node.classes[:2]),
            node.parent and node.parent.compound,
            is_same,
            node.handler,
            twin is None,
        )

    def _wanted(self, group: list[Node]) -> int:
        """Several of a kind show whether one does another's job. What the code wrote out one by one is tried so."""
        first = group[0]
        if first.made and len(group) <= MOST_HUNCHES // 2:
            return len(group)
        return 3 if self._is_rebuilt(first) and (first.made or first.edited or not _is_plain_link(first)) else 1

    def _twin(self, node: Node) -> Node | None:
        """Also a control that has gone, if this one is new and takes its place."""
        scene = self.scene
        if twin := scene.twin(node):
            return twin
        if node in scene.twins or node.tag == "form":
            return None
        if named := [old for old in self._gone if label_of(old) and label_of(old) == label_of(node)]:
            return named[0] if len(named) == 1 else None
        for above in list(node.lineage())[1 : 1 + NEAR_LEVELS]:
            if (home := scene.twins.get(above)) and above.tag != "body":
                olds = [old for old in self._gone if home.contains(old) and old.input_type == node.input_type]
                news = [new for new in self.controls if above.contains(new) and new not in scene.twins]
                return olds[0] if len(olds) == len(news) == 1 else None
        return None

    @cached_property
    def _gone(self) -> list[Node]:
        olds = self.scene.before.page.nodes if self.scene.before else []
        return [
            old
            for old in olds
            if old.seen and _is_control(old) and not ((new := self.scene.successors.get(old)) and new.seen)
        ]

    def _gesture(self, verb: Verb, node: Node, twin: Node | None, step: str, *, enter: bool = False) -> Gesture:
        return Gesture(
            Move(verb, node.key, enter), Move(verb, twin.key, enter and _is_field(twin)) if twin else None, step
        )

    def _on(
        self, verb: Verb, node: Node, like_it: int, step: str, state: str, *first: Gesture, enter: bool = False
    ) -> Try:
        twin = self._twin(node)
        made = new_try(self.stop, verb, state, [*first, self._gesture(verb, node, twin, step, enter=enter)], node, twin)
        made.attempt.like_it = like_it
        return made

    def _hover_targets(self, reached: list[Node]) -> list[tuple[Node, int]]:
        survey = self.scene.get(Survey) or Survey()
        hoverable = {self.scene.page.nodes[index] for index in survey.hoverable}
        menus = {part.parent for part in self.touched.hidden if part.parent}
        holders = [
            node
            for node in self.in_play
            if node.tag not in ("html", "body")
            and self._is_reached(node)
            and (node in hoverable or (node in menus and any(map(_is_control, node.children))))
        ]
        return _sample(
            list(dict.fromkeys([*reached, *holders])), lambda node: (self._look(node), node in menus), lambda _: 1
        )

    def _hover(self, node: Node, like_it: int) -> Try:
        return self._on("hover", node, like_it, f"Point at {called(node)}", f"on hover over {_quoted(node)}")

    def _focus(self, node: Node, like_it: int) -> Try | None:
        twin = self.scene.twins.get(node) or self._twin(node)
        if twin is None:
            return None
        gesture = self._gesture("focus", node, twin, f"Press Tab until {called(node)} has the focus")
        made = new_try(self.stop, "focus", f"on keyboard focus of {_quoted(node)}", [gesture], node, twin)
        made.attempt.like_it = like_it
        return made

    def _hidden_toggles(self) -> list[tuple[Node, int]]:
        """A box that is hidden in favour of a drawn one is still a control, if its label shows."""
        hidden = [
            node
            for node in self.scene.page.nodes
            if node.input_type in TOGGLES
            and not node.seen
            and self.scene.twin(node)
            and node.parent
            and node.parent.extent
        ]
        return _sample(hidden, lambda node: node.compound, lambda _: 1) if self.stop.is_whole else []

    def _use(self, node: Node, like_it: int) -> Iterator[Try]:
        if _is_field(node) or node.input_type == "select":
            step = (
                f"Choose another option in {called(node)}"
                if node.input_type == "select"
                else f"Type into {called(node)}"
            )
            typing = self._on("type", node, like_it, step, f"after filling in {_quoted(node)}")
            yield typing
            if _is_field(node) and node.tag == "input" and self._twin(node):
                yield self._on(
                    "submit",
                    node,
                    like_it,
                    "Press Enter",
                    f"after pressing Enter in {_quoted(node)}",
                    typing.gestures[-1],
                    enter=True,
                )
            return
        twin = self._twin(node)
        sends = node.submits or bool(twin and twin.submits)
        group = self._fields_around(node, twin) if sends or not (node.input_type or node.href) else None
        filling = [self._filling(group)] if group else []
        state = f"after clicking {_quoted(node)}"
        yield self._on("submit" if sends else "click", node, like_it, f"Click {called(node)}", state, *filling)

    def _form_of(self, node: Node) -> Node | None:
        return next((above for above in node.lineage() if above.tag == "form"), None)

    def _fields_around(self, node: Node, twin: Node | None) -> Node | None:
        """A form, or without that markup a few fields beside a button."""
        old = twin and self._form_of(twin)
        if form := self._form_of(node) or (old and self.scene.successors.get(old)):
            return form
        for above in list(node.lineage())[1 : 1 + NEAR_LEVELS]:
            parts = [part for part in above.subtree() if part.seen and part.control]
            if any(map(_is_field, parts)):
                return above if sum(not part.input_type for part in parts) <= NEAR_LEVELS else None
        return None

    def _filling(self, group: Node) -> Gesture:
        return self._gesture("fill", group, self.scene.twin(group), "Fill in the form")

    def _trigger(self, form: Node) -> Node | None:
        """What sends a form: in the control, if it is still there, and else now."""
        parts = [part for part in form.subtree() if part.seen and part.control]
        buttons = [part for part in parts if (twin := self._twin(part)) and twin.submits] or [
            part for part in parts if part.submits
        ]
        has_button = any(part.submits or part.tag == "button" for part in form.subtree())
        fields = [part for part in parts if part.tag == "input" and _is_field(part) and not has_button]
        return next(iter(buttons or fields), None)

    def _send(self, form: Node, like_it: int) -> Iterator[Try]:
        trigger, filling = self._trigger(form), self._filling(form)
        enter = bool(trigger and trigger.input_type)
        step = "Press Enter" if enter or trigger is None else f"Click {called(trigger)}"
        if trigger and any(part.input_type and part.seen for part in form.subtree()):
            yield self._on("refuse", trigger, like_it, step, "after sending the form empty", enter=enter)
        yield new_try(self.stop, "fill", "after filling in the form", [filling], form, self.scene.twin(form))
        if trigger:
            yield self._on("submit", trigger, like_it, step, "after sending the form", filling, enter=enter)

    def _ways_out(self) -> Iterator[Try]:
        if self.dialogs:
            yield new_try(
                self.stop,
                "outside",
                "after clicking beside the dialog",
                [Gesture(Move("outside"), None, "Click beside the dialog")],
            )
        if self.dialogs and self.has_pointer:
            yield new_try(self.stop, "escape", "after pressing Escape", [Gesture(Move("escape"), None, "Press Escape")])

    def _hunches(self, used: set[Node]) -> list[Try]:
        """Controls that may open what the change reaches, or that may rest on what it replaced."""
        hidden, reaches_far = self.touched.hidden, self.stop.first.touched.reaches_far
        if not (hidden or reaches_far):
            return []
        names = {f"#{part.id}" for root in hidden for part in (*root.lineage(), *root.subtree()) if part.id}
        anchors = [node.index for node in hidden or self.touched.within][:200] or [0]
        is_link_wanted = reaches_far and self.scene.applied.interactive
        groups: defaultdict[Hashable, list[Node]] = defaultdict(list)
        for node in self.controls:
            is_used = node in used or (
                self._is_in_form(node) and (bool(node.input_type) or self._form_of(node) in used)
            )
            if not is_used and (is_link_wanted or not _is_plain_link(node)) and (reaches_far or not _is_field(node)):
                groups[
                    "link" if _is_plain_link(node) else (node.tag, *node.classes[:1], node.parent and node.parent.tag)
                ].append(node)

        def distance(node: Node) -> int:
            return min(abs(node.index - anchor) for anchor in anchors)

        ranked = sorted(
            (node.opens not in names, turn, distance(node), node.index)
            for group in groups.values()
            for turn, node in enumerate(sorted(group, key=distance)[: 1 if _is_plain_link(group[0]) else None])
        )
        found = [one for *_, index in ranked[:MOST_HUNCHES] for one in self._use(self.scene.page.nodes[index], 0)]
        for one in found:
            one.is_hunch = True
        return found


def triggers(stop: Stop) -> Iterator[Try]:
    """What an effect may wait for that is no use of a control."""
    scene = stop.scene
    is_unseen_preview = scene.treatment.is_preview and (stop.touched.hidden or not stop.touched.within)
    if is_unseen_preview or LEAVING.search(scene.applied.code.js):
        leaving = Gesture(Move("leave"), Move("leave"), "Move the pointer out of the top of the window")
        yield new_try(stop, "leave", "after the pointer leaves the window", [leaving])
    if is_unseen_preview or (scene.get(Survey) or Survey()).counts_time:
        yield new_try(stop, "wait", "after a minute", [Gesture(Move("wait"), Move("wait"), "Wait for a minute")])


def _sample(
    nodes: list[Node], kind: Callable[[Node], Hashable], wanted: Callable[[list[Node]], int]
) -> list[tuple[Node, int]]:
    """The first few of each kind and its last, each with the number of others for which it stands."""
    groups: defaultdict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[kind(node)].append(node)
    found = []
    for group in groups.values():
        chosen = list(dict.fromkeys([*group[: wanted(group) - 1], group[-1]]))
        found += [(node, (len(group) - len(chosen)) * (node is group[-1])) for node in chosen]
    return found


def _is_control(node: Node) -> bool:
    """By its markup, or because it looks like one, since its handler may be anywhere."""
    if not (node.drawn and node.parent and node.parent.style) or node.disabled:
        return False
    points = node.style["cursor"] == "pointer" and node.parent.style["cursor"] != "pointer"
    is_inside = any(above.control for above in node.parent.lineage())
    ticks = node.tag == "label" and any(part.input_type in TOGGLES and not part.seen for part in node.parent.subtree())
    return node.control or ticks or (points and not is_inside and node.tag != "label")


def _is_field(node: Node) -> bool:
    return node.input_type not in ("", "select", "file", "range", "color", *TOGGLES)


def _is_plain_link(node: Node) -> bool:
    return bool(node.href) and not (node.handler or node.opens or (node.href or "").startswith(("#", "javascript:")))


def _quoted(node: Node) -> str:
    return f'"{label}"' if (label := label_of(node)) else called(node)
