"""What was taken from a page that was holding still: its snapshot, its screenshots and its hit tests."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from visionqa.engine.limits import MOST_COVER_TESTS, MOST_ELEMENTS
from visionqa.engine.measure.picture import Picture
from visionqa.engine.measure.snapshot import Node, Snapshot, Word


class Miss(NamedTuple):
    landed: int  # of five clicks
    blocker: int  # the index of what took the others


class Cover(NamedTuple):
    now: Node | None  # over the word in the screenshot
    always: Node | None  # over it wherever a user scrolls


@dataclass(eq=False)
class Capture:
    data: dict[str, Any]  # what the snapshot is built from
    shot: Picture
    backdrop: Picture | None = None  # the same page without its glyphs
    misses: dict[int, Miss] = field(default_factory=dict)  # controls that clicks do not reach, by index
    covers: dict[tuple[int, Word], Cover] = field(default_factory=dict)
    untested_words: int = 0  # doubtful ones, past MOST_COVER_TESTS
    doubts: list[str] = field(default_factory=list)  # about what the page was given, in words

    @cached_property
    def page(self) -> Snapshot:
        return Snapshot(self.data)

    @property
    def cuts(self) -> list[str]:
        cuts = list(self.doubts)
        if self.page.area.height > self.shot.region.height:
            height = self.shot.region.height
            cuts.append(
                f"The page is {self.page.area.height:,.0f} px high; only its first {height:,.0f} px were pictured."
            )
        if self.page.skipped:
            cuts.append(
                f"The page's last {self.page.skipped:,} elements are past the limit of {MOST_ELEMENTS:,} and "
                "were not checked."
            )
        if self.untested_words:
            cuts.append(f"Of the words that may be covered, only the first {MOST_COVER_TESTS} were tested.")
        return cuts
