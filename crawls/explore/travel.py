"""Finds the way back to the nearest screen with something left to try."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crawls.explore.atlas import Atlas, Control, Screen
from visionqa.engine.controls.actions import Verb


@dataclass(frozen=True)
class Leg:
    """One step of a journey: a control to use again, or else OPEN, BACK or RESTART."""

    way: Control | Verb
    to: Screen


def first_leg(
    atlas: Atlas, here: Screen | None, is_goal: Callable[[Screen], bool], *, can_open: bool
) -> tuple[Leg, Screen] | None:
    """The first step towards the nearest goal, and that goal. Planned afresh after each step, as apps surprise."""
    queue = deque((leg, leg) for leg in _first_legs(atlas, here, can_open))
    reached = {here}
    while queue:
        first, leg = queue.popleft()
        if leg.to in reached:
            continue
        if is_goal(leg.to):
            return first, leg.to
        reached.add(leg.to)
        queue.extend((first, onward) for onward in _legs(leg.to, can_open))
    return None


def forget(atlas: Atlas, origin: Screen | None, leg: Leg, landed: Screen | None) -> None:
    """Correct the map after a leg led somewhere else."""
    if leg.way is Verb.RESTART:
        atlas.entry = landed
    elif leg.way is Verb.OPEN:
        leg.to.address = ""
    elif origin and leg.way is Verb.BACK:
        origin.back = None if landed is origin else landed
    elif origin and isinstance(leg.way, Control):
        origin.exits.pop(leg.way, None)
        leg.way.leads_to = None


def _first_legs(atlas: Atlas, here: Screen | None, can_open: bool) -> Iterator[Leg]:
    if can_open:
        yield from (Leg(Verb.OPEN, screen) for screen in reversed(atlas.screens) if screen.address)
    if here:
        yield from _legs(here, can_open)
    if atlas.entry:
        yield Leg(Verb.RESTART, atlas.entry)


def _legs(screen: Screen, can_open: bool) -> Iterator[Leg]:
    yield from (Leg(control, target) for control, target in screen.exits.items())
    yield from (Leg(control, control.leads_to) for control in screen.controls.values() if control.leads_to)
    if screen.back and not can_open:
        yield Leg(Verb.BACK, screen.back)
