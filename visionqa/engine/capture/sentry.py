"""Tells whether a site still serves the documents, styles and scripts from which a control was captured."""

import asyncio
from dataclasses import dataclass, field

from visionqa.engine.browser.tab import Tab
from visionqa.engine.capture.control import Load
from visionqa.engine.capture.site_files import MOST_FILES, MOST_SECONDS, home_of, open_empty_page
from visionqa.engine.errors import BrowserError
from visionqa.engine.page.probe import ask
from visionqa.engine.trial import Site


@dataclass
class Sentry:
    tab: Tab | None = None  # None if it cannot tell
    digests: dict[str, int] = field(default_factory=dict)
    _closing: asyncio.Task[None] | None = None

    @classmethod
    async def post(cls, site: Site, loads: list[Load], seconds: float) -> "Sentry":
        self, home = cls(), home_of(loads[0].course)
        urls = list(dict.fromkeys(url for load in loads for url in load.sources if url.startswith(home)))[:MOST_FILES]
        self._closing = asyncio.create_task(self._close_after(seconds))
        try:
            self.tab = await open_empty_page(site, loads[0].course)
            first, second = await self._look(urls), await self._look(urls)
        except (BrowserError, TimeoutError):
            await self.close()
        else:
            # One that differs each time, as by a token, says nothing.
            self.digests = {url: digest for url, digest in first.items() if digest == second[url]}
        return self

    async def has_changed(self) -> bool:
        try:
            return await self._look(list(self.digests)) != self.digests
        except BrowserError:
            return True

    async def close(self) -> None:
        tab, self.tab = self.tab, None
        if tab:
            await tab.close()
        if self._closing:
            self._closing.cancel()

    async def _close_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self.close()

    async def _look(self, urls: list[str]) -> dict[str, int]:
        is_alive = self.tab and self.tab.page.is_current
        found = await ask(self.tab.page, "fileDigests", urls, MOST_SECONDS) if self.tab and is_alive else None
        if found is None:
            raise BrowserError("The page that watches the site's files has gone.")
        return dict(zip(urls, found, strict=True))
