"""New elements that double when the code runs again, outlive the page that they were meant for, or soon vanish."""

from visionqa.engine.checks.base import Findings, Remark, check
from visionqa.engine.measure.artifacts import Afterlife
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name


@check(order=920, needs=[Afterlife])
def find(scene: Scene) -> Findings:
    later = scene[Afterlife]
    if node := scene.page.node(later.doubled):
        advice = "Platforms run code again when a page changes; return early if the element is already there."
        yield Remark("doubles", node, f"{name(node)} would double if the code ran again. {advice}", is_advice=True)
    if later.survivor and (node := scene.page.node(later.survivor.node)):
        yield Remark("persists", node, f"{name(node)} stays after client-side navigation to {later.survivor.route}.")
    if later.vanished_at_ms is not None:
        description = (
            f"The script takes its elements away after {later.vanished_at_ms / 1000:g} s. They were checked "
            "while showing."
        )
        yield Remark("vanishes", None, description)
