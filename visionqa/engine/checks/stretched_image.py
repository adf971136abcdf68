"""A picture drawn out of proportion, a photo that no longer fills its box, or a circle that has become an oval."""

import numpy as np

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels

MOST = 1.15
MOST_WITHOUT_A_CONTROL = 1.5
SMALLEST_PX = 16


@check(DefectType.LAYOUT_BROKEN, order=660, needs=[])
def find(scene: Scene) -> Findings:
    limit = MOST if scene.before else MOST_WITHOUT_A_CONTROL
    for node in scene.nodes:
        stretch, twin = _stretch(node), scene.twin(node)
        if stretch <= limit or (twin and stretch < _stretch(twin) * 1.1) or _keeps_its_shape(scene, node, twin):
            continue
        description = (
            f"{name(node)} is drawn at {node.box.width:.0f}x{node.box.height:.0f} px, which distorts it by "
            f"{stretch - 1:.0%}; at most {limit - 1:.0%} is allowed."
        )
        fix = f"The picture in {selector(node)} must keep its proportions."
        yield Fault(node, description, fix, scene.cause(node), weight=stretch)
    yield from _backgrounds(scene)
    yield from _unfilled(scene)
    yield from _ovals(scene)


def _ovals(scene: Scene) -> Findings:
    for thing in scene.things:
        node, old = thing.node, scene.former(thing)
        if not (old and thing.part == "box" and node.style["border-radius"] == old.node.style["border-radius"]):
            continue
        before, now = (max(box.width, box.height) / min(box.width, box.height) for box in (old.box, thing.box))
        radius = node.style["border-radius"]
        # A radius in pixels makes a pill of what is wider than high, which is a shape of its own.
        is_round = radius in ("50%", "100%") or (
            pixels(radius) >= old.box.width / 2 and node.box.height > node.box.width
        )
        if is_round and before < 1.05 and now > MOST and scene.shows(thing):
            description = f"{thing} was a circle, and is now an oval of {node.box.width:.0f}x{node.box.height:.0f} px."
            fix = f"{selector(node)} must be as wide as it is high."
            yield Fault(node, description, fix, scene.cause(node), weight=now)


def _backgrounds(scene: Scene) -> Findings:
    """A new background may be a wave or a texture that is meant to stretch, so only the page's own are judged."""
    for node in scene.nodes:
        twin, stretch = scene.twin(node), node.background_stretch
        if twin is None or stretch <= MOST or twin.background_stretch > MOST:
            continue
        if twin.style["background-image"] == node.style["background-image"]:
            description = (
                f"The background of {name(node)} is drawn at `{node.style['background-size']}`, which distorts it by "
                f"{stretch - 1:.0%}; at most {MOST - 1:.0%} is allowed."
            )
            fix = f"The background of {selector(node)} must keep its proportions."
            yield Fault(node, description, fix, scene.cause(node, paint=True), weight=stretch)


def _unfilled(scene: Scene) -> Findings:
    """The `background` shorthand resets the size, and a box can outgrow its photo."""
    for node in scene.nodes:
        twin, size = scene.twin(node), node.style.get("background-size", "")
        if not (twin and twin.photo_fill == 1 and 0 < node.photo_fill < 1 / MOST):
            continue
        if size == twin.style["background-size"] or set(size.split(", ")) == {"auto"}:
            description = (
                f"A photo filled {name(node)}, and now reaches only {node.photo_fill:.0%} of the way, "
                "so it repeats or leaves the rest bare."
            )
            fix = f"The background of {selector(node)} must fill it."
            yield Fault(node, description, fix, scene.cause(node, paint=True))


def _stretch(node: Node) -> float:
    if (
        not (node.ratio and node.drawn_ratio)
        or node.style["object-fit"] != "fill"
        or node.tilted
        or min(node.box.width, node.box.height) < SMALLEST_PX
    ):
        return 1
    return max(node.ratio / node.drawn_ratio, node.drawn_ratio / node.ratio)


def _keeps_its_shape(scene: Scene, node: Node, twin: Node | None) -> bool:
    """Most drawings fit themselves into any box. One that does not looks like the control's, resized."""
    if ".svg" not in node.source and not node.source.startswith("data:image/svg"):
        return False
    if (
        twin is None
        or scene.before is None
        or not (twin.box.share_inside(twin.window) and node.box.share_inside(node.window))
    ):
        return True
    old, new = scene.before.shot.crop(twin.box), scene.after.shot.crop(node.box)
    if not (old.width and old.height and new.width and new.height):
        return True
    first, second = (np.asarray(image.resize((24, 24)), dtype=np.int16) for image in (old, new))
    return bool(np.abs(first - second).mean() > 4)
