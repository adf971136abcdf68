"""Something that was in line with its row, its column or the middle of its box, and has stepped out unasked."""

from itertools import pairwise

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import relations
from visionqa.engine.measure.reach import FLOW, OFFSET, SIDE, WIDTH, asks, decided
from visionqa.engine.measure.relations import EXACT_PX, Pair, column_offset, likeness, row_offset, seen_box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, sides
from visionqa.engine.measure.things import NOTICEABLE_PX, Thing, face, is_card, solid


@check(
    DefectType.TEXT_MISALIGNED,
    order=720,
    symptom_of=["collapse", "overlap", "clipped_text", "page_overflow"],
    compares_peers=True,
)
def find(scene: Scene) -> Findings:
    small = [pair for pair in relations.neighbours(scene, across=True) if not _has_card(pair)]
    for pair in (*scene.remember(relations.row_mates), *small):
        if row_offset(pair.old_first, pair.old_second) <= EXACT_PX:
            yield from _in_row(scene, relations.culprit_first(scene, pair))
    for pair in (*scene.remember(relations.column_mates), *relations.neighbours(scene, across=False)):
        if column_offset(pair.old_first, pair.old_second) <= EXACT_PX:
            yield from _in_column(scene, relations.culprit_first(scene, pair))
    for parent in scene.nodes:
        if scene.twin(parent) and not parent.words:
            lines = relations.lines(relations.items(parent))
            yield from _new_in_row(scene, lines)
            yield from _off_centre(scene, parent, lines)
    for thing in scene.things:
        if thing.is_ornament and thing.kind == "icon" and (old := scene.former(thing)):
            yield from _off_its_line(scene, thing, old)


def _off_its_line(scene: Scene, mark: Thing, old: Thing) -> Findings:
    """A drawn tick box or bullet is placed by offsets, so it stays when its text moves down."""
    was, now = _drop(old), _drop(mark)
    is_moved = any(one.startswith(mark.part) and "inset" in one for one in decided(scene, mark.node))
    is_centred = abs(mark.box.centre[1] - mark.node.box.centre[1]) <= EXACT_PX  # on all of its lines
    if was is None or now is None or is_moved or is_centred or abs(was) > NOTICEABLE_PX:
        return
    if abs(now) > max(2 * NOTICEABLE_PX, mark.box.height / 2) and scene.shows(mark):
        description = f"{mark} was level with its first line, and is now {abs(now):.0f} px off it."
        fix = f"{mark.part} of {selector(mark.node)} must be level with its first line."
        yield Fault(mark.node, description, fix, scene.cause(mark.node), weight=abs(now))


def _drop(mark: Thing) -> float | None:
    first = next((word for part in mark.node.subtree() for word in part.seen_words), None)
    return mark.box.centre[1] - first.box.centre[1] if first else None


def _has_card(pair: Pair) -> bool:
    return any(map(is_card, (pair.first, pair.second, pair.old_first, pair.old_second)))


def _in_row(scene: Scene, pair: Pair) -> Findings:
    offset = row_offset(pair.first, pair.second)
    if offset <= NOTICEABLE_PX or relations.is_featured(scene, pair) or _may_lie_as_it_falls(scene, pair):
        return
    if offset > (allowed := relations.tolerance(pair)) and not relations.is_reflowed(scene, pair):
        yield _step(scene, pair, allowed)


def _may_lie_as_it_falls(scene: Scene, pair: Pair) -> bool:
    """The texts of cards may lie as they fall. Their buttons and pictures may not, nor their main line."""
    path, other = pair.paths
    if solid(pair.first) or path[-1] is pair.first or face(path[-1]) is pair.first or asks(scene, path, OFFSET):
        return False
    is_largest = pair.first.font_size >= max(node.font_size for node in path[-1].subtree())
    gained = [any(node.seen and not scene.twin(node) for node in card.subtree()) for card in (path[-1], other[-1])]
    return not (is_largest and gained[0] != gained[1])


def _step(scene: Scene, pair: Pair, allowed: float) -> Fault:
    offset = seen_box(pair.first).y - seen_box(pair.second).y
    description = (
        f"{name(pair.first)} is {abs(offset):.0f} px {'lower' if offset > 0 else 'higher'} than {name(pair.second)} "
        f"beside it; at most {allowed:.0f} px is allowed."
    )
    fix = f"{selector(pair.first)} and {selector(pair.second)} must be level again wherever they are side by side."
    cause = relations.cause_within(scene, pair)
    return Fault(pair.first, description, fix, cause, weight=abs(offset), other=pair.second)


def _new_in_row(scene: Scene, lines: list[list[Node]]) -> Findings:
    """What joins one of its own sort in a row takes on that one's line."""
    for one, other in (pair for line in lines for pair in pairwise(line)):
        olds = [twin for node in (one, other) if (twin := scene.twin(node))]
        first, second = face(one), face(other)
        alike = one.classes[:1] == (other.classes[:1] or None) or (likeness(first) or 0) == likeness(second)
        if not (olds and alike) or (olds[1:] and relations.are_beside(*olds)) or is_card(first):
            continue
        if row_offset(first, second) > NOTICEABLE_PX:
            lower, higher = sorted((first, second), key=lambda node: -seen_box(node).y)
            yield _step(scene, Pair(lower, higher, lower, higher), NOTICEABLE_PX)


def _in_column(scene: Scene, pair: Pair) -> Findings:
    offset = column_offset(pair.first, pair.second)
    own = [*pair.paths[0], *pair.paths[1]]
    if offset <= NOTICEABLE_PX or _takes_a_side(scene, own) or asks(scene, pair.shared[:1], FLOW):
        return
    if asks(scene, [*pair.paths[0][1:], *pair.paths[1][1:]], {"flex-direction", "order", "direction"}):
        return  # the row that one of them is in was turned round
    old, new = pair.old_first.box.room_in(pair.old_second.box), pair.first.box.room_in(pair.second.box)
    turned = asks(scene, pair.shared, SIDE)  # both were asked to move, and one has not
    if not turned and (abs(old[0] - new[0]) <= EXACT_PX or abs(old[2] - new[2]) <= EXACT_PX):
        if solid(pair.first) and likeness(pair.first) == likeness(pair.second):
            return
        if not _indents(scene, pair.paths[0]):
            return  # only its words have changed
    siblings = [item.compound for item in relations.items(pair.shared[0])]
    is_one_of_many = pair.first.compound == pair.second.compound and siblings.count(pair.paths[0][-1].compound) > 2
    alike = is_one_of_many or (
        likeness(pair.first) == likeness(pair.second) and (solid(pair.first) or likeness(pair.first) == "cell")
    )
    if relations.is_featured(scene, pair) or (not alike and (_indents(scene, own) or asks(scene, own, WIDTH | FLOW))):
        return
    if pair.first.scale != pair.second.scale or (likeness(pair.first) == "cell" and asks(scene, own, FLOW)):
        return
    description = (
        f"{name(pair.first)} lined up with {name(pair.second)} in its column, and is now {offset:.0f} px out of line; "
        f"at most {NOTICEABLE_PX} px is allowed."
    )
    fix = f"{selector(pair.first)} and {selector(pair.second)} must line up in their column, as in the control."
    yield Fault(pair.first, description, fix, relations.cause_within(scene, pair), weight=offset, other=pair.second)


def _takes_a_side(scene: Scene, nodes: list[Node]) -> bool:
    """An element may be asked to leave its column's line, as a heading that is centred is."""
    gained_auto = any("margin" in decided(scene, node) and "auto" in node.style["margin"] for node in nodes)
    return gained_auto or asks(scene, nodes, SIDE)


def _indents(scene: Scene, nodes: list[Node]) -> bool:
    def indent(node: Node) -> object:
        return sides(node.style["margin"])[1::2], sides(node.style["padding"])[1::2], node.pseudo.keys()

    moved = asks(scene, nodes, OFFSET - {"margin"})
    return moved or any(decided(scene, node) and indent(node) != indent(scene.twin(node) or node) for node in nodes)


def _off_centre(scene: Scene, parent: Node, lines: list[list[Node]]) -> Findings:
    """A width, a margin or a `display` that is meant for something else often costs an element its centring."""
    old_parent = scene.twins[parent]
    for item in (line[0] for line in lines if not line[1:]):
        shown, twin = face(item), scene.twin(item)
        path = shown.below(parent)
        offset = (shown.box if twin else seen_box(shown)).centre[0] - _middle(parent)
        if abs(offset) <= 2 * NOTICEABLE_PX or (twin and not asks(scene, path, WIDTH | {"margin", "display"})):
            continue
        if twin:
            was_centred = twin.parent is old_parent and _is_centred(twin, old_parent)
        else:
            others = [face(line[0]) for line in lines if line[0] is not item]
            is_short = solid(shown) or _has_room(shown, parent) or seen_box(shown).width < shown.box.width / 2
            was_centred = bool(others and is_short) and all(_is_centred(other, parent) for other in others)
        asked = _takes_a_side(scene, path) or _indents(scene, path) or asks(scene, parent.lineage(), SIDE)
        if was_centred and not asked and not asks(scene, [parent], FLOW):
            description = (
                f"{name(shown)} is {abs(offset):.0f} px {'right' if offset > 0 else 'left'} of the middle, where "
                f"{'it was' if twin else 'all around it is'} centred; at most {2 * NOTICEABLE_PX} px is allowed."
            )
            fix = f"{selector(item)} must be in the middle of {selector(parent)}."
            yield Fault(shown, description, fix, scene.cause(shown), weight=1e3 + abs(offset))


def _middle(node: Node) -> float:
    _, right, _, left = sides(node.style["padding"])
    return node.box.centre[0] + (left - right) / 2


def _has_room(node: Node, parent: Node) -> bool:
    return node.box.width < parent.box.width - sum(sides(parent.style["padding"])[1::2]) - 4 * NOTICEABLE_PX


def _is_centred(item: Node, parent: Node) -> bool:
    """And not merely as wide as its parent."""
    shown = face(item)
    if _has_room(shown, parent) and abs(shown.box.centre[0] - _middle(parent)) <= NOTICEABLE_PX:
        return True
    is_set_centred = not solid(shown) and "center" in shown.style["text-align"]
    return is_set_centred and abs(seen_box(shown).centre[0] - _middle(parent)) <= NOTICEABLE_PX
