"""What a text needs to be readable, and which words are in doubt."""

from collections.abc import Iterable

from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.limits import MOST_COVER_TESTS
from visionqa.engine.measure import colour, ink
from visionqa.engine.measure.artifacts import State
from visionqa.engine.measure.ink import Reading
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node, Word

LEAST_CONTRAST = 3.0
LEAST_FOR_LARGE_TEXT = 2.5
LEAST_WITHOUT_A_CONTROL = 1.5  # pale text is often a design; only what can hardly be seen at all is reported
LARGE_PX = 24
LEAST_VISIBLE = 0.8  # of each word
WORDS_TESTED = 3  # of each text
Test = tuple[Node, Word, tuple[float, float]]


def required(scene: Scene, node: Node) -> float:
    if scene.before is None:
        return LEAST_WITHOUT_A_CONTROL
    return LEAST_FOR_LARGE_TEXT if node.drawn_font_size >= LARGE_PX else LEAST_CONTRAST


def is_exempt(node: Node) -> bool:
    """Disabled controls are meant to be faint, and text that a pseudo-element stands in for is meant to be unseen."""
    replaced = (
        not colour.alpha(node.ink)
        and not node.blended
        and any(len(style.get("content", "")) > 2 for style in node.pseudo.values())
    )
    watermark = node.font_size >= 2.5 * LARGE_PX and node.block.positioned and node.block.tag not in ("h1", "h2")
    return replaced or watermark or any(above.disabled for above in node.lineage())


def is_moving(nodes: Iterable[Node]) -> bool:
    return any(node.style["animation-name"] != "none" for node in nodes)


def uncovered_readings(scene: Scene, node: Node) -> list[Reading]:
    """Under a cover the pixels are the cover's, so they say nothing about the text's own background."""
    covers = [cover for word in node.seen_words if (cover := scene.after.covers.get((node.index, word))) and cover.now]
    if not covers:  # a word whose ink is missing is under something, though no hit test has said what
        return [reading for reading in scene.readings(node) if not reading.gap] or scene.readings(node)
    if any(cover.always for cover in covers):
        return []
    return [reading for reading in [ink.from_styles(node, node.seen_words[0])] if reading]


def words_to_test(scene: Scene) -> list[Test]:
    """Words that lack ink or contrast in the screenshot, and those under a fixed bar at either end of the page."""
    tests = [test for scroll in _ends(scene) for test in _under_bars(scene, scroll)]
    faint: list[Test] = []
    for node in scene.suspect_texts:
        doubtful = [
            reading for reading in scene.readings(node) if reading.gap or reading.contrast < required(scene, node)
        ]
        doubtful.sort(key=lambda reading: (reading.gap is None, reading.contrast))
        for reading in doubtful[:WORDS_TESTED]:
            (tests if reading.gap else faint).append((node, reading.word, reading.gap or reading.word.box.centre))
    # A page can have thousands of faint words, and `contrast` reports one that is not found to be covered.
    return tests + faint[: max(0, MOST_COVER_TESTS - len(tests))]


def _ends(scene: Scene) -> list[float]:
    """The scrolls past which no one can move a text. After a gesture the screen may show any part of the page."""
    if scene.before is None:
        return []
    state, last = scene.get(State), scene.page.area.height - scene.page.screen.height
    top = [0.0] if state is None or state.focus is None else []
    return [*top, last] if last > 0 else top


def _under_bars(scene: Scene, scroll: float) -> list[Test]:
    """Words on the screen at that scroll of which a part lies under a fixed box, unless nothing has moved."""
    bars = BoxIndex(
        (node.box.shifted(0, scroll), node)
        for node in scene.nodes
        if node.layer >= 0 and node.drawn and _is_solid(node)
    )
    tests: list[Test] = []
    for node in scene.texts:
        if node.layer < 0 and node.box.bottom > scroll and node.box.y < scroll + scene.page.screen.height:
            under = [
                (node, word, word.box.intersection(box).centre)
                for word in node.seen_words
                for box, bar in bars.touching(word.box)
                if _hides(box, node, word) and not _lie_as_before(scene, node, bar, scroll)
            ]
            tests += under[-WORDS_TESTED:]
    return tests


def _hides(cover: Box, node: Node, word: Word) -> bool:
    """No scrolling brings a letter out from under a sidebar, so there one is enough."""
    is_tall = cover.height > node.page.screen.height / 2
    letter = node.drawn_font_size / 2 / max(word.box.width, 1)
    return word.box.share_inside(cover) > (min(letter, ink.COVERED_SHARE) if is_tall else ink.COVERED_SHARE)


def _lie_as_before(scene: Scene, text: Node, bar: Node, scroll: float) -> bool:
    old_text, old_bar = scene.twin(text), scene.twin(bar)
    if old_text is None or old_bar is None or old_bar.box != bar.box or not _is_solid(old_bar):
        return False
    growth = scene.page.area.height - old_text.page.area.height if scroll else 0
    return abs(text.box.y - growth - old_text.box.y) < 2


def _is_solid(node: Node) -> bool:
    return (
        colour.alpha(node.style["background-color"]) * node.opacity > 0.75 or node.style["background-image"] != "none"
    )
