"""A step that works in the control and fails with the variation, or one of its own that fails."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Journey
from visionqa.engine.measure.scene import Scene


@check(DefectType.ELEMENT_MISSING, DefectType.NOT_CLICKABLE, order=810, needs=[Journey])
def find(scene: Scene) -> Findings:
    if failed := scene[Journey].failed_step:
        target = failed.step.target
        description = (
            f"Step {failed.number} ({failed.step}) works in the control and fails in the variation: {failed.reason}."
        )
        if failed.is_own:
            number = failed.number - scene[Journey].walks[1].own_from + 1
            description = f"The variation's own step {number} ({failed.step}) fails: {failed.reason}."
            kind = DefectType.ELEMENT_MISSING if failed.missing else DefectType.NOT_CLICKABLE
            fix = f"{target} must be visible and usable. If it is only for some viewports, a claim must say so."
        elif failed.missing:
            kind, fix = (
                DefectType.ELEMENT_MISSING,
                f"Keep {target} visible, and keep what the earlier steps use working.",
            )
        else:
            kind, fix = (
                DefectType.NOT_CLICKABLE,
                f"Keep {target} enabled and uncovered, and leading where it does in the control.",
            )
        yield Fault(None, description, fix, type=kind, selector=target, breaks=True)
