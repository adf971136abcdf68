"""Pages that are loaded already, and that wait with their clocks stopped for someone to go on with them."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from visionqa.engine.browser.interface import Ability
from visionqa.engine.capture.visit import Visit
from visionqa.engine.errors import BrowserError

MOST_WAITING = 12  # in this process, for the sake of its memory
KEPT_SECONDS = 120

_waiting: set[asyncio.Future[Visit]] = set()


class Spares:
    def __init__(self) -> None:
        self._pages: list[asyncio.Future[Visit]] = []
        self._expiry: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._pages)

    def load(self, loading: Coroutine[Any, Any, Visit], seconds: float) -> None:
        """`loading` gives a paused visit. After `seconds`, all are closed."""
        self._add(asyncio.create_task(loading), seconds)

    async def keep(self, visit: Visit, seconds: float = KEPT_SECONDS) -> None:
        """If there is room, and it is alive."""
        if len(_waiting) < MOST_WAITING and Ability.WAITING not in visit.tab.page.lacks:
            with suppress(BrowserError):
                await visit.pause()
                self._add(kept := asyncio.get_running_loop().create_future(), seconds)
                kept.set_result(visit)

    async def take(self) -> Visit | None:
        """One that is still loading is waited for. One that failed is passed over, and a new load will say why."""
        while self._pages:
            _waiting.discard(page := self._pages.pop(0))
            with suppress(BrowserError):
                if await (visit := await page).resume():
                    return visit
        return None

    async def close(self) -> None:
        pages, expiry, self._pages, self._expiry = self._pages, self._expiry, [], None
        _waiting.difference_update(pages)
        for page in pages:
            page.cancel()
        visits = await asyncio.gather(*pages, return_exceptions=True)
        await asyncio.gather(*(visit.tab.close() for visit in visits if isinstance(visit, Visit)))
        if expiry:
            expiry.cancel()

    def _add(self, page: asyncio.Future[Visit], seconds: float) -> None:
        self._pages.append(page)
        _waiting.add(page)
        self._expiry = self._expiry or asyncio.create_task(self._close_after(seconds))

    async def _close_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self.close()
