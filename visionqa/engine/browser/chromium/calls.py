"""Turns Playwright's errors into ours, and ends a call as soon as its tab has died."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from playwright.async_api import Error as PlaywrightError

from visionqa.engine.errors import BrowserError, Crashed, Declined, Hung, Navigated

T = TypeVar("T")

NAVIGATION_SIGNS = ("context was destroyed", "navigated or closed", "Cannot find context", "Cannot find default")
DEATH_SIGNS = ("crashed", "has been closed")
NEWS_SECONDS = 1  # a call may fail a moment before the browser says why its tab died


def reason(error: PlaywrightError) -> str:
    """Playwright's message without the name of the call and its log."""
    if "intercepts pointer events" in error.message:
        return "something else takes the pointer"
    return error.message.partition("\n")[0].split(": ", 1)[-1].partition(" at http")[0]


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except PlaywrightError as error:
        raise BrowserError(f"The browser failed: {reason(error)}") from error


class Calls:
    def __init__(self) -> None:
        self._death: asyncio.Future[BrowserError] = asyncio.get_running_loop().create_future()

    def end(self, cause: BrowserError) -> None:
        if not self._death.done():
            self._death.set_result(cause)

    async def __call__(self, work: Awaitable[T], seconds: float | None = None) -> T:
        task = asyncio.ensure_future(work)
        try:
            either: list[asyncio.Future[Any]] = [task, self._death]
            await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if self._death.done():
                raise self._death.result()
            if not task.done():
                raise Hung(seconds or 0)
            return task.result()
        except PlaywrightError as error:
            if any(sign in error.message for sign in NAVIGATION_SIGNS):
                raise Navigated from error
            if any(sign in reason(error) for sign in DEATH_SIGNS):
                await asyncio.wait([self._death], timeout=NEWS_SECONDS)
                raise (self._death.result() if self._death.done() else Crashed()) from error
            raise Declined(reason(error)) from error
        finally:
            task.cancel()
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
