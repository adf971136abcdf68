"""How large a page may be. One past these would take minutes and gigabytes to measure, so it is refused at once."""

from visionqa.engine.errors import PageRefused
from visionqa.engine.page.probe import Probe

MOST_ELEMENTS = 50_000
MOST_HEIGHT = 400_000
MOST_IMAGE_PIXELS = 150_000_000
MOST_CLAIMED_ELEMENTS = 5_000  # past this, a claim is left unconfirmed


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
