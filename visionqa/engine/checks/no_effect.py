"""A variation that changes nothing that a visitor could notice, at any viewport."""

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.checks.shared.blocked import blocked_source
from visionqa.engine.checks.shared.unbuilt import unbuilt
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, Run, Tried
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.frames import frames_of, is_entered
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.tracking import is_analytics


@check(DefectType.GOAL_INCOMPLETE, order=240, needs=[ControlView, Run], last_resort=True)
def find(scene: Scene) -> Findings:
    run, tried = scene[Run], scene.get(Tried) or Tried()
    if run.navigated_to:
        yield Remark(
            "navigated",
            None,
            f"The script sends the visitor to {run.navigated_to}, which was compared with the control.",
        )
    if run.touches_consent:
        yield Remark(
            "consent",
            None,
            "The variation changes the cookie dialog, which is hidden in both arms. Set `consent: keep` to check it.",
        )
    if (
        scene.remember(list_changes)
        or tried.has_effect
        or any(is_entered(scene, node) for node in frames_of(scene.page))
        or run.touches_consent
        or any(blocked_source(scene, error.message) for error in run.errors)
    ):
        return
    if tried.unbuilt:
        yield unbuilt(min(tried.unbuilt))
        return
    on_demand = [
        rule.selector for rule in scene.applied.rules if any(scene.page.nodes[index].seen for index in rule.in_a_state)
    ]
    if on_demand:
        description = f"Nothing changes until the state in `{on_demand[0]}` comes about, so the effect was not seen."
        yield Remark("hidden", None, description, selector=on_demand[0], everywhere=True)
    elif not any(node.seen_on_scroll for node in scene.page.nodes) and (
        scene.treatment.is_preview or not _needs_blocked_file(scene)
    ):
        description = "The variation has no visible effect: nothing changed from the control at any viewport."
        fix = "The code must change something that a visitor can see or use, as the request asks."
        if scene.treatment.is_preview:
            description = "The variation did not activate: nothing differs from the control at any viewport."
            fix = "Check that the preview URL or cookie is current, and that the test is allowed to run on this page."
        yield Fault(None, description, fix, everywhere=True, breaks=True)


def _needs_blocked_file(scene: Scene) -> bool:
    return any(one.url in scene.network.blocked and not is_analytics(one) for one in scene.network.requests)
