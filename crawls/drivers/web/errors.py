"""Uncaught errors: where each was thrown, and which of them are one and the same."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from crawls.explore.faults import fault
from crawls.explore.identity import digest
from visionqa.engine.browser.interface import Thrown
from visionqa.engine.controls.addresses import template
from visionqa.engine.findings import Defect

MOST_FRAMES = 3
MOST_PAGES = 3  # on which the same code's error is listed; a site's template may repeat it on all
STATEMENT_CHARACTERS = 80
FRAME = re.compile(r"(https?://\S+?):(\d+):(\d+)")
LIBRARY = re.compile(r"node_modules|vendor|/libs?/|jquery|react-dom|polyfill", re.IGNORECASE)
BUILD_HASH = re.compile(r"[.-](?=[\w-]*[\dA-Z])[\w-]{8,}(?=(\.\w+)+$)")
DATA = re.compile(r"[\w-]*\d[\w-]*")
STATEMENT_END = re.compile(r"[;{}]|</|<script[^>]*>")


class Frame(NamedTuple):
    url: str
    line: int
    column: int = 0


def message_of(error: Thrown) -> str:
    name, _, said = (error.message if ":" in error.message else f"Error: {error.message}").partition(":")
    return f"{name}: {textwrap.shorten(said, 500, placeholder='…')}"


def frames_of(error: Thrown, is_ours: Callable[[str], bool]) -> list[Frame]:
    """The innermost ones in the site's own code, since all that calls a library wrongly fails at one place in it."""
    frames = [Frame(url, int(line), int(column)) for url, line, column in FRAME.findall(error.stack)]
    frames = frames or [Frame(url, line) for url, line in dict.fromkeys(error.places) if url.startswith("http")]
    own = [frame for frame in frames if is_ours(frame.url) and not LIBRARY.search(urlsplit(frame.url).path)]
    return (own or frames)[:MOST_FRAMES]


class Errors:
    """An error is known by its type, its files and the code that threw it. Messages hold ids, and lines move."""

    def __init__(self) -> None:
        self._causes: defaultdict[str, set[str]] = defaultdict(set)  # by the code, whatever its file

    def defect(self, message: str, frames: list[Frame], sources: Mapping[str, str], page: str) -> Defect | None:
        """None for one that enough pages have shown."""
        name = DATA.sub("#", message.partition(":")[0])
        if not frames:
            return fault(f"exception {template(page)} {DATA.sub('#', message)}", f"Uncaught {message}")
        code = digest([name, *(_statement(frame, sources.get(frame.url, "")) for frame in frames)])
        cause = f"exception {_file(frames[0].url)[:200]} {digest([code, *(_file(frame.url) for frame in frames)])}"
        if all(sources.get(frame.url) for frame in frames):
            if cause not in self._causes[code] and len(self._causes[code]) >= MOST_PAGES:
                return None
            self._causes[code].add(cause)
        return fault(cause, f"Uncaught {message} (at {urlsplit(frames[0].url).path}:{frames[0].line})")


def _file(url: str) -> str:
    """The same from one build, and one record, to the next."""
    parts = urlsplit(url)
    is_script = parts.path.endswith("js")
    return template(parts._replace(path=BUILD_HASH.sub("", parts.path), query="").geturl() if is_script else url)


def _statement(frame: Frame, source: str) -> str:
    lines = source.split("\n")
    if not source or frame.line > len(lines):
        return f"line {frame.line}"
    line, column = lines[frame.line - 1], max(frame.column - 1, 0)
    before = DATA.sub("#", STATEMENT_END.split(line[:column])[-1])[-STATEMENT_CHARACTERS:]
    after = DATA.sub("#", STATEMENT_END.split(line[column:], maxsplit=1)[0])[:STATEMENT_CHARACTERS]
    return "".join((before + after).split())
