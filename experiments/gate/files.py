"""Finding and reading the experiment files that the command was given."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from experiments.spec import ExperimentSpec, Problem, SpecError, limits, load_file
from experiments.spec.document import read_document
from experiments.spec.reading import files_named_in, sent_text

SUFFIXES = (".yaml", ".yml", ".json")
TELLING_KEYS = {"variations", "variants", "url", "urls"}


class File(NamedTuple):
    path: Path
    spec: ExperimentSpec
    only: list[str]  # as the file spells them


def read(paths: Sequence[Path], only: Sequence[str], tell: Callable[[str], object]) -> list[File]:
    """Raises one SpecError for all that is wrong in all of them, so that nothing runs until each can."""
    found = {os.path.realpath(file): file for path in paths for file in _files(path, tell)}
    specs: dict[Path, ExperimentSpec] = {}
    problems: list[str] = []
    for path in found.values():
        try:
            spec = load_file(path)
        except SpecError as error:
            problems += [f"{path}: " * is_many(paths) + str(problem) for problem in error.problems]
            continue
        if twin := next((other for other in specs if specs[other].name == spec.name), None):
            problems.append(f"{path}: name: {twin} is also called {spec.name}. Each needs a name of its own")
        specs[path] = spec
    if problems:
        raise SpecError(*(Problem((), problem) for problem in problems))
    named(only, list(specs.values()))
    wanted = set(map(_key, only))
    files = [
        File(path, spec, [each.name for each in spec.variations if _key(each.name) in wanted])
        for path, spec in specs.items()
    ]
    return [file for file in files if file.only or not only]


def candidates(paths: Sequence[Path]) -> list[Path]:
    """Every file that may be an experiment, without reading any."""
    found: list[Path] = []
    for path in paths:
        with suppress(SpecError):
            found += _walk(path) if path.is_dir() else [path]
    return found


def sources(paths: Sequence[Path]) -> list[Path]:
    """Every file whose saving could change what `read` gives."""
    return [source for file in candidates(paths) for source in (file, *files_named_in(file))]


def is_many(paths: Sequence[Path]) -> bool:
    """The shape of the output follows what was asked for, however many files a folder has today."""
    return len(paths) > 1 or paths[0].is_dir()


def named(names: Sequence[str], specs: Sequence[ExperimentSpec]) -> list[str]:
    """The variations' own spellings of these names. Raises SpecError for one that no variation has."""
    known = {_key(variation.name): variation.name for spec in specs for variation in spec.variations}
    if unknown := [name for name in names if _key(name) not in known]:
        choices = ", ".join(known.values())
        raise SpecError(Problem((), f"There is no variation called {unknown[0]!r}. There are: {choices}"))
    return [known[_key(name)] for name in names]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _files(path: Path, tell: Callable[[str], object]) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = []
    for file in sorted(_walk(path)):
        if _is_experiment(file):
            files.append(file)
        else:
            tell(f"Skipped {file}: it has no url or variations, so it is not an experiment")
    if not files:
        raise SpecError(Problem((), f"{path} has no experiment file. Their names end with {', '.join(SUFFIXES)}"))
    return files


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SpecError(Problem((), f"{error.filename} cannot be read: {error.strerror}"))

    for folder, inner, names in os.walk(top, onerror=refuse):
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        yield from (Path(folder, name) for name in names if name.lower().endswith(SUFFIXES) and name[0] != ".")


def _is_experiment(path: Path) -> bool:
    """A folder also holds saved sign-ins and other tools' settings. One that is broken must fail, not be skipped."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError:
        return True
    try:
        values = read_document(sent_text(content))
    except SpecError:
        return b"varia" in content.replace(b"\0", b"").lower() or path.suffix.lower() != ".json"
    return isinstance(values, dict) and not TELLING_KEYS.isdisjoint(key.lower() for key in values)
