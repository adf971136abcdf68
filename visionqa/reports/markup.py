"""Text as Markdown that reads as the text does. Plain Python, for the command line."""

import re

# Trackers turn these into links and mentions even when they are escaped, but not inside code.
LIVE_WORD = re.compile(r"@|://|www\.|#\d+\b", re.IGNORECASE)
PIECE = re.compile(r"(?<!\S)`([^`]+)`(?![^\s.,;:)])|\S+")
PUNCTUATION = re.compile(r"[\\`*_\[\]<>|~&$]|^#(?=#*$)")
LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[- ]|$)")


def text(words: str, *, in_table: bool = False) -> str:
    """One line that reads as `words` does. What `words` has between backticks stays code."""

    def piece(match: re.Match[str]) -> str:
        if match[1] or LIVE_WORD.search(match[0]):
            code = inline_code(match[1] or match[0])
            return code.replace("|", r"\|") if in_table else code  # a bar ends a cell even inside code
        return PUNCTUATION.sub(r"\\\g<0>", match[0])

    return LIST_MARK.sub(r"\1\\\2", PIECE.sub(piece, " ".join(words.split())))


def inline_code(words: str) -> str:
    words, fence = " ".join(words.split()), fence_for(words, 1)
    return f"{fence} {words} {fence}" if "`" in words or not words else f"`{words}`"


def fence_for(content: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", content))])
