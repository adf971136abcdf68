"""What the control shows to belong together: which elements stand side by side, or one under the other."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from visionqa.engine.geometry import Box
from visionqa.engine.measure.reach import BULK, HEIGHT, OFFSET, SCALE, WIDTH, asks, decided
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.snapshot import Node, per_node
from visionqa.engine.measure.things import CARD_PX, NOTICEABLE_PX, face, is_card, outline, solid, things

EXACT_PX = 2  # edges that are closer than this were made to meet
NEAR_KIN = 3  # levels up to a shared ancestor


@dataclass(frozen=True)
class Pair:
    """Two elements of the variation, and their twins."""

    first: Node
    second: Node
    old_first: Node
    old_second: Node

    @property
    def paths(self) -> tuple[list[Node], list[Node]]:
        """From each up to the child of their nearest shared ancestor."""
        return self.first.below(self.second), self.second.below(self.first)

    @property
    def shared(self) -> list[Node]:
        """That ancestor, and those above it."""
        return [node for node in self.first.lineage() if node.contains(self.second)]

    def swapped(self) -> "Pair":
        return Pair(self.second, self.first, self.old_second, self.old_first)


def seen_box(node: Node) -> Box:
    return node.box if node.tag in ("td", "th") else outline(node) or node.box


@per_node
def items(parent: Node) -> list[Node]:
    """Its children in the flow that show something."""
    found: list[Node] = []
    for child in parent.children:
        if child.style.get("display") == "contents":
            found += items(child)
        elif outline(child) and not (child.positioned or child.tilted) and (child.box.height or child.block is child):
            found.append(child)
    return found


def lines(nodes: list[Node]) -> list[list[Node]]:
    found: list[list[Node]] = []
    for node in sorted(nodes, key=lambda node: node.box.y):
        if found and all(are_beside(node, other) for other in found[-1][-NEAR_KIN:]):
            found[-1].append(node)
        else:
            found.append([node])
    return [sorted(line, key=lambda node: node.box.x) for line in found]


def is_in_a_bar(node: Node) -> bool:
    """A navigation bar is made for one line, at any width."""
    return any(
        above.box.height < min(above.box.width / 2, 2 * CARD_PX) and _is_navigation(above) for above in node.lineage()
    )


def _is_navigation(node: Node) -> bool:
    if node.tag in ("nav", "header") or node.role in ("navigation", "banner", "menubar"):
        return True
    is_top_list = node.tag == "ul" and node.box.y < CARD_PX
    return is_top_list and all(any(part.href for part in item.children) for item in node.children)


@per_node
def _in_rows(parent: Node) -> set[Node]:
    return {item for line in lines(items(parent)) if line[1:] for item in line}


def are_beside(first: Node, second: Node) -> bool:
    """One that has only slipped up or down is still beside the other; one that has wrapped is not."""
    shared = first.box.intersection(second.box)
    return shared.height > 1 and shared.width < min(first.box.width, second.box.width) / 2


def row_offset(first: Node, second: Node) -> float:
    """Items are in line if their tops or middles are; small ones also if their feet or baselines are."""
    a, b = seen_box(first), seen_box(second)
    are_like = bool(solid(first)) == bool(solid(second))
    # The top of a box says nothing about the top of bare letters, so then their lines are compared.
    offsets = [a.centre[1] - b.centre[1], a.y - b.y if are_like else first.box.y - second.box.y]
    if not (is_card(first) and is_card(second)):
        offsets += [a.bottom - b.bottom] * (are_like or not (_baselines(first) and _baselines(second)))
        own, theirs = _baselines(first), _baselines(second)
        offsets += [own[0] - theirs[0], own[-1] - theirs[-1]] if own and theirs else []
    return min(map(abs, offsets))


def column_offset(first: Node, second: Node) -> float:
    a, b = seen_box(first), seen_box(second)
    return min(abs(a.x - b.x), abs(a.centre[0] - b.centre[0]), abs(a.right - b.right))


def _baselines(node: Node) -> list[float]:
    return sorted(word.baseline for part in node.subtree() for word in part.seen_words)


@per_node
def likeness(node: Node) -> Hashable:
    """What elements share that a visitor takes for one sort. None for one that shows nothing by itself."""
    own = things(node)
    if node.tag in ("td", "th"):
        return "cell"
    if "box" in own:
        return "control" if own["box"].is_control and not is_card(node) else (own["box"].kind, node.tag, _depth(node))
    return (node.tag, node.font_size, _depth(node)) if "text" in own and node.block is node else None


@per_node
def _depth(node: Node) -> int:
    return len(list(node.lineage()))


def row_mates(scene: Scene) -> list[Pair]:
    """Like elements that stood level in the control, in one row or in like cards, and that still stand in a row."""
    return [pair for pair in _mates(scene, across=True) if are_beside(pair.paths[0][-1], pair.paths[1][-1])]


def column_mates(scene: Scene) -> list[Pair]:
    """Like boxes that stood flush on both sides in the control, or figures that ended flush, and still stand so."""
    return [
        pair
        for pair in _mates(scene, across=False)
        if (_has_sides(pair.old_first) or _ends_its_row(pair.old_first))
        and not are_beside(pair.paths[0][-1], pair.paths[1][-1])
        and not any(map(_is_in_a_row, (pair.old_first.below(pair.old_second)[-1], pair.paths[0][-1])))  # a grid flows
        and not any(_has_joined_a_row(scene, node) for path in pair.paths for node in path)
    ]


def _has_sides(node: Node) -> bool:
    return bool(solid(node)) or likeness(node) == "cell"


def _ends_its_row(node: Node) -> bool:
    """As a price does in a list."""
    row, box = (node.parent or node).box, seen_box(node)
    return row.right - box.right <= EXACT_PX and box.x > row.centre[0]


def _has_joined_a_row(scene: Scene, node: Node) -> bool:
    """Like items that were stacked, and were given widths that set them side by side."""
    twin = scene.twin(node)
    if twin is None or node.parent is None or _is_in_a_row(twin) or not asks(scene, [node], WIDTH):
        return False
    return any(
        other is not node and other.compound == node.compound and are_beside(node, other)
        for other in items(node.parent)
    )


def _is_in_a_row(node: Node) -> bool:
    return node.parent is not None and node in _in_rows(node.parent)


def _mates(scene: Scene, *, across: bool) -> Iterator[Pair]:
    groups: defaultdict[Hashable, list[Node]] = defaultdict(list)
    for node in scene.nodes:
        if (old := scene.twin(node)) and likeness(old) and likeness(node) and not (old.tilted or node.tilted):
            edges = [old.box.y] if across else [old.box.x] * _has_sides(old) + [old.box.right]
            groups[likeness(old), old.layer, *map(round, edges)].append(old)
    for group in groups.values():
        for old_first, old_second in pairwise(sorted(group, key=lambda node: node.box.x if across else node.box.y)):
            pair = Pair(scene.successors[old_first], scene.successors[old_second], old_first, old_second)
            if _has_shifted(pair) and _are_kin(old_first, old_second, across) and _stayed_together(scene, pair):
                yield pair


def _are_kin(first: Node, second: Node, across: bool) -> bool:
    """Near relatives, or the same part of like cards."""
    one, other = first.below(second), second.below(first)
    if not (one and other) or are_beside(one[-1], other[-1]) != across or first.positioned or second.positioned:
        return False
    if max(len(one), len(other)) <= NEAR_KIN and likeness(first) in ("control", "cell"):
        return not (is_card(one[-1]) and across) or one[-1].classes[:1] == other[-1].classes[:1]
    # Columns that are not equally wide are a page's main part and its sidebar, which only happen to be level.
    alike = [node.tag for node in one] == [node.tag for node in other] and first.classes[:1] == second.classes[:1]
    return alike and (len(one) == 1 or abs(one[-1].box.width - other[-1].box.width) <= NOTICEABLE_PX)


def _has_shifted(pair: Pair) -> bool:
    old, new = seen_box(pair.old_first).room_in(seen_box(pair.old_second)), seen_box(pair.first)
    return any(abs(a - b) > EXACT_PX for a, b in zip(old, new.room_in(seen_box(pair.second)), strict=True))


def _stayed_together(scene: Scene, pair: Pair) -> bool:
    """Neither was taken out of the flow, nor moved to another place in the document."""
    for node, other in ((pair.first, pair.second), (pair.second, pair.first)):
        old, path = scene.twins[node], node.below(other)
        homes = {scene.successors.get(above) for above in old.below(scene.twins[other])}
        if not path or not homes - {None} <= set(path) or (node.layer >= 0) != (old.layer >= 0):
            return False
        if any(above.positioned and not ((twin := scene.twin(above)) and twin.positioned) for above in path):
            return False
    old_home, home = pair.old_first.below(pair.old_second)[-1].parent, pair.shared[0]
    return old_home is not None and scene.successors.get(old_home, home).contains(home)


def neighbours(scene: Scene, *, across: bool) -> Iterator[Pair]:
    """Siblings of any sort that were next to each other in the control, and still lie the same way round."""
    for parent in scene.nodes:
        kept = {twin: item for item in items(parent) if (twin := scene.twin(item)) and not scene.is_noise(item)}
        if len(kept) < 2 or parent.words or len({old.parent for old in kept}) > 1:
            continue
        old_lines, beside = lines(list(kept)), _in_rows(parent)
        if across:
            found = [pair for line in old_lines for pair in pairwise(line) if are_beside(*map(kept.__getitem__, pair))]
        else:
            found = [(a[0], b[0]) for a, b in pairwise(old_lines) if not (a[1:] or b[1:])]
            found = [(a, b) for a, b in found if not beside & {kept[a], kept[b]}]
        for first, second in found:
            pair = Pair(face(kept[first]), face(kept[second]), face(first), face(second))
            if _has_shifted(pair):
                yield pair


def is_featured(scene: Scene, pair: Pair) -> bool:
    """Whether the code sets one of two cards apart: raised, scaled or given more room than the other."""
    for own, other in (pair.paths, pair.paths[::-1]):
        cards, others = ([node for node in path if is_card(node) and not node.is_picture] for path in (own, other))
        alone = {name for card in cards for name in decided(scene, card)}
        alone -= {name for card in others for name in decided(scene, card)}
        if not (alone and others):
            continue
        is_higher = seen_box(cards[-1]).y < seen_box(others[-1]).y - 1
        is_scaled = cards[0].scale != others[0].scale
        if alone & (WIDTH | HEIGHT | BULK) - {"border-width"} or is_scaled or (alone & (OFFSET | SCALE) and is_higher):
            return True
    return False


def is_reflowed(scene: Scene, pair: Pair) -> bool:
    """Both cards were changed alike, and only their texts break otherwise: they had been level by chance."""
    cards = [path[-1] for path in pair.paths]
    edits = [
        {
            (node.tag, node.text if "text" in changed else "", frozenset(changed))
            for node in card.subtree()
            if node.seen and (changed := scene.differences(node).keys() - {"size"} if scene.twin(node) else {"text"})
        }
        for card in cards
    ]
    olds = pair.old_first.below(pair.old_second)[-1], pair.old_second.below(pair.old_first)[-1]
    lost = [sum(part.seen and not _lives_on(scene, part) for part in old.subtree()) for old in olds]
    parts = (pair.old_first, pair.old_second, pair.first, pair.second)
    was, had, now, has = (count_lines(card, part.box.bottom) for card, part in zip((*olds, *cards), parts, strict=True))
    return (edits[0], lost[0], was) == (edits[1], lost[1], had) and now != has and all(map(is_card, cards))


def _lives_on(scene: Scene, old: Node) -> bool:
    return old in scene.successors and scene.successors[old].seen


def count_lines(node: Node, down_to: float = math.inf) -> int:
    baselines = [baseline for baseline in _baselines(node) if baseline < down_to]
    return bool(baselines) + sum(below - above > NOTICEABLE_PX for above, below in pairwise(baselines))


def is_rearranged(scene: Scene, pair: Pair, properties: set[str]) -> bool:
    return asks(scene, [*pair.paths[0], *pair.paths[1], pair.shared[0]], properties)


def tolerance(pair: Pair) -> float:
    """As much as the same parts of like cards are out of line anywhere in the control."""
    old, levels = pair.old_first, len(pair.old_first.below(pair.old_second))
    cards = {
        list(node.lineage())[levels - 1]: node
        for node in old.page.nodes
        if node.seen and node.compound == old.compound and _depth(node) == _depth(old)
    }
    spreads = [
        abs(cards[a].box.bottom - cards[b].box.bottom)
        for a, b in pairwise(cards)
        if a.parent is b.parent and a.compound == b.compound and are_beside(a, b)
    ]
    return NOTICEABLE_PX + max(spreads, default=0)


def culprit_first(scene: Scene, pair: Pair) -> Pair:
    """With the one in front that the variation did more to."""

    def changes(path: list[Node]) -> tuple[int, float]:
        touched = sum(
            bool(scene.differences(node) or node.edited or scene.twin(node) is None)
            for node in path[-1].subtree()
            if node.seen
        )
        old = scene.twin(path[0]) or path[0]
        return touched, path[0].box.bottom - old.box.bottom

    return pair.swapped() if changes(pair.paths[1]) > changes(pair.paths[0]) else pair


def cause_within(scene: Scene, pair: Pair) -> Cause | None:
    """The change in the first one's card, or else the nearest above either."""
    inside = (node for node in pair.paths[0][-1].subtree() if node.seen and node.index <= pair.first.end)
    edited = next((node for node in inside if scene.twin(node) is None or scene.differences(node)), pair.first)
    return scene.cause(edited) or scene.cause(pair.second)
