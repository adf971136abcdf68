"""The browsers and windows in which a page is seen."""

from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel

Browser = Literal["chromium", "webkit", "firefox"]
BROWSERS: dict[str, str] = {"chromium": "Chromium", "webkit": "WebKit", "firefox": "Firefox"}
Device = Literal["phone", "tablet", "desktop"]


class Viewport(BaseModel, frozen=True):
    width: int
    height: int
    device: Device = "desktop"  # a phone or tablet has touch and a mobile user agent

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


NAMED_VIEWPORTS = {
    "phone": Viewport(width=375, height=812, device="phone"),
    "tablet": Viewport(width=768, height=1024, device="tablet"),
    "desktop": Viewport(width=1280, height=800),
}


def in_browser(place: str, browser: str) -> str:
    """Such as "375x812 in Firefox". Chromium goes without saying."""
    return f"{place} in {BROWSERS[browser]}" if browser not in ("", "chromium") else place


def browser_names(browsers: Collection[str]) -> str:
    *others, last = (name for browser, name in BROWSERS.items() if browser in browsers)
    return " and ".join(filter(None, [", ".join(others), last]))
