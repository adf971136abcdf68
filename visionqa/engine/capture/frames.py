"""Reads each frame's own document, whatever its origin."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress

from visionqa.engine.browser.interface import Frame
from visionqa.engine.errors import Declined, Hung, Navigated
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.frames import frames_of, inside
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.page.probe import Json, Probe, ask

FRAME_SECONDS = 3
LOOK_AGAIN_SECONDS = 0.2
MOST_FRAMES = 40


async def add_frames(probe: Probe, taken: Capture, control: Capture | None = None) -> None:
    """A frame keeps real time, so one that has content in the `control` is given a moment to show it here too."""
    nodes = frames_of(taken.page)
    full = {node.source for node in frames_of(control.page) if _has_content(control, node)} if control else set()
    found: dict[str, Json] = taken.data.setdefault("frames", {})
    wanted, give_up = {node.index for node in nodes}, time.monotonic() + FRAME_SECONDS
    while wanted:
        frames = probe.page.frames()[1 : MOST_FRAMES + 1]
        await asyncio.gather(*(_read(probe, frame, wanted, found) for frame in frames))
        wanted = {node.index for node in nodes if node.source in full and not _has_content(taken, node)}
        if time.monotonic() > give_up:
            return
        await asyncio.sleep(LOOK_AGAIN_SECONDS * bool(wanted))


def _has_content(taken: Capture, node: Node) -> bool:
    content = inside(taken, node)
    return bool(content and content.parts)


async def _read(probe: Probe, frame: Frame, wanted: Collection[int], found: dict[str, Json]) -> None:
    with suppress(Declined, Hung, Navigated):  # it has gone, or is busy, and is then listed as not read
        holder = await probe.holder_of(frame)
        if holder and holder["index"] in wanted and (content := await ask(frame, "framed", None, FRAME_SECONDS)):
            found[str(holder["index"])] = content | {"scrolls": content["scrolls"] and holder["scrolls"]}
