"""Eases a declaration that keeps something from growing, wrapping, showing or being used."""

import re
from collections.abc import Iterator
from dataclasses import replace

from visionqa.engine.measure.legibility import LARGE_PX
from visionqa.engine.measure.snapshot import Node, pixels, sides
from visionqa.engine.measure.things import SIDES
from visionqa.engine.repair.edits.writing import px
from visionqa.engine.repair.sheet import Declaration
from visionqa.engine.repair.source import Edit, Splice, edit
from visionqa.engine.repair.suspects import Case, pseudo_of

OUT_OF_ROOM = {
    "clipped_text",
    "spill",
    "overlap",
    "page_overflow",
    "covered_text",
    "covered_control",
    "sizes",
    "collapse",
    "clearance",
}
# These are a means, and seldom what was asked for. By property: the values, and the faults that they bring.
MEANS = {
    "white-space": ("nowrap|pre", OUT_OF_ROOM),
    "text-wrap": ("nowrap", OUT_OF_ROOM),
    "overflow(-[xy])?": ("hidden|clip|auto", {"clipped_text", "unseen_element", "scroll_lock", "behaviour", "pinned"}),
    "word-break|overflow-wrap": ("break-all|anywhere", {"sizes"}),
    "pointer-events": ("none", {"covered_control", "behaviour"}),
    "z-index": (r"-?\d+", {"covered_control", "covered_text", "overlap", "unseen_element", "behaviour"}),
    "position": ("relative|fixed", {"pinned", "scroll_lock"}),
    "will-change|contain|isolation": (".*", {"pinned", "covered_control", "covered_text", "clipped_text"}),
    "outline(-style|-width)?|box-shadow": ("none|0(px)?", {"behaviour"}),
}
LENGTH = re.compile(r"[\d.]+(px|r?em|ch|vw|vh)")
SHORTER = 1.1  # by less, a height was not meant to make a thing shorter
RIGID = re.compile(r"none|(\d+) 0 (\S+)")
ONLY_IMAGES = re.compile(r"(url|[\w-]+-gradient)\(.*\)", re.S)


def easing(case: Case) -> Iterator[Edit]:
    for one in case.declarations:
        yield from _grown(case, one)
        yield from _reworded(case, one)
    yield from (edit(one.removed()) for one in case.declarations if _is_a_means(case, one))


def unwrapped(case: Case) -> list[Splice]:
    """What lets a text wrap, which a smaller size may need as well."""
    return [one.removed() for one in case.declarations if one.name == "white-space" and _is_a_means(case, one)][:1]


def _is_a_means(case: Case, one: Declaration) -> bool:
    is_cropping = one.name.startswith("overflow") and one.rule.get("height", "max-height")
    if is_cropping and "clipped_text" in case.checks and any(map(_lacking_height, case.styled_by(one.rule))):
        return False  # the content would hang out
    if one.name.startswith("overflow") and any(node.tilted for node in case.harmed):
        return False  # a corner ribbon is meant to lose its ends
    return any(
        re.fullmatch(name, one.name) and re.fullmatch(values, one.value) and case.checks & checks
        for name, (values, checks) in MEANS.items()
    )


def _grown(case: Case, one: Declaration) -> Iterator[Edit]:
    nodes = [node for node in case.styled_by(one.rule) if node.seen]
    lacks_room = case.checks & (OUT_OF_ROOM | {"behaviour", "dialogs"})
    if not (lacks_room and LENGTH.fullmatch(one.value)) or pseudo_of(one.rule):
        return
    is_picture = any(node.is_picture for node in nodes)
    if one.name in ("height", "max-height") and not is_picture:
        yield from _taller(case, one, nodes)
    elif one.name == "width":
        if any(
            node.parent and node.box.right > min(node.parent.box.right, node.page.screen.right) + 1 for node in nodes
        ):
            yield edit(*one.rule.setting({"max-width": "100%"}))
            yield edit(*one.rule.setting({"max-width": "100%", "box-sizing": "border-box"}))
        elif not is_picture and case.checks & {"clipped_text", "spill", "sizes", "overlap"}:
            yield edit(one.becomes(one.value, "min-width"))
    elif one.name == "min-width":
        yield edit(one.becomes(f"min({one.value}, 100%)"))


def _taller(case: Case, one: Declaration, nodes: list[Node]) -> Iterator[Edit]:
    """Boxes that were given one height keep one height. One that was made shorter is not let grow back."""
    lacking = max(map(_lacking_height, nodes), default=0)
    is_shortened = all(
        (twin := case.scene.twin(node)) and twin.box.height > node.box.height * SHORTER for node in nodes
    )
    if len(nodes) > 1 and lacking and one.name == "height":
        yield edit(one.becomes(px((pixels(one.value) or nodes[0].box.height) + lacking), "min-height"))
    if one.name == "height" and (not nodes or (lacking and not is_shortened)):
        yield edit(one.becomes(one.value, "min-height"))


def _lacking_height(node: Node) -> float:
    inside = [part for part in node.subtree() if part.drawn and (part is node or not part.positioned)]
    bottoms = [part.box.bottom for part in inside if part is not node]
    bottoms += [word.box.bottom + part.font_size * 0.3 for part in inside for word in part.words]
    lacking = max(bottoms, default=0) + sides(node.style.get("padding", ""))[2] - node.box.bottom
    return lacking if lacking > 2 else 0


def _without_its_resets(case: Case, one: Declaration) -> Iterator[Edit]:
    """The shorthand also wipes the size of a photo, the tick of a box, and the clipping of a gradient to its text."""
    olds = [twin.style for node in case.styled_by(one.rule) if (twin := case.scene.twin(node))]
    if not ONLY_IMAGES.fullmatch(one.value):
        yield from [edit(one.becomes(one.value, "background-color"))] if "is chosen" in case.said else ()
    elif "contrast" not in case.checks or any("text" in style.get("background-clip", "") for style in olds):
        yield edit(one.becomes(one.value, "background-image"))


def _reworded(case: Case, one: Declaration) -> Iterator[Edit]:
    """Another value that does the same job without the harm."""
    name, value, checks = one.name, one.value, case.checks
    largest = max((node.font_size for node in case.harmed), default=0)
    if name == "line-height" and (box := one.rule.get("height")) and 0 < pixels(box.value) < pixels(value):
        yield edit(one.becomes(box.value))
    elif name == "line-height" and checks & {"cramped_text", "overlap", "spill", "clipped_text", "label_centre"}:
        yield edit(one.becomes("1.1" if largest >= LARGE_PX else "1.3"))
    elif name in ("letter-spacing", "word-spacing") and value.startswith("-"):
        yield edit(one.becomes("-0.03em"))
    elif name == "font-size" and "cramped_text" in checks and largest < 12:
        yield edit(one.becomes("11px" if value.endswith("px") else f"max({value}, 11px)"))
    elif name in SIDES and value.startswith("-") and checks & {"clipped_text", "page_overflow"}:
        yield edit(one.becomes("0"))
    elif name == "flex" and (rigid := RIGID.fullmatch(value)) and checks & OUT_OF_ROOM:
        yield edit(*one.rule.setting({"flex": f"{rigid[1] or 0} 1 {rigid[2] or 'auto'}", "min-width": "0"}))
    elif name == "background" and checks & {"stretched_image", "behaviour", "unseen_element", "contrast"}:
        yield from _without_its_resets(case, one)
    elif name == "filter" and one.rule.selector == "body" and len(one.rule.declarations) == 1 and "pinned" in checks:
        yield edit(one.rule.selectors[0].replaced("html"))  # where alone it leaves fixed things fixed
    elif name == "grid-template-columns" and checks & OUT_OF_ROOM and "minmax" not in value:
        yield edit(one.becomes(re.sub(r"[\d.]+(px|r?em|fr)", r"minmax(0, \g<0>)", value)))
    elif name == "width" and re.fullmatch("100(vw|%)", value) and checks & OUT_OF_ROOM:
        yield edit(one.becomes("100%")) if value == "100vw" else edit(*one.rule.setting({"box-sizing": "border-box"}))
    elif name == "background-size" and "stretched_image" in checks:
        yield edit(one.becomes("cover"))
    elif name.startswith("overflow") and value == "hidden" and "pinned" in checks:
        yield edit(one.becomes("clip"))
    elif (name, value) in (("visibility", "hidden"), ("opacity", "0")) and checks & {"gap", "covered_control"}:
        yield replace(edit(one.becomes("none", "display")), changes_content=True)
    elif name == "outline" and one.rule.selector.endswith(":focus") and len(one.rule.declarations) == 1:
        yield edit(*(each.replaced(f"{each.text}:not(:focus-visible)") for each in one.rule.selectors))
