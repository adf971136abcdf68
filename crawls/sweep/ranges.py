"""A page is its own control: what holds at some widths and is broken at those beside them is a fault."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from crawls.sweep.breaks import LEAST_ROW, TOP_PX, Break, Kind, are_level, breaks_in
from crawls.sweep.sketch import Part, Sketch, Trait
from visionqa.engine.geometry import Box
from visionqa.engine.measure.relations import NEAR_KIN

NARROWEST, WIDEST = 320, 1440
NARROWEST_WINDOW = 540  # a page that was not made for a phone is laid out on one as on a desktop
USUAL = (320, 340, 360, 390, 430, 480, 540, 600, 680, 768, 860, 940, 1024, 1080, 1140, 1280, 1440)
MOST_BREAKPOINT_SIDES = 28
NEAR_PX = 16


@dataclass(frozen=True)
class Lapse:
    """One relation, and a run of the measured widths at which it is broken."""

    fault: Break  # as at `worst`
    widths: tuple[int, ...]
    worst: int
    holds_at: int


def widths_to_try(sides: Iterable[int], *, fits_phones: bool) -> list[int]:
    """Widest first. A layout is tightest just above a breakpoint, and two that disagree leave a gap."""
    least = NARROWEST if fits_phones else NARROWEST_WINDOW
    edges = sorted(side for side in sides if least <= side <= WIDEST)
    if len(edges) > MOST_BREAKPOINT_SIDES:  # the last width below a breakpoint has most room, so is left out first
        tight = {side for side in edges if side - 1 in edges}
        edges = sorted(edges, key=lambda side: (side not in tight, -sum(abs(side - other) <= 2 for other in edges)))
    edges = edges[:MOST_BREAKPOINT_SIDES]
    usual = [width for width in USUAL if width > least and not any(0 <= width - side < NEAR_PX for side in edges)]
    return sorted({least, *edges, *usual, WIDEST}, reverse=True)


def lapses(sketches: list[Sketch]) -> list[Lapse]:
    sketches = sorted(sketches, key=lambda sketch: sketch.width)
    broken = list(map(breaks_in, sketches))
    for index, gone in _gone(sketches):
        broken[index][gone] = gone
    found = []
    for fault in dict.fromkeys(one for at_width in broken for one in at_width):
        for is_broken, run in groupby(range(len(sketches)), key=lambda index: fault in broken[index]):
            indexes = list(run)
            beside = [sketches[index] for index in (indexes[-1] + 1, indexes[0] - 1) if 0 <= index < len(sketches)]
            if fault.kind is Kind.STRAY:  # just beside it, the row may be broken in another way
                beside += sketches[indexes[-1] + 1 :]
            # What is so on the widest screen, where its maker saw it, is meant, or is for the other checks.
            if is_broken and fault not in broken[-1] and (good := next((s for s in beside if _holds(fault, s)), None)):
                worst = max(indexes, key=lambda index: broken[index][fault].px)
                widths = tuple(sketches[index].width for index in indexes)
                found.append(Lapse(broken[worst][fault], widths, sketches[worst].width, good.width))
    return found


def _holds(fault: Break, sketch: Sketch) -> bool:
    """Where it is not broken, that may only be since its parts are not there."""
    if not all(map(sketch.shows, fault.keys)):
        return False
    return fault.kind is not Kind.STRAY or are_level([sketch.parts[key] for key in fault.keys])


def _gone(sketches: list[Sketch]) -> Iterator[tuple[int, Break]]:
    """The widths at which the links of the widest screen's header are not there, and nothing has come instead."""
    widest = sketches[-1]
    controls = [p for p in widest.parts.values() if p.has(Trait.CONTROL) and p.box.y < TOP_PX and widest.shows(p.key)]
    links = [part for part in controls if part.has(Trait.IN_MENU)]
    lost = [tuple(link.key for link in links if not sketch.shows(link.key)) for sketch in sketches]
    is_replaced = [bool(newcomers(sketch, widest)) for sketch in sketches]
    for index, sketch in enumerate(sketches):
        if len(lost[index]) < max(LEAST_ROW, len(links) / 2) or is_replaced[index]:
            continue
        # Unless a narrower screen does better, a button that is always there may lead to them.
        is_gap = any(is_replaced[below] or not lost[below] for below in range(index))
        if is_gap or sum(sketch.shows(part.key) for part in controls) <= 1:
            yield index, Break(Kind.GONE, lost[index], Box(0, 0, sketch.width, TOP_PX / 2), len(lost[index]))


def newcomers(sketch: Sketch, widest: Sketch) -> list[Part]:
    """What may stand in for a header's links: a new control, or anything new near the top."""
    return [
        part
        for part in sketch.parts.values()
        if (part.key not in widest.parts or (sketch.shows(part.key) and not widest.shows(part.key)))
        and (part.has(Trait.CONTROL) or part.box.y < TOP_PX)
        and (box := part.visible(part.box))
        and box.x < sketch.width
    ]


def by_cause(found: list[Lapse], sketches: list[Sketch]) -> list[list[Lapse]]:
    """Those of the same elements, or of near relatives at the same widths, are one fault. The most telling leads."""
    parts = {sketch.width: sketch.parts for sketch in sketches}
    groups: list[tuple[list[Lapse], set[int]]] = []
    for lapse in sorted(found, key=_rank):
        kin = _kin(lapse, parts[lapse.worst])
        for members, relatives in groups:
            lead = members[0]
            is_near = kin & relatives or (
                lapse.worst == lead.worst and lapse.fault.box.distance(lead.fault.box) < NEAR_PX
            )
            is_same = lead.fault.kind is lapse.fault.kind and kin & relatives
            if is_same or (is_near and set(lapse.widths) <= set(lead.widths)):
                members.append(lapse)
                break
        else:
            groups.append(([lapse], kin))
    return [members for members, _ in groups]


def _rank(lapse: Lapse) -> tuple[int, bool, float]:
    """What is wholly off the screen cannot be pictured."""
    return list(Kind).index(lapse.fault.kind), lapse.fault.box.x >= lapse.worst, -lapse.fault.px


def _kin(lapse: Lapse, parts: dict[int, Part]) -> set[int]:
    """Its elements, their nearest ancestors short of the page itself, and any that is too wide for the screen."""
    fault = lapse.fault
    own = [parts[key] for key in fault.keys[: 2 if fault.kind is Kind.COLLISION else 1] if key in parts]
    levels = 1 if fault.kind is Kind.STRAY else NEAR_KIN
    near = {above.key for part in own for above in list(part.lineage())[:-2][: levels + 1]}
    wide = {above.key for part in own for above in part.lineage() if above.box.width > lapse.worst + NEAR_PX}
    return {fault.keys[0], *near, *(wide if fault.kind is Kind.OFF_SCREEN else ())}


def in_words(group: list[Lapse], tried: list[int]) -> str:
    broken = {width for lapse in group for width in lapse.widths}
    runs = [list(run) for is_broken, run in groupby(sorted(tried), key=broken.__contains__) if is_broken]
    spans = " and ".join(f"from {run[0]} to {run[-1]} px" if run[1:] else f"at {run[0]} px" for run in runs)
    good = next((lapse.holds_at for lapse in group if lapse.holds_at not in broken), max(tried))
    return f"This was seen {spans}, and not at {good} px."
