"""A tab's input, elements and frames."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from visionqa.engine.errors import Declined, Navigated
from visionqa.engine.geometry import Box

if TYPE_CHECKING:
    from visionqa.engine.browser.portable.page import PortablePage

TAB = "__visionqaTab"  # see tab.js
INPUT_SECONDS = 20  # input is answered once the page has dealt with it
AIM_AGAIN_SECONDS = 0.1


class PortableHands:
    def __init__(self, page: "PortablePage") -> None:
        self._page = page

    async def move(self, x: float, y: float, steps: int = 1) -> None:
        width, height = self._page.size
        if 0 <= x < width and 0 <= y < height:
            await self._page.call(self._page.window.move(x, y))
        else:
            await self._page.evaluate(f"{TAB}.leave({x}, {y})", INPUT_SECONDS)

    async def button(self, *, down: bool) -> None:
        with suppress(Navigated):
            await self._page.call(self._page.window.button(down=down))

    async def click(self, x: float, y: float, seconds: float = 0) -> None:
        await self.move(x, y)
        await self.button(down=True)
        await asyncio.sleep(seconds)
        await self.button(down=False)

    async def key(self, name: str, *, down: bool) -> None:
        with suppress(Navigated):
            await self._page.call(self._page.window.key(name, down=down))

    async def press(self, name: str, seconds: float = 0) -> None:
        chord = name.split("+") if len(name) > 1 else [name]
        for key in chord:
            await self.key(key, down=True)
        await asyncio.sleep(seconds)
        for key in reversed(chord):
            await self.key(key, down=False)

    async def type(self, text: str) -> None:
        for character in text:
            await self.press("Enter" if character == "\n" else character)

    async def fill(self, element: str, text: str) -> None:
        await self._page.evaluate(f"{TAB}.fill({element}, {json.dumps(text)})", INPUT_SECONDS)


@dataclass(frozen=True)
class PortableTarget:
    page: "PortablePage"
    element: str  # an expression
    seconds: float

    async def exists(self) -> bool:
        return bool(await self.page.evaluate(f"!!{self.element}", INPUT_SECONDS))

    async def about(self, function: str) -> Any:
        present = f"{self.element} ?? (() => {{ throw 'it is no longer on the page' }})()"
        return await self.page.evaluate(f"({function})({present})", INPUT_SECONDS)

    async def is_password(self) -> bool:
        return bool(await self.about("one => one.type === 'password' || /password$/.test(one.autocomplete)"))

    async def click(self) -> None:
        await self.hover()  # which may close what the pointer had opened, and so move the element
        await self.page.hands.click(*await self._aim(must_be_enabled=True))
        await self._let_it_react()

    async def hover(self) -> None:
        await self.page.hands.move(*await self._aim(must_be_enabled=False))

    async def scroll_into_view(self) -> None:
        await self.about("one => one.scrollIntoView({block: 'nearest', behavior: 'instant'})")

    async def type(self, text: str) -> None:
        if not await self.about(f"one => {TAB}.fill(one, one.localName === 'select' ? {json.dumps(text)} : '')"):
            await self.page.hands.type(text)
            await self._let_it_react()

    async def _let_it_react(self) -> None:
        """A link or a form sets out a moment after the input."""
        with suppress(Navigated):
            await self.page.evaluate(f"{TAB}.painted()", INPUT_SECONDS)

    async def _aim(self, *, must_be_enabled: bool) -> tuple[float, float]:
        give_up = time.monotonic() + self.seconds
        while True:
            try:
                x, y = (await self.about(f"one => {TAB}.aim(one, {json.dumps(must_be_enabled)})")).split()
                return float(x), float(y)
            except Declined:
                if time.monotonic() > give_up:
                    raise
                await asyncio.sleep(AIM_AGAIN_SECONDS)


@dataclass(frozen=True)
class PortableFrame:
    page: "PortablePage"
    holder: str  # an expression for its element; empty for the page's own

    @property
    def is_main(self) -> bool:
        return not self.holder

    async def evaluate(self, expression: str, seconds: float) -> Any:
        return await self.page.evaluate(expression, seconds, self.holder)

    async def about_holder(self, function: str) -> Any:
        return await self.page.evaluate(f"({function})({self.holder})", INPUT_SECONDS)

    async def box(self) -> Box | None:
        box = json.loads(await self.about_holder("one => JSON.stringify(one.getBoundingClientRect())"))
        return Box(box["x"], box["y"], box["width"], box["height"])

    async def scroll_into_view(self) -> None:
        await self.about_holder("one => one.scrollIntoView({block: 'nearest', behavior: 'instant'})")
