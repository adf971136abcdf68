"""Things that had room between them, or to the edge of their box or the screen, and now touch."""

import math

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure.legibility import is_moving
from visionqa.engine.measure.reach import SPACING, asks
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import pixels, sides
from visionqa.engine.measure.things import (
    NOTICEABLE_PX,
    SIDES,
    TOUCHING_PX,
    Thing,
    holder,
    is_card,
    is_placed,
    solid,
    things,
)


@check(
    DefectType.SPACING_ISSUE, order=745, symptom_of=["collapse", "spill", "overlap", "clipped_text", "page_overflow"]
)
def find(scene: Scene) -> Findings:
    shown = [thing for thing in scene.things if not thing.node.tilted and thing.shown.area > thing.box.area / 2]
    pieces = [(piece, thing) for thing in shown for piece in thing.pieces]
    index, told = BoxIndex(pieces), set()
    for box, thing in pieces:
        for other_box, other in index.touching(box.grown(TOUCHING_PX)):
            if other.node.index <= thing.node.index or (thing, other) in told or box.distance(other_box) < -2:
                continue
            if _face_each_other(box, other_box) and _should_be_apart(scene, thing, other, box, other_box):
                told.add((thing, other))
                description = f"{thing} and {other} touch; they need at least 2 px between them."
                fix = f"There must be space between {selector(thing.node)} and {selector(other.node)}."
                cause = scene.cause(other.node) or scene.cause(thing.node)
                yield Fault(thing.node, description, fix, cause, other=other.node)
    for thing in shown:
        if thing.part == thing.kind == "text":
            yield from _at_the_edge(scene, thing)


def _face_each_other(first: Box, second: Box) -> bool:
    shared = first.grown(TOUCHING_PX).intersection(second)
    return shared.height > min(first.height, second.height) / 2 or shared.width > min(first.width, second.width) / 2


def _should_be_apart(scene: Scene, first: Thing, second: Thing, box: Box, other_box: Box) -> bool:
    one, two = first.node, second.node
    path = [*one.below(two), *two.below(one)]
    if (first.is_solid and one.contains(two)) or first.anchor or second.anchor or any(n.positioned for n in path):
        return False
    olds = [old for thing in (first, second) if (old := scene.former(thing))]
    had_room = len(olds) == 2
    if had_room and min(a.distance(b) for a in olds[0].pieces[-50:] for b in olds[1].pieces[:50]) < 2 * TOUCHING_PX:
        return False
    if not (olds and (scene.cause(one) or scene.cause(two)) and scene.shows(first) and scene.shows(second)):
        return False
    is_across = max(other_box.x - box.right, box.x - other_box.right) >= -2
    if first.is_solid and second.is_solid:
        return _are_not_one_piece(scene, first, second, is_across, had_room)
    if first.is_solid or second.is_solid:
        block, ink = (first, second) if first.is_solid else (second, first)
        is_highlight = block.node.style["display"] == "inline" and not sides(block.node.style["padding"])[1]
        is_choice = ink.kind == "icon" and ink.node.tag == "input"
        is_bare = is_choice or (ink.kind == "text" and not any(map(solid, ink.node.below(block.node))))
        return is_bare and not (is_highlight and block.kind == "box") and (is_across or had_room)
    if "icon" in (first.kind, second.kind):
        return is_across and had_room and first.kind != second.kind
    # A price and its unit are written as one, and so are the parts of a word.
    words = [word for word in (*one.words, *two.words) if word.box in (box, other_box)]
    texts = [word.text for word in sorted(words, key=lambda word: word.box.x)]
    is_new_word = len(texts) == 2 and texts[-1][0].isupper() and texts[0][-1].isalnum()
    return is_across and min(map(len, texts), default=0) >= 3 and (had_room or is_new_word)


def _are_not_one_piece(scene: Scene, first: Thing, second: Thing, is_across: bool, had_room: bool) -> bool:
    """Bands, tiles and segments are joined on purpose. Round corners that meet show that these were not."""
    one, two = both = first.node, second.node
    if any(map(is_placed, both)) or all(map(_has_its_grounds_colour, (first, second))):
        return False
    rounded = [" " not in (radius := node.style["border-radius"]) and pixels(radius) > 2 for node in both]
    if all(rounded) or (any(rounded) and (first.is_control or second.is_control) and not is_across):
        return True
    around = [*one.below(two), *two.below(one), *[node for node in one.lineage() if node.contains(two)][:1]]
    is_closed_up = is_across and (one.is_field or two.is_field or (had_room and asks(scene, around, SPACING)))
    is_joined = is_closed_up or asks(scene, both, {"border-radius"})
    return first.is_control and second.is_control and not (is_joined or is_card(one))


def _has_its_grounds_colour(box: Thing) -> bool:
    """As the rows of a list have. Their ends may show, where the list's do, but no line between them."""
    style, ground = box.node.style, holder(box)
    is_flat = style["border-width"] == "0px" and style["box-shadow"] == style["background-image"] == "none"
    return is_flat and ground is not None and ground.node.style["background-color"] == style["background-color"]


def _room(text: Thing) -> tuple[float, ...]:
    """To each side of the box that it is in, or else to the sides of the screen."""
    if frame := holder(text):
        return text.box.room_in(frame.box)
    left, _, right, _ = text.box.room_in(text.node.page.screen)
    return left, math.inf, right, math.inf


def _keeps_its_distance(scene: Scene) -> bool:
    texts = [things(node).get("text") for node in scene.before.page.nodes if node.seen_words] if scene.before else []
    return not any(text and text.node.page.screen.x <= text.box.x < TOUCHING_PX for text in texts)


def _at_the_edge(scene: Scene, text: Thing) -> Findings:
    node, frame, old, room = text.node, holder(text), scene.former(text), _room(text)
    tight = [side for side, space in enumerate(room) if -3 <= space < TOUCHING_PX]
    if not tight or node.scroller not in (-1, scene.page.main_scroller) or is_moving(node.lineage()):
        return
    path = node.below(frame.node if frame else scene.page.nodes[0])
    if old and holder(old) is (frame and scene.former(frame)) and (holder(old) or not frame):
        # Ragged lines come near their far edge by chance.
        has_far_edge = frame and (frame.is_control or asks(scene, [*path, frame.node], {"padding"}))
        tight = [side for side in tight if _room(old)[side] > NOTICEABLE_PX and (side != 2 or has_far_edge)]
    else:
        # With no past to go by, only the side counts at which a sentence starts, on a page that keeps its distance.
        is_plain = not frame or frame.node.style["background-image"] == "none"
        counts = is_plain and len(node.words) > 4 and scene.remember(_keeps_its_distance)
        tight = [side for side in tight if side == 0 and counts]
    is_at_the_screen = frame is None or frame.box.width >= scene.page.screen.width
    cause = scene.cause(node)
    if tight and cause and not any(map(is_placed, path)) and (is_at_the_screen or (frame and scene.shows(frame))):
        edge = selector(frame.node) if frame else "the screen"
        description = f"{text} is {max(room[tight[0]], 0):.0f} px from the edge of {edge}; at least 2 px is required."
        fix = f"The text must keep its distance from the {SIDES[tight[0]]} edge of {edge}."
        yield Fault(node, description, fix, cause, other=frame.node if frame else None)
