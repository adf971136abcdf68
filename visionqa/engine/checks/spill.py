"""Something that has left what held it: content out of its box, or an icon or badge off what it sat on."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.reach import OFFSET, asks, decided
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import NOTICEABLE_PX, Thing, holder, is_placed, outline, solid, things

MOST_TEXT_PX = 3


@check(DefectType.LAYOUT_BROKEN, DefectType.TEXT_MISALIGNED, order=640)
def find(scene: Scene) -> Findings:
    for thing in scene.things:
        old = scene.former(thing)
        yield from _out_of_its_box(scene, thing, old)
        if thing.anchor and thing.node.layer != thing.node.index:
            yield from (
                _off_its_base(scene, thing, old, old.anchor)
                if old and old.anchor
                else _adrift(scene, thing, thing.anchor)
            )


def _spill(thing: Thing) -> tuple[float, bool]:
    """How far, and whether sideways."""
    frame, box = holder(thing), thing.shown
    if frame is None or not box.area or frame.node.layer != thing.node.layer:
        return 0, False
    left, top, right, bottom = box.room_in(frame.box)
    return -min(left, top, right, bottom), min(left, right) < min(top, bottom)


def _out_of_its_box(scene: Scene, thing: Thing, old: Thing | None) -> Findings:
    (distance, sideways), frame, node = _spill(thing), holder(thing), thing.node
    allowed = MOST_TEXT_PX if thing.kind == "text" or thing.part == "::marker" else NOTICEABLE_PX
    if frame is None or distance <= allowed + (max(_spill(old)[0], 0) if old else 0):
        return
    if (node.carrier and thing.kind == "text") or (node.style["display"] == "inline" and thing.kind == "box"):
        return  # a field cuts its text off, and a highlight takes no room in its line
    # What is put over an edge is meant to be there, unless it is the control's and was only left behind.
    placed = [above for above in node.below(frame.node) if is_placed(above)]
    if thing.anchor is node:
        placed.append(node)
    is_left_behind = (
        old and _spill(old)[0] <= 0 and thing.kind == "text" and not any(decided(scene, one) for one in placed)
    )
    if (placed and not is_left_behind) or not (scene.shows(frame) and scene.shows(thing)):
        return
    box = selector(frame.node)
    fix = f"{box} must be {'wide' if sideways else 'high'} enough for all that it holds, with nothing cut off."
    where = "its own box" if frame.node is node else box
    description = f"{thing} spills {distance:.0f} px out of {where}; at most {allowed} px is allowed."
    yield Fault(node, description, fix, scene.cause(node), weight=distance, other=frame.node)


def _off_its_base(scene: Scene, thing: Thing, old: Thing, home: Node) -> Findings:
    """Its base is the smallest box or picture nearby that it lay on in the control."""
    node = thing.node
    if thing.anchor is node:
        moved = any(one.startswith(thing.part) and not one.endswith("color") for one in decided(scene, node))
    else:
        moved = asks(scene, node.below(thing.anchor or node), OFFSET)
    if moved or thing.kind == "picture":
        return
    near = [box for one in (home, *home.children) if (box := solid(one)) and box is not old]
    bases = [box for box in near if box.box.distance(old.box) < 0 and box.box.area > old.box.area]
    old_base = min(bases, key=lambda box: box.box.area, default=None)
    successor = scene.successors.get(old_base.node) if old_base else None
    base = things(successor).get("box") if successor and successor.seen else None
    if not (old_base and base and scene.shows(thing)):
        return
    was_on, is_on = old.box.share_inside(old_base.box), thing.box.share_inside(base.box)
    old_drop, drop = old.box.centre[1] - old_base.box.centre[1], thing.box.centre[1] - base.box.centre[1]
    if is_on < was_on * 0.6:
        harm = f"only {is_on:.0%} of it does now"
    elif base.is_control and abs(old_drop) <= MOST_TEXT_PX and abs(drop - old_drop) > NOTICEABLE_PX:
        harm = f"is now {abs(drop):.0f} px {'below' if drop > 0 else 'above'} its middle"
    else:
        return
    target = selector(node) + thing.part * thing.part.startswith("::")
    fix = f"{target} must sit on {selector(base.node)} as it does in the control."
    kind = DefectType.TEXT_MISALIGNED if thing.box.distance(base.box) < base.box.height else None
    yield Fault(node, f"{thing} sat on {base}, and {harm}.", fix, scene.cause(base.node), type=kind, other=base.node)


def _lies_on_a_peer(thing: Thing, home: Node) -> bool:
    """On another card of the row, say, and not on its own."""
    peers = (node for node in home.page.nodes if node.seen and node.compound == home.compound)
    is_on = [node is home for node in peers if thing.box.share_inside(node.box) > 0.2]
    return bool(home.classes and is_on) and not any(is_on)


def _adrift(scene: Scene, thing: Thing, home: Node) -> Findings:
    """A new badge whose parent is not positioned is placed from some box further out, far from where it belongs."""
    holders = [above for above in home.lineage() if above.style["position"] != "static" or is_placed(above)]
    # It may be meant for a corner of the card around its parent, or of whatever the code has positioned for it.
    is_held = any(
        asks(scene, [one], {"position"}) or (one.framed and one.box.width < one.page.screen.width)
        for one in holders[:1]
    )
    if home in holders or not scene.twin(home) or (is_held and not _lies_on_a_peer(thing, home)):
        return
    distance = thing.box.distance(home.box)
    if (
        outline(home)
        and not scene.has_popped_up(thing.node)
        and (distance > min(thing.box.width, thing.box.height) or _lies_on_a_peer(thing, home))
        and scene.shows(thing)
    ):
        description = f"{thing} belongs to {name(home)}, and is drawn {distance:.0f} px away from it."
        fix = f"It must be placed from {selector(home)}, which has no `position` and so does not hold it."
        yield Fault(thing.node, description, fix, scene.cause(thing.node), other=home)
