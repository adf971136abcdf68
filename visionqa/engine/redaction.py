"""Finding a secret in what a page gives back."""

import html
import json
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

from pydantic import BaseModel

T = TypeVar("T")

SHORTEST_TOKEN = 8  # anything shorter, such as "en", also occurs in ordinary words
LONGEST_QUOTATION = 80


def spellings(secret: str, *others: str) -> set[str]:
    """Patterns for a secret as it appears in text, markup, JSON, addresses and cut quotations."""
    forms = (dict.fromkeys([quote(c, safe=""), quote_plus(c), c]) for c in secret)
    in_address = "".join(f"(?:{'|'.join(map(re.escape, each))})" for each in forms)
    texts = {html.escape(secret), json.dumps(secret)[1:-1], *others}
    texts |= {f"{secret[:length]}…" for length in range(SHORTEST_TOKEN, min(len(secret), LONGEST_QUOTATION))}
    patterns = {in_address, *map(re.escape, texts)}
    return patterns if secret.isalpha() else {f"(?i:{pattern})" for pattern in patterns}


def rewritten(value: T, change: Callable[[str], str], but: Collection[str] = ()) -> T:
    """A copy with each text changed, however deep, except in the fields that `but` names."""

    def parts(whole: object, names: Iterable[str]) -> dict[str, Any]:
        return {name: copy(getattr(whole, name)) for name in names if name not in but}

    def copy(part: Any) -> Any:
        if isinstance(part, str) and not isinstance(part, Enum):
            return change(part)
        if isinstance(part, list):
            return [copy(item) for item in part]
        if isinstance(part, dict):
            return {key: copy(item) for key, item in part.items()}
        if isinstance(part, BaseModel):
            return part.model_copy(update=parts(part, type(part).model_fields))
        if is_dataclass(part) and not isinstance(part, type):
            return replace(part, **parts(part, (field.name for field in fields(part))))
        return part

    return cast(T, copy(value))
