"""What `check --watch` needs between its rounds: whether a file was saved, what to check again, and what changed."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from experiments.gate import files
from experiments.gate.files import File
from experiments.spec import ExperimentSpec

POLL_SECONDS = 0.025
FOLDER_SECONDS = 1  # between two searches for new files, since a folder may be large

Result = dict[str, Any]  # a variation's


class Saves:
    """Make it before the files are read, so that no save is missed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths, self._candidates = paths, set(files.candidates(paths))
        self._stamps = {path: _stamp(path) for path in files.sources(paths)}

    def happened(self) -> bool:
        return self._now() != self._stamps

    def wait(self) -> None:
        search_at = time.monotonic() + FOLDER_SECONDS
        while not self.happened():
            time.sleep(POLL_SECONDS)
            if time.monotonic() > search_at:
                if set(files.candidates(self._paths)) != self._candidates:
                    break
                search_at = time.monotonic() + FOLDER_SECONDS
        earlier = None
        while (now := self._now()) != earlier:  # an editor may empty a file, or remove it, before it writes
            earlier = now
            time.sleep(POLL_SECONDS)

    def _now(self) -> dict[Path, tuple[int, ...] | None]:
        return {path: _stamp(path) for path in self._stamps}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def edited(now: Sequence[File], before: Sequence[File]) -> list[File]:
    """With only the variations that a save has affected. One that affected none asks for all."""
    specs = {file.path: file.spec for file in before}
    narrowed = [file._replace(only=_affected(file, specs.get(file.path))) for file in now]
    return [file for file in narrowed if file.only] or list(now)


def _affected(file: File, old: ExperimentSpec | None) -> list[str]:
    same = old.variations if old and _shared(old) == _shared(file.spec) else []
    asked = (one for one in file.spec.variations if one.name in file.only or not file.only)
    return [one.name for one in asked if one not in same]


def _shared(spec: ExperimentSpec) -> ExperimentSpec:
    return spec.model_copy(update={"variations": []})


def news(now: Result, before: Result) -> Iterator[str]:
    """About the code as it was saved, whatever a repair made of it."""
    old_status, new_status = (one["submitted_status"] or one["status"] for one in (before, now))
    lines = [f"{old_status} → {new_status}"] * (old_status != new_status)
    if now["iterations"] and "ERROR" not in (old_status, new_status):  # what was not checked has not gone
        old, new = _findings(before), _findings(now)
        lines += [f"Gone: {words}" for key, words in old.items() if key not in new]
        lines += [f"New: {words}" for key, words in new.items() if key not in old]
        lines += [f"Still there: {words}" for key, words in new.items() if key in old]
    yield from lines or [f"Still {new_status}"]


def _findings(result: Result) -> dict[tuple[str, str], str]:
    """Each is known by its kind and its element, since its words hold measurements that change with each edit."""
    found: dict[tuple[str, str], str] = {}
    for iteration in result["iterations"][:1]:
        for one in (*iteration["defects"], *([] if result["repaired"] else result["review"])):
            kind = one.get("type") or "to review"
            key = one.get("kind") or kind, one.get("element") or one["selector"] or one["description"]
            found.setdefault(key, f"{kind}: {one['selector'] or one['description']}")
    return found
