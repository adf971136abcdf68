"""What a page was seen to do, as plain data that says nothing of which browser saw it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class PageError:
    message: str
    line: int | None = None  # in the variation's script, if that is where it was thrown

    @property
    def shape(self) -> str:
        """The same for one error in any load."""
        return re.sub(r"\d+", "#", self.message)


@dataclass
class Exchange:
    url: str
    kind: str
    method: str = "GET"
    status: int = 0
    failure: str = ""  # such as "HTTP 404"
    finished: bool = False
    body: str = ""


def shape(url: str) -> str:
    """An address without the parts that change between loads, such as cache-busting numbers."""
    parts = urlsplit(url)
    return parts.netloc + masked(parts.path)


def masked(text: str) -> str:
    return re.sub(r"[0-9a-f]{8,}|\d{5,}", "#", text)
