"""The pixels have the last word: what differs where no element has changed or moved."""

import numpy as np

from visionqa.engine.geometry import Box
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node

TILE_PX = 16
HALO_PX = 48  # as far as a shadow or an ornament is taken to reach
PLAIN_CHANGE = 48  # in levels of 255
LEAST_TILES = 4


def unexplained_area(scene: Scene) -> Box | None:
    is_dimmed = any(node.tag == "dialog" and node.seen for node in scene.page.nodes)  # by a backdrop with no element
    if scene.before is None or is_dimmed or scene.before.shot.png == scene.after.shot.png:
        return None
    region = scene.before.shot.region.intersection(scene.after.shot.region)
    open_tiles = np.ones((int(region.height // TILE_PX), int(region.width // TILE_PX)), dtype=bool)
    for node in (*scene.page.nodes, *scene.before.page.nodes):
        if node.style and _explains(scene, node):
            own = region if node.tag == "body" else node.box  # its background fills the window
            for box in (own, node.extent or own, *node.ornaments.values()):
                left, top, right, bottom = (max(0, int(edge // TILE_PX)) for edge in box.grown(HALO_PX).edges)
                open_tiles[top : bottom + 1, left : right + 1] = False
    found = []
    for row in np.flatnonzero(open_tiles.any(axis=1)):
        strip = Box(0, int(row) * TILE_PX, open_tiles.shape[1] * TILE_PX, TILE_PX)
        old, new = scene.before.shot.patch(strip), scene.after.shot.patch(strip)
        if not np.array_equal(old, new):
            differs = np.abs(old.astype(np.int16) - new).max(axis=2) > PLAIN_CHANGE
            changed = differs.reshape(TILE_PX, -1, TILE_PX).mean(axis=(0, 2)) > 0.1
            found += [
                Box(int(x) * TILE_PX, strip.y, TILE_PX, TILE_PX) for x in np.flatnonzero(changed & open_tiles[row])
            ]
    near = [box for box in found if box.y - found[0].y < scene.page.screen.height]
    return Box.around(near) if len(near) >= LEAST_TILES else None


def _explains(scene: Scene, node: Node) -> bool:
    """Whether it changed, moved, came or went, or is of a kind that is never the same twice."""
    other = scene.twins.get(node) or scene.successors.get(node)
    is_live = node.tag in ("canvas", "video", "iframe", "svg") or node.source.partition("?")[0].endswith(".gif")
    if other is None or is_live or scene.is_noise(node) or node.style["animation-name"] != "none":
        return True
    looks = [(one.style, one.pseudo, one.text, one.source, one.drawn) for one in (node, other)]
    paints_a_place = node.words or node.is_picture or node.pseudo or node.style["background-image"] != "none"
    is_plain_ground = node.tag in ("html", "body") or not (node.framed or node.style["border-width"] != "0px")
    has_moved = node.box != other.box or node.words != other.words
    is_reached = bool(scene.rules(node)) or (node.edited and node.attributes != other.attributes)
    return looks[0] != looks[1] or is_reached or (has_moved and (bool(paints_a_place) or not is_plain_ground))
