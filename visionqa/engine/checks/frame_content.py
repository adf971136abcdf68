"""A frame, of any origin, that is now blank or cuts off what it showed."""

from collections import Counter

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import State
from visionqa.engine.measure.frames import Inside, frame_name, frames_of, inside, is_entered, is_reached
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node

DEFAULT_HEIGHT = 150  # of a frame that is given none


@check(DefectType.LAYOUT_BROKEN, DefectType.ELEMENT_MISSING, order=635, explains_no_change=True)
def find(scene: Scene) -> Findings:
    for node in frames_of(scene.page):
        if not is_reached(scene, node):
            continue
        twin, new = scene.twin(node), inside(scene.after, node)
        old = inside(scene.before, twin) if scene.before and twin else None
        name = frame_name(node)
        name = name[0].upper() + name[1:]
        if is_entered(scene, node):
            yield Remark("cut", node, f"{name} is reached into by the script, and how its inside looks is not checked.")
        if new and new.parts:
            yield from _cut_off(scene, node, name, old, new) if old or not twin else ()
        elif (state := scene.get(State)) and state.attempt.verb != "view":
            continue  # a try holds back the page that a frame asks for
        elif old and old.parts:
            fix = "It must show its content. A frame that a script moves or copies loads anew, unlike by CSS."
            description = f"{name} is blank; in the control it shows its content."
            yield Fault(node, description, fix, type=DefectType.ELEMENT_MISSING)
        elif not twin:
            yield Remark("blank", node, f"{name} is new, and was not seen to show anything.")


def _cut_off(scene: Scene, node: Node, name: str, old: Inside | None, new: Inside) -> Findings:
    hidden = Counter(new.out_of_sight)
    lost = list((hidden - Counter(old.out_of_sight)) & Counter(old.in_sight) if old else hidden)
    size = f"{new.window.width:.0f}x{new.window.height:.0f} px"
    size += f", and {old.window.width:.0f}x{old.window.height:.0f} in the control" if old else ""
    needed = max(old.window.height if old else 0, *(box.bottom for text, box in new.parts if text in lost), 0)
    fix = f"{selector(node)} must show all of its content, {needed + 2:.0f} px high here."
    has_collapsed = (
        old is not None
        and abs(new.window.height - DEFAULT_HEIGHT) <= 4 < old.window.height - 1.5 * DEFAULT_HEIGHT
        and str(DEFAULT_HEIGHT) not in scene.applied.code.css + scene.applied.code.js
    )
    if lost and not new.scrolls:
        more = f" and {len(lost) - 1} more" * (len(lost) > 1)
        yield Fault(node, f'{name} is cut off: "{lost[-1]}"{more} cannot be seen or scrolled to. It is {size}.', fix)
    elif has_collapsed:
        yield Fault(node, f"{name} has fallen to the height of a frame that is given none. It is {size}.", fix)
    elif lost and old and not old.out_of_sight:
        yield Remark("frame", node, f'{name} must now be scrolled to see "{lost[-1]}". It is {size}.')
