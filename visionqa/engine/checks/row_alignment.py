"""An item that has stepped out of line with the like items of its row."""

from collections import defaultdict
from itertools import islice

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node

IN_LINE_PX = 2
MOST_PX = 6
CARD_PX = 150
NUDGES = {"margin", "position", "inset", "transform", "translate"}
LIFT_SHARE = 0.12  # a featured card is often raised by this much of its height


@check(DefectType.TEXT_MISALIGNED, order=720, symptom_of=["collapse"])
def find(scene: Scene) -> Findings:
    for parent in scene.nodes:
        rows = defaultdict(list)
        for child in parent.children:
            if child.extent and not child.positioned and not child.tilted and child.style["display"] != "contents":
                rows[child.tag].append(child)
                # A field, its button and a link beside them line up too, whatever their tags.
                if child.control and child.style["display"] != "inline":
                    rows["controls"].append(child)
        for items in rows.values():
            if 2 <= len(items) <= 60:
                yield from _strays(scene, items)
    for node in scene.nodes:
        if _is_nudged(scene, node) and (cousins := _cousins(node)):
            yield from _strays(scene, [node, *cousins])


def _is_nudged(scene: Scene, node: Node) -> bool:
    """Moved by an offset or a margin, and otherwise as it was."""
    changed = scene.differences(node).keys()
    return bool(changed) and changed <= NUDGES and node.extent is not None and not node.positioned


def _cousins(node: Node) -> list[Node]:
    """The same part of the other cards in its row, such as each card's button."""
    for card in islice(node.lineage(), 1, 4):
        others = [other for other in (card.parent.children[:60] if card.parent else []) if _side_by_side(card, other)]
        parts = [part for other in others for part in other.subtree() if part.extent and part.compound == node.compound]
        if parts:
            return parts
    return []


def _strays(scene: Scene, items: list[Node]) -> Findings:
    moved = {item: shift for item in items if (shift := _moved_part(scene, item))}
    for item, part in sorted(moved.items(), key=lambda pair: -pair[0].box.y):
        twin = scene.twin(item)
        mates = [other for other in items if other is not item and _side_by_side(item, other) and scene.twin(other)]
        # A row that is new has no past to go by, so there only items of one kind and height must line up.
        mates = [
            other for other in mates if _were_in_line(twin, scene.twins[other]) or _newly_paired(scene, item, other)
        ]
        steady = [other for other in mates if other not in moved] or mates
        if not steady or any(_apart(_face(item), _face(other)) <= MOST_PX for other in steady):
            continue
        face, mate = _face(item), _face(steady[0])
        own, theirs = _outlines(face, mate)
        offset = own.y - theirs.y
        if face.box.height >= CARD_PX and -face.box.height * LIFT_SHARE <= offset < 0:
            continue
        description = (
            f"{name(item)} is {abs(offset):.0f} px {'lower' if offset > 0 else 'higher'} than {name(steady[0])} "
            f"beside it; at most {MOST_PX} px is allowed."
        )
        fix = (
            f"Move it {abs(offset):.0f} px back: {selector(part)} "
            f"{{ margin-top: 0; top: 0; transform: none; align-self: auto }}"
        )
        yield Fault(item, description, fix, scene.cause(part), weight=offset)
        return


def _were_in_line(first: Node | None, second: Node) -> bool:
    return first is not None and _side_by_side(first, second) and _apart(_face(first), _face(second)) <= IN_LINE_PX


def _newly_paired(scene: Scene, item: Node, other: Node) -> bool:
    twin = scene.twin(item)
    alike = (
        item.compound == other.compound
        and abs(_outline(_face(item)).height - _outline(_face(other)).height) <= IN_LINE_PX
    )
    return alike and not (twin and _side_by_side(twin, scene.twins[other]))


def _moved_part(scene: Scene, item: Node) -> Node | None:
    """The item, or the card that fills it, if the variation added or changed it."""
    if scene.twin(item) is None:
        return item if item.parent and scene.twin(item.parent) else None
    return next((part for part in (item, _face(item)) if scene.differences(part) or scene.rules(part)), None)


def _face(item: Node) -> Node:
    """What a user sees of an item: a column is only a wrapper around its card."""
    while (
        not (item.framed or item.seen_words or item.is_picture)
        and len(shown := [child for child in item.children if child.seen]) == 1
    ):
        item = shown[0]
    return item


def _outlines(first: Node, second: Node) -> tuple[Box, Box]:
    """Like is compared with like: a card that has gained a background still has its neighbour's box."""
    if first.framed != second.framed and first.tag == second.tag:
        return first.box, second.box
    return _outline(first), _outline(second)


def _outline(node: Node) -> Box:
    if node.framed or node.is_picture:
        return node.box
    parts = [word.box for word in node.seen_words] + [_outline(child) for child in node.children if child.extent]
    return Box.around(parts) if parts else node.box


def _side_by_side(first: Node, second: Node) -> bool:
    shared = first.box.intersection(second.box)
    return shared.width < min(first.box.width, second.box.width) / 2 and shared.height > 0


def _apart(first: Node, second: Node) -> float:
    """Items are in line if their tops, middles, bottoms or first baselines are."""
    baselines = [
        next((part.seen_words[0].baseline for part in node.subtree() if part.seen_words), None)
        for node in (first, second)
    ]
    distances = [abs(baselines[0] - baselines[1])] if baselines[0] and baselines[1] else []
    a, b = _outlines(first, second)
    distances += [abs(a.y - b.y), abs(a.centre[1] - b.centre[1])]
    # A stretched card keeps its foot in line when its head is pushed down.
    stretches = first.parent is not None and first.parent.style["display"].endswith(("flex", "grid"))
    pushed_down = stretches and CARD_PX / 2 <= a.height < b.height and a.y > b.y
    return min(distances if pushed_down else [*distances, abs(a.bottom - b.bottom)])
