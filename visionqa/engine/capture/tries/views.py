"""Chooses the tries that use no control: scrolling, waiting, leaving, widths in between, and dark mode."""

import re
from collections.abc import Iterator
from itertools import pairwise

from visionqa.engine.capture.tries.hand import Move
from visionqa.engine.capture.tries.plan import Gesture, Stop, Try, new_try, on_the_page
from visionqa.engine.findings import IN_DARK_MODE
from visionqa.engine.measure.artifacts import Survey
from visionqa.engine.measure.dialogs import open_dialogs
from visionqa.engine.measure.snapshot import Node

PAST_PX = 150
MOST_SCROLLS = 3  # of each sort
EM_PX = 16
LENGTH = re.compile(r"([\d.]+)(px|r?em)")
# A script that reads one of these may have acted on the width that it first met.
READS_WIDTH = re.compile(r"[a-z]Width|\.width\b|matchMedia|getBoundingClientRect")
LEAVING = re.compile(r"(mouse|pointer)(leave|out|move)")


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
        made = on_the_page(stop, Move("view", px=width), f"Make the window {width} px wide", f"at {width} px wide")
        made.always_looks, made.load_width = True, width if loads_again else 0
        yield made


def in_dark_mode(stop: Stop) -> Iterator[Try]:
    survey = stop.scene[Survey]
    if survey.has_both_schemes or any("prefers-color-scheme" in media for media in survey.media):
        made = on_the_page(stop, Move("view"), "Set the device to dark mode", IN_DARK_MODE)
        made.always_looks = made.dark = True
        yield made


def triggers(stop: Stop) -> Iterator[Try]:
    """What an effect may wait for. A preview has no code that would tell."""
    scene = stop.scene
    is_unseen_preview = scene.treatment.is_preview and (stop.touched.hidden or not stop.touched.within)
    if is_unseen_preview or LEAVING.search(scene.applied.code.js):
        step = "Move the pointer out of the top of the window"
        yield on_the_page(stop, Move("leave"), step, "after the pointer leaves the window")
    if is_unseen_preview or scene[Survey].counts_time:
        yield on_the_page(stop, Move("wait"), "Wait for a minute", "after a minute")


def scrolled(stop: Stop) -> Iterator[Try]:
    scene, touched = stop.scene, stop.touched
    if not scene.page.scrolls or scene.remember(open_dialogs):
        return
    pinned = [node for node in scene.page.nodes if any(map(_is_pinned, filter(None, [node, scene.twins.get(node)])))]
    reached = [node for node in pinned if touched.reaches(node) or _is_held_by_a_change(stop, node)]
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
            if node.layer < 0 and not bar.is_related(node) and node in touched.risen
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
