"""Tells from a request's headers what it is for."""

import mimetypes
from urllib.parse import urlsplit

BEACON_MARK = "visionqa-beacon"  # which tab.js puts last in the address, as nothing else tells one from a fetch
DESTINATIONS = {
    **dict.fromkeys(["document", "iframe", "frame", "embed", "object"], "Document"),
    **dict.fromkeys(["audio", "video", "track"], "Media"),
    **{"script": "Script", "style": "Stylesheet", "image": "Image", "font": "Font", "manifest": "Manifest"},
    **{"empty": "Fetch", "json": "Fetch", "report": "CSPViolationReport"},
}
MEDIA_TYPES = {
    "text/css": "Stylesheet",
    "image/": "Image",
    "font": "Font",
    "javascript": "Script",
    "video/": "Media",
    "audio/": "Media",
}


def kind_of(url: str, headers: dict[str, str]) -> str:
    accepted = headers.get("accept", "").partition(",")[0]
    if url.endswith(BEACON_MARK) or "ping-to" in headers:
        return "Ping"
    if headers.get("upgrade", "").lower() == "websocket":
        return "WebSocket"
    if accepted == "text/event-stream":
        return "EventSource"
    if "prefetch" in headers.get("sec-purpose", ""):
        return "Prefetch"
    if destination := headers.get("sec-fetch-dest"):
        return DESTINATIONS.get(destination, "Other")
    # Browsers name the destination only to secure and local sites. What is in doubt counts as data, and is held back.
    if "upgrade-insecure-requests" in headers:
        return "Document"
    path = urlsplit(url).path
    guess = "font" if path.endswith((".woff", ".woff2", ".ttf", ".otf")) else mimetypes.guess_type(path)[0] or ""
    return next((kind for sign, kind in MEDIA_TYPES.items() if sign in f"{accepted} {guess}"), "Fetch")


def without_mark(url: str) -> str:
    return url[: -len(BEACON_MARK) - 1] if url.endswith(BEACON_MARK) else url
