"""Errors that are our doing and not the variation's."""

import re

from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.scene import Scene

# Globals whose script does not carry their name in its address.
HOMES = {"$": "jquery", "gtag": "google", "dataLayer": "google", "ga": "google", "fbq": "facebook", "_": "lodash"}
# The platforms' lists of tests, which our helpers leave empty.
TEST_LOOKUP = re.compile(
    r"convert\.(current|historical)?[dD]ata|getVariationMap|get\w+States|_vwo_exp|getTestsOnPage|getAllResults"
)


def blocked_source(scene: Scene, message: str) -> str | None:
    """The request that we blocked and from which an error follows, if there is one."""
    if _needs_snippet(scene, message):
        return "the platform's snippet"
    network = scene.network
    own = [
        exchange.url
        for exchange in network.requests
        if exchange.url in network.blocked and exchange.kind in ("Script", "XHR", "Fetch")
    ]
    missing = re.search(r"([\w$]+) is not (defined|a function)", message)
    if own and (missing or re.search("fetch|network|load", message, re.I)):
        return own[0]
    home = HOMES.get(missing[1], missing[1].lower()) if missing else ""
    return next((url for url in network.blocked if len(home) > 2 and home in url.lower()), None)


def _needs_snippet(scene: Scene, message: str) -> bool:
    """The code asks a platform's helpers for what only a real account has, such as its own test."""
    lines = scene.applied.code.js.split("\n")
    throwing = [
        lines[error.line - 1 : error.line] for error in scene[Run].errors if error.line and error.message == message
    ]
    looks_up_a_test = "of undefined" in message and any(TEST_LOOKUP.search("".join(line)) for line in throwing)
    return looks_up_a_test or "has no stand-in" in message
