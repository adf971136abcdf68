"""A new dialog that covers the page, and that nothing closes."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.dialogs import can_be_closed, fills_screen, open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name


@check(DefectType.NOT_CLICKABLE, order=440, needs=[Tried])
def find(scene: Scene) -> Findings:
    layers = scene.remember(open_dialogs)
    if layers and scene[Tried].attempts and not can_be_closed(scene, layers):
        dialog = next((layer for layer in layers if layer.extent), layers[0])
        stays = "covers the page" if any(map(fills_screen, layers)) else "stays over the page"
        description = (
            f"The new dialog {name(dialog)} {stays}: none of its controls, nor a click beside it, clears it away."
        )
        yield Fault(dialog, description, "One of its buttons must take it away, together with its backdrop.")
