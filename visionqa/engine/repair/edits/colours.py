"""Colours for what no longer stands out: at rest, in a state, or in dark mode."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from visionqa.engine.findings import IN_DARK_MODE
from visionqa.engine.measure import colour
from visionqa.engine.measure.colour import COMFORTABLE_CONTRAST, Rgb
from visionqa.engine.measure.legibility import LEAST_CONTRAST
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import is_card, things
from visionqa.engine.repair.edits.writing import MOST_SELECTORS, Style, exceptions, giving
from visionqa.engine.repair.sheet import Declaration
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case

GREY_CHROMA = 0.2
STRONG_CONTRAST = 7
NEAR = 0.65  # of the way back to the control's colour, at most
NEAR_LEVELS = 150  # for a background
SAME_LEVELS = 20
STATES = {"hover": ":hover", "focus": ":focus"}


def recolouring(case: Case) -> Iterator[Edit]:
    if "seam" in case.checks and (band := case.sightings[0].fault.other):
        yield from giving(case, Style(case.harmed, {"fill": band.style["background-color"][:7]}, " *"))
    if not _is_of_colour(case):
        return
    inked = _inked(case)
    yield from _for_the_state(case, inked)
    if _is_in_dark_mode(case):
        return  # the light page keeps the colours that were asked for
    yield from _for_the_parts(case, inked)
    yield from _for_the_text(case, inked)
    yield from _for_all_the_text(case, inked)
    boxes = [node for node in case.harmed if _is_a_box(case, node)]
    if boxes and (edge := _plain_on(case, _grounds(case, boxes[0]))):
        yield from giving(case, Style(boxes, {"border": f"1px solid {colour.to_hex(edge)}"}))


def _is_of_colour(case: Case) -> bool:
    return "contrast" in case.checks and not (isinstance(case.cause, Declaration) and case.cause.name == "opacity")


def _is_in_dark_mode(case: Case) -> bool:
    return any(IN_DARK_MODE in attempt.state for attempt in case.sightings[0].attempts)


def _inked(case: Case) -> list[Node]:
    return [node for node in case.harmed if not _is_a_box(case, node) and node.tag != "img"]


def _is_a_box(case: Case, node: Node) -> bool:
    return any(
        seen.fault.node is node and "told from" in seen.fault.description for seen in case.sightings
    ) and not any(thing.kind in ("icon", "picture") for thing in things(node).values())


def _grounds(case: Case, node: Node) -> list[Rgb]:
    if not _is_a_box(case, node) and (readings := case.scene.readings(node)):
        return [reading.behind for reading in readings]
    patch = case.scene.after.shot.patch(node.box.grown(2).rounded())
    return [colour.to_rgb(patch[0, 0])] if patch.size else []


def _ink(node: Node, suffix: str = "") -> Rgb:
    if suffix in node.pseudo and suffix != node.carrier:
        return colour.parse(node.pseudo[suffix]["color"])[0]
    return colour.parse(node.ink if node.words else node.style["color"])[0]


def _suffixes(case: Case, node: Node) -> list[str]:
    """What has faded may be the element's own text, or one of its pseudo-elements."""
    said = [seen.fault.description for seen in case.sightings if seen.fault.node is node]
    own = node.carrier * node.carrier.startswith("::")
    return list(dict.fromkeys(found[1] if (found := re.match(r"the (::\w+)", one)) else own for one in said))


def _plain_on(case: Case, grounds: list[Rgb]) -> Rgb | None:
    """The commonest of the page's own greys that reads well there, or else white or black."""
    page = (case.scene.before or case.scene.after).page
    inks = Counter(_ink(node) for node in page.nodes if node.seen_words)
    greys = [ink for ink, _ in inks.most_common() if colour.chroma(ink) < GREY_CHROMA]
    for choices, least in (
        ([ink for ink in greys if ink != colour.BLACK], STRONG_CONTRAST),
        ([colour.WHITE, (17, 17, 17)], COMFORTABLE_CONTRAST),
    ):
        for choice in choices if grounds else ():
            if colour.contrast(choice, grounds).min() >= least:
                return choice
    return colour.nearest_readable(colour.WHITE, grounds, LEAST_CONTRAST) if grounds else None


def _wanted(case: Case, nodes: list[Node], ink: Rgb, *, keeps_tone: bool) -> Rgb | None:
    grounds = [ground for node in nodes for ground in _grounds(case, node)]
    if grounds and (keeps_tone or colour.chroma(ink) >= GREY_CHROMA):
        return colour.nearest_readable(ink, grounds, LEAST_CONTRAST)
    return _plain_on(case, grounds)


def _is_asked_for(case: Case, node: Node) -> bool:
    """A colour that is only inherited was not meant for this text, if there is other text that it suits."""
    scene = case.scene
    if (twin := scene.twin(node)) and twin.words and twin.ink == node.ink:
        return False  # if the code gives it a colour, that has lost to the page's
    if "color" in scene.declared(node) or {"color", f"{node.carrier} color"} & scene.differences(node).keys():
        return True
    source = next((above for above in node.lineage() if "color" in scene.declared(above)), node)
    suited = (one for one in source.subtree() if one.seen_words and one.ink == node.ink and one not in case.harmed)
    return scene.sets(node, "color", "-webkit-text-fill-color") and not any(suited)


def _is_near(case: Case, node: Node, wanted: Rgb) -> bool:
    """A colour that was asked for may be made lighter or darker, but not much as it was before."""
    twin, asked = case.scene.twin(node), _ink(node)
    if twin is None or "background-color" in case.scene.declared(node):
        return True  # the author chose both colours, and one of them has to give
    return math.dist(wanted, asked) <= NEAR * math.dist(_ink(twin), asked)


def _just_readable(ink: Rgb, comfortable: Rgb, grounds: list[Rgb]) -> Rgb:
    steps = (colour.to_rgb(colour.over(comfortable, step / 10, ink)) for step in range(1, 10))
    return next((one for one in steps if colour.contrast(one, grounds).min() >= LEAST_CONTRAST * 1.1), comfortable)


def _styles(case: Case, nodes: list[Node], *, in_a_state: bool = False) -> list[Style]:
    """One for each colour that is needed."""
    alike: defaultdict[tuple[str, Rgb, bool, bool], list[Node]] = defaultdict(list)
    for node in nodes:
        if grounds := _grounds(case, node):
            is_on_dark = bool(colour.luminance(grounds).mean() < 0.18)
            is_asked = _is_asked_for(case, node) and not in_a_state
            for suffix in _suffixes(case, node):
                alike[suffix, _ink(node, suffix), is_on_dark, is_asked].append(node)
    merged: defaultdict[tuple[str, Rgb], list[Node]] = defaultdict(list)
    for (suffix, ink, _, is_asked), group in alike.items():
        has_own_ground = "background-color" in case.scene.declared(group[0])
        wanted = _wanted(case, group, ink, keeps_tone=is_asked and not (has_own_ground or group[0].made))
        if wanted and is_asked and not _is_near(case, group[0], wanted):
            wanted = _just_readable(ink, wanted, [ground for node in group for ground in _grounds(case, node)])
        if wanted and (not is_asked or _is_near(case, group[0], wanted)):
            merged[suffix, wanted] += group
    return [
        Style(group, {"color": colour.to_hex(wanted)}, suffix, suits=lambda other, to=wanted: _suits(case, other, to))  # type: ignore[misc]
        for (suffix, wanted), group in merged.items()
    ]


def _suits(case: Case, node: Node, wanted: Rgb) -> bool:
    """Text that reads well may not lose by it, nor lose a colour of its own."""
    texts = [part for part in node.subtree()[:50] if part.seen_words and part.ink == node.style["color"]]
    return all(
        colour.contrast(wanted, reading.behind) >= min(reading.contrast, STRONG_CONTRAST)
        and (part in case.harmed or colour.chroma(reading.text) < GREY_CHROMA)
        for part in texts
        for reading in case.scene.readings(part)[:1]
    )


def _for_the_state(case: Case, nodes: list[Node]) -> Iterator[Edit]:
    """Where it reads well at rest, only the state gets the colour."""
    for attempt in case.sightings[0].attempts[:1]:
        styles = _styles(case, nodes, in_a_state=True)
        if IN_DARK_MODE in attempt.state:
            yield from giving(case, *(replace(one, media="(prefers-color-scheme: dark)") for one in styles))
        elif state := STATES.get(attempt.verb):
            for own in _selectors_in_state(case, state, nodes)[-1:]:
                yield from giving(case, *(replace(one, within=own) for one in styles))
            if not re.search(state, getattr(case.rule, "selector", "")):
                used = [node for node in case.scene.nodes if attempt.node and node.key == attempt.node.key]
                inherits = used and all(used[0].contains(node) and used[0].style["color"] == node.ink for node in nodes)
                styles = [replace(one, nodes=used) for one in styles] if inherits else styles
                yield from giving(case, *(replace(one, suffix=state + one.suffix, suits=None) for one in styles))


def _selectors_in_state(case: Case, state: str, nodes: list[Node]) -> list[str]:
    """The author's, that give another ground in this state to something around the texts."""
    return [
        one.text
        for rule in case.sheet.rules
        if rule.get("background", "background-color")
        if any(above not in nodes and all(map(above.contains, nodes)) for above in case.styled_by(rule))
        for one in rule.selectors
        if one.text.endswith(state)
    ]


def _for_the_parts(case: Case, nodes: list[Node]) -> Iterator[Edit]:
    """A rule gave a block new colours, and a row or panel in it has kept the page's own ground."""
    rule = case.rule
    if rule and rule.get("color") and rule.get("background", "background-color"):
        blocks = case.styled_by(rule)
        grounds = [next((above for above in node.lineage() if above.filled), node) for node in nodes]
        parts = [one for one in dict.fromkeys(grounds) if not (one in blocks or one.control or is_card(one))]
        parts = [one for one in parts if any(block.contains(one) for block in blocks)]
        yield from giving(case, Style(parts, {"background-color": "transparent"}))


def _for_the_text(case: Case, nodes: list[Node]) -> Iterator[Edit]:
    styles, rule = _styles(case, nodes), case.rule
    inheriting = [one for one in styles if not one.suffix and not _is_asked_for(case, one.nodes[0])]
    if rule and inheriting and not rule.get("color") and rule.get("background", "background-color"):
        main, holders = max(inheriting, key=lambda one: len(one.nodes)), case.styled_by(rule)
        if any(
            one.contains(node) and one.style["color"] == node.style["color"] for one in holders for node in main.nodes
        ):
            yield edit(*rule.setting(main.values))
    if isinstance(case.cause, Declaration) and case.cause.name == "color" and len(styles) == 1:
        yield edit(case.cause.becomes(styles[0].values["color"]))
    is_a_control = any(above.control for node in nodes for above in list(node.lineage())[:2])
    yield from giving(case, *styles, in_all_states=is_a_control and not case.sightings[0].attempts)


def _for_all_the_text(case: Case, nodes: list[Node]) -> Iterator[Edit]:
    """Where a block has too many kinds of text to name them: all get one colour, but for those that it would harm."""
    if not ((rule := case.rule) and rule.get("background", "background-color")) or len(nodes) <= MOST_SELECTORS:
        return
    if not (plain := _plain_on(case, [ground for node in nodes[:50] for ground in _grounds(case, node)])):
        return
    blocks = case.styled_by(rule)
    texts = dict.fromkeys(part for block in blocks for part in block.subtree() if part.seen_words)
    readings = {node: reading for node in texts if node not in nodes for reading in case.scene.readings(node)[:1]}
    unsuited = [node for node, one in readings.items() if colour.contrast(plain, one.behind) < COMFORTABLE_CONTRAST]
    unsuited += [node for node in readings if _is_asked_for(case, node)]
    # The ground of a field, or of a control in a closed menu, is not known.
    within = (part for block in blocks for part in block.subtree()[1:])
    unsuited += [part for part in within if part.is_field or (part.control and not part.seen)]
    if (left_out := exceptions(unsuited, nodes)) or not unsuited:
        parts = f":not({', '.join(left_out)})" if left_out else "*"
        values = case.sheet.forced({"color": colour.to_hex(plain)})
        yield edit(rule.followed_by(case.sheet.written([f"{one.text} {parts}" for one in rule.selectors], values)))


def shading(case: Case) -> Iterator[Edit]:
    """Where the text must keep its colour, a plain background may be made a shade lighter or darker."""
    ground = case.rule.get("background", "background-color") if case.rule else None
    nodes = _inked(case) if _is_of_colour(case) and not _is_in_dark_mode(case) else []
    grounds = _grounds(case, nodes[0]) if nodes else []
    if (
        ground
        and grounds
        and re.fullmatch(r"#\w+|\w+|(rgb|hsl)a?\([^()]*\)", ground.value)
        and ground.value not in ("none", "transparent")
    ):
        wanted = colour.nearest_readable(grounds[0], [_ink(node) for node in nodes], LEAST_CONTRAST)
        if wanted and SAME_LEVELS < math.dist(wanted, grounds[0]) <= NEAR_LEVELS:
            yield edit(ground.becomes(colour.to_hex(wanted)))
