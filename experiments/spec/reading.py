"""The three ways in: values, text, and a file on the user's own machine."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from experiments.spec import limits, secrets
from experiments.spec.document import read_document
from experiments.spec.errors import Location, Problem, SpecError, explain
from experiments.spec.models import ExperimentSpec
from experiments.spec.pasted import is_blank


def parse_values(values: Any) -> ExperimentSpec:
    """From an API body, a form or a stored `model_dump`. Reads no file and no environment variable."""
    return _validate(values)


def parse_text(text: str | bytes) -> ExperimentSpec:
    """From YAML or JSON that someone sent. Reads no file and no environment variable."""
    values = read_document(sent_text(text))
    _fill_secrets(values, _refuse_variable)
    return _validate(values)


def sent_text(text: str | bytes) -> str:
    if len(text) > limits.FILE_BYTES:
        raise SpecError(Problem((), f"The file is larger than the limit of {limits.FILE_BYTES:,} bytes"))
    return _decode(text, "The file", ()) if isinstance(text, bytes) else text.lstrip("\ufeff")


def load_file(path: Path) -> ExperimentSpec:
    """From the user's own file, which may refer to other files and to environment variables."""
    values = _read_values(path)
    _fill_secrets(values, _from_environment)
    if isinstance(values, dict):
        variations = values.get("variations")
        for index, variation in enumerate(variations if isinstance(variations, list) else []):
            for key in ("css", "js"):
                _include(variation, key, path.parent, ("variations", index), str)
        for key in ("css", "js"):
            _include(values, key, path.parent, (), str)
        _include(values.get("access"), "storage_state", path.parent, ("access",), json.loads)
    spec = _validate(values)
    unknown = set(secrets.names_in(spec.model_dump(mode="json"))) - spec.access.secrets.keys()
    spec.access.secrets.update({name: os.environ[name] for name in unknown if os.environ.get(name)})
    return spec


def files_named_in(path: Path) -> list[Path]:
    """Those that `load_file` would read next, whether or not they exist or the experiment is valid."""
    try:
        values = _read_values(path)
    except SpecError:
        return []
    if not isinstance(values, dict):
        return []
    variations = values.get("variations")
    holders = [values, values.get("access"), *(variations if isinstance(variations, list) else [])]
    keys = ("css_file", "js_file", "storage_state_file")
    return [_beside(path.parent, one[key]) for one in holders if isinstance(one, dict) for key in keys if one.get(key)]


def _read_values(path: Path) -> Any:
    text = _read(path, ())
    return read_document(text, is_json=path.suffix.lower() == ".json" and bool(text.strip()))


def _beside(folder: Path, name: object) -> Path:
    return folder / str(name).strip().replace("\\", "/")


def _validate(values: Any) -> ExperimentSpec:
    if not values:
        raise SpecError(Problem((), "The experiment is empty. It needs a name, a url and variations"))
    if not isinstance(values, dict):
        raise SpecError(Problem((), "An experiment must be a set of `key: value` pairs: name, url and variations"))
    try:
        return ExperimentSpec.model_validate(values)
    except ValidationError as error:
        raise explain(error, ExperimentSpec) from None


def _read(path: Path, location: Location) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SpecError(Problem(location, f"{path} cannot be read: {getattr(error, 'strerror', error)}")) from None
    if len(data) > limits.FILE_BYTES:
        raise SpecError(Problem(location, f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes"))
    return _decode(data, str(path), location)


def _decode(data: bytes, name: str, location: Location) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SpecError(Problem(location, f"{name} is not UTF-8 text (line {line}). Save it as UTF-8")) from None


def _include(holder: Any, key: str, folder: Path, location: Location, parse: Callable[[str], Any]) -> None:
    """Put the content of the file that `<key>_file` names in `key`."""
    if not isinstance(holder, dict) or f"{key}_file" not in holder:
        return
    name, location = holder.pop(f"{key}_file"), (*location, f"{key}_file")
    if not name:
        if holder.get(key):
            return
        raise SpecError(Problem(location, "names no file. Give its path, or leave the key out"))
    if holder.get(key):
        raise SpecError(Problem(location, f"give either {key} or {key}_file, not both"))
    text = _read(_beside(folder, name), location)
    if is_blank(text):
        raise SpecError(Problem(location, f"{name} is empty. Put its content in it, or leave the key out"))
    try:
        holder[key] = parse(text)
    except (ValueError, RecursionError) as error:
        raise SpecError(Problem(location, f"{name} is not valid JSON: {error}")) from None


def _fill_secrets(values: Any, look_up: Callable[[str, Location], str]) -> None:
    """Replace each ${NAME} under `access`. Those in addresses and steps stay, since these are stored and shown."""

    def filled(value: Any, location: Location) -> Any:
        if isinstance(value, dict) and len(location) < 3:
            return {key: filled(inner, (*location, key)) for key, inner in value.items()}
        return (
            secrets.REFERENCE.sub(lambda match: look_up(match[1], location), value) if isinstance(value, str) else value
        )

    if isinstance(values, dict) and "access" in values:
        values["access"] = filled(values["access"], ("access",))


def _from_environment(name: str, location: Location) -> str:
    if not os.environ.get(name):
        raise SpecError(Problem(location, f"the environment variable {name} is not set"))
    return os.environ[name]


def _refuse_variable(name: str, location: Location) -> str:
    raise SpecError(Problem(location, f"${{{name}}} works only in a file given to `visionqa check`. Give the value"))
