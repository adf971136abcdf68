"""A page's requests, and what may be decided about them, in any browser."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from pydantic import BaseModel

PAGE_KINDS = frozenset({"Document", "XHR", "Fetch"})  # as opposed to the files that a page is drawn with
BLOCKED = "net::ERR_BLOCKED_BY_CLIENT"  # the failure of a request that we refused


@dataclass(eq=False)
class Request:
    url: str
    method: str = "GET"
    # Such as Document, XHR, Fetch, Script, Stylesheet, Image, Font, Ping or WebSocket (one message has the method SEND)
    kind: str = "Other"
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    navigates: bool = False  # it is for the tab's own next document
    opens_tab: bool = False  # it is a new tab's first. Such a tab is never loaded
    earlier: list[str] = field(default_factory=list)  # the addresses that redirected to `url`

    status: int = 0
    response_headers: dict[str, str] = field(default_factory=dict)
    failure: str = ""  # why no answer came, as Chromium words it
    cancelled: bool = False  # by the page, or quietly by us

    @property
    def first_url(self) -> str:
        """The page knows a redirected request by this."""
        return self.earlier[0] if self.earlier else self.url


class Response(BaseModel):
    status: int
    headers: list[dict[str, str]]  # each has a name and a value
    body: str  # base64
    cookies: list[str] = []


@dataclass(frozen=True)
class Send:
    headers: dict[str, str] | None = None  # in place of the request's own, up to its first redirect
    read_answer: bool = False


class Stop(Enum):
    BLOCK = auto()  # it fails
    ABORT = auto()  # it is cancelled, so a navigation leaves the page where it is
    STALL = auto()  # it stays pending


class Intermediary(Protocol):
    """Is asked about every request of a tab, of its frames and of its workers, before it is sent."""

    def before(self, request: Request) -> Send | Stop | Response: ...

    def after(self, request: Request, response: Response) -> Response | None:
        """For `read_answer`. What it returns is given to the page instead."""


def may_pass(status: int) -> bool:
    """Whether this is the kind of failure that the next load may not have."""
    return status >= 500 or status in (408, 429)


EMPTY_PAGE = Response(status=200, headers=[{"name": "content-type", "value": "text/html"}], body="")
