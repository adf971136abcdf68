"""What CSS opens and never closes. A parser closes it at the end, having taken the rules after it as its content."""

from typing import Any

import tinycss2

END = "visionqa-end"
NAMES = {"{} block": "brace", "comment": "comment", "bad-string": "string", "eof-in-string": "string"}


def unclosed(css: str) -> str | None:
    """The first cause, in words."""
    tokens = tinycss2.parse_component_value_list(f"{css}\n{END}")
    waiting = tokens[::-1]
    while waiting:
        token = waiting.pop()
        if token.type == "error" and token.kind == "bad-string":
            return _words(token, css)
        waiting += _inside(token)[::-1]
    innermost = None
    while tokens and tokens[-1].type != "ident":  # whatever holds the mark was still open at the end
        innermost, tokens = tokens[-1], _inside(tokens[-1])
    return _words(innermost, css) if innermost else None


def _inside(token: Any) -> list[Any]:
    return list(getattr(token, "content", None) or getattr(token, "arguments", []))


def _words(token: Any, css: str) -> str:
    name = NAMES.get(getattr(token, "kind", token.type), "bracket")
    line = css.split("\n")[min(token.source_line - 1, css.count("\n"))]
    near = line[max(0, token.source_column - 40) : token.source_column + 20].strip()
    return f"an unclosed {name} at `{near}` swallows what follows it"
