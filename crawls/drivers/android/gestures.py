"""Carries out an action with a finger and the keys."""

from itertools import product
from string import ascii_lowercase, digits

from crawls.drivers.android.device import Device, Refused
from crawls.drivers.android.elements import ancestors, is_control
from visionqa.engine.controls.actions import Action, Direction, Point, Verb
from visionqa.engine.controls.tree import Element, Observation, Role

HOLD_SECONDS = 1
EDGE = 0.12  # of a scrolled area is left alone, since a swipe from the screen's edge means Back or Home
SPOTS = (0.5, 0.25, 0.75, 0.08, 0.92)
BACK = 4
KEYCODES = {
    "Escape": BACK,
    "ArrowUp": 19,
    "ArrowDown": 20,
    "ArrowLeft": 21,
    "ArrowRight": 22,
    "Tab": 61,
    "Space": 62,
    "Enter": 66,
    "Backspace": 67,
    "PageUp": 92,
    "PageDown": 93,
    "Home": 122,
    "End": 123,
    **{digit: 7 + index for index, digit in enumerate(digits)},
    **{letter: 29 + index for index, letter in enumerate(ascii_lowercase)},
}
FINGER_GOES: dict[Direction, Direction] = {"left": "right", "right": "left"}


def make(device: Device, action: Action, seen: Observation) -> None:
    match action.verb:
        case Verb.CLICK:
            device.tap(aim(action, seen))
        case Verb.LONG_PRESS:
            device.hold(aim(action, seen), action.seconds or HOLD_SECONDS)
        case Verb.SWIPE if action.to:
            device.drag(aim(action, seen), action.to)
        case Verb.SCROLL:
            _scroll(device, action, seen)
        case Verb.TYPE if action.element:
            if action.text.endswith("\\n"):
                raise Refused("UiAutomator2 would press Enter after text that ends with \\n")
            device.fill(action.element.bounds, action.text)
        case Verb.KEY if code := KEYCODES.get(action.text) or KEYCODES.get(action.text.lower()):
            if action.element and action.element.type is Role.FIELD:
                device.tap(aim(action, seen))
            elif action.element and action.text in ("Enter", "Space"):  # the key would go to whatever has the focus
                return device.tap(aim(action, seen))
            device.press(code)
        case Verb.BACK:
            device.press(BACK)
        case _:
            raise Refused(f"Android cannot do this: {action}")
    return None


def aim(action: Action, seen: Observation) -> Point:
    """A point that hits the element and no other control, such as the delete button in the middle of a row."""
    element = action.element
    if action.point:
        return action.point
    if element is None:
        raise Refused("it has no target")
    box = element.bounds.intersection(seen.root.bounds)
    others = [other.bounds for other in seen.usable if _competes(other, element)]
    for down, across in product(SPOTS, SPOTS):
        x, y = box.x + box.width * across, box.y + box.height * down
        if box.area and not any(o.x <= x < o.right and o.y <= y < o.bottom for o in others):
            return x, y
    raise Refused("another control covers it" if box.area else "it is off the screen")


def _competes(other: Element, element: Element) -> bool:
    """The hierarchy's order is not that of drawing, so only a much larger control is taken to lie beneath."""
    if other is element or not is_control(other) or not other.bounds.intersection(element.bounds).area:
        return False
    is_beneath = other.bounds.area > 2 * element.bounds.area
    return not is_beneath and other not in ancestors(element)


def _scroll(device: Device, action: Action, seen: Observation) -> None:
    box = (action.element or seen.modal or seen.root).bounds
    area = box.grown(-EDGE * min(box.width, box.height))
    if action.direction in FINGER_GOES:  # a pager turns on a swipe, and springs back from a slow scroll
        device.swipe(area, FINGER_GOES[action.direction])
    else:
        device.scroll(area, action.direction)
