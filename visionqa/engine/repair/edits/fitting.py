"""Lets content that has grown fit its box, its row or the screen."""

from collections import defaultdict
from collections.abc import Iterator

from visionqa.engine.geometry import Box
from visionqa.engine.measure import relations
from visionqa.engine.measure.legibility import LARGE_PX
from visionqa.engine.measure.snapshot import Node, pixels
from visionqa.engine.repair.edits.restraints import OUT_OF_ROOM
from visionqa.engine.repair.edits.writing import Style, giving, px
from visionqa.engine.repair.source import Edit
from visionqa.engine.repair.suspects import Case

STICKING_OUT = {"page_overflow", "spill", "clipped_text", "overlap"}
NEAREST = 4  # ancestors
SCREEN_MARGIN_PX = 24
PHONE_PX = 600
SMALLEST_SHARE = 0.45  # of a headline's size


def fitting(case: Case) -> Iterator[Edit]:
    if not (case.harmed and case.checks & OUT_OF_ROOM):
        return
    node, sticks_out = case.harmed[0], case.checks & STICKING_OUT
    yield from _wrapping_text(case) if sticks_out else ()
    yield from _sharing_a_row(case)
    if "page_overflow" in case.checks and node.made:
        yield from giving(case, Style([node], {"max-width": "100%", "box-sizing": "border-box"}))
    if sticks_out:
        yield from _growing_boxes(case)
        yield from _smaller_type(case, node)


def _near(node: Node) -> list[Node]:
    return [above for above in node.lineage() if above.style][:NEAREST]


def _wrapping_text(case: Case) -> Iterator[Edit]:
    def is_unbroken(node: Node) -> bool:
        return node.style["white-space"] == "nowrap" and not case.scene.sets(node, "white-space")

    found = (next(filter(is_unbroken, _near(node)), None) for node in case.harmed)
    yield from giving(case, Style(list(dict.fromkeys(filter(None, found))), {"white-space": "normal"}))
    near = (one for node in case.harmed for one in _near(node))
    buttons = [one for one in near if one.control and one.style["white-space"] == "nowrap"]
    yield from giving(case, Style(list(dict.fromkeys(buttons)), {"white-space": "normal", "height": "auto"}))


def _sharing_a_row(case: Case) -> Iterator[Edit]:
    """Items that the code put side by side stay so if they can shrink. Otherwise the row wraps."""
    rows = list(filter(_is_one_line, case.harmed[0].lineage()))
    own = [row for row in rows if case.scene.declared(row) & {"flex-wrap", "display"}]
    for row in [*own, *(row for row in rows if row in _near(case.harmed[0]))][:1]:
        items, is_the_codes = relations.items(row), row in own
        if is_the_codes and "sizes" not in case.checks:
            yield from giving(case, Style(items, {"flex-shrink": "1", "min-width": "0"}))
        new = [item for item in items if item.made]
        if relations.is_in_a_bar(row) or not (is_the_codes or new or case.checks & STICKING_OUT):
            return
        yield from giving(case, Style([row], {"flex-wrap": "wrap"}))
        if new and row.page.screen.width < PHONE_PX:
            media = f"(max-width: {PHONE_PX - 1}px)"
            stacked = Style([row], {"flex-wrap": "wrap"}, media=media), Style(new, {"flex-basis": "100%"}, media=media)
            yield from giving(case, *stacked)


def _is_one_line(node: Node) -> bool:
    return node.style.get("flex-wrap") == "nowrap" and node.style["flex-direction"] == "row" and len(node.children) > 1


def _growing_boxes(case: Case) -> Iterator[Edit]:
    """Those whose size is the page's own."""
    boxes: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
    for node, box in ((seen.fault.node, seen.fault.other) for seen in case.sightings):
        if not (node and box and box.contains(node)) or node.positioned:
            continue
        _, _, right, bottom = Box.around([node.box, *(word.box for word in node.words)]).room_in(box.box)
        if min(right, bottom) < -2 and not case.scene.declared(box) & {"height", "max-height", "width"}:
            side = "height" if bottom < right else "width"
            if side == "height" or box.box.width < box.page.screen.width:
                boxes[side, px(getattr(box.box, side))].append(box)
    yield from giving(case, *(Style(each, {side: "auto", f"min-{side}": size}) for (side, size), each in boxes.items()))


def _smaller_type(case: Case, node: Node) -> Iterator[Edit]:
    """A headline that cannot wrap, on the screens that are too narrow for it."""
    if not (node.words and node.font_size >= LARGE_PX and (node.made or case.scene.differences(node))):
        return
    screen, margin = node.page.screen.width, max(node.block.box.x, SCREEN_MARGIN_PX)
    needed = Box.around(word.box for word in node.words).width + 2 * margin
    if screen < needed and (share := (screen - 2 * margin) / (needed - 2 * margin)) >= SMALLEST_SHARE:
        values = {"font-size": f"{node.font_size * share / screen * 100:.1f}vw"}
        if spacing := pixels(node.style["letter-spacing"]):
            values["letter-spacing"] = f"{spacing / node.font_size:.2f}em"
        yield from giving(case, Style([node], values, media=f"(max-width: {px(needed)})", suits=lambda _: False))
