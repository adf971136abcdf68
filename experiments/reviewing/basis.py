"""What a verdict rests on besides the variation's own code, and which of it has changed.

Every key of an experiment counts unless it is listed here as incidental, so a new option needs no line of its own.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from experiments.spec import SpecError, parse_values

CODE = "the code"
SITE = "the site"
INCIDENTAL = {"name", "variations", "access", "watch", "budget_usd", "max_iterations", "loads_per_host"}
UNORDERED = {"viewports", "expect", "ignore"}
WORDS = {
    "request": "the request",
    "expect": "the claims",
    "url": "the address",
    "urls": "the list of pages",
    "cookies": "the cookies",
    "steps": "the steps",
    "viewports": "the viewports",
    "browsers": "the browsers",
}


class Basis:
    """The conditions under which one variation is checked, whether those of a run or those that are stored now."""

    def __init__(self, experiment: Mapping[str, Any], variation: Mapping[str, Any]) -> None:
        self._written = [_conditions(experiment), _conditions(variation)]
        is_preview = variation.get("url") or variation.get("cookies")
        self._shared_code = None if is_preview else [lines(experiment.get(key, "")) for key in ("css", "js")]

    def changes_to(self, other: "Basis") -> list[str]:
        """In words, such as "the request". Empty if a verdict on the one holds for the other."""
        changes = []
        if self._written != other._written:
            ours, theirs = (_meant(json.dumps(each._written)) for each in (self, other))
            for before, after in zip(ours[::-1], theirs[::-1], strict=True):
                keys = (key for key in before | after if before.get(key) != after.get(key))
                changes += [WORDS.get(key, f"the {key} option") for key in keys]
        if self._shared_code and other._shared_code and self._shared_code != other._shared_code:
            changes.append("the shared code")
        return list(dict.fromkeys(changes))


def lines(text: str) -> list[str]:
    """Without the line ends and outer blanks that an editor gave it."""
    return text.strip().splitlines()


def listed(changes: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(changes[:-1]), *changes[-1:]]))


def sentence(changes: Sequence[str]) -> str:
    if list(changes) == [SITE]:
        return "A later run of the same code failed, so the site has probably changed."
    words = listed(changes)
    return f"{words[:1].upper()}{words[1:]} changed since this run."


def _conditions(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in INCIDENTAL and key not in ("css", "js")}


@lru_cache(maxsize=512)
def _meant(written: str) -> list[dict[str, Any]]:
    """Without defaults, since what an earlier release stored lacks the options that came after it."""
    experiment, variation = json.loads(written)
    try:
        spec = parse_values({**experiment, "name": "-", "variations": [{**variation, "name": "-"}]})
    except SpecError:
        pass  # this release would refuse it, so it is compared as it was written
    else:
        experiment = spec.model_dump(mode="json", exclude_defaults=True)
        variation = experiment["variations"][0]
    return [{key: _plain(key, value) for key, value in _conditions(each).items()} for each in (experiment, variation)]


def _plain(key: str, value: Any) -> Any:
    if key in UNORDERED and isinstance(value, list):
        return sorted(json.dumps(item, sort_keys=True) for item in value)
    return lines(value) if isinstance(value, str) else value
