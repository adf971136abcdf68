"""Calls the scripts in `page/` inside the page, and notices when the page hangs or navigates away."""

import asyncio
import base64
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from visionqa.engine import page
from visionqa.engine.characters import read_json, without_halves
from visionqa.engine.errors import BrowserError
from visionqa.engine.geometry import Box

SHORT_CALL_SECONDS = 8  # such a call takes milliseconds, so a page that keeps it this long is stuck
LONG_CALL_SECONDS = 90
NAVIGATION_SIGNS = ("context was destroyed", "navigated or closed", "Cannot find context", "Cannot find default")


class Hung(BrowserError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The page stopped responding for {seconds} s.")


class Navigated(BrowserError):
    def __init__(self) -> None:
        super().__init__("The page kept navigating away while it was being measured.")


class Probe:
    def __init__(self, cdp: CDPSession) -> None:
        self.cdp = cdp
        self._document: float | None = None

    def follow_navigation(self) -> None:
        self._document = None

    async def call(self, name: str, argument: Any = None, *, slow: bool = False) -> Any:
        expression = page.expression(name, argument, self._document)
        reply = await self.evaluate(expression, LONG_CALL_SECONDS if slow else SHORT_CALL_SECONDS, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise BrowserError(f"The page could not be measured: {describe(reply['exceptionDetails'])}")
        document, result = read_json(reply["result"]["value"])
        if self._document not in (None, document):
            raise Navigated
        self._document = document
        return result

    async def evaluate(self, expression: str, seconds: float = SHORT_CALL_SECONDS, **options: Any) -> dict[str, Any]:
        try:
            async with asyncio.timeout(seconds):
                return await self.cdp.send("Runtime.evaluate", {"expression": expression, **options})
        except TimeoutError:
            raise Hung(seconds) from None
        except PlaywrightError as error:
            if any(sign in error.message for sign in NAVIGATION_SIGNS):
                raise Navigated from error
            raise

    async def screenshot(self, region: Box, screen: Box) -> bytes:
        clip = {"x": region.x, "y": region.y, "width": region.width, "height": region.height, "scale": 1}
        options = {"clip": clip, "captureBeyondViewport": region.share_inside(screen) < 1, "optimizeForSpeed": True}
        try:
            async with asyncio.timeout(LONG_CALL_SECONDS):
                return base64.b64decode((await self.cdp.send("Page.captureScreenshot", options))["data"])
        except TimeoutError:
            raise BrowserError(f"The browser gave no screenshot within {LONG_CALL_SECONDS} s.") from None


def describe(exception_details: dict[str, Any]) -> str:
    exception = exception_details.get("exception", {})
    said = str(exception.get("description") or exception.get("value") or exception_details["text"])
    return without_halves(said.partition("\n")[0])
