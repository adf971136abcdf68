"""A tab's input, elements and frames."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Frame, JSHandle, Locator, Page

from visionqa.engine.browser.chromium.calls import Calls
from visionqa.engine.errors import Declined
from visionqa.engine.geometry import Box

INPUT_SECONDS = 20  # input is answered once the page has dealt with it
FIELD_MS = 2000
IS_PASSWORD = "element => element.type === 'password' || /password$/.test(element.autocomplete)"
IS_SELECT = "element => element.localName === 'select'"


async def _value(evaluation: Awaitable[JSHandle]) -> Any:
    """Playwright's `evaluate` packs a result with the page's own `Map`. A handle holds a primitive unpacked."""
    handle = await evaluation
    try:
        return await handle.json_value()
    finally:
        await handle.dispose()


@dataclass(frozen=True)
class ChromiumHands:
    page: Page
    call: Calls

    async def move(self, x: float, y: float, steps: int = 1) -> None:
        await self.call(self.page.mouse.move(x, y, steps=steps), INPUT_SECONDS)

    async def button(self, *, down: bool) -> None:
        await self.call(self.page.mouse.down() if down else self.page.mouse.up(), INPUT_SECONDS)

    async def click(self, x: float, y: float, seconds: float = 0) -> None:
        await self.call(self.page.mouse.click(x, y, delay=seconds * 1000), INPUT_SECONDS + seconds)

    async def key(self, name: str, *, down: bool) -> None:
        await self.call(self.page.keyboard.down(name) if down else self.page.keyboard.up(name), INPUT_SECONDS)

    async def press(self, name: str, seconds: float = 0) -> None:
        await self.call(self.page.keyboard.press(name, delay=seconds * 1000), INPUT_SECONDS + seconds)

    async def type(self, text: str) -> None:
        await self.call(self.page.keyboard.type(text), INPUT_SECONDS)

    async def fill(self, element: str, text: str) -> None:
        await self.call(self._fill(element, text), INPUT_SECONDS)

    async def _fill(self, element: str, text: str) -> None:
        field = (await self.page.evaluate_handle(element)).as_element()
        if field is None:
            raise Declined("it is no longer on the page")
        try:
            if await _value(field.evaluate_handle(IS_SELECT)):
                await field.select_option(label=text, timeout=FIELD_MS, force=True)
            else:
                await field.fill(text, timeout=FIELD_MS, force=True)
        finally:
            await field.dispose()


@dataclass(frozen=True)
class ChromiumTarget:
    locator: Locator
    call: Calls
    ms: float

    async def exists(self) -> bool:
        return bool(await self.call(self.locator.count(), INPUT_SECONDS))

    async def about(self, function: str) -> Any:
        return await self.call(_value(self.locator.evaluate_handle(function, timeout=self.ms)), INPUT_SECONDS)

    async def is_password(self) -> bool:
        return bool(await self.call(self.locator.evaluate(IS_PASSWORD)))

    async def click(self) -> None:
        await self.call(self.locator.click(timeout=self.ms))

    async def hover(self) -> None:
        await self.call(self.locator.hover(timeout=self.ms))

    async def scroll_into_view(self) -> None:
        await self.call(self.locator.scroll_into_view_if_needed(timeout=self.ms))

    async def type(self, text: str) -> None:
        if await self.call(_value(self.locator.evaluate_handle(IS_SELECT))):
            await self.call(self.locator.select_option(text, timeout=self.ms))
        else:
            await self.call(self.locator.fill("", timeout=self.ms))
            await self.call(self.locator.press_sequentially(text))


@dataclass(frozen=True)
class ChromiumFrame:
    frame: Frame
    call: Calls

    @property
    def is_main(self) -> bool:
        return self.frame.parent_frame is None

    async def evaluate(self, expression: str, seconds: float) -> Any:
        return await self.call(_value(self.frame.evaluate_handle(expression)), seconds)

    async def about_holder(self, function: str) -> Any:
        holder = await self.call(self.frame.frame_element(), INPUT_SECONDS)
        return await self.call(_value(holder.evaluate_handle(function)), INPUT_SECONDS)

    async def box(self) -> Box | None:
        holder = await self.call(self.frame.frame_element(), INPUT_SECONDS)
        box = await self.call(holder.bounding_box(), INPUT_SECONDS)
        return Box(**box) if box else None

    async def scroll_into_view(self) -> None:
        holder = await self.call(self.frame.frame_element(), INPUT_SECONDS)
        await self.call(_value(holder.evaluate_handle("holder => holder.scrollIntoViewIfNeeded()")), INPUT_SECONDS)
