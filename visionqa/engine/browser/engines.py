"""The warm browsers of this process, driven from one event-loop thread.

Playwright's sync API breaks Django's ORM, so callers stay on their own thread and hand coroutines to `run`.
"""

import asyncio
import atexit
import concurrent.futures
import os
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from visionqa.engine.browser.chromium import Chromium
from visionqa.engine.browser.interface import Engine
from visionqa.engine.browser.portable import PortableEngine
from visionqa.engine.errors import BrowserLost, Cancelled

T = TypeVar("T")

ADAPTERS: dict[str, Callable[[asyncio.AbstractEventLoop], Engine]] = {
    "chromium": Chromium,
    "webkit": partial(PortableEngine, "webkit"),
    "firefox": partial(PortableEngine, "firefox"),
}
CANCEL_POLL_SECONDS = 0.25
MOST_PAGES_AT_ONCE = 4


class _Thread:
    def __init__(self) -> None:
        self.pid = os.getpid()
        self.loop = asyncio.new_event_loop()
        self.engines = {name: adapter(self.loop) for name, adapter in ADAPTERS.items()}
        self.turns = asyncio.Semaphore(min((os.cpu_count() or 1) + 1, MOST_PAGES_AT_ONCE))
        threading.Thread(target=self.loop.run_forever, name="browser", daemon=True).start()

    async def guarded(self, work: Coroutine[Any, Any, T]) -> T:
        """Whatever was measured while a browser failed is thrown away, since it would blame the page."""
        losses = [engine.lost for engine in self.engines.values()]
        task = asyncio.create_task(self._confirmed(work))
        try:
            either: list[asyncio.Future[Any]] = [task, *losses]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if any(lost.done() for lost in losses):
                task.add_done_callback(lambda done: done.cancelled() or done.exception())
                raise BrowserLost("The browser crashed.")
            return task.result()
        finally:
            task.cancel()

    async def close(self) -> None:
        await asyncio.gather(*(engine.close() for engine in self.engines.values()))

    async def _confirmed(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return await work
        finally:
            for engine in self.engines.values():
                await engine.take_pulse()


_thread: _Thread | None = None
_lock = threading.Lock()


def _current() -> _Thread:
    global _thread
    with _lock:
        if _thread is None or _thread.pid != os.getpid():  # a thread does not survive a fork
            _thread = _Thread()
        return _thread


def get(name: str = "chromium") -> Engine:
    """Its coroutines are for `run`."""
    return _current().engines[name]


def turn() -> asyncio.Semaphore:
    """Held while a page is being captured: more pages than cores only adds memory and eats into time limits."""
    return _current().turns


def run(work: Coroutine[Any, Any, T], cancelled: Callable[[], bool] | None = None) -> T:
    """Run a coroutine on the browsers' thread and wait for it. `cancelled` is polled on the caller's thread."""
    future = asyncio.run_coroutine_threadsafe(_current().guarded(work), _current().loop)
    try:
        while not concurrent.futures.wait([future], CANCEL_POLL_SECONDS).done:
            if cancelled and cancelled():
                raise Cancelled
        return future.result()
    finally:
        future.cancel()


def warm_up() -> None:
    """Start the browser in the background. A failure is reported by its first real use."""
    asyncio.run_coroutine_threadsafe(get().start(), _current().loop)


@atexit.register
def shut_down() -> None:
    if _thread is not None and _thread.pid == os.getpid():
        with suppress(Exception):
            asyncio.run_coroutine_threadsafe(_thread.close(), _thread.loop).result(timeout=3)
