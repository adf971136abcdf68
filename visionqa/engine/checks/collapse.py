"""A row or grid that has fallen apart: wrapped raggedly, stacked, or squeezed until words break."""

import re
from itertools import combinations, pairwise

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import kind, name, selector
from visionqa.engine.measure.snapshot import Node

LEAST_FILLED = 0.75  # of its former width, by the items that share a line
NARROWEST_ROW_PX = 600  # on less, stacking is what a page is expected to do
CARD_PX = 60
SQUEEZED = 0.6
LEAST_GAP_PX = 2
MOST_BUTTONS = 60
ASKS_FOR_STACKING = re.compile(
    r"\b(stack|vertical|untereinander|empil|apila)|\b(column|list|rows|per (row|line)|below|beneath|under(neath)?|"
    r"above|on top of|full.width|own (row|line)|(one|single) (by|at|after|on|card|item))\b",
    re.I,
)
ASKS_FOR_NEW_ROWS = re.compile(r"column|grid|wrap|across|\b(two|three|four|\d).?(up|by|x)", re.I)
DECIDES_LAYOUT = {"flex-direction", "grid-template-columns", "flex-wrap", "grid-auto-flow", "column-count"}


@check(DefectType.LAYOUT_BROKEN, order=630)
def find(scene: Scene) -> Findings:
    for parent in scene.nodes:
        old = scene.twin(parent)
        if old is None or len(parent.children) < 2:
            continue
        items = [
            child
            for child in parent.children
            if _is_item(child) and (twin := scene.twin(child)) and twin.parent is old and _is_item(twin)
        ]
        before, after = _lines([scene.twins[item] for item in items]), _lines(items)
        if len(items) >= 2 and max(map(len, after)) < max(map(len, before)) and len(after) > len(before):
            yield from _wrapped(scene, parent, old, before, after)
    yield from _squeezed(scene)


def _is_item(node: Node) -> bool:
    return (
        bool(node.style)
        and node.extent is not None
        and not node.positioned
        and node.style["display"] not in ("inline", "contents")
    )


def _lines(items: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    for item in sorted(items, key=lambda node: node.box.y):
        if lines and _is_beside(item, lines[-1]):
            lines[-1].append(item)
        else:
            lines.append([item])
    return lines


def _is_beside(item: Node, line: list[Node]) -> bool:
    """One that has only slipped up or down is still in its line; one that has wrapped is under another."""
    first = line[0].box
    if item.box.y < first.bottom - min(first.height, item.box.height) / 2:
        return True
    return item.box.y < first.bottom - 1 and all(item.box.intersection(other.box).width <= 1 for other in line)


def _wrapped(scene: Scene, parent: Node, old: Node, before: list[list[Node]], after: list[list[Node]]) -> Findings:
    widest = max(before, key=len)
    items = [item for line in after for item in line]
    cause = next(filter(None, (scene.cause(node) for node in (*items, parent))), None)
    # Chips and tags are meant to flow, and so is a row that has gained an item or has become narrower itself.
    flows = len(before) > 1 and len({round(item.box.width) for item in widest}) > 1
    gained = sum(map(_is_item, parent.children)) > len(items)
    if (
        cause is None
        or flows
        or gained
        or (sum(item.box.width for item in widest) < old.box.width * 0.5 and len(widest) < 3)
    ):
        return
    measured = (
        f"{name(parent)} held {len(widest)} items side by side and now holds {max(map(len, after))}, on "
        f"{len(after)} lines instead of {len(before)}"
    )
    stacking_asked = ASKS_FOR_STACKING.search(scene.treatment.request)
    asked = stacking_asked or ASKS_FOR_NEW_ROWS.search(scene.treatment.request)
    chosen = bool(DECIDES_LAYOUT & scene.declared(parent))
    wide = old.box.width >= NARROWEST_ROW_PX
    cards = min(item.box.height for item in items) >= CARD_PX
    # Items that keep their width and no longer fit leave a hole beside them, which nobody asks for.
    stranded = cards and not chosen and _filled(after[0], parent) < _filled(widest, old) * LEAST_FILLED
    ragged = len(before) == 1 and not chosen and (cards or wide) and _filled(after[-1], parent) < LEAST_FILLED
    undone = "display" in scene.differences(parent)
    has_room = wide or (len(widest) >= 3 and scene.page.screen.width >= NARROWEST_ROW_PX)
    stacked = has_room and len(after[0]) == 1 and (chosen or undone)
    if (stranded and not undone) or (ragged and not asked) or (stacked and not stacking_asked):
        fix = (
            f"Keep the row: {selector(parent)} {{ display: flex; flex-direction: row; flex-wrap: nowrap }} "
            f"{selector(parent)} > {kind(items[0])} {{ flex: 1 1 0; min-width: 0; box-sizing: border-box }}"
        )
        yield Fault(parent, f"{measured}; the row should stay whole.", fix, cause, weight=1e6)
    elif not stacking_asked and _buttons_touch(after) and not _buttons_touch(before):
        fix = f"Shorten them, or part the lines: {selector(parent)} {{ display: flex; flex-wrap: wrap; gap: 8px }}"
        description = f"{measured}, and its buttons touch; they need at least {LEAST_GAP_PX} px between them."
        yield Fault(parent, description, fix, cause)
    elif cards and not asked:
        yield Remark("rearranged", parent, f"{measured}.")


def _buttons_touch(lines: list[list[Node]]) -> bool:
    buttons = [item.box for line in lines for item in line if item.control and item.framed][:MOST_BUTTONS]
    return any(one.grown(LEAST_GAP_PX - 0.5).intersection(other).area for one, other in combinations(buttons, 2))


def _filled(line: list[Node], row: Node) -> float:
    return sum(item.box.width for item in line) / (row.box.width or 1)


def _squeezed(scene: Scene) -> Findings:
    for node in scene.texts:
        twin = scene.twin(node)
        if twin is None or node.block.box.width > twin.block.box.width * SQUEEZED or _lines_of(node) <= _lines_of(twin):
            continue
        ems = node.block.box.width / node.font_size
        if (_broken_word(node) and not _broken_word(twin)) or (ems < 5 and _lines_of(node) >= 4):
            description = (
                f"{name(node)} is squeezed from {twin.block.box.width:.0f} px to {node.block.box.width:.0f} px, "
                f"so that it breaks into {_lines_of(node)} scraps; it needs at least {node.font_size * 8:.0f} px."
            )
            fix = (
                f"Give it room: {selector(node.block)} {{ min-width: {node.font_size * 8:.0f}px }}, with fewer "
                "items to a row."
            )
            yield Fault(node, description, fix, scene.cause(node))


def _lines_of(node: Node) -> int:
    return len({round(word.baseline) for word in node.words})


def _broken_word(node: Node) -> bool:
    return any(
        a.text == b.text
        and a.baseline < b.baseline
        and abs(a.box.height - b.box.height) < 1
        and a.text.isascii()
        and a.text.isalpha()
        and len(a.text) < 14
        for a, b in pairwise(node.words)
    )
