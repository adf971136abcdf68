"""Takes everything from a page that is holding still: its snapshot, its screenshots and its hit tests."""

import asyncio
from collections.abc import Collection

from visionqa.engine.errors import PageRefused
from visionqa.engine.geometry import Box
from visionqa.engine.limits import MOST_COVER_TESTS, MOST_ELEMENTS, MOST_HEIGHT, MOST_IMAGE_PIXELS
from visionqa.engine.measure.capture import Capture, Cover, Miss
from visionqa.engine.measure.frames import LEAST_SIDE
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.snapshot import Node, Snapshot, Word
from visionqa.engine.page.probe import Probe

BAND_MARGIN = 160
MAX_HEIGHT = 40_000
MAX_PIXELS = 60_000_000
MOST_OVERFLOW = 1_000  # of a page that scrolls sideways, this much more than the screen is pictured


async def capture(probe: Probe, around: Collection[int] = ()) -> Capture:
    """Picturing a whole page lays it out anew, which can move things, as where a scrollbar is styled."""
    taken = await _capture(probe, around)
    size = await probe.size(MOST_ELEMENTS, slow=True)
    has_moved = size and size["height"] and max(size["height"], taken.data["screen"][3]) != taken.data["height"]
    return await _capture(probe, around) if has_moved else taken


async def _capture(probe: Probe, around: Collection[int]) -> Capture:
    """With the keys `around`, only the band of the page that holds those is pictured, since painting takes the time."""
    data = await probe.snapshot(MOST_ELEMENTS)
    screen = Box(*data["screen"])
    if data["scrolled"]:
        return Capture(data, Picture(await probe.page.screenshot(), screen))
    width = min(data["width"], screen.width + MOST_OVERFLOW)
    region = Box(
        0, 0, max(width, screen.right), min(data["height"], MAX_HEIGHT, MAX_PIXELS // max(width, screen.right))
    )
    if boxes := [Box.from_edges(*row["box"]) for row in data["rows"] if row["key"] in around and "box" in row]:
        band = Box.around(boxes).grown(BAND_MARGIN).rounded()
        band = screen if band.bottom <= screen.bottom + BAND_MARGIN else band
        region = region.intersection(Box(0, band.y, region.width, band.height)) if band.y < region.bottom else screen
    picture, page = await asyncio.gather(_picture(probe, region, screen), asyncio.to_thread(Snapshot, data))
    taken = Capture(data, picture)
    taken.page = page
    return taken


async def add_backdrop(probe: Probe, taken: Capture, texts: list[Node]) -> None:
    """Pictures only the part of the page that holds `texts`, since painting is what takes the time.

    The glyphs stay hidden until the page is released.
    """
    boxes = [word.box for node in texts for word in node.seen_words]
    region = Box.around(boxes).grown(2).rounded().intersection(taken.shot.region) if boxes else None
    if region and region.area:
        await probe.hide_text()
        screen, is_scrolled = taken.page.screen, taken.data["scrolled"]
        taken.backdrop = (
            Picture(await probe.page.screenshot(), screen) if is_scrolled else await _picture(probe, region, screen)
        )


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
    takes_clicks = node.control or (node.tag == "iframe" and min(part.width, part.height) >= LEAST_SIDE)
    return takes_clicks and node.drawn and not node.disabled and min(part.width, part.height) >= 4


async def refuse_huge_page(probe: Probe, url: str, *, slow: bool = True) -> None:
    size = await probe.size(MOST_ELEMENTS, slow=slow)
    if excess := size and _excess(**size):
        raise PageRefused(f"{url.partition('?')[0]} is too large to check: {excess}.")


def _excess(*, elements: int, height: int, image: str, image_pixels: int) -> str:
    if elements > MOST_ELEMENTS:
        return f"it has at least {elements:,} elements, and the limit is {MOST_ELEMENTS:,}"
    if height > MOST_HEIGHT:
        return f"it is {height:,} px high, and the limit is {MOST_HEIGHT:,}"
    if image_pixels > MOST_IMAGE_PIXELS:
        return f"its image {image} has {image_pixels:,} pixels, and the limit is {MOST_IMAGE_PIXELS:,}"
    return ""
