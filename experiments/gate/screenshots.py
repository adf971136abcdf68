"""Writes the runs' pictures to a folder, and their paths into the results."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path

from experiments.gate.checked import Checked, Pair

LONGEST_NAME = 50  # in characters of up to four bytes


def save(runs: Sequence[Checked], top: Path, read: Callable[[Checked, str], bytes]) -> None:
    taken: set[Path] = set()
    for run in runs:
        image, folder = cache(partial(read, run)), _free(top, run.name, taken)
        for variation, result in zip(run.variations, run.result["variations"], strict=True):
            place = _free(folder, variation.name, taken)
            for iteration in result["iterations"]:
                pairs = (pair for pair in variation.pairs if pair.iteration == iteration["number"])
                iteration["screenshots"] = [_write(pair, place, image) for pair in pairs]
            best = (each["screenshots"] for each in result["iterations"] if each["number"] == result["best_iteration"])
            result["screenshots"] = next(best, [])


def _write(pair: Pair, folder: Path, image: Callable[[str], bytes]) -> dict[str, str | None]:
    folder.mkdir(parents=True, exist_ok=True)
    entry = pair.model_dump(exclude={"iteration"})
    stem = _safe(pair.view) + f"-iteration-{pair.iteration}" * (pair.iteration > 1)
    for side in ("before", "after"):
        if name := entry[side]:
            path = folder / f"{stem}-{side}.png"
            path.write_bytes(image(name))
            entry[side] = str(path.absolute())
    return entry


def _free(folder: Path, name: str, taken: set[Path]) -> Path:
    paths = (folder / (_safe(name) + f"-{number}" * (number > 1)) for number in count(1))
    path = next(path for path in paths if path not in taken)
    taken.add(path)
    return path


def _safe(name: str) -> str:
    return re.sub(r"\W+", "-", name.casefold())[:LONGEST_NAME].strip("-") or "unnamed"
