"""Before and after for a client: at each size of screen, framed on the change and in the state in which it shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from experiments.qa.results import Iteration
from experiments.reviewing.evidence import Evidence, Figure, Mark, Pair, boxes_of, mark_of
from experiments.running.shots import Shot, at_rest
from visionqa.engine.findings import Defect, Placed
from visionqa.engine.geometry import Box
from visionqa.engine.viewports import in_browser
from visionqa.runs.thumbnails import window_on

MOST_SCENES = 3  # for one size of screen
SURROUNDINGS = 70
TOP_HEIGHT = 560
LEAST_SIZE = (640, 240)  # a phone's picture is always whole in its width
DEVICES = {600: "Phone", 1024: "Tablet"}  # each below that width


class Scene(NamedTuple):
    caption: str
    pair: Pair


@dataclass
class Screen:
    label: str
    scenes: list[Scene] = field(default_factory=list)
    left_out: int = 0
    has_changed: bool = True


def screens(found: Iteration, evidence: Evidence) -> list[Screen]:
    """Those that show a change come first, and the narrowest of them is the first."""
    pairs = {pair.before.shot["id"]: pair for pair in evidence.pages() if pair.before}
    shots = {view: (pair.before.shot, pair.after.shot) for view, pair in pairs.items() if pair.before and pair.after}
    items: list[Placed] = [*found.open_defects, *found.changes, *found.review]
    by_viewport: dict[tuple[str, str], list[str]] = {}
    for view in shots:
        listed_shot = shots.get(at_rest(view), shots[view])[0]
        by_viewport.setdefault((listed_shot["viewport"], listed_shot.get("browser", "")), []).append(view)
    devices = [in_browser(device(viewport), browser) for viewport, browser in by_viewport]
    listed = []
    for viewport, browser in sorted(by_viewport, key=lambda each: _size(each[0])[0]):
        views, name = by_viewport[viewport, browser], in_browser(device(viewport), browser)
        telling = dict.fromkeys(item.view for item in items if item.view in views)
        scenes = [
            Scene(_caption(shots[view][1]), pair)
            for view in telling
            for pair in _framed(*shots[view], [item for item in items if item.view == view])
        ]
        label = name if devices.count(name) == 1 else f"{name}, {viewport}"
        shown = scenes[:MOST_SCENES] or [Scene("", pair) for pair in _framed(*shots[views[0]], [])]
        listed.append(Screen(label, shown, len(scenes[MOST_SCENES:]), has_changed=bool(scenes)))
    return sorted(listed, key=lambda screen: not screen.has_changed)


def device(viewport: str) -> str:
    return next((name for limit, name in DEVICES.items() if _size(viewport)[0] < limit), "Computer")


def _framed(before: Shot, after: Shot, items: Sequence[Placed]) -> Iterator[Pair]:
    """A pair for each screenful that has something, in the order of the items. With no box, the page's top."""
    screen = Box(0, 0, *_size(after["viewport"]))
    placed = [(old, box, item) for item in items for old, new in [boxes_of(item)] if (box := new or old)]
    # What is taller than the screen has mostly just grown around the change.
    placed = [each for each in placed if each[1].height <= screen.height] or placed
    if not placed:
        top = screen if "state" in after else screen._replace(height=min(screen.height, TOP_HEIGHT))
        yield Pair(Figure(before, top, []), Figure(after, top, []))
    while placed:
        area, near = placed[0][1], [placed[0]]
        for each in placed[1:]:
            if (both := Box.around([area, each[1]])).height <= max(screen.height, area.height):
                area = both
                near.append(each)
        placed = [each for each in placed if each not in near]
        size = [
            min(max(length + 2 * SURROUNDINGS, least), most)
            for length, least, most in zip(area[2:], LEAST_SIZE, (after["width"], screen.height * 1.5), strict=True)
        ]
        window = window_on(area, size, (after["width"], after["height"]))
        was = [old for old, _, _ in near if old]
        place = window if not was or window.intersection(Box.around(was)).area else Box.around(was)
        marks: list[Mark] = [mark for *_, item in near if isinstance(item, Defect) and (mark := mark_of(item))]
        earlier = window if place == window else window_on(place, size, (before["width"], before["height"]))
        yield Pair(Figure(before, earlier, []), Figure(after, window, marks))


def _caption(shot: Shot) -> str:
    page = shot["page"] if "-p" in shot["id"] else ""
    return " · ".join(filter(None, [page, shot["checkpoint"], shot.get("state", "")]))


def _size(viewport: str) -> tuple[int, int]:
    width, _, height = viewport.partition("x")
    return int(width), int(height)
