"""How a text really looks: its colour against the pixels behind it, and how much of its ink reaches the screen."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from visionqa.engine.geometry import Box
from visionqa.engine.measure import colour
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.colour import Colours, Rgb
from visionqa.engine.measure.picture import Pixels
from visionqa.engine.measure.snapshot import Node, Word, per_node, pixels

MOST_WORDS_MEASURED = 120
PERCENTILE = 0.25  # a word is as readable as the worse quarter of what lies behind it
SHADOWED_PERCENTILE = 0.6  # a shadow only has to be where the strokes are
PSEUDO_CARRIERS = ("::before", "::after")  # the place of their text is an estimate
LEAST_INK = 0.25
COVERED_SHARE = 1 / 3
FAINTEST_TELLING_INK = 24  # in levels of 255; under this, missing ink cannot be told from faint ink


@dataclass(frozen=True)
class Reading:
    word: Word
    contrast: float
    text: Rgb
    behind: Rgb
    gap: tuple[float, float] | None = None  # a point at which the ink is missing, if a third of it is


def read(taken: Capture, node: Node) -> list[Reading]:
    """One reading for each word that can be measured."""
    words = [word for word in node.seen_words if word.box.share_inside(node.reach) > 0.5]
    sample = words[:: len(words) // MOST_WORDS_MEASURED + 1]
    readings = (_from_pixels(taken, node, word) or from_styles(node, word) for word in sample)
    return [reading for reading in readings if reading]


def from_styles(node: Node, word: Word) -> Reading | None:
    """For a word that is scrolled out of the screenshot, or hidden in it. None where only pixels could tell."""
    behind = None if node.blended else _styled_background(node)
    return None if behind is None else _against(node, word, behind, 0)


def _from_pixels(taken: Capture, node: Node, word: Word) -> Reading | None:
    if taken.backdrop is None:
        return None
    box = word.box.intersection(node.window).intersection(taken.backdrop.region).rounded()
    if box.area < word.box.area * 0.4 or min(box.width, box.height) < 1:
        return None
    ground, shown = taken.backdrop.patch(box), taken.shot.patch(box)
    is_plain = node.opacity >= 1 and not (node.carrier in PSEUDO_CARRIERS or node.blended or node.tilted)
    if is_plain and (flat := ground.tobytes()) == flat[:3] * (len(flat) // 3):
        return _on_one_colour(node, word, box, ground, shown)
    return _on_any_ground(node, word, box, ground.astype(np.float64), shown.astype(np.float64))


def _on_any_ground(node: Node, word: Word, box: Box, behind: Colours, shown: Colours) -> Reading | None:
    estimated = node.carrier in PSEUDO_CARRIERS
    if estimated and (own := colour.parse(node.pseudo[node.carrier]["background-color"]))[1] > 0:
        return _against(node, word, colour.over(own[0], own[1], behind.reshape(-1, 3)), PERCENTILE)

    ink = np.abs(shown - behind).max(axis=2)
    strongest = np.unravel_index(ink.argmax(), ink.shape)
    text, under = colour.to_rgb(shown[strongest]), colour.to_rgb(behind[strongest])
    rendered = Reading(word, float(colour.contrast(text, under)), text, under)
    if node.blended:
        return None if estimated else rendered
    percentile = PERCENTILE if node.style["text-shadow"] == "none" else SHADOWED_PERCENTILE
    # The box around a tilted word takes in corners that the word never crosses.
    crossed = behind[ink > ink.max() / 3] if node.tilted and ink.max() > FAINTEST_TELLING_INK else behind.reshape(-1, 3)
    reading = _against(node, word, crossed, percentile)
    # An element fades together with its own background, which mixing the text's colour alone overstates.
    if node.opacity < 1 and rendered.contrast > reading.contrast:
        reading = rendered
    if estimated or node.tilted:
        return reading
    expected = np.abs(_mixed(node, behind) - behind).max(axis=2)
    return Reading(word, reading.contrast, reading.text, reading.behind, _gap(node, box, ink, expected))


def _on_one_colour(node: Node, word: Word, box: Box, ground: Pixels, shown: Pixels) -> Reading:
    """The same reading for the usual case, in which the colours need be worked out only once."""
    red, green, blue = ground[0, 0].tolist()
    contrast, text, strength = _pair(node.ink, node.opacity, (red, green, blue))
    apart = np.maximum(shown, ground) - np.minimum(shown, ground)
    ink = np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2])
    return Reading(word, contrast, text, (red, green, blue), _gap(node, box, ink, np.full(ink.shape, strength)))


@lru_cache(maxsize=1024)
def _pair(ink: str, opacity: float, behind: Rgb) -> tuple[float, Rgb, float]:
    """The contrast, the text's colour as it is drawn, and how many levels that is from what lies behind."""
    own, alpha = colour.parse(ink)
    text = colour.over(own, alpha * opacity, behind)
    return float(colour.contrast(text, behind)), colour.to_rgb(text), float(np.abs(text - behind).max())


@lru_cache(maxsize=4096)
def _slice_starts(width: int, slices: int) -> NDArray[np.intp]:
    return np.linspace(0, width, slices, endpoint=False).astype(np.intp)


def _mixed(node: Node, behind: Colours) -> Colours:
    ink, alpha = colour.parse(node.ink)
    return colour.over(ink, alpha * node.opacity, behind)


def _against(node: Node, word: Word, behind: Colours, percentile: float) -> Reading:
    behind = behind[:: len(behind) // 500 + 1]
    text = _mixed(node, behind)
    contrasts = colour.contrast(text, behind)
    chosen = np.argsort(contrasts)[int(len(contrasts) * percentile)]
    return Reading(word, float(contrasts[chosen]), colour.to_rgb(text[chosen]), colour.to_rgb(behind[chosen]))


def _gap(node: Node, box: Box, ink: Colours | Pixels, expected: Colours) -> tuple[float, float] | None:
    """Looks at the word in slices about a letter wide, and in its upper and lower half."""
    slices = max(1, int(box.width / max(6.0, node.drawn_font_size * 0.6)))
    starts = _slice_starts(ink.shape[1], slices)
    cuts = [(np.maximum.reduceat(ink.max(axis=0), starts), np.maximum.reduceat(expected.max(axis=0), starts), 1)]
    if ink.shape[0] >= 6:
        cuts.append((ink.max(axis=1), expected.max(axis=1), 0))
    for found, wanted, axis in cuts:
        missing = np.flatnonzero((found < wanted * LEAST_INK) & (wanted > FAINTEST_TELLING_INK))
        if len(missing) >= len(found) * (COVERED_SHARE if axis else 0.5):
            along = (float(missing[len(missing) // 2]) + 0.5) / len(found)
            return (box.x + box.width * along, box.centre[1]) if axis else (box.centre[0], box.y + box.height * along)
    return None


@per_node
def _pictures_in(node: Node) -> list[Box]:
    return [child.box for child in node.children if child.is_picture and child.seen and child.tag != "svg"]


@per_node
def _styled_background(node: Node) -> Colours | None:
    layers: list[list[tuple[Rgb, float]]] = []
    for ancestor in node.lineage():
        image = ancestor.style["background-image"]
        stops = [_stop(found) for found in re.findall(r"rgba?\(([^)]*)\)", image)]
        pictured = any(box.intersection(node.box).area for box in _pictures_in(ancestor))
        pseudo_paints = any(
            style.get("position") == "absolute"
            and (style["background-image"] != "none" or colour.alpha(style["background-color"]))
            and pixels(style["width"]) >= node.box.width / 2
            for style in ancestor.pseudo.values()
        )
        if "url(" in image or (image != "none" and not stops) or pseudo_paints or (pictured and ancestor is not node):
            return None
        layers += [stops] * bool(stops) + [[colour.parse(ancestor.style["background-color"])]]
        if all(alpha == 1 for _, alpha in layers[-1]) or (stops and all(alpha == 1 for _, alpha in stops)):
            break
    behind = np.array([colour.WHITE], dtype=np.float64)
    for layer in reversed(layers):
        behind = np.concatenate([colour.over(rgb, alpha, behind) for rgb, alpha in layer])[:64]
    return behind


def _stop(channels: str) -> tuple[Rgb, float]:
    red, green, blue, alpha = [*map(float, channels.split(",")), 1.0][:4]
    return colour.to_rgb((red, green, blue)), alpha
