"""JavaScript that means the same in a file, in a `<script>` and in a platform's editor."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from visionqa.engine.handover.declarations import globals_of
from visionqa.engine.trial import Site

WAIT_FOR_ELEMENT, WHEN_READY = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("wait_for_element.js", "when_ready.js")
)
CHECKED_AT_DOM_READY = ("abtasty", "growthbook")
RUN_AS_A_PLAIN_SCRIPT = ("none", "growthbook")  # the others wrap code in a function
USES_HELPER = re.compile(r"(?:(?<![\w$.])|(?<=\.\.\.)|\b(?:window|self|globalThis|this|top)\??\.)waitForElement\b")


class Script:
    def __init__(self, js: str, site: Site) -> None:
        self._js, self._site = js, site

    @property
    def helper(self) -> str:
        """No platform has our global `waitForElement`, so code that calls it takes it along."""
        return WAIT_FOR_ELEMENT if USES_HELPER.search(self._js) else ""

    @property
    def function(self) -> str:
        """In a function the code may return, await, declare `top` and run twice. Its lines keep their numbers."""
        return f"async () => {{{self._exports}{_for_html(self._js)}\n}}"

    def standalone(self, awaited: Sequence[str]) -> str:
        """Code that was checked on the loaded page waits for as much of the page as it needs.

        With `void`, it is not read as a call of whatever it is pasted after.
        """
        function = self.function.replace(f"{{{self._exports}", f"{{{self._exports}\n", 1)
        if self._site.early and self._site.platform not in CHECKED_AT_DOM_READY:
            return f"{self.helper}void ({function})();"
        selectors = _for_html(json.dumps(list(awaited), ensure_ascii=False))
        return f"{self.helper}void ({WHEN_READY.strip().removesuffix(';')})({selectors}, {function});"

    @cached_property
    def _exports(self) -> str:
        """Inline handlers need a plain script's globals."""
        if self._site.platform not in RUN_AS_A_PLAIN_SCRIPT:
            return ""
        functions, variables = globals_of(self._js)
        return "".join(f" window.{name} = {name};" for name in functions) + "".join(
            f' var {name} = window.{name}; Reflect.defineProperty(window, "{name}", '
            f"{{ get: () => {name}, set: (...given) => ([{name}] = given), configurable: true }});"
            for name in variables
        )


def _for_html(js: str) -> str:
    """HTML ends a script at `</script`, even in a string, and fails to end it after `<!--` and `<script`."""
    js = re.sub(r"(?i)</(?=script)", r"<\\/", js)
    return re.sub(r"(?i)<(s)(?=cript)", lambda found: f"<\\u{ord(found[1]):04x}", js) if "<!--" in js else js
