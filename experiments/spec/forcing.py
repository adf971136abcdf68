"""Addresses and cookies that force one arm of a live test."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from experiments.spec import limits
from experiments.spec.secrets import refuse_in_host
from visionqa.engine.browser.values import read_url

TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)  # what HTTP allows as the name of a header or cookie


def _read_cookies(written: Any) -> Any:
    """As a browser's tools show them: `name=value; other=value`."""
    if not isinstance(written, str):
        return written
    pairs = [pair.partition("=") for pair in re.split(r"[;\n]", written) if pair.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise ValueError("must be written as name=value")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _sendable(cookies: dict[str, str]) -> dict[str, str]:
    for name, value in cookies.items():
        if not TOKEN.fullmatch(name) or re.search(r"[\r\n;]", value):
            raise ValueError(f"{name[:40]!r} has a character that a cookie may not have")
    return cookies


def _without_credentials(text: str) -> str:
    url = read_url(refuse_in_host(text)) if text else ""
    if "@" in url.partition("//")[2].partition("/")[0]:
        raise ValueError("must not hold a user name or password. Give them under access")
    return url


Cookies = Annotated[
    dict[str, str], BeforeValidator(_read_cookies), AfterValidator(_sendable), Field(max_length=limits.COOKIES)
]
OtherUrl = Annotated[str, Field(max_length=limits.URL_CHARACTERS), AfterValidator(_without_credentials)]
