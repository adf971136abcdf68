"""Saturated text on a saturated background of another hue and like brightness, which seems to shimmer."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.checks.shared.advice import suggest_colour
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour
from visionqa.engine.measure.ink import Reading
from visionqa.engine.measure.legibility import is_exempt, uncovered_readings
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name


@check(DefectType.COLOR_CLASH, order=760)
def find(scene: Scene) -> Findings:
    for node in scene.suspect_texts:
        readings = uncovered_readings(scene, node)
        found = _vibrating(readings)
        if found and not is_exempt(node) and scene.is_new(node, lambda twin: _vibrating(scene.readings(twin))):
            description = (
                f"{name(node)} vibrates: {colour.to_hex(found.text)} on {colour.to_hex(found.behind)} are "
                "both saturated, "
                f"{colour.hue_distance(found.text, found.behind):.0f}° apart in hue, with a contrast of "
                f"{found.contrast:.2f}:1; "
                f"such a pair needs at least {colour.COMFORTABLE_CONTRAST}:1."
            )
            fault = Fault(node, description, "", scene.cause(node, paint=True), weight=node.font_size)
            suggest_colour(scene, fault, node, readings)
            yield fault


def _vibrating(readings: list[Reading]) -> Reading | None:
    found = [
        reading
        for reading in readings
        if colour.clash(reading.text, reading.behind) and reading.contrast < colour.COMFORTABLE_CONTRAST
    ]
    return found[0] if found and len(found) * 2 >= len(readings) else None
