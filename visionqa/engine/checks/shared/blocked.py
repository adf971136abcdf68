"""Errors that are our doing and not the variation's."""

import re

from visionqa.engine.measure.scene import Scene

# Globals whose script does not carry their name in its address.
HOMES = {"$": "jquery", "gtag": "google", "dataLayer": "google", "ga": "google", "fbq": "facebook", "_": "lodash"}


def blocked_source(scene: Scene, message: str) -> str | None:
    """The request that we blocked and from which an error follows, if there is one."""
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
