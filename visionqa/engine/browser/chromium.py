"""One warm Chromium for each process, driven from one event-loop thread.

Playwright's sync API breaks Django's ORM, so callers stay on their own thread and hand coroutines to `run`.
"""

import asyncio
import atexit
import concurrent.futures
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from playwright.async_api import Browser, CDPSession, Playwright, async_playwright
from playwright.async_api import Error as PlaywrightError

from visionqa.engine.browser.launching import launch
from visionqa.engine.errors import BrowserError, BrowserLost, Cancelled

T = TypeVar("T")

CANCEL_POLL_SECONDS = 0.25
MOST_PAGES_AT_ONCE = 4
PULSE_SECONDS = 1
FROZEN_SECONDS = 30


def reason(error: PlaywrightError) -> str:
    """Playwright's message without the name of the call and its log."""
    return error.message.partition("\n")[0].split(": ", 1)[-1]


class _Runtime:
    def __init__(self) -> None:
        self.pid = os.getpid()
        self.loop = asyncio.new_event_loop()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._pulse: CDPSession | None = None
        self._lost: asyncio.Future[None] = self.loop.create_future()  # done when this browser is gone
        self._starting = asyncio.Lock()
        self.turns = asyncio.Semaphore(min((os.cpu_count() or 1) + 1, MOST_PAGES_AT_ONCE))
        threading.Thread(target=self.loop.run_forever, name="chromium", daemon=True).start()

    async def browser(self) -> Browser:
        async with self._starting:
            if self._browser is None:
                await self._stop_driver()  # it may be what died
                self._playwright = await async_playwright().start()
                browser = await launch(self._playwright)
                self._pulse = await browser.new_browser_cdp_session()
                processes = (await self._pulse.send("SystemInfo.getProcessInfo"))["processInfo"]
                pid = next(process["id"] for process in processes if process["type"] == "browser")
                self._browser = browser
                self._watchdog = asyncio.create_task(self._watch(pid))
                lost = self._lost
                browser.on("disconnected", lambda _: self._give_up(lost))
                self._pulse.on("Target.targetCrashed", lambda crash: self._note_crash(crash["status"], lost))
                await self._pulse.send("Target.setDiscoverTargets", {"discover": True, "filter": [{"type": "page"}]})
            return self._browser

    async def guarded(self, work: Coroutine[Any, Any, T]) -> T:
        """Whatever was measured while the browser failed is thrown away, since it would blame the page."""
        lost = self._lost
        task = asyncio.create_task(self._confirmed(work, lost))
        try:
            either: list[asyncio.Future[Any]] = [task, lost]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if lost.done():
                task.add_done_callback(lambda done: done.cancelled() or done.exception())
                raise BrowserLost("The browser crashed.")
            return task.result()
        finally:
            task.cancel()

    async def close(self) -> None:
        async with self._starting:
            if self._browser:
                self._watchdog.cancel()
                self._lost = self.loop.create_future()  # work under way must not take this for a crash
            self._browser = self._pulse = None
            await self._stop_driver()

    async def _confirmed(self, work: Coroutine[Any, Any, T], lost: asyncio.Future[None]) -> T:
        try:
            return await work
        finally:
            await self._take_pulse(lost)

    async def _take_pulse(self, lost: asyncio.Future[None]) -> None:
        if self._pulse and lost is self._lost:
            try:
                await self._pulse.send("Browser.getVersion")
            except Exception:  # a dead driver raises a bare Exception
                self._give_up(lost)

    async def _watch(self, pid: int) -> None:
        lost = self._lost
        while not lost.done():
            try:
                await asyncio.wait_for(self._take_pulse(lost), FROZEN_SECONDS)
            except TimeoutError:
                self._give_up(lost)
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            await asyncio.sleep(PULSE_SECONDS)

    def _note_crash(self, status: str, lost: asyncio.Future[None]) -> None:
        """A page can crash its own tab, but one that is killed from outside says nothing about the page."""
        if status == "killed":
            self._give_up(lost)

    def _give_up(self, lost: asyncio.Future[None]) -> None:
        if lost is self._lost:
            self._browser = self._pulse = None
            self._lost = self.loop.create_future()
            lost.set_result(None)

    async def _stop_driver(self) -> None:
        """The driver closes its browser on the way out."""
        if playwright := self._playwright:
            self._playwright = None
            with suppress(Exception):
                await asyncio.wait_for(playwright.stop(), FROZEN_SECONDS)


_runtime: _Runtime | None = None
_runtime_lock = threading.Lock()


def _current() -> _Runtime:
    global _runtime
    with _runtime_lock:
        if _runtime is None or _runtime.pid != os.getpid():  # a thread does not survive a fork
            _runtime = _Runtime()
        return _runtime


async def browser() -> Browser:
    """The warm browser, started again if it has died. Only for coroutines given to `run`."""
    return await _current().browser()


def turn() -> asyncio.Semaphore:
    """Held while a page is being captured: more pages than cores only adds memory and eats into time limits."""
    return _current().turns


def run(work: Coroutine[Any, Any, T], cancelled: Callable[[], bool] | None = None) -> T:
    """Run a coroutine on the browser's thread and wait for it. `cancelled` is polled on the caller's thread."""
    future = asyncio.run_coroutine_threadsafe(_current().guarded(work), _current().loop)
    try:
        while not concurrent.futures.wait([future], CANCEL_POLL_SECONDS).done:
            if cancelled and cancelled():
                raise Cancelled
        return future.result()
    except PlaywrightError as error:
        raise BrowserError(f"The browser failed: {reason(error)}") from error
    finally:
        future.cancel()


def warm_up() -> None:
    """Start the browser in the background. A failure is reported by its first real use."""
    asyncio.run_coroutine_threadsafe(browser(), _current().loop)


@atexit.register
def shut_down() -> None:
    if _runtime is not None and _runtime.pid == os.getpid():
        with suppress(Exception):
            asyncio.run_coroutine_threadsafe(_runtime.close(), _runtime.loop).result(timeout=3)
