"""Starts WebKitGTK, which is the WebKit of Linux distributions."""

import asyncio
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

from visionqa.engine.browser.interface import Ability
from visionqa.engine.browser.portable.bidi import BidiDriver
from visionqa.engine.browser.portable.driver import MOST_WINDOWS, Missing
from visionqa.engine.browser.portable.programs import running
from visionqa.engine.browser.sandbox import is_sandboxed
from visionqa.engine.errors import Crashed

HOST = Path(__file__).with_name("gtk_host")
SYSTEM_PYTHON = "/usr/bin/python3"
SETTINGS = {
    "GDK_BACKEND": "x11",
    "GDK_SCALE": "1",
    "GIO_USE_VFS": "local",
    "GSETTINGS_BACKEND": "memory",
    "GTK_IM_MODULE": "gtk-im-context-simple",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
}


def is_installed() -> bool:
    return any(Path("/usr/lib").glob("*/girepository-1.0/WebKit2-4.1.typelib")) and bool(shutil.which("Xvfb"))


async def launch(*, dark: bool) -> BidiDriver:
    command = [SYSTEM_PYTHON, "-E", "-B", str(HOST), *["--sandbox"] * is_sandboxed()]
    settings = SETTINGS | {"GTK_THEME": "Adwaita:dark" if dark else "Adwaita"}
    async with AsyncExitStack() as stack:
        program, kept = await stack.enter_async_context(running(command, settings, talks=True)), AsyncExitStack()
        listening = asyncio.create_task(program.ignore_complaints())
        stack.callback(listening.cancel)
        driver = BidiDriver(
            f"{SYSTEM_PYTHON} (WebKitGTK)",
            frozenset(Ability) - {Ability.WAITING},
            MOST_WINDOWS,
            program.say,
            program.lines(),
            kept.aclose,
        )
        try:
            await driver.begin()
        except Crashed:
            await asyncio.wait([listening], timeout=1)
            raise Missing(program.last_words) from None
        kept.push_async_exit(stack.pop_all())
        return driver
