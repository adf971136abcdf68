"""Holds each action that the model proposes against the live screen and the safety rules."""

from dataclasses import dataclass, replace

from crawls.vision.reply import Proposal
from crawls.vision.sight import Sight
from visionqa.engine.controls.actions import PASSWORD, USERNAME, Action, Hazard, Point, Verb
from visionqa.engine.controls.forms import Form, find_forms
from visionqa.engine.controls.safety import Safety, label_hazard
from visionqa.engine.controls.tree import INPUTS, Element, Observation, Role

WAIT_SECONDS = 1
LONGEST_TYPING = 500
NAMED_KEYS = ("Enter", "Space", "Escape", "Tab", "Backspace", "Home", "End", "PageUp", "PageDown")
KEYS = (
    {name.lower(): name for name in NAMED_KEYS}
    | {
        spelling: f"Arrow{side}"
        for side in ("Up", "Down", "Left", "Right")
        for spelling in (side.lower(), f"arrow{side.lower()}")
    }
    | {"return": "Enter", "esc": "Escape", " ": "Space"}
)


class Unusable(Exception):
    """The proposal does not fit the screen. The message is told to the model."""


@dataclass(frozen=True)
class Vetted:
    action: Action
    hazard: Hazard | None = None
    form: Form | None = None  # the one that it sends


def vet(proposal: Proposal, asked: Observation, sight: Sight, live: Observation, safety: Safety) -> Vetted:
    """`asked` is the screen as the model saw it, and `live` is the screen now."""
    verb = Verb(proposal.action)
    if verb in (Verb.BACK, Verb.WAIT):
        return Vetted(Action(verb, seconds=WAIT_SECONDS if verb is Verb.WAIT else 0))
    element, point, label = _aim(proposal, asked, sight, live)
    if verb is Verb.SCROLL:
        return Vetted(
            Action(verb, element if element and element.scrollable else None, direction=proposal.direction or "down")
        )
    forms = find_forms(live)
    if verb is Verb.KEY:
        focused = element or next((element for element in live.usable if element.focused), None)
        return _press_key(proposal.text or "", focused, forms, safety)
    if verb is Verb.TYPE:
        return _type(proposal.text or "", element, forms)
    if not element and not point:
        raise Unusable("it names no target")
    form = forms.get(element) if element else None
    hazard = (safety.of_press(element, form) if element else None) or label_hazard(
        label, link=bool(element and element.href)
    )
    sends = form if form and element in form.buttons else None
    may_write = sends is not None and safety.lets_write(sends)
    return Vetted(Action(verb, element, point, label=label, may_write=may_write), hazard, sends)


def _aim(
    proposal: Proposal, asked: Observation, sight: Sight, live: Observation
) -> tuple[Element | None, Point | None, str]:
    """The control that would be hit, the exact point if one matters, and any text that was read there."""
    target = (proposal.target or "").strip()
    has_point = proposal.x is not None and proposal.y is not None
    named = asked.find(target)
    if named and not (has_point and named.type in (Role.CANVAS, Role.PICTURE, Role.GROUP)):
        element = _again(named, asked, live)
        if element.type not in (Role.CANVAS, Role.PICTURE) or element.href:
            return _control_around(element), None, ""
        point = element.bounds.centre
    elif line := sight.line(target):
        point = line.box.centre
    elif proposal.x is not None and proposal.y is not None:
        point = sight.from_model(proposal.x, proposal.y)
    elif target:
        raise Unusable(f"there is no {target} on the screen")
    else:
        return None, None, ""
    if not (0 <= point[0] < live.width and 0 <= point[1] < live.height):
        raise Unusable("the point is off the screen")
    if live.root.bounds.y != asked.root.bounds.y:
        raise Unusable("the screen has scrolled since")
    control, read = live.control_at(*point), sight.line_at(point)
    is_surface = control is not None and control.type in (Role.CANVAS, Role.PICTURE) and not control.href
    return None if is_surface else control, point, read.text if read else ""


def _again(element: Element, asked: Observation, live: Observation) -> Element:
    """The same element in a later observation, where it may have another id."""

    def twins(seen: Observation) -> list[Element]:
        mark = (element.type, element.shape, element.resource_id, element.description, element.href)
        same = [e for e in seen.usable if (e.type, e.shape, e.resource_id, e.description, e.href) == mark]
        return same if element.type in INPUTS else [e for e in same if e.label == element.label]

    before, now = twins(asked), twins(live)
    if element not in before or before.index(element) >= len(now):
        raise Unusable(f"“{element.name}” is no longer within reach")
    return now[before.index(element)]


def _control_around(element: Element) -> Element:
    """A click on a button's text is a click on the button."""
    ancestor: Element | None = element
    while ancestor and not (ancestor.clickable or ancestor.type in INPUTS):
        ancestor = ancestor.parent
    return ancestor or element


def _press_key(name: str, focused: Element | None, forms: dict[Element, Form], safety: Safety) -> Vetted:
    key = KEYS.get(name.lower()) or (name if len(name) == 1 and name.isascii() and name.isalnum() else "")
    if not key:
        raise Unusable(f"the key “{name}” is not allowed")
    action = Action(Verb.KEY, focused, text=key)
    if key not in ("Enter", "Space") or focused is None or (key == "Space" and focused.type is Role.FIELD):
        return Vetted(action)
    form = forms.get(focused)
    if form is None or (focused.type is not Role.FIELD and key == "Space" and focused not in form.buttons):
        return Vetted(action, safety.of_press(focused, form))
    hazard = safety.of_submitting(form, focused if focused in form.buttons else None)
    return Vetted(replace(action, may_write=safety.lets_write(form)), hazard, form)


def _type(text: str, element: Element | None, forms: dict[Element, Form]) -> Vetted:
    if element is None or element.type not in (Role.FIELD, Role.SELECT):
        raise Unusable("only a field can be typed into")
    form = forms.get(element)
    for_account = form is not None and (form.signs_in or form.signs_up)
    if (PASSWORD in text and not (for_account and element.password)) or (USERNAME in text and not for_account):
        raise Unusable("credentials go only into their own fields of a sign-in form")
    one_line = " ".join(text.splitlines())[:LONGEST_TYPING]  # a line break would send the form
    return Vetted(Action(Verb.SELECT if element.type is Role.SELECT else Verb.TYPE, element, text=one_line))
