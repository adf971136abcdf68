"""Code as it is pasted from a page, a testing platform or a chat."""

import re

from visionqa.engine.trial import Code

_BLOCK = re.compile(
    r"\s*(?:<!--.*?-->"
    r"|<(?P<tag>style|script)\b(?P<attributes>[^>]*)>(?P<tagged>.*?)</(?P=tag)\s*>"
    r"|```(?P<language>\w*)[ \t]*\n(?P<fenced>.*?)```[ \t]*(?=\n|$))",
    re.DOTALL | re.IGNORECASE,
)
_LANGUAGES = {"style": "css", "css": "css", "script": "js", "js": "js", "javascript": "js"}


def unwrap(css: str, js: str) -> Code:
    """Take code out of its tags or fences, and put each block with its own language."""
    pieces = [*_pieces(css, "css"), *_pieces(js, "js")]
    return Code(**{kind: "\n".join(text for of, text in pieces if of == kind and text) for kind in ("css", "js")})


def is_blank(text: str) -> bool:
    """Nothing but wrapping, if that."""
    try:
        return unwrap(text, "") == Code()
    except ValueError:
        return False


def _pieces(text: str, language: str) -> list[tuple[str, str]]:
    text = text.replace("\r\n", "\n").lstrip("\ufeff").strip()
    pieces, position = [], 0
    # Only blocks at the start are wrapping: further in, a tag may be part of a string.
    while block := _BLOCK.match(text, position):
        position = block.end()
        inner = _LANGUAGES.get((block["tag"] or block["language"] or "").lower(), language)
        if re.search(r"(^|\s)src\s*=", block["attributes"] or "", re.IGNORECASE):
            raise ValueError("<script src> is not loaded. Paste the script's own code")
        if block["tag"]:
            pieces.append((inner, block["tagged"].strip()))
        elif block["fenced"]:
            pieces += _pieces(block["fenced"], inner)
    return [*pieces, (language, text[position:].strip())]
