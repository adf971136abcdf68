"""The runtime that works inside the page: how to install it, and how to call it."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

MEASURING = ("dom", "identity", "steady", "words", "snapshot", "hits", "count")
WATCHING = (
    "watch",
    "clock",
    "arrival",
    "reveal",
    "consent",
    "variation",
    "undone",
    "early",
    "claims",
    "afterlife",
    "tracking",
)


@cache
def _joined(names: tuple[str, ...]) -> str:
    folder = Path(__file__).parent.parent / "browser" / "page"
    return "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in names)


def source(settings: Mapping[str, Any] | None) -> str:
    """Installs the runtime. With settings it must run before the page's own scripts; without, it only measures."""
    names = MEASURING if settings is None else MEASURING + WATCHING
    export = "Object.defineProperty(window, '__visionqa', { value: api, configurable: true });"
    return f"if (window === top) ((settings) => {{{_joined(names)}\n{export}}})({json.dumps(settings)});"


def expression(name: str, argument: Any, document: float | None) -> str:
    """A promise of the JSON text `[document, result]`, where a document is known by its time origin.

    One that is not the expected `document` may be only half there, so nothing is run in it and the result is null.
    """
    is_expected = "true" if document is None else f"performance.timeOrigin === {document}"
    call = f"{is_expected} && window.__visionqa ? await __visionqa.{name}({json.dumps(argument)}) : null"
    # One JSON string crosses the protocol many times faster than the objects that it describes.
    return f"(async () => JSON.stringify([performance.timeOrigin, {call}]))()"
