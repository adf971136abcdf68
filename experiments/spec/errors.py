"""Bad input, explained by field and cause."""

import difflib
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

Location = tuple[str | int, ...]

MAX_PROBLEMS = 20
_FILE_KEYS = {"css_file": "css", "js_file": "js", "storage_state_file": "storage_state"}
_SYNONYMS = {
    "engines": "browsers",
    "variants": "variations",
    "javascript": "js",
    "script": "js",
    "goal": "request",
    "devices": "viewports",
}
_CAUSES = {
    "missing": "is missing or empty",
    "string_too_short": "must not be empty",
    "string_too_long": "is longer than the limit of {max_length:,} characters",
    "too_short": "needs at least {min_length}",
    "too_long": "has {actual_length} entries, and the limit is {max_length}",
    "string_type": "must be text. In YAML, quote a value that starts with [ or {{, or that contains a colon",
    "list_type": "must be a list",
    "dict_type": "must be a set of `key: value` pairs",
    "model_type": "must be a set of `key: value` pairs",
    "bool_parsing": "must be true or false",
    "float_parsing": "must be a number, such as 0.5",
    "int_parsing": "must be a whole number",
}


class Problem(NamedTuple):
    location: Location  # such as ("variations", 0, "css"); empty for the whole document
    message: str

    @property
    def field(self) -> str:
        """Such as `variations[0].css`."""
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in self.location).lstrip(".")

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.location else self.message


class SpecError(ValueError):
    """Its text has one line for each problem."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems


def explain(error: ValidationError, root: type[BaseModel]) -> SpecError:
    details = error.errors(include_url=False)[:MAX_PROBLEMS]
    meant = {
        (*detail["loc"][:-1], _meant(detail["loc"], root)) for detail in details if detail["type"] == "extra_forbidden"
    }
    # A misspelt key is one mistake, though it also leaves the right key missing.
    kept = [detail for detail in details if detail["type"] != "missing" or detail["loc"] not in meant]
    return SpecError(*(Problem(detail["loc"], _cause(detail, root)) for detail in kept))


def _cause(detail: ErrorDetails, root: type[BaseModel]) -> str:
    kind, location = detail["type"], detail["loc"]
    if kind == "extra_forbidden":
        return _unknown_key(location, root)
    if kind == "value_error":
        return str(detail["ctx"]["error"])
    if kind in _CAUSES:
        return _CAUSES[kind].format(**detail.get("ctx", {}))
    return detail["msg"].replace("Input should", "must")


def _unknown_key(location: Location, root: type[BaseModel]) -> str:
    key, known = str(location[-1]), _keys_beside(location, root)
    if _FILE_KEYS.get(key) in known:
        return f"works only in a file given to `visionqa check`. Put the file's content in {_FILE_KEYS[key]}"
    if meant := _meant(location, root):
        return f"unknown key. Did you mean {meant}?"
    return f"unknown key. The keys here are {', '.join(known)}"


def _meant(location: Location, root: type[BaseModel]) -> str | None:
    key, known = str(location[-1]), _keys_beside(location, root)
    if (synonym := _SYNONYMS.get(key.lower())) in known:
        return synonym
    choices = [*known, *(name for name, target in _FILE_KEYS.items() if target in known)]
    return next(iter(difflib.get_close_matches(key[:60].lower(), choices, n=1)), None)


def _keys_beside(location: Location, model: type[BaseModel]) -> Sequence[str]:
    for part in location[:-1]:
        if isinstance(part, str):
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
