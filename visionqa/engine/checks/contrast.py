"""A text, icon, button or field that no longer stands out from the pixels around it, or that vibrates on them."""

import math

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.checks.shared.dialogs import is_veiled
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.ink import Reading
from visionqa.engine.measure.legibility import (
    LARGE_PX,
    LEAST_WITHOUT_A_CONTROL,
    is_exempt,
    required,
    uncovered_readings,
)
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, noun, selector
from visionqa.engine.measure.snapshot import Node, sides
from visionqa.engine.measure.things import Thing, edge_strength, is_card

LEAST_FOR_A_CLASH = 2.0  # clashing colours can be told apart from here on
FAINTEST = {"icon": 28, "picture": 28, "box": 10}  # in levels of 255
SAME_COLOUR = 16  # in levels of 255
WORSENED = 0.8  # of the control's contrast


@check(DefectType.TEXT_UNREADABLE, DefectType.COLOR_CLASH, order=510, needs=[], symptom_of=["spill", "clipped_text"])
def find(scene: Scene) -> Findings:
    for node in scene.suspect_texts:
        if is_exempt(node) or is_veiled(scene, node):
            continue
        readings = uncovered_readings(scene, node)
        if not scene.readings(node) and _is_undecided(scene, node):
            description = f"{name(node)} is on a picture in a scrolled area, so its contrast was not measured."
            yield Remark("unmeasured", node, description)
        if scene.before and (clash := _vibrating(readings)) and not _vibrated_before(scene, node, clash):
            yield _vibration(scene, node, clash)
        worst = min(readings, key=lambda reading: reading.contrast, default=None)
        if worst is None or worst.contrast >= required(scene, node):
            continue
        only_clashes = worst.contrast >= LEAST_FOR_A_CLASH and all(colour.clash(r.text, r.behind) for r in readings)
        if not only_clashes and _is_introduced(scene, node, worst):
            yield _fault(scene, node, worst)
    for thing in scene.things if scene.before else ():
        is_logo = thing.kind == "picture" and thing.node.tag in ("img", "svg") and not is_card(thing.node)
        if (thing.kind == "icon" or thing.is_control or is_logo) and (cause := scene.cause(thing.node, paint=True)):
            yield from _sunk(scene, thing, cause)


def _is_undecided(scene: Scene, node: Node) -> bool:
    recoloured = scene.twin(node) is None or bool({"color", "opacity"} & scene.differences(node).keys())
    return scene.before is not None and node.scroller >= 0 and recoloured


def _is_introduced(scene: Scene, node: Node, worst: Reading) -> bool:
    twin = scene.twin(node)
    if twin and twin.seen_words:
        before = min((reading.contrast for reading in scene.readings(twin)), default=None)
        # Text that was faint can still vanish, though the ratio has little room left to fall.
        return before is None or worst.contrast < before * WORSENED or worst.contrast - 1 < (before - 1) / 4
    if scene.before is None:
        return node.font_size < 2.5 * LARGE_PX  # a huge pale title is an ornament
    if worst.contrast < LEAST_WITHOUT_A_CONTROL:
        return True
    # One more text that is no paler than the site's own on that ground is no new flaw.
    texts = [old for old in scene.before.page.nodes if old.seen_words and old.font_size <= node.font_size * 1.25]
    texts.sort(key=lambda old: (old.ink[:7] != node.ink[:7], abs(old.box.y - node.box.y)))
    return not any(
        reading.contrast * WORSENED <= worst.contrast and math.dist(reading.behind, worst.behind) < SAME_COLOUR
        for old in texts[:20]
        for reading in scene.readings(old)[:2]
    )


def _fault(scene: Scene, node: Node, worst: Reading) -> Fault:
    description = (
        f"{name(node)} has a contrast of {worst.contrast:.2f}:1 ({colour.to_hex(worst.text)} on "
        f"{colour.to_hex(worst.behind)}); at least {required(scene, node):g}:1 is required."
    )
    fix = _must_stand_out(node, required(scene, node))
    return Fault(node, description, fix, scene.cause(node, paint=True), weight=node.font_size - worst.contrast)


def _must_stand_out(node: Node, least: float) -> str:
    text = selector(node) + node.carrier * node.carrier.startswith("::")
    return f"The text of {text} must have a contrast of at least {least:g}:1 with what is behind it, in every state."


def _vibrating(readings: list[Reading]) -> Reading | None:
    """Saturated text on a saturated background of another hue and like brightness seems to shimmer."""
    found = [
        one for one in readings if colour.clash(one.text, one.behind) and one.contrast < colour.COMFORTABLE_CONTRAST
    ]
    return found[0] if found and len(found) * 2 >= len(readings) else None


def _vibrated_before(scene: Scene, node: Node, clash: Reading) -> bool:
    """Or came within a shade of it."""
    olds = scene.readings(twin) if (twin := scene.twin(node)) else []
    shifts = (max(math.dist(old.text, clash.text), math.dist(old.behind, clash.behind)) for old in olds)
    return bool(_vibrating(olds)) or min(shifts, default=math.inf) < 2 * SAME_COLOUR


def _vibration(scene: Scene, node: Node, clash: Reading) -> Fault:
    description = (
        f"{name(node)} vibrates: {colour.to_hex(clash.text)} on {colour.to_hex(clash.behind)} are both saturated, "
        f"with a contrast of {clash.contrast:.2f}:1; such a pair needs at least {colour.COMFORTABLE_CONTRAST}:1."
    )
    fix, cause = _must_stand_out(node, colour.COMFORTABLE_CONTRAST), scene.cause(node, paint=True)
    return Fault(node, description, fix, cause, weight=node.font_size, type=DefectType.COLOR_CLASH)


def _sunk(scene: Scene, thing: Thing, cause: Cause) -> Findings:
    """As a white menu icon is on a header made white, or a navy button on a band made navy."""
    node, old, least = thing.node, scene.former(thing), FAINTEST[thing.kind]
    repainted = any(
        "color" in name or name in ("background-image", "fill", "stroke") for name in scene.differences(cause.node)
    )
    is_new_icon = node.made and node not in scene.twins and noun(node) == "icon" and thing.kind == "icon"
    if not ((old and repainted) or is_new_icon) or node.broken or is_exempt(node) or is_veiled(scene, node):
        return
    is_painted = colour.alpha(node.style["background-color"]) == 1 or min(sides(node.style["border-width"])) > 0
    if thing.kind == "box" and not (is_painted and _has_an_edge_to_lose(node)):
        return
    if (now := edge_strength(scene.after.shot, thing)) >= least:
        return
    if old and scene.before and edge_strength(scene.before.shot, old) < max(2 * least, 3 * now):
        return
    behind = colour.to_rgb(scene.after.shot.patch(thing.box.grown(2))[0, 0])
    description = f"{thing} can no longer be told from the {colour.to_hex(behind)} around it; it must stand out."
    fix = f"{selector(node)} must stand out from {colour.to_hex(behind)}."
    yield Fault(node, description, fix, cause, type=DefectType.COLOR_CLASH if thing.kind == "box" else None)


def _has_an_edge_to_lose(node: Node) -> bool:
    """A button may be made a plain link, and a field may hand its frame to a box around it."""
    is_see_through = not any(
        map(colour.alpha, [node.style["background-color"], *node.style.get("border-color", "").split()])
    )
    frame = next((above for above in node.lineage() if above is not node and above.framed), None)
    is_wrapped = node.is_field and frame is not None and frame.box.height < 2 * node.box.height
    return not (is_see_through or is_wrapped)
