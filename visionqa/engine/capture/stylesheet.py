"""Reads a variation's CSS as written, since the browser drops what it cannot read without a word."""

import re
from dataclasses import dataclass, field
from typing import Any

import tinycss2

from visionqa.engine.capture.unclosed import unclosed
from visionqa.engine.page.probe import Probe

# Written for other browsers, and meant to be dropped by this one.
FOREIGN = re.compile(r"(^|[:(\s])-(moz|ms|o|webkit|khtml)-|^[*_]|progid:|\\9")
GROUPING = {"media", "supports", "layer", "container", "scope", "starting-style"}
OTHER_AT_RULES = {"import", "charset", "font-face", "page", "property", "namespace", "counter-style", "view-transition"}


@dataclass
class Stylesheet:
    selectors: list[str] = field(default_factory=list)
    declarations: list[tuple[int, str, str, str]] = field(default_factory=list)  # rule, selector, property, value
    unreadable: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def parse(cls, css: str) -> "Stylesheet":
        sheet = cls()
        sheet._read(tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True), "")
        if cause := unclosed(css):  # what else is unreadable may only follow from it
            return cls(unreadable=[("", cause)])
        return sheet

    def _read(self, items: list[Any], selector: str) -> None:
        rule = len(self.selectors)
        for item in items:
            if item.type == "error":
                self.unreadable.append((selector, f"line {item.source_line}: {item.message}"))
            elif item.type == "declaration":
                self.declarations.append((rule, selector, item.name, tinycss2.serialize(item.value).strip()))
            elif item.type == "qualified-rule":
                own = " ".join(tinycss2.serialize(item.prelude).split())
                self.selectors.append(f"& {own}" if selector and own[:1] in ">+~" else own)
                self._read(_contents(item), own)
            elif item.lower_at_keyword in GROUPING:
                if item.content is not None and item.lower_at_keyword != "supports":
                    self._read(_contents(item), selector)
            elif item.lower_at_keyword not in OTHER_AT_RULES and not re.search("keyframes|^-|^font-", item.at_keyword):
                self.unreadable.append((selector, f"@{item.at_keyword} is not an at-rule"))

    async def dropped(self, probe: Probe) -> list[tuple[str, str]]:
        """Each is a selector, and what in its rule the browser could not read."""
        questions = [[selector] for selector in self.selectors] + [
            [name, value] for *_, name, value in self.declarations
        ]
        answers = await probe.supports(questions)
        dropped = list(self.unreadable)
        for selector, understood in zip(self.selectors, answers, strict=False):
            if not understood and not FOREIGN.search(selector):
                dropped.append((selector, "the selector is not valid, so its whole rule is dropped"))
        judged = list(zip(self.declarations, answers[len(self.selectors) :], strict=True))
        with_fallback = {(rule, name) for (rule, _, name, _), understood in judged if understood}
        for (rule, selector, name, value), understood in judged:
            if not understood and (rule, name) not in with_fallback and not FOREIGN.search(f"{name} {value}"):
                dropped.append((selector, f"`{name}: {' '.join(value.split())[:120]}` is not valid"))
        return dropped


def _contents(rule: Any) -> list[Any]:
    items: list[Any] = tinycss2.parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True)
    return items
