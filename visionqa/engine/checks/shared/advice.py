"""Fixes that several checks suggest."""

from visionqa.engine.checks.base import Fault
from visionqa.engine.measure import colour
from visionqa.engine.measure.ink import Reading
from visionqa.engine.measure.legibility import LEAST_CONTRAST
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node

WAITING = "Wait for it, with waitForElement({!r}, (element) => {{ ... }}) or your platform's own helper."


def suggest_colour(scene: Scene, fault: Fault, node: Node, readings: list[Reading]) -> None:
    """Makes the nearest readable colour the fault's fix, and its repair if the colour is ours to change."""
    pseudo = node.carrier if node.carrier.startswith("::") else ""
    target = selector(node) + pseudo
    text = colour.parse(node.ink)[0]
    readable = colour.nearest_readable(text, [reading.behind for reading in readings], LEAST_CONTRAST)
    faded = next((above for above in node.lineage() if float(above.style["opacity"]) < 0.7), None)
    if faded:
        fault.fix = f"Raise the opacity: {selector(faded)} {{ opacity: 1 }}"
    elif readable is None or node.blended:
        panel = "#000000b3" if colour.luminance(text) > 0.3 else "#ffffffe6"
        fault.fix = f"Put a plain panel behind the text: {target} {{ background-color: {panel} }}"
    elif scene.sets(node, "color", "-webkit-text-fill-color") or f"{pseudo} color" in scene.differences(node):
        panel = colour.to_hex(colour.nearest_readable(readings[0].behind, [text], LEAST_CONTRAST) or colour.WHITE)
        fault.fix = (
            f"Use {target} {{ color: {colour.to_hex(readable)} }}, or keep the colour and give it the "
            f"background {panel}."
        )
    else:
        fault.fix = f"Add {target} {{ color: {colour.to_hex(readable)} }}"
        fault.repair, fault.repair_on = {"color": colour.to_hex(readable)}, (node, pseudo)


def fitting(node: Node) -> str:
    """CSS that would bring an element back within the screen."""
    row = node.parent
    if (
        row
        and row.style.get("flex-wrap") == "nowrap"
        and row.style["flex-direction"] == "row"
        and node.box.width < row.box.width
    ):
        return f"Let the row wrap, or be swiped: {selector(row)} {{ flex-wrap: wrap }} or {{ overflow-x: auto }}"
    if node.style["white-space"] in ("nowrap", "pre"):
        change = "white-space: normal; overflow-wrap: anywhere"
    elif node.style.get("flex-wrap") == "nowrap" and len(node.children) > 1:
        change = "flex-wrap: wrap"
    elif (
        node.box.x < node.page.area.x or node.page.screen.width >= node.box.width > node.page.screen.right - node.box.x
    ):
        shift = (
            node.page.screen.x - node.box.x
            if node.box.x < node.page.screen.x
            else node.page.screen.right - node.box.right
        )
        return (
            f"Move {selector(node)} {abs(shift):.0f} px to the {'right' if shift > 0 else 'left'}, by undoing its "
            "offset, margin or transform."
        )
    else:
        change = "max-width: 100%; min-width: 0; box-sizing: border-box; overflow-wrap: anywhere"
    return f"Make it fit: {selector(node)} {{ {change} }}"
