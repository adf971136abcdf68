"""A new dialog covers the page on purpose. That is a matter for review, provided that the user can get rid of it."""

from visionqa.engine.checks.base import Findings, Remark, check
from visionqa.engine.checks.shared.dialogs import open_dialogs
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name


@check(order=910)
def find(scene: Scene) -> Findings:
    for dialog in scene.remember(open_dialogs):
        yield Remark(
            "dialog",
            dialog,
            f"A dialog, {name(dialog)}, covers the page until it is closed. What lies under it was not checked.",
        )
