"""The judge's pictures: paired crops of what changed, and an overview if they leave something out."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from experiments.qa.regions import CONTEXT, Region, most_telling, regions_of
from visionqa.engine import images
from visionqa.engine.geometry import Box
from visionqa.engine.llm import Picture
from visionqa.engine.llm.prompt import PATCH_PIXELS, image_tokens
from visionqa.engine.trial import Inspection, View

MAX_PAIRS = 6
FAIR_PAIR_TOKENS = 330  # a large region is not worth showing with fewer
CAPTION_TOKENS = 35
MIN_WIDTH, MIN_HEIGHT = 400, 160
SCALES = (1.0, 0.8, 0.65, 0.5)  # 16 px text is still legible at the last
MAX_SIDE = 1536  # providers shrink anything much larger
OVERVIEW_SCALE = 0.3  # at which headings can be read, and the layout seen
OVERVIEW_TOKENS = 300


@dataclass
class Gallery:
    pictures: list[Picture]
    left_out: int  # changed regions with no picture


@dataclass
class _Frame:
    """The size of both halves of a pair, in the page's pixels."""

    width: float
    height: float
    scale: float = 1.0

    @property
    def across(self) -> bool:
        return self.width < 1.5 * self.height

    @property
    def size(self) -> tuple[int, int]:
        width, height = round(self.width * self.scale), round(self.height * self.scale)
        return (2 * width + images.GUTTER, height) if self.across else (width, 2 * height + images.GUTTER)

    @property
    def tokens(self) -> int:
        return image_tokens(*self.size) + CAPTION_TOKENS


def gallery(control: Sequence[View], inspection: Inspection, tokens: int) -> Gallery:
    regions = regions_of(inspection) or [_first_screen(view) for view in inspection.views]
    candidates = most_telling(regions, MAX_PAIRS)
    shares = _share_out(candidates, tokens)
    pictured = {region.view.id for region in candidates}
    before = {view.id: images.decode(view.screenshot) for view in control if view.id in pictured}
    after = {view.id: images.decode(view.screenshot) for view in inspection.views if view.id in pictured}

    pictures = []
    unseen = [
        region for region in regions if not any(region is one and not _is_partial(one, frame) for one, frame in shares)
    ]
    whole = next((region.view for region in unseen if region.view.id in after and _overview_fits(region.view)), None)
    if whole and tokens > OVERVIEW_TOKENS + FAIR_PAIR_TOKENS:
        sheet = images.crop(after[whole.id], Box(0, 0, whole.width, whole.height), OVERVIEW_SCALE)
        pictures.append(Picture(images.encode(sheet), f"{whole.label}, the whole variation:"))
        shares = _share_out(candidates, tokens - pictures[0].tokens)
    for region, frame in shares:
        pair = _pair(before[region.view.id], after[region.view.id], region, frame)
        pictures.append(Picture(images.encode(pair), _caption(region, frame)))
    return Gallery(pictures, len(regions) - len(shares))


def _overview_fits(view: View) -> bool:
    width, height = (round(side * OVERVIEW_SCALE) for side in (view.width, view.height))
    return image_tokens(width, height) + CAPTION_TOKENS <= OVERVIEW_TOKENS and max(width, height) <= MAX_SIDE


def _pair(before: Image.Image, after: Image.Image, region: Region, frame: _Frame) -> Image.Image:
    """One window on both pages, so that what has moved is seen to have."""
    size = max(before.width, after.width), max(round(before.height + region.pushed), after.height)
    window = images.window(region.box.grown(CONTEXT), frame.width, frame.height, size)
    halves = []
    for page, box in ((before, window.shifted(0, -min(region.pushed, window.y))), (after, window)):
        inside = box.intersection(Box(0, 0, *page.size))
        halves.append(images.crop(page, inside if inside.area else images.window(box, 1, 1, page.size), frame.scale))
    return images.joined(halves, across=frame.across)


def _screen_height(view: View) -> int:
    return int(view.viewport.partition("x")[2])


def _first_screen(view: View) -> Region:
    screen = Box(0, 0, view.width, min(view.height, _screen_height(view)))
    return Region(view, screen, 0, [""], 1)


def _whole(region: Region) -> _Frame:
    width = max(MIN_WIDTH, region.box.width + 2 * CONTEXT)
    height = max(MIN_HEIGHT, region.box.height + 2 * CONTEXT)
    return _Frame(min(width, region.view.width), min(height, max(region.view.height, region.box.height)))


def _share_out(regions: Sequence[Region], tokens: int) -> list[tuple[Region, _Frame]]:
    """Take as many regions as can each have a fair share. What a small one leaves goes to the larger."""
    needs: list[int] = []
    for region in regions:
        needs.append(_whole(region).tokens)
        if len(needs) > 1 and sum(min(need, FAIR_PAIR_TOKENS) for need in needs) > tokens:
            needs.pop()
            break
    frames = {}
    for done, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        frames[index] = _fitted(_whole(regions[index]), tokens // (len(needs) - done))
        tokens -= frames[index].tokens
    return [(regions[index], frames[index]) for index in sorted(frames)]


def _fitted(frame: _Frame, tokens: int) -> _Frame:
    """Shrink a little, and then show less: a picture that cannot be read is of no use."""

    def fits() -> bool:
        return frame.tokens <= tokens and max(frame.size) <= MAX_SIDE

    for frame.scale in SCALES:
        if fits():
            return frame
    frame.width, frame.height = (min(side, MAX_SIDE / frame.scale) for side in (frame.width, frame.height))
    while not fits() and frame.height > MIN_HEIGHT:
        frame.height -= PATCH_PIXELS / 2
    while not fits() and frame.width > MIN_WIDTH:
        frame.width -= PATCH_PIXELS
    return frame


def _is_partial(region: Region, frame: _Frame) -> bool:
    whole = _whole(region)
    return frame.height < whole.height - CONTEXT or frame.width < whole.width - CONTEXT


def _caption(region: Region, frame: _Frame) -> str:
    order = "original left, variation right" if frame.across else "original above, variation below"
    whole = _whole(region)
    cut = f". CUT: only {frame.width:.0f}x{frame.height:.0f} of {whole.width:.0f}x{whole.height:.0f} px"
    return f"{region.view.label}, {order}{cut * _is_partial(region, frame)}:"
