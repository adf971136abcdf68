"""Starts the Firefox that is installed on this machine."""

import asyncio
import json
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from wsproto import ConnectionType, WSConnection
from wsproto.events import Request, TextMessage

from visionqa.engine.browser.interface import Ability
from visionqa.engine.browser.portable.bidi import BidiDriver, socks
from visionqa.engine.browser.portable.driver import Missing
from visionqa.engine.browser.portable.programs import running

BINARIES = ("firefox-esr", "firefox")
LISTENING = re.compile(rb"WebDriver BiDi listening on ws://([\w.]+):(\d+)")
# Playwright's build is given these too. Most keep every connection on the proxy.
PREFERENCES: dict[str, str | float | bool] = {
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.testing_localhost_is_secure_when_hijacked": True,
    "network.proxy.socks5_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.http.http3.enable": False,
    "network.webtransport.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "media.peerconnection.ice.proxy_only": True,
    "browser.chrome.site_icons": False,  # its request for one would pass for the page's
    "dom.security.https_first": False,
    "layout.css.typed-om.enabled": True,  # the runtime reads `computedStyleMap`
}
OWN_PREFERENCES: dict[str, str | float | bool] = {
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    "ui.useOverlayScrollbars": 1,
    "ui.primaryPointerCapabilities": 6,  # a mouse, which without a screen it would not claim
    "ui.allPointerCapabilities": 6,
    "general.smoothScroll": False,
    "dom.disable_open_during_load": False,
    "browser.link.open_newwindow": 3,
    "browser.tabs.loadDivertedInBackground": True,  # or a pop-up would hide its opener, which then stops painting
    "browser.link.open_newwindow.restriction": 0,
    "browser.sessionhistory.max_total_viewers": 0,
    "privacy.reduceTimerPrecision": False,
    "dom.ipc.processPrelaunch.fission.number": 1,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    "places.history.enabled": False,
}


def find_binary() -> str | None:
    """Ubuntu's `firefox` is a snap, which cannot read our profile."""
    found = (path for path in map(shutil.which, BINARIES) if path and not Path("/snap/bin/firefox").exists())
    return os.environ.get("VISIONQA_FIREFOX") or next(found, None)


async def launch(binary: str, dead_end: int, *, dark: bool) -> BidiDriver:
    """What Firefox requests outside our windows goes to the proxy at the port `dead_end`."""
    async with AsyncExitStack() as stack:
        profile = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="visionqa-", ignore_cleanup_errors=True)))
        _furnish(profile, dead_end, dark=dark)
        command = [binary, "--headless", "--no-remote", "--profile", str(profile), "--remote-debugging-port=0"]
        command += ["--window-size", "500,300"]  # of what it paints around the page
        process = await stack.enter_async_context(running(command, {"MOZ_CRASHREPORTER_DISABLE": "1"}))
        while not (found := LISTENING.search(await process.complaint())):
            if process.has_ended:
                raise Missing(process.last_words)
        stack.callback(asyncio.create_task(process.ignore_complaints()).cancel)
        reader, writer = await asyncio.open_connection(found[1].decode(), int(found[2]), limit=1 << 22)
        stack.callback(writer.close)
        socket = WSConnection(ConnectionType.CLIENT)
        writer.write(socket.send(Request(f"{found[1].decode()}:{found[2].decode()}", "/session")))
        socket.receive_data(await reader.readuntil(b"\r\n\r\n"))

        async def messages() -> AsyncIterator[str]:
            parts = []
            with suppress(OSError):
                while data := await reader.read(1 << 22):
                    socket.receive_data(data)
                    for event in socket.events():
                        if isinstance(event, TextMessage):
                            parts.append(event.data)
                            if event.message_finished:
                                yield "".join(parts)
                                parts = []

        def write(text: str) -> None:
            writer.write(socket.send(TextMessage(text)))

        kept = AsyncExitStack()
        # One window at a time, since each would take the focus from the last, and close its menus.
        driver = BidiDriver(
            binary, frozenset(Ability) - {Ability.FOREIGN_FRAMES, Ability.ROUTES}, 1, write, messages(), kept.aclose
        )
        await driver.begin(proxy=socks(dead_end))
        kept.push_async_exit(stack.pop_all())
        return driver


def _furnish(profile: Path, dead_end: int, *, dark: bool) -> None:
    chosen = PREFERENCES | OWN_PREFERENCES | {"layout.css.prefers-color-scheme.content-override": int(not dark)}
    chosen |= {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_port": dead_end}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in chosen.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    (profile / "chrome").mkdir()
    (profile / "chrome/userContent.css").write_text("* { scrollbar-width: none !important }", encoding="utf-8")
