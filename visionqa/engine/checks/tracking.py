"""An analytics event that the variation loses or doubles, which would spoil the test's result."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Journey
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.tracking import miscounts, times


@check(DefectType.TECHNICAL_ERROR, order=820, needs=[Journey])
def find(scene: Scene) -> Findings:
    for event, expected, count in miscounts(*scene[Journey].events):
        if count < expected:
            fate, fix = (
                "lost",
                "Keep the elements that send it, with their handlers, ids and classes, and let their events bubble.",
            )
        else:
            fate, fix = (
                "doubled",
                "Do not send it from the variation, and do not pass one click on to the original control as a second.",
            )
        description = (
            f"Tracking is {fate}: {event} fires {times(expected)} in the control and {times(count)} in the variation."
        )
        yield Fault(None, description, fix, element=event)
