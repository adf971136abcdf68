"""Shares one page's tries out among its views, since much need be done at only one viewport."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from visionqa.engine.capture.tries.views import widths_between
from visionqa.engine.measure.artifacts import Run, Survey
from visionqa.engine.measure.changes import losses
from visionqa.engine.measure.conduct import GestureMark
from visionqa.engine.measure.scene import Scene
from visionqa.engine.trial import Site


@dataclass
class Share:
    has_keyboard: bool = False
    is_first: bool = True  # the page as it loads
    in_dark_mode: bool = False
    widths: list[int] = field(default_factory=list)
    left_to_others: set[int] = field(default_factory=set)  # keys of controls
    lost_at_rest: set[int] = field(default_factory=set)  # keys of what has gone at any listed viewport
    only: frozenset[GestureMark] | None = None

    def limited_to(self, only: frozenset[GestureMark] | None) -> "Share":
        return self if only is None else replace(self, only=only, widths=sorted({mark.width for mark in only} - {0}))


def share_out(site: Site, journeys: list[list[Scene]]) -> Iterator[tuple[int, int, Share]]:
    """Each with the numbers of its viewport and its checkpoint.

    The narrowest and the widest viewport try all that they show, and the others what those two do not. A later
    checkpoint costs its steps again for each load, so it tries only what has come into view since the last.
    """
    firsts = [scenes[0] for scenes in journeys]
    listed = [int(scene.page.screen.width) for scene in firsts]
    ends = {listed.index(min(listed)), listed.index(max(listed))}
    between = widths_between(sorted(set(listed)), [media for scene in firsts for media in scene[Survey].media])
    lost = {old.key for scene in firsts for old in scene.remember(losses)}
    for number, scenes in enumerate(journeys):
        is_widest = number == listed.index(max(listed))
        for checkpoint, scene in enumerate(scenes):
            earlier = [one for one in scenes[:checkpoint] if one[Run].document == scene[Run].document]
            others = [] if number in ends else [journeys[end][checkpoint] for end in ends]
            seen = {node.key for one in (*earlier, *others) for node in one.page.nodes if node.seen}
            share = Share(is_widest, left_to_others=seen, lost_at_rest=lost, is_first=not checkpoint)
            if not checkpoint:
                share.in_dark_mode = is_widest and site.color_scheme is None
                share.widths = [width for width in between if _nearest(listed, width) == number]
            yield number, checkpoint, share


def _nearest(listed: list[int], width: int) -> int:
    return min(range(len(listed)), key=lambda number: abs(listed[number] - width))
