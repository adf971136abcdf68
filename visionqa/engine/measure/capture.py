"""Takes everything from a page that is holding still: its snapshot, its screenshots and its hit tests."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from visionqa.engine.browser.limits import MOST_ELEMENTS
from visionqa.engine.geometry import Box
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.snapshot import Node, Snapshot, Word
from visionqa.engine.page.probe import Probe

MAX_HEIGHT = 40_000
MAX_PIXELS = 60_000_000
MOST_OVERFLOW = 1_000  # of a page that scrolls sideways, this much more than the screen is pictured
MOST_COVER_TESTS = 400


class Miss(NamedTuple):
    landed: int  # of five clicks
    blocker: int  # the index of what took the others


class Cover(NamedTuple):
    now: Node | None  # over the word in the screenshot
    always: Node | None  # over it wherever a user scrolls


@dataclass(eq=False)
class Capture:
    data: dict[str, Any]  # what the snapshot is built from
    shot: Picture
    backdrop: Picture | None = None  # the same page without its glyphs
    misses: dict[int, Miss] = field(default_factory=dict)  # controls that clicks do not reach, by index
    covers: dict[tuple[int, Word], Cover] = field(default_factory=dict)
    untested_words: int = 0  # doubtful ones, past MOST_COVER_TESTS

    @cached_property
    def page(self) -> Snapshot:
        return Snapshot(self.data)

    @property
    def cuts(self) -> list[str]:
        cuts = []
        if self.page.area.height > self.shot.region.height:
            height = self.shot.region.height
            cuts.append(
                f"The page is {self.page.area.height:,.0f} px high; only its first {height:,.0f} px were pictured."
            )
        if self.page.skipped:
            cuts.append(
                f"The page's last {self.page.skipped:,} elements are past the limit of {MOST_ELEMENTS:,} and "
                "were not checked."
            )
        if self.untested_words:
            cuts.append(f"Of the words that may be covered, only the first {MOST_COVER_TESTS} were tested.")
        return cuts


async def capture(probe: Probe) -> Capture:
    data = await probe.snapshot(MOST_ELEMENTS)
    screen = Box(*data["screen"])
    width = min(data["width"], screen.width + MOST_OVERFLOW)
    region = Box(
        0, 0, max(width, screen.right), min(data["height"], MAX_HEIGHT, MAX_PIXELS // max(width, screen.right))
    )
    return Capture(data, await _picture(probe, region, screen))


async def add_backdrop(probe: Probe, taken: Capture, texts: list[Node]) -> None:
    """Pictures only the part of the page that holds `texts`, since painting is what takes the time.

    The glyphs stay hidden until the page is released.
    """
    boxes = [word.box for node in texts for word in node.seen_words]
    region = Box.around(boxes).grown(2).rounded().intersection(taken.shot.region) if boxes else None
    if region and region.area:
        await probe.hide_text()
        taken.backdrop = await _picture(probe, region, taken.page.screen)


async def add_clicks(probe: Probe, taken: Capture) -> None:
    controls = sorted(filter(_is_usable, taken.page.nodes), key=lambda node: node.box.y)
    requests = [(node.index, node.reach.shifted(-node.box.x, -node.box.y).edges) for node in controls]
    results = await probe.clicks(requests)
    taken.misses = {node.index: Miss(*miss) for node, miss in zip(controls, results, strict=True) if miss}


async def add_covers(probe: Probe, taken: Capture, words: list[tuple[Node, Word, tuple[float, float]]]) -> None:
    """Asks what is drawn over each word, at the point that is given with it."""
    words, taken.untested_words = words[:MOST_COVER_TESTS], len(words[MOST_COVER_TESTS:])
    if words:
        results = await probe.covers([(node.index, *point) for node, _, point in words])
        for (node, word, _), (now, always) in zip(words, results, strict=True):
            taken.covers[node.index, word] = Cover(taken.page.node(now), taken.page.node(always))


async def _picture(probe: Probe, region: Box, screen: Box) -> Picture:
    return Picture(await probe.page.screenshot(region, beyond_screen=region.share_inside(screen) < 1), region)


def _is_usable(node: Node) -> bool:
    part = (node.extent or node.box).intersection(node.reach)
    return node.control and node.drawn and not node.disabled and min(part.width, part.height) >= 4
