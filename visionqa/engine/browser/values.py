"""Addresses, browsers and viewports, read as people type them."""

import difflib
import ipaddress
import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import HttpUrl, TypeAdapter, ValidationError

from visionqa.engine.viewports import BROWSERS, NAMED_VIEWPORTS, Viewport

VIEWPORT_WIDTH = range(200, 3841)
VIEWPORT_HEIGHT = range(200, 2401)
_SIZE = re.compile(r"(?:(phone|tablet|desktop)\s+)?(\d{1,9})\s*(?:px)?\s*[x\u00d7*]\s*(\d{1,9})\s*(?:px)?")
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # not a host with its port
_LOCAL_DOMAINS = (".localhost", ".local", ".test", ".internal")
_ENGINES_OF = {"safari": "webkit", "chrome": "chromium", "edge": "chromium"}
_HTTP_URL = TypeAdapter(HttpUrl)


def read_url(text: str) -> str:
    if scheme := _SCHEME.match(text):
        if scheme[1].lower() not in ("http", "https"):
            raise ValueError(f"must be an http or https address, not {scheme[1][:20]}:. Serve the page to check it")
        text = f"{scheme[1].lower()}://{text[scheme.end() :].lstrip('/')}"
    elif text.startswith((".", "/", "~")) and not text.startswith("//"):
        raise ValueError("must be an http or https address, not a path. Serve the page to check it")
    else:
        text = text.removeprefix("//")
        text = f"{_likely_scheme(text)}://{text}"
    try:
        _HTTP_URL.validate_python(text)
    except ValidationError as error:
        raise ValueError(f"is not a web address: {error.errors()[0].get('ctx', {}).get('error', 'too long')}") from None
    if re.search(r"[\x00-\x1f]", text):
        raise ValueError("must be one address on one line")
    return text


def _likely_scheme(address: str) -> str:
    """Development servers seldom have a certificate."""
    parts = urlsplit(f"//{address}")
    host = parts.hostname or ""
    if parts.port:
        return "https" if parts.port in (443, 8443) else "http"
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return "http" if "." not in host or host.endswith(_LOCAL_DOMAINS) else "https"
    return "http"


def read_browser(value: Any) -> str:
    name = str(value).strip().lower()
    if name in BROWSERS:
        return name
    if engine := _ENGINES_OF.get(name):
        raise ValueError(f"{name} itself is not used. Write {engine} for its engine")
    raise ValueError(f"{name[:40]!r} is not a browser. Use {', '.join(BROWSERS)}")


def read_viewport(value: Any) -> Viewport:
    """A name, `WxH`, a device with a size (`phone 390x844`), `[W, H]` or a mapping."""
    if isinstance(value, Viewport):
        value = value.model_dump()
    if isinstance(value, dict) and {"width", "height"} <= value.keys() <= Viewport.model_fields.keys():
        value = f"{value.get('device', '')} {value['width']}x{value['height']}"
    elif isinstance(value, list | tuple) and len(value) == 2:
        value = f"{value[0]}x{value[1]}"
    text = str(value).strip().lower()
    text = "phone" if text == "mobile" else text
    if text in NAMED_VIEWPORTS:
        return NAMED_VIEWPORTS[text]
    size = _SIZE.fullmatch(text)
    if not size:
        meant = next(iter(difflib.get_close_matches(text[:60], NAMED_VIEWPORTS, n=1)), None)
        advice = f"Did you mean {meant}?" if meant else f"Use {', '.join(NAMED_VIEWPORTS)} or a size such as 1280x800"
        raise ValueError(f"{text[:40]!r} is not a viewport. {advice}")
    width, height = int(size[2]), int(size[3])
    sides = ("width", width, VIEWPORT_WIDTH), ("height", height, VIEWPORT_HEIGHT)
    for side, pixels, allowed in sides:
        if pixels not in allowed:
            raise ValueError(f"the {side} of {width}x{height} must be from {allowed[0]} to {allowed[-1]} pixels")
    named = (known.device for known in NAMED_VIEWPORTS.values() if (known.width, known.height) == (width, height))
    return Viewport.model_validate({"width": width, "height": height, "device": size[1] or next(named, "desktop")})


def viewport_text(viewport: Viewport) -> str:
    """The shortest text that `read_viewport` reads as this viewport."""
    names = [name for name, known in NAMED_VIEWPORTS.items() if known == viewport]
    if names:
        return names[0]
    return str(viewport) if read_viewport(str(viewport)) == viewport else f"{viewport.device} {viewport}"
