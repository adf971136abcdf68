"""Links that show at the listed viewports, and that are gone at a width between them with nothing in their place."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Claims, ControlView, State
from visionqa.engine.measure.changes import losses
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector


@check(DefectType.ELEMENT_MISSING, order=325, needs=[ControlView, State, Claims])
def find(scene: Scene) -> Findings:
    state = scene[State]
    if state.attempt.verb != "view":
        return
    claimed = zip(scene.treatment.expect, scene[Claims].claimed_before, strict=False)
    meant = state.lost_at_rest | {key for claim, keys in claimed if claim.says_gone for key in keys}
    newcomers = [node for node in scene.nodes if node.control and scene.twin(node) is None]
    for old in scene.remember(losses):
        if any(one.key in meant for one in (*old.lineage(), *old.subtree())):
            continue
        home = next((scene.successors[above] for above in list(old.lineage())[2:] if above in scene.successors), None)
        is_replaced = any(home and home.contains(new) and new.box.y < old.box.bottom for new in newcomers)
        if not is_replaced and any(part.control and part.seen for part in old.subtree()):
            description = f"{name(old)} is gone {state.attempt.state}, and nothing takes its place."
            fix = "At every width either it or what replaces it must show, so their breakpoints must agree."
            yield Fault(None, description, fix, selector=selector(old), box=old.box)
