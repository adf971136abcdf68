"""Takes an experiment's secrets out of what the browser reports, before anything stores it or a model reads it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from visionqa.engine.errors import BrowserError
from visionqa.engine.redaction import SHORTEST_TOKEN, rewritten, spellings

T = TypeVar("T")

LONGEST_WORD = 12
# Fields that never hold the page's text.
OWN_WORDS = frozenset(
    {"id", "view", "viewport", "browser", "checkpoint", "check", "kind", "source", "cause", "code", "image"}
)


class Hider:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        longest_first = sorted(filter(secrets.get, secrets), key=lambda name: -len(secrets[name]))
        self._references = [f"${{{name}}}" for name in longest_first]
        patterns = (f"({re.escape(f'${{{name}}}')}|{_pattern(secrets[name])})" for name in longest_first)
        self._pattern = re.compile("|".join(patterns))

    def text(self, text: str) -> str:
        return self._pattern.sub(self._reference, text) if self._references else text

    def within(self, value: T) -> T:
        return rewritten(value, self.text, OWN_WORDS) if self._references else value

    @contextmanager
    def in_errors(self) -> Iterator[None]:
        try:
            yield
        except BrowserError as error:
            error.args = (self.text(str(error)),)
            raise

    def _reference(self, found: re.Match[str]) -> str:
        return self._references[(found.lastindex or 1) - 1]


def _pattern(secret: str) -> str:
    """A password such as "test" is left alone within a word, a class or a host's name."""
    any_spelling = "|".join(sorted(spellings(secret), key=len, reverse=True))
    is_common = len(secret) < (LONGEST_WORD if secret.isalpha() else SHORTEST_TOKEN)
    return rf"(?<![\w#.-])(?<!//)(?:{any_spelling})(?![\w-])" if is_common else any_spelling
