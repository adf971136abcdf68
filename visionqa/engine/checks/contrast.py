"""Text that no longer stands out from the pixels behind it."""

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.checks.shared.advice import suggest_colour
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
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import Node

LEAST_FOR_A_CLASH = 2.0  # clashing colours can be told apart from here on, and `vibration` reports them
WORSENED = 0.8  # of the control's contrast


@check(DefectType.TEXT_UNREADABLE, order=510, needs=[], symptom_of=["spill", "clip_path"])
def find(scene: Scene) -> Findings:
    for node in scene.suspect_texts:
        if is_exempt(node) or is_veiled(scene, node):
            continue
        readings = uncovered_readings(scene, node)
        if not scene.readings(node) and _is_undecided(scene, node):
            description = f"{name(node)} is on a picture in a scrolled area, so its contrast was not measured."
            yield Remark("unmeasured", node, description)
        worst = min(readings, key=lambda reading: reading.contrast, default=None)
        if worst is None or worst.contrast >= required(scene, node):
            continue
        only_clashes = worst.contrast >= LEAST_FOR_A_CLASH and all(colour.clash(r.text, r.behind) for r in readings)
        if not only_clashes and _is_introduced(scene, node, worst):
            yield _fault(scene, node, worst, readings)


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
    # One more button in the site's own pale style is no new flaw.
    alike = [
        old
        for old in scene.before.page.nodes
        if old.seen_words and old.ink == node.ink and old.font_size <= node.font_size * 1.25
    ]
    return not any(
        reading.contrast * WORSENED <= worst.contrast and colour.contrast(reading.behind, worst.behind) < 1.1
        for old in alike[:20]
        for reading in scene.readings(old)[:2]
    )


def _fault(scene: Scene, node: Node, worst: Reading, readings: list[Reading]) -> Fault:
    description = (
        f"{name(node)} has a contrast of {worst.contrast:.2f}:1 ({colour.to_hex(worst.text)} on "
        f"{colour.to_hex(worst.behind)}); at least {required(scene, node):g}:1 is required."
    )
    fault = Fault(node, description, "", scene.cause(node, paint=True), weight=node.font_size - worst.contrast)
    suggest_colour(scene, fault, node, readings)
    return fault
