"""What each frame of a page shows of its own document."""

import re
from dataclasses import dataclass
from typing import Any

from visionqa.engine.geometry import Box
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node, Snapshot, shorten

LEAST_SIDE = 30  # a smaller frame is a tracker or a badge
LEAST_SHARE = 0.6  # of a text or a control that must be in sight
INNER_DOCUMENT = re.compile(r"contentDocument|contentWindow\.document|\.contents\(")


@dataclass
class Inside:
    parts: list[tuple[str, Box]]  # in the frame's own pixels. A picture has no text
    window: Box  # the part of the frame that the page lets a visitor see
    scrolls: bool

    @property
    def in_sight(self) -> list[str]:
        return [text for text, box in self.parts if text and self._shows(box)]

    @property
    def out_of_sight(self) -> list[str]:
        return [text for text, box in self.parts if text and not self._shows(box)]

    def _shows(self, box: Box) -> bool:
        """A line's box is as wide as its block, however few its words."""
        part = box.intersection(self.window)
        return part.height >= LEAST_SHARE * box.height and part.width >= min(LEAST_SHARE * box.width, 4 * LEAST_SIDE)


def frames_of(page: Snapshot) -> list[Node]:
    return [node for node in page.nodes if node.tag == "iframe" and node.seen and max(node.box[2:]) >= LEAST_SIDE]


def inside(taken: Capture, node: Node) -> Inside | None:
    """None if its document could not be read."""
    found: dict[str, Any] | None = taken.data.get("frames", {}).get(str(node.index))
    if not found:
        return None
    whole = Box(0, 0, found["width"], found["height"])
    seen = node.box.intersection(node.reach)
    is_cropped = seen.share_inside(node.box) and seen.area < 0.95 * node.box.area and node.scale == 1
    window = whole.intersection(seen.shifted(-node.box.x, -node.box.y)) if is_cropped else whole
    parts = [(text, Box.from_edges(*edges)) for text, *edges in found["parts"]]
    return Inside(parts, window, found["scrolls"] and not is_cropped)


def frame_name(node: Node) -> str:
    return f'the "{shorten(node.label)}" frame' if node.label else f"the frame {selector(node)}"


def is_reached(scene: Scene, node: Node) -> bool:
    """Whether the variation could have changed what it shows. An advert's content differs with no variation."""
    twin = scene.twin(node)
    if scene.is_noise(node) or twin is None:
        return not scene.is_noise(node) and (scene.treatment.is_preview or node.made or node in scene.twins)
    sizes = [(one.box.rounded()[2:], one.box.intersection(one.reach).rounded()[2:]) for one in (node, twin)]
    is_resized = any(abs(new - old) > 1 for pair in zip(*sizes, strict=True) for new, old in zip(*pair, strict=True))
    is_reloaded = node.source != twin.source or any(_was_moved(scene, one) for one in node.lineage())
    return is_resized or is_reloaded or is_entered(scene, node)


def is_entered(scene: Scene, node: Node) -> bool:
    """Whether the script takes hold of its document, in which little is measured."""
    is_sought = any(node.index in query.nodes for query in scene.applied.queries)
    return is_sought and bool(INNER_DOCUMENT.search(scene.applied.code.js))


def _was_moved(scene: Scene, node: Node) -> bool:
    twin = scene.twins.get(node)
    if node.made or not (twin and twin.parent and node.parent and node.parent.edited):
        return node.made
    after_now = {scene.twins.get(one) for one in node.parent.children if one.index < node.index} - {None}
    after_then = {one for one in twin.parent.children if one.index < twin.index and one in scene.successors}
    return scene.twins.get(node.parent) is not twin.parent or after_now != after_then
