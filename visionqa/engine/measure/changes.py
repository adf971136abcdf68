"""The change list: what differs from the control, in the terms in which a person would say it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from visionqa.engine.findings import Change
from visionqa.engine.geometry import Box
from visionqa.engine.measure.differences import Differences, resized
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, noun, selector, sentence
from visionqa.engine.measure.snapshot import Node, pixels, shorten

Kind = Literal["text", "style", "size", "added", "removed", "moved"]

# These change what the page does rather than what one screenshot shows.
BEHAVIOUR = {"position", "pointer-events", "cursor", "animation-name", "link", "disabled", "overflow-x", "overflow-y"}
SHADOW_MARGIN = 12
MOST_PROPERTIES = 8


@dataclass
class Edit:
    kind: Kind
    old: Node | None
    new: Node | None
    detail: str = ""


def list_changes(scene: Scene) -> list[Change]:
    """Like changes to like elements are given once."""
    edits = [*_edits(scene), *_moves(scene), *(Edit("removed", old, None) for old in scene.remember(losses))]
    edits += _unexplained(scene, edits)
    groups: defaultdict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        groups[_sameness(edit)].append(edit)
    return [_describe(scene, group) for group in groups.values()]


def _sameness(edit: Edit) -> object:
    if edit.kind == "added" and edit.new:
        return edit.new.compound, edit.new.wording(length=160), edit.new.source
    return (edit.kind, edit.detail.partition("; size")[0]) if edit.kind in ("style", "size") else id(edit)


def losses(scene: Scene) -> list[Node]:
    """The outermost elements that could be seen in the control and cannot be now."""
    lost: list[Node] = []
    for old in scene.before.page.nodes if scene.before else []:
        if (
            old.seen
            and not (lost and lost[-1].contains(old))
            and not scene.is_noise(old)
            and _is_gone(scene, old)
            and _has_substance(old)
        ):
            lost.append(old)
    return lost


def fate(scene: Scene, old: Node) -> str:
    """What became of something that can no longer be seen."""
    new = scene.successors.get(old)
    if new is None:
        return "deleted"
    is_parked = new.positioned and new.box.distance(new.page.area) > 0
    if new.concealed or (new.drawn and (is_parked or 0 < max(new.box.width, new.box.height) <= 2)):
        return "kept for screen readers only"
    has_content = any(part.drawn and (part.words or part.is_picture or part.control) for part in new.subtree())
    return "clipped away" if has_content and new.box.share_inside(new.reach) < 0.5 else "hidden"


def is_stood_in_for(node: Node) -> bool:
    """Whether a sibling shows in the very place of an element that does not, as the back of a turned card does."""
    siblings = node.parent.children if node.parent and node.box.area and not node.seen else []
    return any(
        other.seen and min(other.box.share_inside(node.box), node.box.share_inside(other.box)) > 0.9
        for other in siblings
    )


def _is_gone(scene: Scene, old: Node) -> bool:
    return not any((new := scene.successors.get(part)) and new.seen for part in old.subtree())


def _has_substance(node: Node) -> bool:
    return any(
        part.extent or (part.seen and (part.framed or part.pseudo or part.tag == "hr")) for part in node.subtree()
    )


def _edits(scene: Scene) -> Iterator[Edit]:
    for node in scene.nodes:
        twin = scene.twin(node)
        if twin is None:
            if node.parent and scene.twin(node.parent):
                yield Edit("added", None, node)
        elif (found := dict(scene.differences(node))) and _shows(scene, twin, node, found):
            if text := found.pop("text", None):
                yield Edit("text", twin, node, f'"{shorten(text[0], 120)}" → "{shorten(text[1], 120)}"')
                found = found if found.keys() - {"size"} else {}
            if found:
                yield Edit("style" if found.keys() - {"size"} else "size", twin, node, _listed(found))


def _shows(scene: Scene, old: Node, new: Node, found: Differences) -> bool:
    if found.keys() & BEHAVIOUR or "size" in found or "margin" in found or new.box.share_inside(new.window) < 0.5:
        return True
    if (
        old.parent
        and new.parent
        and (old.box.x - old.parent.box.x, old.box.y - old.parent.box.y)
        != (new.box.x - new.parent.box.x, new.box.y - new.parent.box.y)
    ):
        return True
    region = Box.around([new.box, new.extent or new.box]).grown(SHADOW_MARGIN).intersection(new.page.area)
    return scene.looks_different(region.shifted(old.box.x - new.box.x, old.box.y - new.box.y), region) or any(
        name.startswith("::") for name in found
    )


def _listed(found: Differences) -> str:
    parts = [
        f"{name} {shorten(before, 70)} → {shorten(after, 70)}"
        for name, (before, after) in found.items()
        if (name != "-webkit-text-fill-color" or "color" not in found)
        and (before, after) != ("none", "auto")
        and _plain(before) != _plain(after)
    ]
    return "; ".join(parts[:MOST_PROPERTIES] or ["looks slightly different"]) + (
        f"; and {len(parts) - MOST_PROPERTIES} more" * (len(parts) > MOST_PROPERTIES)
    )


def _plain(value: str) -> str:
    """Without the differences that are only in how a value is written, or that are under a pixel."""
    rounded = re.sub(r"-?[\d.]+px", lambda length: f"{round(pixels(length[0]))}px", value)
    return {"normal": "none", "0px": "none", "start": "left", "#00000000": "none"}.get(rounded, rounded)


def _moves(scene: Scene) -> Iterator[Edit]:
    """Elements with a new parent or a new place among their siblings. Being pushed along is no move."""
    for parent in scene.nodes:
        home = scene.twins.get(parent)
        pairs = [
            (twin, child)
            for child in parent.children
            if child.seen and (twin := scene.twin(child)) and not scene.is_noise(child)
        ]
        stayed = [(twin, child) for twin, child in pairs if twin.parent is home]
        in_order = _longest_rising([twin.index for twin, _ in stayed])
        for twin, child in pairs:
            restless = scene.noise and not parent.edited and parent.key in scene.noise.restless[2]
            if twin.index not in in_order and twin.box != child.box and not restless:
                yield Edit(
                    "moved",
                    twin,
                    child,
                    f"from ({twin.box.x:.0f}, {twin.box.y:.0f}) to ({child.box.x:.0f}, {child.box.y:.0f}), "
                    f"{_place(child, parent)}",
                )


def _place(node: Node, parent: Node) -> str:
    following = next((other for other in parent.children if other.index > node.index and other.seen), None)
    return f"now before {selector(following)}" if following else f"now last in {selector(parent)}"


def _longest_rising(values: list[int]) -> set[int]:
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        length = bisect_left(ends, value)
        previous[value] = ends[length - 1] if length else None
        ends[length : length + 1] = [value]
    kept, link = set(), ends[-1] if ends else None
    while link is not None:
        kept.add(link)
        link = previous[link]
    return kept


def _unexplained(scene: Scene, edits: list[Edit]) -> Iterator[Edit]:
    """Elements that the code reached and that look different, through a property or a canvas that we do not read."""
    explained = {above for edit in edits for node in (edit.new, edit.old) if node for above in node.lineage()}
    explained |= {part for edit in edits if edit.new for part in edit.new.subtree()}
    explained |= {
        above for node in (scene.noise.elements | scene.noise.texts if scene.noise else ()) for above in node.lineage()
    }
    queried = {index for query in scene.applied.queries for index in query.nodes}
    found: list[Node] = []
    for node in scene.nodes:
        reached = scene.rules(node) or node.edited or (node.tag == "canvas" and node.index in queried)
        twin = scene.twin(node)
        if (
            not reached
            or twin is None
            or node in explained
            or twin in explained
            or (found and found[-1].contains(node))
        ):
            continue
        # Text that was pushed by part of a pixel is drawn a little differently.
        pushed = bool(edits) and (resized(twin, node) or (twin.box.x - node.box.x) % 1 or (twin.box.y - node.box.y) % 1)
        moved = not edits and twin.box != node.box and not (scene.noise and (scene.noise.elements or scene.noise.texts))
        if not pushed and (
            moved or (node.box.share_inside(node.window) > 0.99 and scene.looks_different(twin.box, node.box))
        ):
            found.append(node)
            properties = ", ".join(sorted(scene.declared(node))[:MOST_PROPERTIES])
            yield Edit("style", twin, node, f"looks different ({properties})" if properties else "looks different")


def visible_box(node: Node) -> Box:
    """Where to mark an element. One with no size of its own is marked by what it holds."""
    return (node.box if node.box.area else node.extent or node.box).rounded()


def _describe(scene: Scene, group: list[Edit]) -> Change:
    first = group[0]
    subject = first.new or first.old
    assert subject is not None
    more = f" and {len(group) - 1} more" * (len(group) > 1)
    if first.kind in ("added", "removed"):
        wording = subject.wording(length=160)
        description = (
            f"The {noun(subject)} ({selector(subject)}){more} {'were' if more else 'was'} {first.kind}"
            + f': "{wording}"' * bool(wording)
        )
        description += f" ({subject.box.width:.0f}x{subject.box.height:.0f} px)"
    else:
        known_as = f"the {noun(subject)} ({selector(subject)})" if first.kind == "text" else name(subject)
        description = sentence(f"{known_as}{more}: {first.detail}")
    return Change(
        kind=first.kind,
        selector=selector(subject),
        description=description,
        box=_region([edit.new for edit in group if edit.new]),
        before=_region([edit.old for edit in group if edit.old]),
        pushed=_pushed(scene, subject),
    )


def _pushed(scene: Scene, node: Node) -> float:
    """By the last text before it that is in the flow of both arms. `node` may be of either."""
    counterparts, sign = (scene.twins, 1) if node.page is scene.page else (scene.successors, -1)
    for above in map(node.page.nodes.__getitem__, range(node.index - 1, -1, -1) if node.layer < 0 else ()):
        other = counterparts.get(above)
        if above.seen_words and other and other.seen and above.layer < 0 and above.box.bottom <= node.box.bottom:
            return round(sign * (above.box.bottom - other.box.bottom))
    return 0


def _region(nodes: list[Node]) -> Box | None:
    """Around as many of them as fit on one screen."""
    if not nodes:
        return None
    boxes = [visible_box(node) for node in nodes]
    return Box.around(
        box for box in boxes if box is boxes[0] or Box.around([box, boxes[0]]).height <= nodes[0].page.screen.height
    )
