"""A picture that did not load."""

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector


@check(DefectType.ELEMENT_MISSING, order=310, needs=[], explains_no_change=True)
def find(scene: Scene) -> Findings:
    failures = {exchange.url: exchange.failure for exchange in scene.network.requests}
    for node in scene.page.nodes:
        twin = scene.twins.get(node)
        if (
            not (node.broken and node.drawn)
            or scene.is_noise(node)
            or (
                twin
                and twin.source == node.source
                and (twin.broken or (not node.edited and node.source not in failures))
            )
        ):
            continue
        if node.source in scene.network.blocked:
            if scene.before:
                yield Remark(
                    "blocked", node, f"{name(node)} shows {node.source}, which we blocked, so it could not be checked."
                )
        elif scene.before or (node.seen and node.source and node.source != scene.page.url):
            why = failures.get(node.source) or "not a picture that the browser can show"
            description = f"{name(node)} is a broken image: {node.source or 'its empty address'} did not load ({why})."
            fix = f"The `src` of {selector(node)} must be the address of a picture that is published."
            yield Fault(node, description, fix, Cause(node.source, node), breaks=True)
