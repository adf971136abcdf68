"""What a visitor sees on a page, whether or not it has an element of its own: texts, icons, pictures and boxes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from visionqa.engine.geometry import Box
from visionqa.engine.measure import colour
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import READABLE, Node, per_node, sides

NOTICEABLE_PX = 5  # a smaller step out of line, or out of a box, passes for a rendering difference
TOUCHING_PX = 1.5
ICON_PX = 48  # at most
CARD_PX = 100  # at least, both ways

SIDES = ("left", "top", "right", "bottom")

Kind = Literal["text", "icon", "picture", "box"]


@dataclass(eq=False)
class Thing:
    node: Node
    part: str  # "text", "box", or the name of one of the element's ornaments
    kind: Kind
    pieces: list[Box]  # the words of a text

    @cached_property
    def box(self) -> Box:
        return Box.around(self.pieces)

    @property
    def clipped_as(self) -> Node:
        """An element that clips its own words does not clip its own box."""
        node = self.node
        return (
            node.parent if self.part != "text" and node.parent and node.index in (node.clipper, node.scroller) else node
        )

    @property
    def shown(self) -> Box:
        """The part that is in the screenshot."""
        return self.box.intersection(self.clipped_as.window)

    @property
    def is_ornament(self) -> bool:
        return self.part not in ("text", "box")

    @property
    def is_solid(self) -> bool:
        return self.kind in ("box", "picture")

    @property
    def is_control(self) -> bool:
        return self.kind == "box" and self.node.control and not self.is_ornament

    @property
    def anchor(self) -> Node | None:
        """The element in which it is placed by offsets, if it is, by itself or in a wrapper of its own."""
        if self.part == "background" or self.node.pseudo.get(self.part, {}).get("position") == "absolute":
            return self.node
        wrapper = self.node.parent
        if self.node.positioned or wrapper is None:
            return wrapper
        return wrapper.parent if wrapper.positioned and len(wrapper.children) == 1 and not things(wrapper) else None

    def __str__(self) -> str:
        if not self.is_ornament or not (self.node.text or self.node.children):
            return name(self.node)
        what = {"::marker": "list marker", "background": "background icon"}.get(self.part, f"{self.part} {self.kind}")
        return f"the {what} of {name(self.node)}"


@per_node
def things(node: Node) -> dict[str, Thing]:
    """Those that the element paints by itself, by part. They may be cut off."""
    if not node.drawn or node.tag in ("html", "body"):
        return {}
    found = []
    if node.words and node.carrier not in ("::before", "::after"):
        found.append(Thing(node, "text", "text", [word.box for word in node.words]))
    elif node.signs:
        found.append(Thing(node, "text", "icon", node.signs))
    is_small = max(node.box.width, node.box.height) <= ICON_PX
    if node.is_picture or (node.tag == "input" and not (node.is_field or node.text)):
        found.append(Thing(node, "box", "icon" if is_small else "picture", [node.box]))
    elif node.is_field or (node.framed and not _has_only_an_icon(node)):
        found.append(Thing(node, "box", "box", [node.box]))
    for part, box in node.ornaments.items():
        content = node.pseudo.get(part, {}).get("content", "").partition(" / ")[0]
        if READABLE.search(content) and not content.startswith("url"):
            found.append(Thing(node, part, "box" if _is_filled(node.pseudo[part]) else "text", [box]))
        elif min(box.width, box.height) > 2 and max(box.width, box.height) <= ICON_PX:
            found.append(Thing(node, part, "icon", [box]))
    return {thing.part: thing for thing in found if thing.box.area}


def _is_filled(style: dict[str, str]) -> bool:
    return colour.alpha(style["background-color"]) > 0 or style["background-image"] != "none"


def _has_only_an_icon(node: Node) -> bool:
    return "background" in node.ornaments and not (colour.alpha(node.style["background-color"]) or node.control)


def solid(node: Node) -> Thing | None:
    return things(node).get("box")


def is_card(node: Node) -> bool:
    return min(node.box.width, node.box.height) >= CARD_PX


@per_node
def outline(node: Node) -> Box | None:
    """Around all that a visitor sees of an element in the flow. A rule along one side counts as part of it."""
    if not (node.seen and node.style):
        return None
    if solid(node):
        return node.box
    boxes = [thing.box for thing in things(node).values() if thing.part != "text"] + node.signs
    boxes += [word.box for word in node.seen_words if "text" in things(node)]  # less the lines that a clamp hides
    boxes += [box for child in node.children if not child.positioned and (box := outline(child))]
    has_sign = node.style["display"].startswith("inline") and any(
        one.get("position") == "static" for one in node.pseudo.values()
    )
    if (node.words and not boxes) or has_sign or any(sides(node.style["border-width"])[1::2]) or node.tag == "hr":
        boxes.append(node.box)
    return Box.around(boxes) if boxes else None


def face(node: Node) -> Node:
    """What a visitor takes an element for: a column is only a wrapper around its card."""
    while not things(node) and len(shown := [child for child in node.children if outline(child)]) == 1:
        node = shown[0]
    return node


def is_placed(node: Node) -> bool:
    """Put where it is by an offset and not by the flow, as badges, avatars and lifted cards are."""
    style = node.style
    offset = style["position"] == "relative" and any(side not in ("auto", "0px") for side in style["inset"].split())
    moved = any(style[name] != "none" for name in ("transform", "translate", "scale", "rotate"))
    top, right, bottom, left = sides(style["margin"])
    # A grid's rows have negative side margins, which only undo their columns' padding.
    pulled = min(top, bottom) < -TOUCHING_PX or (min(left, right) < -TOUCHING_PX and (left != right or node.framed))
    return node.positioned or style["position"] == "sticky" or offset or moved or pulled


def holder(thing: Thing) -> Thing | None:
    """The nearest box that it is drawn in."""
    for above in thing.node.lineage():
        frame = solid(above)
        if frame and frame is not thing and frame.kind == "box" and above.style["display"] != "inline":
            return frame
    return None


def edge_strength(shot: Picture, thing: Thing) -> float:
    """In levels of 255, how much its clearest side, or an icon's ink, differs from what lies just outside it."""
    box = thing.box.rounded().grown(2).intersection(shot.region)
    if (
        thing.box.share_inside(thing.clipped_as.window.intersection(shot.region)) < 0.5
        or min(box.width, box.height) < 8
    ):
        return 255  # the picture cannot tell
    patch = shot.patch(box).astype(np.int16)
    if thing.kind != "box":
        around = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
        return float(np.quantile(np.abs(patch - around).max(axis=2), 0.98))
    turned = patch.transpose(1, 0, 2)
    rims = (patch[:5], patch[:-6:-1], turned[:5], turned[:-6:-1])
    return max(float(np.median(np.abs(rim - rim[0]).max(axis=(0, 2)))) for rim in rims)
