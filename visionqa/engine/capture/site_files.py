"""Reads a site's files from an empty page at its address, so with its credentials and past the address guard."""

import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from visionqa.engine import page
from visionqa.engine.browser.network import EMPTY_PAGE, Request
from visionqa.engine.browser.replay import Recording, Replay
from visionqa.engine.browser.tab import Tab, open_tab
from visionqa.engine.capture.control import Load
from visionqa.engine.capture.visit import Course
from visionqa.engine.errors import BrowserError
from visionqa.engine.measure.snapshot import Snapshot
from visionqa.engine.page.probe import ask
from visionqa.engine.trial import Site

MOST_FILES = 100
MOST_SECONDS = 10
CODE_FILE = re.compile(r"\.(m?js|css)$")
NAME = re.compile(r"[.#][A-Za-z_][\w-]*")


def home_of(course: Course) -> str:
    return urlsplit(course.url)._replace(path="/", query="", fragment="").geturl()


async def open_empty_page(site: Site, course: Course) -> Tab:
    home, blank = home_of(course), Recording()
    blank.add(Request(home), EMPTY_PAGE)
    tab = await open_tab(site, course.viewport, site.pages, also=[course.url], browser=course.browser)
    tab.interceptor.replay, tab.interceptor.introduces_itself = Replay(blank), True
    try:
        await tab.page.add_script(page.source(None))
        await tab.page.open(home, MOST_SECONDS)
    except BaseException:
        await tab.close()
        raise
    return tab


def _is_code(load: Load, url: str) -> bool:
    """Any other address may be a frame's, or a message to some analytics."""
    parts = urlsplit(url)
    is_plain = not parts.query or url.startswith(home_of(load.course))
    return is_plain and bool(CODE_FILE.search(parts.path)) and url not in load.blocked


async def built_on_demand(site: Site, load: Load, at_rest: Snapshot, selectors: Collection[str]) -> set[str]:
    """The selectors of which all that the page lacks at rest is something that its own scripts can make."""
    absent = {selector: names for selector in selectors if (names := set(NAME.findall(selector)) - at_rest.names)}
    made: list[str] = []
    if absent:
        files = [url for url in load.sources if _is_code(load, url)]
        question = {"urls": [load.course.url, *files[:MOST_FILES]], "names": sorted(set.union(*absent.values()))}
        with suppress(BrowserError, TimeoutError):
            tab = await open_empty_page(site, load.course)
            try:
                made = await ask(tab.page, "namesInScripts", question, MOST_SECONDS) or []
            finally:
                await tab.close()
    return {selector for selector, names in absent.items() if names.issubset(made)}
