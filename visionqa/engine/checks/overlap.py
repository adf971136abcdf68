"""Things that lie over each other, where the control keeps them apart."""

from collections.abc import Iterator

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.dialogs import belongs_to_dialog
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure import colour
from visionqa.engine.measure.legibility import is_exempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node, pixels
from visionqa.engine.measure.things import NOTICEABLE_PX, Thing, is_card, is_placed, solid

MOST_SHARE = 0.2  # of the smaller letter's height
MOST_SHARE_WITHOUT_A_CONTROL = 0.5
FAINT = 0.25  # a watermark behind a heading is meant to be there


@check(DefectType.LAYOUT_BROKEN, order=650, needs=[], symptom_of=["cramped_text"])
def find(scene: Scene) -> Findings:
    limit = MOST_SHARE if scene.before else MOST_SHARE_WITHOUT_A_CONTROL
    things = [
        thing for thing in scene.things if (scene.before or thing.part == thing.kind == "text") and _counts(thing)
    ]
    for first, second, shared in _meetings(things, limit):
        olds = [old for thing in (first, second) if (old := scene.former(thing)) and _counts(old)]
        if any(was.area > shared.area / 2 or not first.is_solid for _, _, was in _meetings(olds, limit / 2)):
            continue
        harms = _is_struck(scene, first, second) if first.is_solid else _is_garbled(scene, first, second)
        hidden = any(belongs_to_dialog(scene, one.node) or _is_covered(scene, one) for one in (first, second))
        hidden |= scene.has_popped_up(first.node) != scene.has_popped_up(second.node)
        if harms and not hidden and scene.shows(first) and scene.shows(second):
            yield _fault(scene, first, second, shared)


def _counts(thing: Thing) -> bool:
    node = thing.node
    if thing.is_solid:
        return node.style["display"] != "inline" or node.control or node.is_picture
    style = node.pseudo.get(thing.part)
    if style and style.get("content") != '""':
        is_watermark = pixels(style["font-size"]) > 2 * pixels(node.style["font-size"])
        return not is_watermark and float(style["opacity"]) * colour.alpha(style["color"]) > FAINT
    return node.opacity * max(colour.alpha(node.ink), node.blended) > FAINT and not is_exempt(node)


def _meetings(things: list[Thing], limit: float) -> Iterator[tuple[Thing, Thing, Box]]:
    """Each pair once, with a solid first if it has one."""
    rank = {thing: (not thing.is_solid, number) for number, thing in enumerate(things)}
    pieces = [
        (box, thing) for thing in things for piece in thing.pieces if (box := piece.intersection(thing.shown)).area
    ]
    index, found = BoxIndex(pieces), set()
    for box, thing in pieces:
        for other_box, other in index.touching(box):
            if rank[other] <= rank[thing] or (thing, other) in found or not _can_meet(thing, other):
                continue
            shared = box.intersection(other_box)
            least = max(2, min(box.height, other_box.height) * limit)
            if thing.is_solid:  # an edge through small letters shows sooner than two boxes that meet
                least = min(least, NOTICEABLE_PX) if other.kind == "text" else NOTICEABLE_PX
            if shared.height > least and shared.width > (NOTICEABLE_PX if thing.is_solid else min(least, 3)):
                found.add((thing, other))
                yield thing, other, shared


def _can_meet(first: Thing, second: Thing) -> bool:
    """A box holds its own content, a block's lines are `cramped_text`'s, and fixed things scroll past the rest."""
    one, other = first.node, second.node
    if first.is_solid:
        is_own = one.is_related(other) and not (first.is_ornament and second.kind == "text")
        return not is_own and one.layer == other.layer
    if (one.block is other.block and not (first.is_ornament or second.is_ornament)) or (one.tilted and other.tilted):
        return False
    flowing, floating = sorted((one, other), key=lambda node: node.layer)
    if one.layer == other.layer or any(above.filled and above.layer >= 0 for above in floating.lineage()):
        return one.layer == other.layer
    return flowing.layer >= 0 or not flowing.page.scrolls or flowing.box.bottom < flowing.page.screen.height / 4


def _is_garbled(scene: Scene, first: Thing, second: Thing) -> bool:
    """Whether ink over ink does harm. Icons are stacked and carry counts on purpose, and lettering has two tones."""
    icon, text = sorted((first, second), key=lambda thing: thing.kind)
    if text.kind == "icon":
        are_strangers = not icon.node.is_related(text.node) and _owner(icon.node) is not _owner(text.node)
        return are_strangers and bool(scene.former(icon) or scene.former(text))
    if icon.kind == "icon":
        return len(text.node.text) > 3 and text.box.share_inside(icon.box) < 0.9
    is_two_tone = any(thing.node.style["clip-path"] != "none" or thing.is_ornament for thing in (first, second))
    return not (is_two_tone and first.node.text == second.node.text)


def _owner(node: Node) -> Node | None:
    return next((above for above in node.lineage() if above.control), node.parent)


def _is_struck(scene: Scene, box: Thing, other: Thing) -> bool:
    """Nothing in the flow should meet. What is placed may lie on a picture or a corner, but not on everything."""
    one, two = box.node, other.node
    is_inside = max(box.box.share_inside(other.box), other.box.share_inside(box.box)) > 0.9
    path = [*one.below(two), *two.below(one)]
    if not (box.anchor or other.anchor or any(_is_layered(node, path, is_inside) for node in path)):
        return True
    if other.is_solid:
        are_cards = is_card(one) and one.classes[:1] == (two.classes[:1] or None) and one.scale == two.scale
        are_peers = are_cards or (box.is_control and other.is_control)
        return are_peers and not is_inside and bool(one.wording() and two.wording())
    if other.kind == "icon":
        old = scene.former(other)
        is_over = box.anchor and not is_card(one) and other.box.share_inside(box.box) > 0.5
        return bool(old and is_over and scene.looks_different(old.box, other.box))
    if any(map(solid, two.below(one))) or one.tilted:
        return False  # the text is on a ground of its own
    if box.kind == "picture":
        return not (is_inside or one.positioned)  # a caption lies wholly on its picture
    if one.is_field and not box.anchor:
        return one.framed and not is_inside  # a unit or a button may lie in it, but not across its edge
    return bool(box.is_ornament or one.wording()) and not (is_inside and is_card(one) and not scene.former(other))


def _is_layered(node: Node, path: list[Node], is_inside: bool) -> bool:
    """Boxes reach under a float that comes before them, and the cells of a grid may be stacked."""
    floats_first = node.style["float"] != "none" and any(other.index >= node.end for other in path)
    in_a_grid = node.parent is not None and node.parent.style["display"].endswith("grid")
    return is_placed(node) or (is_inside and (floats_first or in_a_grid))


def _is_covered(scene: Scene, thing: Thing) -> bool:
    """Behind something else, as the slides of a stack are. If that is new, `covered_text` reports it."""
    covers = (scene.after.covers.get((thing.node.index, word)) for word in thing.node.seen_words)
    return thing.kind == "text" and any(cover and cover.now for cover in covers)


def _fault(scene: Scene, first: Thing, second: Thing, shared: Box) -> Fault:
    causes = [(cause, thing) for thing in (first, second) if (cause := scene.cause(thing.node))]
    # The one that changed, or that has the nearer change, is the one to move.
    cause, mover = max(causes, key=lambda pair: (pair[0].node.positioned, pair[0].node.index), default=(None, first))
    if first.node is second.node:
        mover = first if first.is_ornament else second
    other = second if mover is first else first
    depth = min(shared.width, shared.height)
    fix = f"{selector(mover.node)} and {selector(other.node)} must be clear of each other, and both must show."
    if mover.node is other.node:
        fix = f"{selector(mover.node)} must have room for both its {mover.kind} and its {other.kind}."
    struck = f"its own {other.kind}" if mover.node is other.node else other
    description = f"{mover} runs into {struck}: they overlap by {depth:.0f} px, and should keep clear of each other."
    return Fault(mover.node, description, fix, cause, box=shared.grown(12), weight=shared.area, other=other.node)
