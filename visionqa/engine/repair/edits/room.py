"""Makes room for what is pinned or placed over the page, or moves it to where there is room."""

from collections.abc import Iterator

from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure import colour
from visionqa.engine.measure.snapshot import Node, pixels, sides
from visionqa.engine.measure.things import CARD_PX
from visionqa.engine.repair.edits.writing import Style, from_this_width, giving, px
from visionqa.engine.repair.sheet import Rule
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case, pseudo_of

IN_THE_WAY = {"covered_control", "covered_text", "overlap", "dialogs"}
CLEAR_PX = 8
FURTHEST_PX = 140  # that a badge is moved
WIDE = 0.6  # of the screen, for a bar
WAYS = {"top": (0, 1), "bottom": (0, -1), "left": (1, 0), "right": (-1, 0)}  # in which a larger offset moves a thing


def making_room(case: Case) -> Iterator[Edit]:
    if not case.checks & IN_THE_WAY:
        return
    yield from _letting_clicks_through(case)
    layers = dict.fromkeys(node.page.nodes[node.layer] for node in case.involved if node.layer >= 0)
    for layer in layers:
        twin = case.scene.twin(layer)
        is_changed = twin is None or twin.layer < 0 or twin.box.rounded()[2:] != layer.box.rounded()[2:]
        if is_changed and _is_a_bar(layer):
            yield from _for_a_bar(case, layer)
        elif is_changed and twin:
            yield from _for_a_sidebar(case, layer, twin)
    yield from _for_a_bar_in_the_flow(case)
    for rule in dict.fromkeys(one.rule for one in case.declarations):
        yield from _for_a_badge(case, rule)


def _is_a_bar(node: Node) -> bool:
    return node.box.width > node.page.screen.width * WIDE and node.box.height < node.page.screen.height / 3


def _letting_clicks_through(case: Case) -> Iterator[Edit]:
    """Only through what can be seen through: a control under a solid cover must come out from under it."""
    rule, cover = case.rule, case.sightings[0].fault.other
    if "dialogs" in case.checks and not case.harmed[0].filled:  # only a frame for what it holds
        cover = case.harmed[0]
        yield from giving(
            case, Style([cover], {"pointer-events": "none"}), Style(cover.children, {"pointer-events": "auto"})
        )
        return
    if "covered_control" not in case.checks or cover is None:
        return
    pseudo = pseudo_of(rule) if rule and cover in case.styled_by(rule) else ""
    style = cover.pseudo.get(pseudo) or cover.style
    if colour.alpha(style["background-color"]) * float(style["opacity"]) >= 0.7 or (cover.is_picture and not pseudo):
        return
    if pseudo and cover.control:  # a link that is stretched over its card
        yield from giving(case, Style(case.harmed, {"position": "relative", "z-index": "2"}))
    elif not (cover.control or cover.own_handler or any(map(cover.contains, [] if pseudo else case.harmed))):
        parts = [] if pseudo else [part for part in cover.children if any(one.control for one in part.subtree())]
        through = Style([cover], {"pointer-events": "none"}, pseudo)
        yield from giving(case, through, Style(parts, {"pointer-events": "auto"}))


def _held_at(case: Case, edge: str, bar: Node) -> list[Node]:
    """The page's own things that are held where the bar now is."""
    screen = bar.page.screen
    return [
        node
        for node in case.scene.page.nodes
        if node.seen and node.style.get("position") in ("fixed", "sticky", "absolute") and not node.is_related(bar)
        if case.scene.twin(node) and node.box.intersection(bar.box).area and node.box.height < screen.height / 2
        if node.style["position"] != "absolute" or (edge == "top" and not _is_placed_within(node))
        if node.layer in (-1, node.index)
    ]


def _is_placed_within(node: Node) -> bool:
    return any(above.style["position"] != "static" for above in list(node.lineage())[1:-2])


def _pushed(nodes: list[Node], edge: str, by: float) -> list[Style]:
    side = 0 if edge == "top" else 2
    return [Style([node], {edge: px(sides(node.style.get("inset", ""))[side] + by)}) for node in nodes]


def _for_a_bar(case: Case, bar: Node) -> Iterator[Edit]:
    screen, body = bar.page.screen, next(node for node in bar.page.nodes if node.tag == "body")
    edge = "top" if bar.box.centre[1] < screen.centre[1] else "bottom"
    held, twin = _held_at(case, edge, bar), case.scene.twin(bar)
    depth = bar.box.bottom if edge == "top" else screen.bottom - bar.box.y
    room = depth - (twin.box.height if twin and twin.layer >= 0 else 0)
    padding = Style([body], {f"padding-{edge}": px(sides(body.style["padding"])[0 if edge == "top" else 2] + room)})
    is_late = any(attempt.verb == "scroll" for attempt in case.sightings[0].attempts)
    if is_late and held and edge == "top":  # room for it would gape while it does not show
        yield from giving(case, Style([bar], {"top": px(max(node.box.bottom for node in held))}))
        return
    position = case.rule.get("position") if case.rule and bar in case.styled_by(case.rule) else None
    is_first = bar.parent is body and not any(one.seen and one.index < bar.index for one in body.children)
    if position and position.value == "fixed" and edge == "top" and (is_first or twin):
        yield from giving(case, *_pushed(held, edge, room), also=[position.becomes("sticky")])
    yield from giving(case, padding, *_pushed(held, edge, room))
    if edge == "bottom":  # a body that is as high as the screen does not grow by its padding
        lowest = max((node for node in case.scene.texts if node.layer < 0), key=lambda node: node.box.bottom)
        for last in [above for above in lowest.block.lineage() if above.box.y > bar.page.area.height / 2][-1:]:
            wanted = {"padding-bottom": px(sides(last.style["padding"])[2] + room)}
            yield from giving(case, Style([last], wanted, suits=lambda _: False), *_pushed(held, edge, room))


def _for_a_bar_in_the_flow(case: Case) -> Iterator[Edit]:
    """A header that is placed at the top of the page does not move down for it."""
    added = [above for node in case.involved for above in node.lineage() if above.made and not above.positioned]
    for bar in added[-1:]:
        if (
            bar.box.y < CLEAR_PX
            and bar.box.width > bar.page.screen.width * WIDE
            and (held := _held_at(case, "top", bar))
        ):
            stays = [bar] * any(node.style["position"] == "fixed" for node in held)  # or it would leave a slit above
            above = max(int(pixels(f"{node.style['z-index']}px")) for node in held) + 1
            pinned = Style(stays, {"position": "sticky", "top": "0", "z-index": str(above)})
            yield from giving(case, *_pushed(held, "top", bar.box.height), pinned)


def _for_a_sidebar(case: Case, bar: Node, twin: Node) -> Iterator[Edit]:
    """The page kept its distance from the old width, by a margin or padding that has to grow as much."""
    side, name = (3, "left") if bar.box.centre[0] < bar.page.screen.centre[0] else (1, "right")
    for node in (above for one in case.involved if not bar.contains(one) for above in one.lineage()):
        for spacing in ("margin", "padding"):
            if (kept := sides(node.style[spacing])[side]) > twin.box.width * 0.8:
                wanted = {f"{spacing}-{name}": px(kept + bar.box.width - twin.box.width)}
                yield from giving(case, Style([node], wanted, media=from_this_width(case)))
                return


def _for_a_badge(case: Case, rule: Rule) -> Iterator[Edit]:
    pseudo, styled = pseudo_of(rule), case.styled_by(rule)
    placed = [
        (node, box)
        for node in styled
        if (node.pseudo.get(pseudo, {}) if pseudo else node.style).get("position") in ("absolute", "fixed")
        if (box := node.ornaments.get(pseudo) if pseudo else node.box) and min(box.width, box.height) < CARD_PX
        if pseudo or not (node.layer >= 0 and _is_a_bar(node))
    ]
    struck = [(node, box) for node, box in placed if any(map(node.is_related, case.involved))]
    if not struck:
        return
    yield from _padding_beside(case, struck, pseudo)
    yield from _moved_clear(case, rule, placed, pseudo)
    yield from _padding_under(case, rule, placed) if not pseudo else ()
    if (position := rule.get("position")) and position.value == "absolute":
        offsets = [one.removed() for one in rule.declarations if one.name in (*WAYS, "inset", "transform", "position")]
        spacing = (
            {"margin-right" if pseudo == "::before" else "margin-left": px(CLEAR_PX)}
            if pseudo
            else {"display": "inline-block"}
        )
        (name, value), kept = next(iter(spacing.items())), [one for one in offsets if one != position.removed()]
        yield edit(*kept, position.removed() if rule.get(name) else position.becomes(value, name))


def _padding_beside(case: Case, badges: list[tuple[Node, Box]], pseudo: str) -> Iterator[Edit]:
    """For one that sits at the start or the end of a field or a line."""
    wanted: dict[Node, tuple[str, float]] = {}
    for badge, box in badges:
        for node in (one.block for one in case.involved if one.words and (pseudo or not badge.contains(one))):
            left, _, right, _ = box.room_in(node.box)
            if box.intersection(node.box).area and min(left, right) < 3 * CLEAR_PX and box.width < node.box.width / 2:
                wanted[node] = "left" if left < right else "right", min(left, right) + box.width + CLEAR_PX
    if wanted:
        side, width = max(wanted.values(), key=lambda one: one[1])
        yield from giving(case, Style(list(wanted), {f"padding-{side}": px(width)}))


def _padding_under(case: Case, rule: Rule, placed: list[tuple[Node, Box]]) -> Iterator[Edit]:
    """For a button that is held at the foot of its card."""
    holders = {
        holder: holder.box.bottom - box.y + CLEAR_PX
        for node, box in placed
        for holder in [above for above in list(node.lineage())[1:] if above.style["position"] != "static"][:1]
        if rule.get("bottom") and node.layer < 0 and box.y > holder.box.centre[1]
    }
    heights = [one for one in case.declarations if one.name == "height" and {*case.styled_by(one.rule)} & {*holders}]
    if holders:
        room = Style(list(holders), {"padding-bottom": px(max(holders.values()))})
        yield from giving(case, room, also=[one.becomes(one.value, "min-height") for one in heights])


def _moved_clear(case: Case, rule: Rule, badges: list[tuple[Node, Box]], pseudo: str) -> Iterator[Edit]:
    """The least that one of its offsets must change for it to lie on nothing, and still on what it belongs to."""
    content = BoxIndex(
        (piece, thing.node)
        for thing in case.scene.things
        if thing.kind in ("text", "icon") or thing.is_control
        if not any(
            thing.node is node and thing.part == pseudo if pseudo else node.contains(thing.node) for node, _ in badges
        )
        for piece in thing.pieces
    )

    def is_clear(node: Node, box: Box) -> bool:
        home = node if pseudo else node.parent or node
        frame = node.page.screen if node.layer == node.index else home.box
        under = [
            one for _, one in content.touching(box.grown(CLEAR_PX / 2)) if not (one.control and one.contains(home))
        ]
        return (
            not under
            and box.share_inside(frame) >= (0.99 if node.layer == node.index else 0.4)
            and box.share_inside(node.page.area) > 0.99
        )

    offsets = [one for name in WAYS if (one := rule.get(name)) and (one.value == "0" or one.value.endswith("px"))]
    moves = ((one, by * sign) for by in range(4, FURTHEST_PX, 4) for one in offsets for sign in (1, -1))
    for one, by in moves:
        across, down = (way * by for way in WAYS[one.name])
        if all(is_clear(node, box.shifted(across, down)) for node, box in badges[:20]):
            yield edit(one.becomes(px(pixels(one.value) + by)))
            return
