"""A text, control or icon that its box, a `clip-path` or the page's edge cuts off, with no way to see the rest."""

import re

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.advice import fitting
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import State
from visionqa.engine.measure.cuts import Cut, bounds, cut_of
from visionqa.engine.measure.legibility import is_exempt, is_moving
from visionqa.engine.measure.reach import OFFSET, asks
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node, sides
from visionqa.engine.measure.things import SIDES, Thing, is_card, things

CAROUSEL = re.compile(r"carousel|slide|swiper|slick|marquee|ticker|splide|glide|track", re.I)  # libraries' classes
PARKED_PX = 800


@check(DefectType.TEXT_UNREADABLE, DefectType.LAYOUT_BROKEN, order=540, needs=[], symptom_of=["scroll_lock"])
def find(scene: Scene) -> Findings:
    found = [thing for node in scene.page.nodes for thing in things(node).values() if _is_content(scene, thing)]
    told = set()  # a text speaks for the pictures and boxes that are cut off with it
    for thing in sorted(found, key=lambda thing: thing.kind != "text"):
        cut = cut_of(thing)
        if cut is None or scene.is_noise(thing.node) or not _is_new(scene, thing, cut):
            continue
        if cut.by is None:
            if not (_has_scrolled_away(scene, thing.node) or _is_put_away(scene, thing.node, cut)):
                yield _off_the_page(scene, thing, cut)
        elif not (_is_shortened(scene, thing, cut, cut.by) or _can_be_reached(scene, thing, cut, cut.by)):
            if thing.kind == "text":
                told.add(cut.by)
            if thing.kind == "text" or cut.by not in told:
                yield _cut_off(scene, thing, cut, cut.by)


def _is_content(scene: Scene, thing: Thing) -> bool:
    """Cards and decorations are cropped by design, and a field with room for a letter scrolls what is typed."""
    node = thing.node
    if thing.kind == "text":
        is_typed = node.is_field and (node.carrier == "value" or node.tag != "input")
        return _has_no_room(node) or not (is_typed or is_exempt(node))
    if scene.before is None or node.tilted or node.pseudo.get(thing.part, {}).get("content") == '""':
        return False
    if thing.kind == "box":
        return not is_card(node) and bool(node.control or thing.is_ornament or (node.text and node.block is node))
    return thing.kind == "icon" or (node.tag == "img" and not node.positioned)


def _has_no_room(node: Node) -> bool:
    return (
        node.is_field and node.box.width - sum(sides(node.style["padding"])[1::2]) < node.font_size / 2 < node.box.width
    )


def _is_new(scene: Scene, thing: Thing, cut: Cut) -> bool:
    if scene.before is None and (cut.by is None or cut.is_shape):
        return False
    twin = scene.twins.get(thing.node)
    old = things(twin).get(thing.part) if twin else None
    if old and (was := cut_of(old)) and (was.share < 0.5 or not cut.is_whole):
        return False
    block = thing.node.block
    is_the_rest = block is not thing.node and any(part.seen_words for part in block.subtree())
    # What is new and wholly out of sight is `unseen_element`'s.
    return not cut.is_whole or is_the_rest or scene.former(thing) is not None


def _is_shortened(scene: Scene, thing: Thing, cut: Cut, box: Node) -> bool:
    """Whether the cut is a design: a crop, a box that is shut, or text that shows that there is more."""
    node = thing.node
    between = [above for above in node.lineage() if box.contains(above)]
    if _has_no_room(node):
        return False
    is_crop = thing.kind == "picture" and not cut.is_whole and _was_reframed(scene, between)
    if is_crop or not (box.seen and box.extent) or _is_drawn_twice(thing, cut):
        return True
    if scene.before and any(above.control and above.framed and not is_card(above) for above in node.lineage()):
        return False  # a button says what it does in full
    is_on_a_line = min(cut.piece.room_in(node.clip)[1::2]) > -3 and not node.block.style["display"].endswith(
        ("flex", "grid")
    )
    return (is_on_a_line and node.block.style.get("text-overflow") == "ellipsis") or any(
        above.style.get("-webkit-line-clamp", "none") != "none"
        or above.style["mask-image"] != "none"
        or "gradient" in above.pseudo.get("::after", {}).get("background-image", "")
        for above in between
    )


def _was_reframed(scene: Scene, nodes: list[Node]) -> bool:
    """Otherwise the picture stands out of its box as it did, and only `overflow` is new."""
    twins = [scene.twin(node) for node in nodes]
    return any(
        twin is None or node.box.rounded()[2:] != twin.box.rounded()[2:]
        for node, twin in zip(nodes, twins, strict=True)
    ) or asks(scene, nodes[:-1], OFFSET)


def _is_drawn_twice(thing: Thing, cut: Cut) -> bool:
    """Two-tone headings, ratings and progress bars lay a part of one copy over another."""
    node = thing.node
    near = [*node.lineage()][:3]
    if node.text and any(node.text in style.get("content", "") for one in near for style in one.pseudo.values()):
        return True
    copies = [other for part in near[-1].subtree()[:100] if part.text == node.text for other in things(part).values()]
    return any(
        one.node is not node and one.kind == thing.kind and cut.piece.share_inside(one.box) > 0.5 for one in copies
    )


def _can_be_reached(scene: Scene, thing: Thing, cut: Cut, box: Node) -> bool:
    """It slides into view, or the fold opens: by a new control next to it, by a click on it, or under the pointer."""
    between = [above for above in thing.node.lineage() if box.contains(above)]
    may_slide = cut.is_whole or min(cut.piece.room_in(box.box)[::2]) < -1
    if is_moving(between[:-1]) or (may_slide and any(CAROUSEL.search(" ".join(one.classes)) for one in between)):
        return True
    opening = [rule for rule in scene.applied.rules if {"max-height", "height", "overflow-y"} & set(rule.properties)]
    if box.own_handler or any(rule.awaits_user and box.index in rule.in_a_state for rule in opening):
        return True
    return not box.control and any(
        (part.control or part.tag == "label")
        and part.seen
        and not (scene.twin(part) or part.is_related(thing.node))
        and (part.index >= box.end or part.positioned or bool(scene.before and part.handler))
        and part.box.distance(box.box) < 2 * part.box.height
        for part in [*box.lineage()][:3][-1].subtree()
    )


def _has_scrolled_away(scene: Scene, node: Node) -> bool:
    """Whether it should have stayed is for `pinned` to say."""
    state = scene.get(State)
    is_fixed = any(above.style["position"] == "fixed" for above in node.lineage())
    return state is not None and state.attempt.verb == "scroll" and not is_fixed


def _is_put_away(scene: Scene, node: Node, cut: Cut) -> bool:
    """A drawer, a skip link and what lies at `left: -999px` are meant to be out of sight, and count as removals."""
    if is_moving(above for above in node.lineage() if above.box.width > node.page.screen.width):
        return True
    parked = [above for above in node.lineage() if above.positioned and not above.seen and asks(scene, [above], OFFSET)]
    waiting = {index for rule in scene.applied.rules for index in rule.in_a_state}
    comes_back = any(scene.applied.interactive or one.layer >= 0 or one.index in waiting for one in parked)
    is_far = cut.piece.distance(node.page.area) > PARKED_PX
    is_pulled_up = node.layer < 0 and cut.piece.y < 0  # the page's own scripts slide things only sideways
    return cut.is_whole and (comes_back or is_far or (scene.cause(node) is None and not is_pulled_up))


def _weight(thing: Thing, cut: Cut) -> float:
    """A control speaks for the rest, and then a text."""
    return 4 * any(above.control for above in thing.node.lineage()) + 2 * (thing.kind == "text") + (not cut.is_whole)


def _off_the_page(scene: Scene, thing: Thing, cut: Cut) -> Fault:
    depth, edge = min(zip(cut.piece.room_in(bounds(thing.node)), SIDES, strict=True))
    cause = scene.cause(thing.node)
    mover = cause.node if cause else thing.node
    fix = fitting(mover)
    if edge in ("top", "bottom"):
        fix = f"All of {selector(mover)} must be on the screen, or within reach by scrolling."
    description = f"{thing} lies {-depth:.0f} px past the {edge} edge, where no one can scroll."
    return Fault(thing.node, description, fix, cause, weight=_weight(thing, cut), type=DefectType.LAYOUT_BROKEN)


def _cut_off(scene: Scene, thing: Thing, cut: Cut, by: Node) -> Fault:
    node, box = thing.node, selector(by)
    what = next((f'"{word.text}"' for word in node.words if word.box == cut.piece), "it")
    fix, cause = f"All of {selector(node)} must show: it must fit in {box}, or that must make room.", scene.cause(node)
    if cut.is_shape:
        box = f"the `clip-path` of {box}"
    description = f"{thing} is cut off by {box}: {cut.share:.0%} of {what} shows, and all of it should."
    kind = None if thing.kind == "text" else DefectType.LAYOUT_BROKEN
    return Fault(node, description, fix, cause, box=by.box, weight=_weight(thing, cut), type=kind, other=by)
