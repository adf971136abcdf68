"""What we need from a browser. An engine is one package that fills this in, and a line in `engines.py`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Protocol

from visionqa.engine.browser.network import Intermediary, Request
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.geometry import Box
from visionqa.engine.viewports import Viewport

Cookie = dict[str, Any]  # as in a Playwright storage state
REPORTER = "__visionqaPush"  # a function in each document, whose text reaches `Listener.told`


class Ability(StrEnum):
    """What not every engine has. The methods that need one are not called without it."""

    FILM = "filming a page as it loads, and its layout shift"
    PINNED_HOVER = "keeping an element hovered while the page is measured"
    FOREIGN_STYLES = "reading the breakpoints in another site's stylesheet"
    FOREIGN_FRAMES = "reading a frame from another site"
    ROUTES = "following a route of a single-page app, to see whether the variation outlives it"
    WAITING = "keeping a page open while others are used"
    TOUCH = "a touch screen"
    PAUSED_ANIMATIONS = "stopping the clock of CSS animations"


@dataclass
class Thrown:
    message: str  # such as "TypeError: x is null"
    stack: str = ""
    places: list[tuple[str, int]] = field(default_factory=list)  # each a script's address and a line, innermost first


class Listener:
    """Is told what a page does. It overrides what it cares about."""

    def requested(self, request: Request) -> None:
        """Once, however often it is redirected. The same object is then filled in."""

    def answered(self, request: Request) -> None: ...

    def ended(self, request: Request) -> None: ...

    def arrived(self, url: str, *, is_html: bool) -> None:
        """A new document is shown."""

    def threw(self, error: Thrown) -> None: ...

    def told(self, text: str) -> None: ...

    def asked(self, kind: str, message: str) -> None:
        """By `alert`, which is accepted, or by `confirm` or `prompt`, which are declined."""

    def opened_tab(self, url: str) -> None:
        """The new tab's first request is yet to come."""

    def downloaded(self, name: str) -> None:
        """The download is cancelled."""

    def crashed(self) -> None: ...


class Frame(Protocol):
    @property
    def is_main(self) -> bool: ...

    async def evaluate(self, expression: str, seconds: float) -> Any: ...

    async def about_holder(self, function: str) -> Any:
        """What a function of its element returns, in the document that has that element."""

    async def box(self) -> Box | None:
        """Where its element is on the screen."""

    async def scroll_into_view(self) -> None: ...


class Target(Protocol):
    """One element. Each action waits until a person could make it, and raises Declined if it cannot."""

    async def exists(self) -> bool: ...

    async def about(self, function: str) -> Any:
        """What a function of the element returns."""

    async def is_password(self) -> bool: ...

    async def click(self) -> None: ...

    async def hover(self) -> None: ...

    async def scroll_into_view(self) -> None: ...

    async def type(self, text: str) -> None:
        """Key by key, in place of what it holds. In a select it chooses the option with this label or value."""


class Hands(Protocol):
    """Real input. Points are on the screen, and keys are named as in the DOM."""

    async def move(self, x: float, y: float, steps: int = 1) -> None: ...

    async def button(self, *, down: bool) -> None: ...

    async def click(self, x: float, y: float, seconds: float = 0) -> None: ...

    async def key(self, name: str, *, down: bool) -> None: ...

    async def press(self, name: str, seconds: float = 0) -> None: ...

    async def type(self, text: str) -> None: ...

    async def fill(self, element: str, text: str) -> None:
        """Gives a field its text, or a select the option with this label. `element` is an expression."""


class Page(Protocol):
    """One tab of a visitor of its own. A call on a dead one raises Crashed or TabKilled."""

    lacks: frozenset[Ability]
    listeners: list[Listener]

    @property
    def hands(self) -> Hands: ...

    @property
    def url(self) -> str: ...

    @property
    def is_current(self) -> bool:
        """False once its browser has been replaced."""

    async def add_script(self, source: str) -> None:
        """Runs in each later document and frame, before their own scripts."""

    async def open(self, url: str, seconds: float | None = None) -> None:
        """Returns once the document begins. Raises TimeoutError, or Declined with the network's reason."""

    async def go_back(self) -> None: ...

    async def reload(self) -> None: ...

    async def wait_until(self, state: Literal["domcontentloaded", "load"], seconds: float) -> None:
        """Or until the time is up."""

    async def evaluate(self, expression: str, seconds: float) -> Any:
        """The awaited value. Raises Hung, Navigated, or Declined with what it threw."""

    async def run_script(self, source: str, seconds: float) -> Thrown | None:
        """As a script element would, whatever the page's content security policy."""

    async def screenshot(self, region: Box | None = None, *, beyond_screen: bool = False, quality: int = 0) -> bytes:
        """Of a region of the document, or else the screen. A PNG, or with `quality` a JPEG."""

    def find(self, selector: str, seconds: float) -> Target:
        """The first visible match."""

    def frames(self) -> list[Frame]:
        """Those that show a document, the page's own first."""

    async def cookies(self) -> list[Cookie]: ...

    async def add_cookies(self, cookies: list[Cookie]) -> None: ...

    async def bypass_service_workers(self) -> None:
        """They still start, but the page's requests go past them."""

    async def intercept_sockets(self) -> None:
        """In later documents, which are given a stand-in for their `WebSocket`."""

    async def resize(self, width: int, height: int) -> None: ...

    async def media_queries(self) -> list[str]: ...

    async def pin_hover(self, *, pinned: bool) -> None: ...

    async def film(self, keep: Callable[[bytes], None] | None) -> None:
        """Gives `keep` a small JPEG of each paint, until it is called with None."""

    async def pause_animations(self) -> None: ...

    async def close(self) -> None: ...


class Engine(Protocol):
    """One browser process, started on first use and again when it has died."""

    lost: asyncio.Future[None]  # done when the present process is gone

    async def start(self) -> None: ...

    async def describe(self) -> str:
        """Its name, version and place, once it has shown that it can open a tab."""

    async def open_page(
        self, options: BrowserOptions, viewport: Viewport, intermediary: Intermediary, proxy: str | None
    ) -> Page:
        """Every connection goes through `proxy`, those to loopback too."""

    async def print_pdf(self, html: str) -> bytes: ...

    async def take_pulse(self) -> None:
        """Sets `lost` if the process has died."""

    async def close(self) -> None: ...
