"""Keeps credentials between the explorer and the driver. All else sees placeholders."""

import re
from collections.abc import Iterable
from typing import TypeVar

from visionqa.engine.controls.actions import PASSWORD, USERNAME
from visionqa.engine.controls.words import generic
from visionqa.engine.redaction import SHORTEST_TOKEN, rewritten, spellings

T = TypeVar("T")

OWN_WORDS = frozenset({"action", "layer", "source"})  # fields that never hold the app's text


class Secrets:
    def __init__(self, username: str = "", password: str = "", tokens: Iterable[str] = ()) -> None:
        self._username, self.password = username, password
        hidden = {password, *(token for token in tokens if len(token) >= SHORTEST_TOKEN)} - {""}
        patterns = sorted({pattern for secret in hidden for pattern in _spellings(secret)}, key=len, reverse=True)
        self._pattern = re.compile("|".join([re.escape(PASSWORD), *patterns]))

    def reveal(self, text: str) -> str:
        return text.replace(USERNAME, self._username).replace(PASSWORD, self.password)

    def redact(self, value: T) -> T:
        """A copy with no secret in any text, however deep."""
        return rewritten(value, self._redact, OWN_WORDS)

    def _redact(self, text: str) -> str:
        storable = text.replace("\0", "").encode(errors="replace").decode()  # a page's text can be anything
        return self._pattern.sub(PASSWORD, storable)


def _spellings(secret: str) -> set[str]:
    """Also as it appears in our own keys."""
    is_told_by_key = len(generic(secret).replace("#", "")) >= SHORTEST_TOKEN and not secret.isalpha()
    return spellings(secret, generic(secret)) if is_told_by_key else spellings(secret)
