"""Finds a Chromium and starts it. Its sandbox is never given up unasked, since pages are not to be trusted."""

import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as PlaywrightError

from visionqa.engine.browser.sandbox import is_sandboxed
from visionqa.engine.errors import BrowserError

# The headless shell comes first because it opens contexts two to three times faster.
BINARIES = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser")
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-lcd-text",  # coloured fringes on glyphs would be measured as ink
    "--disable-site-isolation-trials",  # keeps frames in reach of their page's request rules
    # A replayed document has no address, so Chromium would keep a local site from its own local assets.
    "--ip-address-space-overrides=0.0.0.0/0=public,[::]/0=public",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Ubuntu's AppArmor lets the program at this path have a sandbox, and GitHub's runners come with it.
GOOGLE_CHROME = Path("/opt/google/chrome/chrome")
APPARMOR_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SANDBOX_FAILURE = re.compile("sandboxing failed|No usable sandbox|SUID sandbox helper|Failed to move to new namespace")
INSTALLING = (
    "Install one with `sudo apt-get install chromium-headless-shell` (Debian) or "
    f"`{sys.executable} -m playwright install --with-deps --only-shell chromium`, or set VISIONQA_CHROMIUM to its path."
)


def find_binary() -> str | None:
    """The Chromium to start, or None for Playwright's own."""
    return os.environ.get("VISIONQA_CHROMIUM") or next(filter(None, map(shutil.which, BINARIES)), None)


_started: str | None = None


def describe() -> str:
    """Which binary was started last, and how."""
    return f"at {_started or 'the path that Playwright chose'}, {'with' if is_sandboxed() else 'without'} its sandbox"


async def launch(playwright: Playwright) -> Browser:
    try:
        return await _start(playwright, find_binary())
    except PlaywrightError as error:
        if not SANDBOX_FAILURE.search(error.message):
            cause = error.message.partition("\n")[0].split(": ", 1)[-1]
            raise BrowserError(f"Chromium did not start: {cause}. {INSTALLING}") from error
        if GOOGLE_CHROME.exists() and not os.environ.get("VISIONQA_CHROMIUM"):
            with suppress(PlaywrightError):
                return await _start(playwright, str(GOOGLE_CHROME))
        raise BrowserError(_sandbox_advice()) from error


async def _start(playwright: Playwright, binary: str | None) -> Browser:
    global _started
    browser = await playwright.chromium.launch(
        executable_path=binary, args=FLAGS, chromium_sandbox=is_sandboxed(), handle_sigint=False
    )
    _started = binary
    return browser


def _sandbox_advice() -> str:
    if APPARMOR_RESTRICTION.exists() and APPARMOR_RESTRICTION.read_text(encoding="ascii").strip() == "1":
        cause = "AppArmor restricts, as it does on Ubuntu 24.04"
        remedy = (
            "Install Google Chrome, which AppArmor allows them, and leave VISIONQA_CHROMIUM unset; or allow them "
            "to every program with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    else:
        cause = "this system withholds"
        remedy = (
            "In Docker, run with `--security-opt seccomp=unconfined`. On Debian, `sudo apt-get install "
            "chromium-sandbox` gives a sandbox that needs none."
        )
    return (
        f"Chromium did not start: its sandbox needs user namespaces, which {cause}. {remedy} "
        "If you trust every page that you check, VISIONQA_CHROMIUM_SANDBOX=off starts it without the sandbox."
    )
