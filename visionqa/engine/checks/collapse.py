"""Items that sat side by side, and have wrapped or been stacked without a declaration that asks for it."""

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.reach import FLOW, WIDTH, asks
from visionqa.engine.measure.relations import is_in_a_bar, items, lines
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import CARD_PX, face, is_card

LEAST_FILLED = 0.75  # of a row's width, by the items that share a line
NARROWEST_ROW_PX = 600  # on less, stacking is what a page is expected to do


@check(DefectType.LAYOUT_BROKEN, order=630)
def find(scene: Scene) -> Findings:
    for parent in scene.nodes:
        # A new wrapper stands for the element whose children it has taken.
        home = parent.parent if parent.made and parent not in scene.twins else parent
        if len(parent.children) < 2 or parent.words or not (old := home and scene.twin(home)):
            continue
        before, after = lines(items(old)), lines(items(parent))
        widest = max(before, key=len, default=[])
        kept = {new for item in widest if (new := scene.successors.get(item))}
        # A newcomer that is like them belongs in their line too.
        joined = {item for line in after for item in line if len(before) == 1 and _joins(scene, item, widest)}
        spread = [line for line in after if (kept | joined) & set(line)]
        thinned = len(before) == 1 or max(map(len, after), default=0) < len(widest)
        if len(widest) > 1 and len(spread) > 1:
            yield from _wrapped(scene, parent, old, before, spread) if thinned else _intruders(scene, widest, spread)


def _intruders(scene: Scene, row: list[Node], after: list[list[Node]]) -> Findings:
    """What is put into a grid of cards, such as a heading, takes a cell unless it is told to span the grid."""
    for item in (item for line in after for item in line if item.made and not scene.twin(item)):
        if not (_joins(scene, item, row) or asks(scene, [item], WIDTH) or is_card(face(item))) and is_card(row[0]):
            description = f"{name(item)} has taken a cell among the cards, and pushed them out of their rows."
            fix = f"{selector(item)} must have a line of its own, and the cards must keep their rows."
            yield Fault(item, description, fix, scene.cause(item))


def _joins(scene: Scene, item: Node, line: list[Node]) -> bool:
    return scene.twin(item) is None and (item.tag, item.classes[:1]) in [(old.tag, old.classes[:1]) for old in line]


def _wrapped(scene: Scene, parent: Node, old: Node, before: list[list[Node]], after: list[list[Node]]) -> Findings:
    widest, row = max(before, key=len), [item for line in after for item in line]
    changed = (node for node in parent.subtree() if node.seen and (scene.differences(node) or not scene.twin(node)))
    cause = scene.cause(next(changed, parent))
    flows = len(before) > 1 and len({round(item.box.width) for item in widest}) > 1  # as chips and tags do
    if cause is None or flows:
        return
    measured = (
        f"{name(parent)} held {len(widest)} items side by side and now holds {len(after[0])}, on {len(after)} lines"
    )
    cards = min(item.box.height for item in row) >= CARD_PX * 0.6
    fills = [_filled(line, parent) for line in after]
    holed = min(fills) < min(_filled(widest, old), 1) * LEAST_FILLED
    if asks(scene, [parent], FLOW - {"display"}) or asks(scene, row, {"order", "grid-column", "grid-row"}):
        harmed = False
    elif asks(scene, row, WIDTH | {"display", "float"}) or asks(scene, [parent], {"display", "flex-wrap"}):
        # The items were given a size. If they do not fill their lines with it, a sum has gone wrong.
        harmed = cards and (fills[0] < _filled(widest, old) * LEAST_FILLED or (holed and _barely_grew(scene, row)))
    elif len(after[0]) == len(widest) and not is_in_a_bar(old):
        harmed = (
            cards and holed and not any(part.is_field for part in parent.subtree())
        )  # newcomers have a line of their own
    else:
        harmed = is_in_a_bar(old) or (holed and cards) or old.box.width >= NARROWEST_ROW_PX
    if harmed:
        fix = f"The {len(widest)} items of {selector(parent)} must fit side by side at this width, with their spacing."
        yield Fault(parent, f"{measured}; the row should stay whole.", fix, cause, weight=1e6)
    elif cards and not any(node in scene.claimed for node in (parent, *row)):
        yield Remark("rearranged", parent, f"{measured}.")


def _barely_grew(scene: Scene, row: list[Node]) -> bool:
    """Too little for fewer columns to have been the aim."""
    return all(item.box.width * LEAST_FILLED <= twin.box.width - 1 for item in row if (twin := scene.twin(item)))


def _filled(line: list[Node], row: Node) -> float:
    return sum(item.box.width for item in line) / (row.box.width or 1)
