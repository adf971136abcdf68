"""Places in a variation's code, and changes to them that leave every other character as it was written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from visionqa.engine.findings import LINE_END, Culprit
from visionqa.engine.measure.snapshot import shorten
from visionqa.engine.trial import Code

File = Literal["css", "js"]
LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Splice:
    file: File
    start: int
    end: int
    text: str
    words: str = ""  # what it does, as an order to the author


@dataclass(frozen=True)
class Edit:
    """One candidate for a repair."""

    splices: tuple[Splice, ...]
    note: str = ""  # what a person must still find out, which the browser cannot
    changes_content: bool = False  # it is meant to alter what the variation adds, says or hides
    concedes: bool = False  # it gives up some of what was asked for
    gentler: "Edit | None" = None  # the same without `!important`, which is preferred if it works too

    @property
    def words(self) -> str:
        return "; ".join(splice.words for splice in self.splices if splice.words)

    def on(self, code: Code) -> Code:
        return spliced(code, self.splices)


def edit(*splices: Splice, note: str = "", changes_content: bool = False) -> Edit:
    return Edit(splices, note, changes_content)


def spliced(code: Code, splices: Iterable[Splice]) -> Code:
    """Of splices that overlap, the outer one counts."""
    texts = {"css": code.css, "js": code.js}
    kept: list[Splice] = []
    for one in sorted(splices, key=lambda one: (one.file, one.start, one.start != one.end, -one.end)):
        if not kept or kept[-1].file != one.file or kept[-1].end <= one.start:
            kept.append(one)
    for one in reversed(kept):
        texts[one.file] = texts[one.file][: one.start] + one.text + texts[one.file][one.end :]
    return Code(**texts)


@dataclass(frozen=True, eq=False)
class Part:
    """A declaration, a selector or a statement."""

    file: File
    source: str  # the whole file
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def culprit(self) -> Culprit:
        lines = LINE_END.split(self.source[: self.start])
        return Culprit(file=self.file, line=len(lines), column=len(lines[-1]) + 1, text=self.text[:LONGEST_QUOTE])

    @property
    def named(self) -> str:
        return quote(shorten(self.text, LONGEST_QUOTE))

    def replaced(self, text: str) -> Splice:
        return Splice(self.file, self.start, self.end, text, f"replace {self.named} with {quote(text)}")

    def blanked(self) -> Splice:
        """Takes it away for a try."""
        return Splice(self.file, self.start, self.end, "")

    def removed(self) -> Splice:
        """With its semicolon and the space before it, so that no empty line is left."""
        start, end = len(self.source[: self.start].rstrip()), self.end
        end += len(found[0]) if (found := re.match(r"\s*;", self.source[end:])) else 0
        return replace(self.blanked(), start=start, end=end, words=f"remove {self.named}")


def quote(code: str) -> str:
    return f"`{' '.join(code.split())}`"
