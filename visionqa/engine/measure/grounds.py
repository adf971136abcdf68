"""Which texts lie on a ground that only pixels can tell, so that the rest need not be pictured."""

import re

from visionqa.engine.geometry import BoxIndex
from visionqa.engine.measure import colour, ink
from visionqa.engine.measure.snapshot import Node, Snapshot

SURE_CONTRAST = 2.0
CLEAR_SHADOW = re.compile(r"rgba\([^)]*, 0(\.0\d*)?\)[^,]*")
THICK_INSET = re.compile(r"\d\dpx inset")  # it paints the box, as in a striped table


def unsure_texts(page: Snapshot, texts: list[Node]) -> list[Node]:
    painted = BoxIndex((node.box.intersection(node.clip), node) for node in page.nodes if node.drawn and _paints(node))
    return [text for text in texts if not _is_plain(text, painted)]


def _paints(node: Node) -> bool:
    has_layer = any(
        one.get("position") == "absolute"
        and (one["background-image"] != "none" or colour.alpha(one["background-color"]))
        for one in node.pseudo.values()
    )
    return node.is_picture or node.filled or has_layer


def _is_plain(text: Node, painted: BoxIndex[Node]) -> bool:
    """It is on nothing but the colours of its ancestors, within them, and clear against them."""
    words = [word.box for word in text.seen_words]
    for above in text.lineage():
        shadows = CLEAR_SHADOW.sub("", above.style["box-shadow"])
        if above.style["background-image"] != "none" or THICK_INSET.search(shadows):
            return False
        is_box = above.filled and above.tag not in ("html", "body")
        if is_box and any(box.share_inside(above.box) < 0.9 for box in words):
            return False
        if colour.alpha(above.style["background-color"]) == 1:
            break
    else:
        return False  # the browser chooses the page's own colour
    reading = ink.from_styles(text, text.seen_words[0])
    if reading is None or reading.contrast < SURE_CONTRAST:
        return False
    shown = (box.intersection(text.window).grown(-1) for box in words)
    return all(other.contains(text) for box in shown if box.area for _, other in painted.touching(box))
