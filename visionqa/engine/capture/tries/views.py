"""Chooses the other ways in which the page is seen: scrolled, at widths between the listed ones, and in dark mode."""

import re
from collections.abc import Iterator
from itertools import pairwise

from visionqa.engine.capture.tries.hand import Move
from visionqa.engine.capture.tries.plan import Gesture, Stop, Try, new_try
from visionqa.engine.measure.artifacts import Survey
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.snapshot import Node

PAST_PX = 150
MOST_SCROLLS = 3  # of each sort
EM_PX = 16
LENGTH = re.compile(r"([\d.]+)(px|r?em)")
# A script that reads one of these may have acted on the width that it first met.
READS_WIDTH = re.compile(r"[a-z]Width|\.width\b|matchMedia|getBoundingClientRect")
STACKING = {"position", "z-index", "transform", "opacity", "filter"}


def breakpoint_sides(media: list[str]) -> set[int]:
    """The last width on one side of each breakpoint, and the first on the other."""
    sides: set[int] = set()
    for condition in re.findall(r"\(([^()]*width[^()]*)\)", " ".join(media)):
        for found in LENGTH.finditer(condition):
            width = float(found[1]) * (1 if found[2] == "px" else EM_PX)
            before, after = condition[: found.start()].replace(" ", ""), condition[found.end() :].replace(" ", "")
            is_last_below = before.endswith(("max-width:", "max-device-width:", "<=", ">")) or re.match(
                r">=|<(?!=)", after
            )
            below = int(width) if is_last_below or width % 1 else int(width) - 1
            sides |= {below, below + 1}
    return sides


def widths_between(listed: list[int], media: list[str]) -> list[int]:
    """With no breakpoint between two listed widths, the one halfway stands for all."""
    found = {width for width in breakpoint_sides(media) if listed[0] < width < listed[-1]}
    halves = [(low + high) // 2 for low, high in pairwise(listed) if not any(low < one < high for one in found)]
    return sorted({*found, *halves} - set(listed))


def at_widths(stop: Stop, widths: list[int]) -> Iterator[Try]:
    loads_again = stop.scene.treatment.is_preview or READS_WIDTH.search(stop.scene.applied.code.js)
    for width in [] if stop.touched.only_paints else widths:
        move = Move("view", px=width)
        made = new_try(stop, "view", f"at {width} px wide", [Gesture(move, move, f"Make the window {width} px wide")])
        made.always_looks, made.load_width = True, width if loads_again else 0
        yield made


def in_dark_mode(stop: Stop) -> Iterator[Try]:
    survey = stop.scene[Survey]
    if survey.has_both_schemes or any("prefers-color-scheme" in media for media in survey.media):
        made = new_try(
            stop, "view", "in dark mode", [Gesture(Move("view"), Move("view"), "Set the device to dark mode")]
        )
        made.always_looks = made.dark = True
        yield made


def scrolled(stop: Stop) -> Iterator[Try]:
    scene, touched = stop.scene, stop.touched
    if not scene.page.scrolls or scene.remember(open_dialogs):
        return
    pinned = [node for node in scene.page.nodes if any(map(_is_pinned, filter(None, [node, scene.twins.get(node)])))]
    reached = [
        node for node in pinned if node in touched.within or node in touched.around or _is_held_by_a_change(stop, node)
    ]
    stuck = {node.compound: node for node in reversed(reached) if node.seen and _sticks(node, scene.twins.get(node))}
    for node in list(stuck.values())[-MOST_SCROLLS:]:
        yield _scroll(stop, node, PAST_PX, always=True)
    if bar := next(
        (
            node
            for node in pinned
            if node.seen and node.box.y < PAST_PX and node.box.width > scene.page.screen.width / 2
        ),
        None,
    ):
        risen = {
            node.compound: node
            for node in scene.nodes
            if node.layer < 0 and not bar.is_related(node) and _may_rise(stop, node)
        }
        for node in list(risen.values())[:MOST_SCROLLS]:
            yield _scroll(stop, node, int(node.box.height - bar.box.height) // 2, always=True)
    awaits = any(node.seen_on_scroll and not node.seen for node in scene.page.nodes)
    if (is_fixed := awaits or any(node not in stuck.values() for node in reached)) or scene[Survey].watches_scrolling:
        yield _scroll(stop, None, 0, always=is_fixed)


def _scroll(stop: Stop, node: Node | None, px: int, *, always: bool) -> Try:
    twin = stop.scene.twin(node) if node else None
    gesture = Gesture(
        Move("scroll", node.key if node else 0, px=px), Move("scroll", twin.key if twin else 0, px=px), "Scroll down"
    )
    made = new_try(stop, "scroll", "after scrolling", [gesture])
    made.always_looks = always
    return made


def _is_pinned(node: Node) -> bool:
    return node.style.get("position") in ("fixed", "sticky")


def _sticks(node: Node, twin: Node | None) -> bool:
    return any(one and one.style.get("position") == "sticky" for one in (node, twin))


def _is_held_by_a_change(stop: Stop, node: Node) -> bool:
    return any(stop.scene.rules(above) or stop.scene.differences(above) for above in node.lineage())


def _may_rise(stop: Stop, node: Node) -> bool:
    """Whether it could now be drawn over a bar that it scrolls past."""
    if stop.scene.twin(node) is None:
        return node.style["position"] != "static" and node.style["z-index"] != "auto"
    return bool(STACKING & stop.scene.differences(node).keys())
