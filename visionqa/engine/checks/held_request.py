"""A written step's request that was held back in the control, and that the variation loses, doubles or misdirects."""

from collections import Counter

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Journey
from visionqa.engine.measure.scene import Scene


@check(DefectType.TECHNICAL_ERROR, order=815, needs=[Journey], explains_no_change=True)
def find(scene: Scene) -> Findings:
    journey = scene[Journey]
    control, variation = journey.walks
    if ending := variation.ending or control.ending:
        yield Remark("cut", None, ending)
    end = journey.failed_step.number if journey.failed_step else variation.ended_at or float("inf")
    end = min(end, variation.own_from or end)
    old, new = (
        [one for one in walked.held if one.is_telling and one.step < end and one.step not in variation.skipped]
        for walked in journey.walks
    )
    expected, sent = Counter(one.target for one in old), Counter(one.target for one in new)
    for held in {one.target: one for one in reversed(old)}.values():
        count, other = sent[held.target], next((one for one in new if one.target not in expected), None)
        if count > expected[held.target]:
            problem = f"sends {held.said} {count} times, and {expected[held.target]} in the control"
            fix = "Do not send it from the variation, and do not pass one click on to the original control as a second."
        elif count:
            continue
        elif other:
            problem, fix = (
                f"sends {other.said}; in the control it sends {held.said}",
                f"The step must send {held.said}, as in the control.",
            )
        else:
            problem = f"no longer sends {held.said}, as it does in the control"
            fix = "The form must still be sent: it needs its button and handlers, and no required field may be hidden."
        yield Fault(None, f"Step {held.step} {problem}.", fix, element=held.target)
