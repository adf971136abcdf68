"""What counts as a control, what it belongs to, and what has its job in the control arm."""

from functools import cached_property

from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import label_of
from visionqa.engine.measure.snapshot import Node

NEAR_LEVELS = 3  # how far up the tree a button's fields, or the control that it replaces, are looked for
LARGEST_CONTROL = 0.1  # of the screen
WIDGET_ROLES = ("combobox", "option", "treeitem", "menuitemcheckbox", "menuitemradio")
TOGGLES = ("checkbox", "radio")


def is_control(node: Node) -> bool:
    """By its markup, or because it looks like one, since its handler may be anywhere."""
    if not (node.seen and node.drawn and node.parent and node.parent.style) or node.disabled:
        return False
    if node.tag == "label":
        return any(part.input_type in TOGGLES and not (part.seen and part.drawn) for part in node.parent.subtree())
    points = node.style["cursor"] == "pointer" and node.parent.style["cursor"] != "pointer"
    # A listener on something large, or on what holds controls, is there on their behalf.
    is_small = node.box.area < node.page.screen.area * LARGEST_CONTROL and node.tag != "form"
    listens = (
        node.handler
        and is_small
        and not any(part.control and not is_field(part) and part.seen and part.drawn for part in node.subtree())
    )
    is_widget = points or listens or node.role in WIDGET_ROLES
    return node.control or (is_widget and not any(above.control for above in node.lineage()))


def is_field(node: Node) -> bool:
    """One that is typed into."""
    return node.input_type not in ("", "select", "file", "range", "color", *TOGGLES)


def is_plain_link(node: Node) -> bool:
    return bool(node.href and not (node.handler or node.opens or node.href.startswith(("#", "javascript:"))))


def near(node: Node) -> list[Node]:
    return [above for above in list(node.lineage())[1 : 1 + NEAR_LEVELS] if above.tag not in ("html", "body")]


class Pairing:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        # One that has lost its listener may have nothing else that tells what it is.
        self.controls = [node for node in scene.page.nodes if is_control(node) or self._was_a_control(node)]

    def _was_a_control(self, node: Node) -> bool:
        twin = self.scene.twin(node)
        return bool(twin and node.seen and node.drawn and not node.disabled and twin.handler and is_control(twin))

    def twin(self, node: Node) -> Node | None:
        """As a visitor would say: by its words before its markup, and a new control for one that it replaces."""
        scene = self.scene
        if twin := scene.twin(node):
            return self._by_swapped_words(node, twin) or twin
        if node in scene.twins or node not in self.controls:
            return None
        if named := [old for old in self._gone if label_of(old) and label_of(old) == label_of(node)]:
            return named[0] if len(named) == 1 else None
        for above in near(node):
            if home := scene.twins.get(above):
                olds = [old for old in self._gone if home.contains(old) and old.input_type == node.input_type]
                news = [new for new in self.controls if above.contains(new) and new not in scene.twins]
                return olds[0] if len(olds) == len(news) == 1 else None
        return None

    def _by_swapped_words(self, node: Node, twin: Node) -> Node | None:
        label, around = label_of(node), near(twin)
        if label == label_of(twin) or not around or node not in self.controls:
            return None
        olds = [
            old for old in around[-1].subtree() if old.tag == twin.tag and is_control(old) and label_of(old) == label
        ]
        new = self.scene.successors.get(olds[0]) if len(olds) == 1 else None
        return olds[0] if new and new.seen and label_of(new) != label else None

    @cached_property
    def _gone(self) -> list[Node]:
        olds = filter(is_control, self.scene.before.page.nodes if self.scene.before else [])
        return [old for old in olds if not ((new := self.scene.successors.get(old)) and new.seen)]

    def fields_for(self, button: Node) -> Node | None:
        """Its form, now or in the control, or without that markup a few fields beside it."""
        old = twin.form if (twin := self.twin(button)) else None
        if form := button.form or (self.scene.successors.get(old) if old else None):
            return form
        for above in near(button):
            parts = [part for part in above.subtree() if part.seen and part.control]
            if any(map(is_field, parts)):
                return above if sum(not part.input_type for part in parts) <= NEAR_LEVELS else None
        return None

    def trigger(self, form: Node) -> Node | None:
        """What sends a form: in the control, if that is still there, and else now."""
        parts = [part for part in form.subtree() if part.seen and part.control]
        buttons = [part for part in parts if (twin := self.twin(part)) and twin.submits]
        buttons += [part for part in parts if part.submits]
        has_button = any(part.tag == "button" for part in parts)
        fields = [part for part in parts if part.tag == "input" and is_field(part) and not has_button]
        return next(iter(buttons or fields), None)
