"""What the code changed without being aimed at it: a defect where that does harm, and otherwise a note."""

from collections import defaultdict

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, Run
from visionqa.engine.measure.backstop import unexplained_area
from visionqa.engine.measure.reach import Accident, accidents, restyled
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels
from visionqa.engine.measure.things import is_card

MOST_RESIZED = 1.2
HOW = {
    "structure": "the page's own CSS no longer matches as it did before the edit in {}",
    "name": "the rule `{}` is for a new element, and the page uses that class too",
    "breadth": "the rule `{}` reaches this part of the page too",
    "variable": "it uses the variable `{}` too",
}
FIXES = {
    "structure": "{} must look as it did. The page styles it by its place among its siblings and under its parent.",
    "name": "The new element must have a class of its own, which {} does not have.",
    "breadth": "The selector must leave {} alone.",
    "variable": "The variable must be set only on what is meant, and not above {}.",
}


@check(DefectType.LAYOUT_BROKEN, DefectType.ELEMENT_MISSING, order=780, needs=[ControlView, Run])
def find(scene: Scene) -> Findings:
    harmless = defaultdict(list)
    for node, accident in scene.remember(accidents).items():
        if harm := _harm(scene, node, accident):
            kind = None if node.seen else DefectType.ELEMENT_MISSING
            description = f"{name(scene.twins[node])} {harm}: {_how(accident)}."
            yield Fault(node, description, FIXES[accident.kind].format(selector(node)), accident.cause, type=kind)
        elif node.seen and _shows(scene, node, accident):
            harmless[accident.cause.key].append((node, accident))
    for (node, accident), *others in harmless.values():
        changed = ", ".join(sorted(restyled(scene, node) or ["size"])[:3])
        more = f" and {len(others)} more" * bool(others)
        yield Remark("reach", node, f"{name(node)}{more} changed too ({changed}): {_how(accident)}.")
    yield from _unstyled(scene)
    if area := unexplained_area(scene):
        inside = [node for node in scene.nodes if area.share_inside(node.box) > 0.9]
        node = min(inside, key=lambda node: node.box.area, default=scene.page.nodes[0])
        size = f"{area.width:.0f}x{area.height:.0f} px"
        yield Remark(
            "unexplained", node, f"An area of {size} in {name(node)} looks different, and no change explains it."
        )


def _how(accident: Accident) -> str:
    cause = accident.cause
    return HOW[accident.kind].format(selector(cause.node) if accident.kind == "structure" else cause.key)


def _was_moved(scene: Scene, node: Node) -> bool:
    """Into another part of the page, whose style it may be meant to take on. A new wrapper is no such move."""
    homes = [scene.successors.get(above) for above in scene.twins[node].lineage()]
    return any(home and not home.contains(node) for home in homes)


def _harm(scene: Scene, node: Node, accident: Accident) -> str:
    """A shift of colour or spacing takes judgement. The loss of what made the element what it was does not."""
    twin, changed = scene.twins[node], restyled(scene, node)
    if node.seen and twin.seen and not _was_moved(scene, node):
        if node.positioned and not twin.positioned:
            return "is taken out of the flow"
        if node.framed and node.box.width > 2 * twin.box.width and node.box.height > 2 * twin.box.height:
            return f"is blown up to {node.box.width:.0f}x{node.box.height:.0f} px"
    if accident.kind not in ("structure", "name"):
        return ""
    if not node.seen:
        return "is no longer shown" if twin.extent else ""
    if twin.framed and not node.framed and (node.control or is_card(node)) and scene.twin(node):
        return "has lost its box" * (twin.tag not in ("tr", "li") and not _is_handed_on(scene, node))
    if _was_moved(scene, node):
        return ""
    before, now = (pixels(one.style["font-size"]) for one in (twin, node))
    if "font-size" in changed and node.wording() and max(before, now) > min(before, now) * MOST_RESIZED:
        return f"is set in {now:.0f} px instead of {before:.0f} px"
    return ""


def _is_handed_on(scene: Scene, node: Node) -> bool:
    """Stripes alternate, whichever rows there are."""
    return node.parent is not None and sum(one.framed for one in node.parent.children if one.tag == node.tag) > 1


def _shows(scene: Scene, node: Node, accident: Accident) -> bool:
    """The space after a last child, and the stripes of a table, are meant to go by position."""
    changed = restyled(scene, node)
    if accident.kind == "structure" and (_was_moved(scene, node) or node.tag in ("tr", "td", "th")):
        return False
    is_trim = all(one.startswith(("margin", "padding", "border", "::")) for one in changed)
    return not (accident.kind == "structure" and is_trim) and scene.looks_different(scene.twins[node].box, node.box)


def _is_bare(node: Node) -> bool:
    """A link, button or field as the browser draws it when no rule matches."""
    return node.control and (node.ink == "#0000ee" or node.style.get("border-style") in ("outset", "inset"))


def _is_unlike_its_form(scene: Scene, node: Node) -> bool:
    """A new field with no class, among fields that have theirs and one look. A reset may hide the browser's own."""
    if not (node.made and node.is_field and not node.classes and (form := node.form)):
        return False
    peers = [one for one in form.subtree() if one.is_field and one.tag == node.tag and scene.twin(one)]
    looks = {_frame(one) for one in peers}
    return len(looks) == 1 and all(one.classes for one in peers) and _frame(node) not in looks


def _frame(node: Node) -> tuple[str, ...]:
    return tuple(node.style[name] for name in ("border-width", "border-radius", "background-color"))


def _unstyled(scene: Scene) -> Findings:
    olds = [node for node in scene.before.page.nodes if node.seen] if scene.before else []
    usual, has_fields = {node.tag for node in olds if _is_bare(node)}, any(node.is_field for node in olds)
    for node in scene.nodes:
        is_unstyled = (_is_bare(node) and node.tag not in usual) or _is_unlike_its_form(scene, node)
        if not is_unstyled or scene.rules(node) or node.inline:
            continue
        twin = scene.twin(node)
        is_meant_to_match = has_fields if node.is_field else node.classes and node.parent and not node.parent.made
        if twin.framed if twin else node.made and is_meant_to_match:
            description = f"{name(node)} has the browser's default look: none of the page's styles reach it."
            fix = "It must look like the page's own of its kind, whose rules do not reach it where it is."
            yield Fault(node, description, fix, scene.cause(node))
