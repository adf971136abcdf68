"""Calls to the page's runtime, and the element tree that one of them describes."""

from collections.abc import Coroutine
from contextlib import closing
from typing import Any, TypeVar

from visionqa.engine.browser.interface import Page
from visionqa.engine.browser.tab import Tab
from visionqa.engine.controls.actions import PASSWORD
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.errors import BrowserLost, Navigated
from visionqa.engine.geometry import Box
from visionqa.engine.page.probe import ask

T = TypeVar("T")

NOWHERE = Box(0, 0, 0, 0)
CALL_SECONDS = 60  # the driver has a shorter limit for a whole action


async def call(page: Page, name: str, argument: Any = None, seconds: float = CALL_SECONDS) -> Any:
    return await ask(page, name, argument, seconds)


async def in_browser_of(tab: Tab, work: Coroutine[Any, Any, T]) -> T:
    """A browser that died since the last call would otherwise pass for a page that crashed."""
    with closing(work):
        if not tab.page.is_current:
            raise BrowserLost("The browser crashed.")
        return await work


def index_of(element: Element) -> int:
    """Its place in the list that the page keeps from the last observation."""
    return int(element.id[1:] or -1)


async def read(page: Page, password: str) -> tuple[Observation, bool]:
    """The page as it is, and whether all of it fitted into the tree."""
    found = await call(page, "tree", {"secret": password, "mask": PASSWORD})
    if found is None:
        raise Navigated
    links = [_hidden_link(**link) for link in found["hiddenLinks"]]
    seen = Observation(page.url, found["title"], Element.of(found["root"]), found["width"], found["height"], links)
    return seen, found["complete"]


def elsewhere(url: str) -> Observation:
    return Observation(url, "", Element("e", Role.GROUP, NOWHERE), 0, 0, away=True)


def _hidden_link(inMenu: bool, **parts: Any) -> Element:
    link = Element("", Role.LINK, NOWHERE, clickable=True, **parts)
    if inMenu:
        Element("", Role.NAVIGATION, NOWHERE, children=[link])
    return link
