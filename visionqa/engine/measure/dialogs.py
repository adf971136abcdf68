"""New dialogs, which cover the page on purpose, and the ways out of them."""

from visionqa.engine.controls import words
from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node

MOST_OF_THE_SCREEN = 0.8


def open_dialogs(scene: Scene) -> list[Node]:
    """The fixed layers of one: its box, and any backdrop."""
    layers = [
        node
        for node in scene.nodes
        if node.layer == node.index
        and scene.twin(node) is None
        and any(part.drawn and part.style["pointer-events"] != "none" for part in node.subtree())
    ]
    if not any(map(fills_screen, layers)):
        layers = [node for node in layers if any(part.role in ("dialog", "alertdialog") for part in node.subtree())]
    parts = [part for node in layers for part in node.subtree()]
    if scene.before is None:  # all is new without a control, an app's own fixed frame too
        return layers if any(map(says_close, parts)) else []
    return layers if any(part.seen_words or (part.seen and part.is_picture) for part in parts) else []


def fills_screen(node: Node) -> bool:
    return node.page.screen.share_inside(node.box) > MOST_OF_THE_SCREEN


def says_close(node: Node) -> bool:
    labels = (node.wording(seen_only=False), node.label)
    return (node.control or node.handler) and any(words.DECLINE.starts(label) for label in labels if label)


def closes(attempt: Attempt, layers: list[Node]) -> bool:
    gone = {part.key for part in attempt.variation.hidden}
    return all(layer.key in gone for layer in [layer for layer in layers if fills_screen(layer)] or layers)


def can_be_closed(scene: Scene, layers: list[Node]) -> bool:
    return any(closes(attempt, layers) for attempt in (scene.get(Tried) or Tried()).attempts)
