"""A control that, when it is used, does nothing, another's job or its own twice, or a form that is no longer sent."""

from dataclasses import replace

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Claims, Tried
from visionqa.engine.measure.behaviour import lapse_of
from visionqa.engine.measure.lapses import Kind
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import called
from visionqa.engine.measure.snapshot import Node

DEAD, WRONG = DefectType.NOT_CLICKABLE, DefectType.TECHNICAL_ERROR
ADVICE: dict[Kind, tuple[DefectType, str]] = {
    "dead": (
        DEAD,
        "It must work when it is used. Keep the elements, ids and classes that the page's scripts hold on to, let "
        "events reach them, and leave room for what they show.",
    ),
    "other": (DEAD, "It must do its own job: move whole elements, and give a copy its own link, id and data."),
    "twice": (WRONG, "It must act once: do not repeat what the page's own handler does, or pass a click on to it."),
    "request": (WRONG, "It must send what the control sends: keep each field, with its name and value, in its form."),
    "throws": (WRONG, "Using it must throw nothing: keep what its handler looks for."),
    "unsendable": (
        DEAD,
        "The form must be possible to send: the browser refuses a hidden field that is `required`, and the "
        "server may need its value.",
    ),
    "unreachable": (DEAD, "The Tab key must reach it, as it does a <button>, a link or a field that is displayed."),
    "tick": (DEAD, "It must show when it is chosen: give it a `:checked` style that the new one does not outrank."),
    "ring": (DEAD, "It must show when it has the keyboard's focus, by its outline or another `:focus-visible` style."),
}


@check(DEAD, WRONG, order=430, needs=[Tried, Claims], symptom_of=["covered_control"], explains_no_change=True)
def find(scene: Scene) -> Findings:
    claimed = [scene.page.nodes[match.node] for matches in scene[Claims].claims for match in matches[:200]]
    for attempt in scene[Tried].attempts:
        if not (lapse := lapse_of(scene, attempt)):
            continue
        node, subject = attempt.node, called(attempt.node) if attempt.node else "the page"
        description = f"{subject[0].upper()}{subject[1:]} {lapse.words}."
        if lapse.is_fault:
            kind, fix = ADVICE[lapse.kind]
            cause = _cause(scene, node, lapse.kind) if node else None
            yield Fault(
                node, description, fix, cause, type=kind, attempt=attempt, element="" if node else attempt.state
            )
        elif lapse.kind == "unsure":
            yield Remark("cut", node, description)
        elif not (node and any(one is node or node.contains(one) for one in claimed)):
            yield Remark("behaviour", node, description)


def _cause(scene: Scene, node: Node, kind: Kind) -> Cause:
    """Controls that fail alike, under one change or else among their like, are one defect."""
    found = scene.cause(node) or Cause((node.parent and node.parent.compound, node.tag, *node.classes[:1]), node)
    return replace(found, key=(kind, found.key))
