"""Restores a relation that the control had: a proportion, a centre, a row, a line, an equal size, some space."""

import re
from collections.abc import Iterator
from dataclasses import replace

from visionqa.engine.measure import relations
from visionqa.engine.measure.snapshot import Node, sides
from visionqa.engine.repair.edits.writing import Style, from_this_width, giving, px, shorthand
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case, pseudo_of

SPACE_PX = 8
OFFSETS = ("margin-top", "top", "vertical-align", "align-self")


def restoring(case: Case) -> Iterator[Edit]:
    lead = case.sightings[0]
    if case.harmed and (restore := RESTORERS.get(lead.check.name)):
        yield from restore(case, case.harmed[0], lead.fault.other)


def _proportion(case: Case, node: Node, _: Node | None) -> Iterator[Edit]:
    twin = case.scene.twin(node)
    if "circle" in case.said or (twin and twin.box.width == twin.box.height):
        for one in (one for one in case.declarations[:1] if one.name in ("width", "height") and "%" not in one.value):
            other = "height" if one.name == "width" else "width"
            yield from [] if one.rule.get(other) else [edit(*one.rule.setting({other: one.value + one.importance}))]
    if twin and "circle" in case.said:
        yield from giving(case, Style(case.harmed, {"flex": "none"}))
        pictures = [one for one in case.harmed if one.is_picture]
        yield from giving(case, Style(pictures, {"aspect-ratio": "1", "height": "auto", "object-fit": "cover"}))
    elif node.is_picture:
        # A photo may be cropped. A logo or a drawing may not, and need not fill its box.
        is_photo = min(node.box.width, node.box.height) > 100 and ".svg" not in node.source
        yield from giving(
            case,
            Style(case.harmed, {"object-fit": "cover" if is_photo else "contain"}, suits=lambda one: one.is_picture),
        )


def _centre(case: Case, node: Node, _: Node | None) -> Iterator[Edit]:
    display = node.style["display"]
    flexible = display if display.endswith("flex") else "inline-flex" if display.startswith("inline") else "flex"
    if not display.endswith("flex") and not re.search("(left|right) of its centre", case.said):
        yield from giving(case, Style(case.harmed, {"align-content": "center"}))
    centred = {"display": flexible, "align-items": "center", "justify-content": "center"}
    yield from giving(
        case, Style(case.harmed, {name: value for name, value in centred.items() if node.style.get(name) != value})
    )
    top, right, bottom, left = sides(node.style["padding"])
    even = f"{px((top + bottom) / 2)} {px((left + right) / 2)}"
    yield from giving(case, Style(case.harmed, {"padding": even})) if (top, left) != (bottom, right) else ()


def _row(case: Case, node: Node, _: Node | None) -> Iterator[Edit]:
    if node.made and not case.scene.twin(node) and "cell" in case.said:
        yield from giving(case, Style(case.harmed, {"grid-column": "1 / -1", "width": "100%"}))
        return
    items, twin, media = relations.items(node), case.scene.twin(node), from_this_width(case)
    yield from giving(case, Style([one for one in items if case.scene.rules(one)], {"box-sizing": "border-box"}))
    old_lines = relations.lines(relations.items(twin)) if twin else []
    if len(old_lines) == 1 and "display" not in case.scene.declared(node):
        row = {"flex-wrap": "nowrap"} if node.style["display"].endswith("flex") else {"display": "flex"}
        shrinking = Style(items, {"flex-shrink": "1", "min-width": "0"}, media=media)
        yield from giving(case, Style([node], row, media=media))
        yield from giving(case, Style([node], row, media=media), shrinking)
    if (count := max(map(len, old_lines), default=0)) > 1:
        spaced = [one for one in items if "margin" in case.scene.differences(one)]
        margins = max((sum(sides(one.style["margin"])[1::2]) for one in spaced), default=0)
        share = {"max-width": f"calc(100% / {count} - {px(margins)})"}
        yield from giving(case, Style(spaced, share, media=media))


def _line(case: Case, node: Node, other: Node | None) -> Iterator[Edit]:
    if other is None and "its first line" in case.said:  # the text was pushed off its icon
        pushing = (one for one in case.declarations if one is case.cause and one.name == "padding-top")
        yield from (replace(edit(one.removed()), concedes=True) for one in pushing)
        return
    if other is None:  # it has left the middle
        yield from giving(case, Style(case.harmed, {"margin-inline": "auto"}))
        yield from giving(case, Style(case.harmed, {"text-align": "center"}))
        yield from giving(case, Style(case.harmed, {"display": "block", "margin-inline": "auto"}))
        return
    lower, higher = sorted((node, other), key=lambda one: -one.box.y)
    drop, path = lower.box.y - higher.box.y, lower.below(higher)
    if not path or "column" in case.said:
        return
    first = next((part for part in path[-1].subtree() if part.seen_words or (part.seen and part.is_picture)), None)
    added = [above for above in first.lineage() if above.made and not above.contains(lower)] if first else []
    if added:  # at the head of its card, from where it can rise into the space above
        lifted = {"margin-top": px(sides(added[-1].style["margin"])[0] - drop)}
        yield from giving(case, Style(added[-1:], lifted))
        yield from giving(
            case, Style(added[-1:], {"display": "block", "width": "fit-content", "margin-inline": "auto", **lifted})
        )
    offsets = [one for one in case.declarations if one.name in OFFSETS and not pseudo_of(one.rule)]
    offsets = [one for one in offsets if any(part in path for part in case.styled_by(one.rule))]
    if offsets and (len(case.sheet.declarations) > 1 or case.code.js):
        yield edit(offsets[0].removed())
    if higher is other and not offsets:  # it was pushed down, so the others follow
        level = (one for one in case.scene.nodes if abs(one.box.y - higher.box.y) < 2)
        row = [one for one in level if (one.tag, one.classes[:1]) == (higher.tag, higher.classes[:1])]
        room = {"margin-top": px(_margin_above(higher) + drop)}
        pushes = giving(case, Style(row, room, media=from_this_width(case), suits=lambda _: False))
        yield from (replace(one, concedes=True) for one in pushes)  # it only hides what pushed the first


def _margin_above(node: Node) -> float:
    """A block's margin merges with that of the block before it, and a first child's with its parent's."""
    earlier = [one for one in (node.parent or node).children if one.seen and one.index < node.index]
    merged = [sides(one.style["margin"])[2] for one in earlier[-1:] if node.style["display"] == "block"]
    if not earlier and node.parent and node.parent.box.y == node.box.y and node.style["display"] == "block":
        merged = [_margin_above(node.parent)]
    return max([sides(node.style["margin"])[0], *merged])


def _size(case: Case, node: Node, other: Node | None) -> Iterator[Edit]:
    if other:
        side = "height" if "the height" in case.said else "width"
        smaller, larger = sorted((node, other), key=lambda one: getattr(one.box, side))
        kept, changed = (other, node) if case.scene.rules(node) else (node, other)
        yield from giving(case, Style([larger], {"box-sizing": "border-box"}))
        if side == "height":
            yield from giving(
                case,
                Style(
                    [kept if changed is smaller else smaller],
                    {
                        "height": px(changed.box.height if changed is smaller else larger.box.height),
                        "box-sizing": "border-box",
                    },
                ),
            )
    elif node.tag == "svg" and node.made:
        yield from giving(case, Style(case.harmed, {"width": "1em", "height": "1em"}))
    elif item := next(
        (above for above in node.lineage() if above.parent and above.parent.style["display"].endswith("flex")), None
    ):
        yield from giving(case, Style([item], {"flex-shrink": "0"}))


def _space(case: Case, node: Node, other: Node | None) -> Iterator[Edit]:
    if other is None or other.contains(node):  # at the edge of its box
        yield from _padded(case, other or node.block)
        return
    new, old = (other, node) if other.made or case.scene.rules(other) else (node, other)
    new = [above for above in new.lineage() if above.made or above is new][-1]
    if abs(new.box.centre[1] - old.box.centre[1]) < max(new.box.height, old.box.height) / 2:
        side = "left" if new.box.x > old.box.x else "right"
    else:
        side = "top" if new.box.y > old.box.y else "bottom"
    if not any(one.name.startswith(("margin", "padding", "gap")) and one is case.cause for one in case.declarations):
        alike = [one for one in (new.parent or new).children if one.compound == new.compound and one.seen]
        yield from giving(case, Style([new], {f"margin-{side}": px(SPACE_PX)}))
        yield from giving(case, Style(alike, {f"margin-{side}": px(SPACE_PX)}))


def _padded(case: Case, box: Node) -> Iterator[Edit]:
    """Padding that the code took away is given back only as far as the text needs it."""
    for one in (one for one in case.declarations if one.name == "padding"):
        for node in [node for node in case.styled_by(one.rule) if node.is_related(box)][:1]:
            twin = case.scene.twin(node)
            old = min(sides(twin.style["padding"])) if twin else 0
            least = max(SPACE_PX, old / 2) if old else 2 * SPACE_PX
            yield edit(one.becomes(shorthand([px(max(side, least)) for side in sides(node.style["padding"])])))
    yield from giving(case, Style([box], {"padding-inline": px(2 * SPACE_PX)}))


def _held(case: Case, node: Node, other: Node | None) -> Iterator[Edit]:
    """Something has left its box, its base or the screen."""
    if other and "belongs to" in case.said:
        yield from giving(case, Style([other], {"position": "relative"}))
    elif other and "sat on" in case.said and (twin := case.scene.twin(node)) and (base := case.scene.twin(other)):
        down = (twin.box.centre[1] - base.box.centre[1]) - (node.box.centre[1] - other.box.centre[1])
        across = (twin.box.right - base.box.right) - (node.box.right - other.box.right)
        yield from giving(case, Style(case.harmed, {"translate": f"{px(across)} {px(down)}"}))


def _rank(case: Case, heading: Node, body: Node | None) -> Iterator[Edit]:
    """A heading keeps ahead of a text that has grown. One that was made smaller has a size to go back towards."""
    if body and heading.made and not case.scene.twin(heading):
        yield from giving(case, Style(case.harmed, {"font-size": px(body.font_size * 1.25), "font-weight": "700"}))
    elif body and body.made and not case.scene.twin(body):
        yield from giving(case, Style([body], {"font-size": px(max(heading.font_size * 0.6, 14))}))
    elif body and (old := case.scene.twin(body)) and old.font_size < body.font_size <= old.font_size * 2:
        yield from giving(case, Style(case.harmed, {"font-size": px(body.font_size * 1.25)}))


def _bullets(case: Case, node: Node, _: Node | None) -> Iterator[Edit]:
    if "two bullets" in case.said:
        yield from giving(case, Style(case.harmed, {"list-style": "none"}))


def _ring(case: Case, node: Node, _: Node | None) -> Iterator[Edit]:
    if "keyboard's focus" in case.said:
        root, screen = node.page.nodes[0], node.page.screen
        for bar in (one for one in case.scene.nodes if one.made and one.layer == one.index and not one.contains(node)):
            edge = "top" if bar.box.y <= 0 else "bottom"
            if bar.box.width > screen.width / 2:  # the browser scrolls it only as far as under the bar
                yield from giving(case, Style([root], {f"scroll-padding-{edge}": px(bar.box.height + SPACE_PX)}))
        ring = {"outline": "2px solid currentColor", "outline-offset": "2px"}
        ring["outline"] = "auto" if node.filled else ring["outline"]  # its text's colour is for its own ground
        yield from giving(case, Style(case.harmed, ring, ":focus-visible", suits=lambda other: other.control))


RESTORERS = {
    "behaviour": _ring,
    "stretched_image": _proportion,
    "label_centre": _centre,
    "collapse": _row,
    "alignment": _line,
    "sizes": _size,
    "clearance": _space,
    "spill": _held,
    "hierarchy": _rank,
    "content": _bullets,
}
