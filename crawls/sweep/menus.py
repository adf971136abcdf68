"""What can be wrong with a menu, from the page before and after its button is pressed."""

import re

from crawls.sweep.breaks import LEAST_ROW, TOP_PX
from crawls.sweep.confirming import CHECK
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.findings import Defect, DefectType
from visionqa.engine.geometry import Box

MENU = re.compile(r"menu|nav|burger|bars|☰", re.IGNORECASE)
LEAST_SHOWN = 0.7  # of an item's width


def frame_of(seen: Observation) -> frozenset[str]:
    """The same for screens that have the same header."""
    return frozenset(element.label for element in seen.usable if element.clickable and _is_in_header(element))


def may_open(element: Element, seen: Observation) -> bool:
    is_on_screen = element.bounds.share_inside(Box(0, 0, seen.width, TOP_PX)) > 0.5
    return element.type is Role.BUTTON and is_on_screen and (_is_in_header(element) or _is_named_menu(element))


def is_new(element: Element, before: Observation) -> bool:
    return _mark(element) not in _marks(before)


def brought(closed: Observation, opened: Observation) -> list[Element]:
    known = _marks(closed)
    shown = (one for one in opened.elements if one.label and (one.clickable or not one.children))
    return [one for one in shown if _mark(one) not in known and _is_across_screen(one, opened)]


def faults(
    button: Element, closed: Observation, opened: Observation, wide: Observation, *, is_unhindered: bool
) -> list[Defect]:
    items = brought(closed, opened)
    screen = Box(0, -1e6, opened.width, 2e6)
    # What was there, and has only been pushed aside, is no item of the menu.
    there = set(map(_mark, closed.elements))
    own = [item for item in items if item.clickable and _mark(item) not in there]
    if cut := [item for item in own if item.bounds.share_inside(screen) < LEAST_SHOWN]:
        description = f'{_called(button)} opens a menu whose item "{cut[0].label}" runs off the edge of the screen.'
        return [_defect(DefectType.LAYOUT_BROKEN, button, cut[0].bounds, description, "Align it with the other edge.")]
    lost = [one for one in wide.usable if one.href and one.inside(Role.NAVIGATION) and is_new(one, opened)]
    is_the_same = [one.bounds for one in closed.elements] == [one.bounds for one in opened.elements]
    if is_unhindered and len(lost) >= LEAST_ROW and is_the_same and is_new(button, wide) and _is_named_menu(button):
        description = f'{_called(button)} opens nothing, so "{lost[0].label}" cannot be reached.'
        fix = "Check that its script is loaded, and that it names the menu."
        return [_defect(DefectType.NOT_CLICKABLE, button, button.bounds, description, fix)]
    return []


def is_about(defect: Defect, items: list[Element]) -> bool:
    box = defect.box
    return box is not None and any(
        box.intersection(item.bounds).area and f'"{item.label[:20]}' in defect.description.partition(")")[0]
        for item in items
    )


def in_state(defect: Defect, button: Element, seen: Observation) -> Defect:
    place = {"state": f'after clicking "{button.name}"', "viewport": f"{seen.width:.0f}x{seen.height:.0f}"}
    return defect.model_copy(update={"check": CHECK, **place})


def _defect(kind: DefectType, button: Element, box: Box, description: str, fix: str) -> Defect:
    return Defect(type=kind, element=f"menu {button.name}"[:300], description=description, suggested_fix=fix, box=box)


def _called(button: Element) -> str:
    return f'The "{button.label}" button' if button.label else "The menu button"


def _is_in_header(element: Element) -> bool:
    return element.bounds.y < TOP_PX and (element.shared or element.inside(Role.NAVIGATION) is not None)


def _is_named_menu(element: Element) -> bool:
    return bool(MENU.search(f"{element.label} {element.description} {element.resource_id} {element.hint}"))


def _is_across_screen(element: Element, seen: Observation) -> bool:
    """A drawer that is shut lies wholly beside the screen."""
    return element.bounds.right > 0 and element.bounds.x < seen.width


def _mark(element: Element) -> tuple[str, ...]:
    return element.type, element.label, element.shape


def _marks(seen: Observation) -> set[tuple[str, ...]]:
    return {_mark(element) for element in seen.elements if _is_across_screen(element, seen)}
