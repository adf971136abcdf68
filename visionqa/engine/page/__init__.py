"""The runtime that works inside the page: how to install it, and how to call it."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _bundle() -> str:
    return Path(__file__).with_name("runtime.bundle.js").read_text(encoding="utf-8")


def source(settings: Mapping[str, Any] | None) -> str:
    """Installs the runtime, unless it is there already. See `Settings` in index.js.

    With settings it must run before the page's own scripts. Without, it only measures and finds controls.
    """
    return f"if (!window.__visionqa) ({_bundle()})({json.dumps(settings)});"


def of_element(name: str) -> str:
    """A function of an element, which gives what `expression` does. In a frame the result is null."""
    return f"element => window === top ? __visionqa.answer(null, () => __visionqa.{name}(element)) : '[0, null]'"


def expression(name: str, argument: Any, document: float | None) -> str:
    """The JSON text `[document, result]` or a promise of it, where a document is known by its time origin.

    One that is not the expected `document` may be only half there, so nothing is run in it and the result is null.
    """
    call = f"__visionqa.answer({json.dumps(document)}, () => __visionqa.{name}({json.dumps(argument)}))"
    return f"window.__visionqa ? {call} : `[${{performance.timeOrigin}}, null]`"
