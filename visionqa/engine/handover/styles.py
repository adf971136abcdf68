"""CSS that means the same in a file, in a `<style>` and in a platform's editor."""

import re
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import tinycss2


class Styles(NamedTuple):
    imports: str  # a browser ignores an `@import` that follows a rule, such as one of the shared CSS
    rules: str

    @classmethod
    def of(cls, css: str) -> "Styles":
        css = re.sub(r"(?i)</(?=style)", r"<\\/", re.sub(r"\r\n?|\f", "\n", css))
        items = tinycss2.parse_stylesheet(css)
        last = max((index for index, item in enumerate(items) if _statement(item) == "import"), default=None)
        if last is None:
            return cls("", css)
        lines = [0, *accumulate(len(line) + 1 for line in css.split("\n"))]
        starts = [lines[item.source_line - 1] + item.source_column - 1 for item in items]
        imports, rules = [], []
        for index, (start, end) in enumerate(pairwise([*starts, len(css)])):
            # An order of layers has to come before the imports into them.
            if index <= last and _statement(items[index]) in ("import", "layer"):
                imports.append(css[start:end].rstrip().removesuffix(";") + ";")
            else:
                rules.append(css[start:end])
        return cls("\n".join(imports), "".join(rules).strip())

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self))


def _statement(item: Any) -> str:
    """The keyword of an at-rule that has no block."""
    return str(item.lower_at_keyword) if item.type == "at-rule" and item.content is None else ""
