"""Boxes that were of one size and no longer are, and things that were squeezed or blown up unasked."""

import re
from itertools import pairwise

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import relations
from visionqa.engine.measure.reach import BULK, FLOW, HEIGHT, SCALE, WIDTH, asks
from visionqa.engine.measure.relations import EXACT_PX, Pair, count_lines
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import NOTICEABLE_PX, TOUCHING_PX, Thing, is_card, solid

SQUEEZED = 0.6  # of its former width
NARROWEST_EMS = 5
RESIZING = WIDTH | HEIGHT | FLOW | SCALE | BULK
SHRINKING = RESIZING - {"min-width", "min-height"}


@check(
    DefectType.LAYOUT_BROKEN,
    order=670,
    symptom_of=["collapse", "spill", "overlap", "clipped_text", "page_overflow", "stretched_image"],
    compares_peers=True,
)
def find(scene: Scene) -> Findings:
    for thing in scene.things:
        old = scene.former(thing)
        if (
            harm := _cramped(scene, thing.node, old.node if old else None)
            if thing.part == thing.kind == "text"
            else _resized(scene, thing, old)
        ):
            node = thing.node.block if thing.kind == "text" else thing.node
            formerly = f", where it was {(scene.twin(node) or node).box.width:.0f} px" * bool(scene.twin(node))
            fix = f"{selector(node)} must have a size that suits what it holds, as in the control."
            description = f"{thing} {harm}: it is {node.box.width:.0f} px wide{formerly}."
            yield Fault(thing.node, description, fix, scene.cause(thing.node), weight=1e3)
    for pair in scene.remember(relations.row_mates):
        yield from _unequal(scene, pair, "height", _may_differ_in_height(scene, pair))
        if is_card(pair.first):
            yield from _unequal(scene, pair, "width", relations.is_rearranged(scene, pair, WIDTH | FLOW))
    for pair in scene.remember(relations.column_mates):
        if pair.first.is_field or pair.second.is_field:
            yield from _unequal(scene, pair, "width", _may_differ_in_width(scene, pair))


def _unequal(scene: Scene, pair: Pair, side: str, asked: bool) -> Findings:
    was, had, now, has = (
        getattr(node.box, side) for node in (pair.old_first, pair.old_second, pair.first, pair.second)
    )
    if asked or abs(was - had) > EXACT_PX or abs(now - has) <= NOTICEABLE_PX or relations.is_featured(scene, pair):
        return
    boxes = [solid(node) for node in (pair.first, pair.second)]
    if (
        not all(box and scene.shows(box) for box in boxes)
        or relations.is_reflowed(scene, pair)
        or abs(now - has) <= relations.tolerance(pair)
    ):
        return
    if abs(has - had) > abs(now - was):
        pair, now, has = pair.swapped(), has, now
    description = (
        f"{name(pair.first)} had the {side} of {name(pair.second)}, and now has {now:.0f} px to its {has:.0f} px; "
        f"they may differ by {NOTICEABLE_PX} px."
    )
    fix = f"{selector(pair.first)} and {selector(pair.second)} must have the same {side}, with nothing cut off."
    cause = relations.cause_within(scene, pair)
    yield Fault(pair.first, description, fix, cause, weight=abs(now - has), other=pair.second)


def _may_differ_in_height(scene: Scene, pair: Pair) -> bool:
    """One button may be made to outweigh another. A field and its button, or boxes that touch, read as one piece."""
    both = (pair.first, pair.second)
    if pair.first.is_field or pair.second.is_field:
        return pair.first.box.distance(pair.second.box) > pair.first.box.height or pair.first.tag == "textarea"
    if pair.first.is_picture and is_card(pair.first) and pair.paths[0][-1].extent != pair.first.box:
        return False  # what follows it in its card would be out of line
    if is_card(pair.first):
        return asks(scene, both, HEIGHT) and not all(asks(scene, [node], HEIGHT) for node in both)
    is_joined = pair.old_first.box.distance(pair.old_second.box) < TOUCHING_PX
    has_new_part = any(part.seen and scene.twin(part) is None for node in both for part in node.subtree())
    singled_out = asks(scene, both[:1], HEIGHT | BULK | SCALE) != asks(scene, both[1:], HEIGHT | BULK | SCALE)
    return not is_joined and (has_new_part or singled_out or count_lines(pair.first) == count_lines(pair.second))


def _may_differ_in_width(scene: Scene, pair: Pair) -> bool:
    """A field may be made shorter than the others, but not stick out beyond them."""
    sticks_out = any(
        node.parent and min(node.box.room_in(node.parent.box)[::2]) < -NOTICEABLE_PX
        for node in (pair.first, pair.second)
    )
    has_company = any(
        len(max(relations.lines(relations.items(node)), key=len, default=[])) > 1
        for node in (*pair.paths[0][1:], *pair.paths[1][1:], pair.shared[0])
    )
    return not sticks_out and (has_company or relations.is_rearranged(scene, pair, WIDTH | FLOW | SCALE))


def _cramped(scene: Scene, node: Node, twin: Node | None) -> str:
    if _breaks_a_word(node) and not (twin and _breaks_a_word(twin)) and not asks(scene, node.lineage(), {"hyphens"}):
        return "breaks in the middle of a word"
    width, lines, before = node.block.box.width, _own_lines(node), _own_lines(twin) if twin else 1
    if lines <= before or node.tilted:
        return ""
    is_narrower = twin is None or width <= twin.block.box.width * SQUEEZED
    if is_narrower and width < NARROWEST_EMS * node.font_size and lines >= 4:
        return "breaks into scraps"
    control = next((above for above in node.lineage() if above.control and not is_card(above)), None)
    is_label = control is not None and before == 1 and not (control.block is not control and control.block.words)
    if twin and is_label and relations.is_in_a_bar(twin):
        return "no longer fits on one line of its bar"
    is_button = is_label and control is not None and control.framed and not control.edited
    is_bystander = twin and twin.text == node.text and not asks(scene, node.lineage(), SHRINKING | {"font-family"})
    return "is squeezed by what is beside it" if is_bystander and (is_narrower or is_button) else ""


def _own_lines(node: Node) -> int:
    return len({round(word.baseline) for word in node.words})


def _resized(scene: Scene, thing: Thing, old: Thing | None) -> str:
    node = thing.node
    if old and thing.is_control and _is_stretched(scene, node, old.node):
        return f"is stretched from {old.box.height:.0f} to {node.box.height:.0f} px high by what is beside it"
    if thing.part != "box" or (thing.kind == "box" and not node.is_field):
        return ""
    if old is None:
        line = next((above for above in node.lineage() if above.words), None)
        is_unsized = (
            node.tag == "svg" and node.made and thing.kind == "picture" and not asks(scene, [node], WIDTH | HEIGHT)
        )
        return "has no size of its own, and dwarfs its text" if is_unsized and line and line is node.parent else ""
    growth = thing.box.width / old.box.width
    if growth < SQUEEZED and node.source == old.node.source and not asks(scene, node.lineage(), SHRINKING):
        return "is squeezed by what is beside it"
    # A rule that suits the large things that it matches was not written for an icon among them.
    others = [scene.twin(scene.page.nodes[index]) for rule in scene.rules(node) for index in rule.nodes[:100]]
    is_among_larger = any(other and other.box.width > old.box.width / SQUEEZED**2 for other in others)
    is_caught = is_among_larger or not asks(scene, node.lineage(), RESIZING)
    return (
        "is blown up"
        if growth > 1 / SQUEEZED**2 and is_caught and not is_card(old.node) and thing.kind != "box"
        else ""
    )


def _is_stretched(scene: Scene, node: Node, twin: Node) -> bool:
    """An item of a flex or grid row takes the height of the highest."""
    if twin.box.height > node.box.height * SQUEEZED or is_card(twin) or asks(scene, node.subtree(), RESIZING):
        return False
    is_as_it_was = all(scene.twin(part) for part in node.subtree() if part.seen) and node.wording() == twin.wording()
    is_item = node.parent is not None and "gap" in node.parent.style and not relations.is_in_a_bar(twin)
    return is_item and is_as_it_was and count_lines(node) == count_lines(twin)


def _breaks_a_word(node: Node) -> bool:
    """Such a word is listed once for each line. Other scripts, and addresses, break anywhere by right."""
    halved = [a.text for a, b in pairwise(node.words) if a.text == b.text and a.baseline < b.baseline]
    return any(re.fullmatch("[A-Za-z]{2,13}", word) and f"{word} {word}" not in node.text for word in halved)
