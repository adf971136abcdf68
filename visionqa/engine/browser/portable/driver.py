"""The little that the portable adapter needs from whatever drives a browser."""

import asyncio
from dataclasses import dataclass
from typing import Any, Protocol

from visionqa.engine.browser.interface import Ability, Cookie, Thrown
from visionqa.engine.errors import BrowserError
from visionqa.engine.geometry import Box
from visionqa.engine.viewports import Viewport

MOST_WINDOWS = 16


class Threw(Exception):
    def __init__(self, thrown: Thrown) -> None:
        self.thrown = thrown


class Missing(BrowserError):
    """The browser is not installed, or does not start."""


@dataclass(frozen=True)
class Setting:
    viewport: Viewport
    user_agent: str
    locale: str
    proxy_port: int  # of SOCKS5 on loopback, for every connection. Its certificate is to be accepted
    script: str  # a function, to be called first in each document with one that sends text to `News.heard`


class News(Protocol):
    def heard(self, text: str) -> None: ...

    def began(self, request: object, url: str, *, navigates: bool) -> None:
        """A request, as the browser knows it. It may begin again, when it is redirected."""

    def finished(self, request: object) -> None: ...

    def died(self) -> None: ...


class Window(Protocol):
    """A tab with cookies and storage of its own. A call raises Declined, Navigated or Crashed if it fails."""

    async def add_script(self, source: str) -> None: ...

    async def navigate(self, url: str) -> None:
        """May return at any moment after it has set out."""

    async def evaluate(self, expression: str, holder: str = "") -> Any:
        """Its awaited value, a primitive, or raises Threw. `holder` is an expression for a frame's element."""

    async def run(self, source: str) -> None:
        """As a script of the page's own. Raises Threw."""

    async def screenshot(self, region: Box | None) -> bytes: ...

    async def move(self, x: float, y: float) -> None: ...

    async def button(self, *, down: bool) -> None: ...

    async def key(self, name: str, *, down: bool) -> None: ...

    async def cookies(self) -> list[Cookie]: ...

    async def add_cookie(self, cookie: Cookie) -> None:
        """It has a domain and a path."""

    async def resize(self, width: int, height: int) -> None: ...

    async def close(self) -> None: ...


class Driver(Protocol):
    """One browser process."""

    version: str
    place: str
    lacks: frozenset[Ability]
    room: asyncio.Semaphore  # for windows that are open at once
    gone: asyncio.Future[None]

    async def open_window(self, setting: Setting, news: News) -> Window: ...

    async def ping(self) -> None:
        """Returns once the browser has answered, whatever its pages are doing."""

    async def close(self) -> None: ...
