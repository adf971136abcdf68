"""An analytics event that the variation loses or doubles, which would spoil the test's result."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Journey
from visionqa.engine.measure.scene import Scene

FEW = 3  # an event that fires more often goes by time or by what is on screen, so its count may drift


@check(DefectType.TECHNICAL_ERROR, order=820, needs=[Journey])
def find(scene: Scene) -> Findings:
    control, variation = scene[Journey].events
    for event, expected in control.items():
        count = variation.get(event, 0)
        if count == 0 or count < expected <= FEW:
            fate, fix = (
                "lost",
                "Keep the elements that send it, with their handlers, ids and classes, and let their events bubble.",
            )
        elif count >= 2 * expected or expected < count <= FEW:
            fate, fix = (
                "doubled",
                "Do not send it from the variation, and do not pass one click on to the original control as a second.",
            )
        else:
            continue
        description = (
            f"Tracking is {fate}: {event} fires {_times(expected)} in the control and {_times(count)} in the variation."
        )
        yield Fault(None, description, fix, element=event)


def _times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")
