"""Decides which requests a control may start. Labels miss things, so this is the last line of defence."""

import json
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import matches
from visionqa.engine.controls.safety import address_hazard

READING = frozenset({"GET", "HEAD", "OPTIONS"})
MOST_REMEMBERED = 200
_STRINGS_AND_COMMENTS = re.compile(r'""".*?"""|"(?:\\.|[^"\\])*"|#[^\n]*', re.DOTALL)


class WriteGuard:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._allowed = list(allowed)
        self._made_on_load: set[int] = set()
        self._held: set[int] = set()  # an app may queue these, and try again on its next load
        self._just_held: set[int] = set()
        self.touched = False  # we have acted on this document, so what it requests may be our doing
        self.permitted = False  # the last action sent a form that may write

    def hazard(self, method: str, url: str, body: bytes, *, fetches_page: bool) -> Hazard | None:
        """Why a request must be held back. `fetches_page` is false for images, scripts and their like."""
        if self.allows(url):
            return None
        mark = hash((method, url, body))
        if mark in self._held and not self.permitted:
            return Hazard.WRITES
        if not self.touched:
            if method not in READING and len(self._made_on_load) < MOST_REMEMBERED:
                self._made_on_load.add(mark)  # so that the same poll goes through later too
            return None
        if mark in self._made_on_load or is_graphql_query(body):
            return None
        named = address_hazard(url) if fetches_page or method not in READING else None
        if method in READING:
            return None if named is Hazard.PAYMENT or (named is Hazard.WRITES and self.permitted) else named
        if self.permitted and named is Hazard.WRITES:
            named = None
        if not self.permitted:
            self._just_held.add(mark)
        if is_deletion(method, body):
            return named or Hazard.DESTRUCTIVE
        return named or (None if self.permitted else Hazard.WRITES)

    def end_action(self, *, changed_address: bool) -> None:
        """What was held as a new address appeared may be that page's own load, which must work when it is opened."""
        if not changed_address:
            self._held |= self._just_held
        self._just_held.clear()

    def allows(self, url: str) -> bool:
        return matches(url, self._allowed)


def is_deletion(method: str, body: bytes) -> bool:
    return method == "DELETE" or bool(re.search(rb"(?i)(^|&)_method=delete", body))


def is_graphql_query(body: bytes) -> bool:
    """True of a request, or a batch, that holds queries and no mutation."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return False
    operations = parsed if isinstance(parsed, list) else [parsed]
    documents = [operation.get("query") if isinstance(operation, dict) else None for operation in operations]
    return bool(documents) and all(isinstance(document, str) and _only_reads(document) for document in documents)


def _only_reads(document: str) -> bool:
    bare = _STRINGS_AND_COMMENTS.sub("", document)
    return bool(re.match(r"\s*(query\b[^{]*|fragment\b[^{]*)?\{", bare)) and not re.search(r"\}[\s,]*mutation\b", bare)


def describe(method: str, url: str) -> str:
    """Without the query, which may hold what was typed."""
    return f"{method} {urlsplit(url)._replace(query='', fragment='').geturl()}"
