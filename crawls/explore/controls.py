"""The things that can be tried on a screen, named so that they are known again on the next visit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Action, Hazard, Verb
from visionqa.engine.controls.addresses import without_anchor
from visionqa.engine.controls.forms import Form, Persona, find_forms, use
from visionqa.engine.controls.safety import Safety
from visionqa.engine.controls.tree import INPUTS, Element, Observation, Role

ALIKE = 3  # how many of a set of like controls are tried

Key = tuple[str, ...]


class Use(StrEnum):
    FOLLOW = "follow"
    PRESS = "press"
    ENTER = "enter"  # send a form that has no button
    SCROLL = "scroll"


@dataclass(frozen=True)
class Offer:
    """A control as it is on the live screen."""

    key: Key
    use: Use
    element: Element
    form: Form | None = None  # the form that it sends
    hazard: Hazard | None = None
    may_write: bool = False

    @property
    def action(self) -> Action:
        if self.use is Use.SCROLL:
            return Action(Verb.SCROLL, self.element, direction="right" if self.element.sideways else "down", far=True)
        if not self.form:
            return use(self.element)
        verb, key = (Verb.KEY, "Enter") if self.use is Use.ENTER else (Verb.CLICK, "")
        guesses = bool(self.form.fields) and not self.form.searches
        return Action(verb, self.element, text=key, may_write=self.may_write, guesses=guesses)

    @property
    def shared(self) -> bool:
        in_frame = self.element.shared or self.element.inside(Role.NAVIGATION) is not None
        return in_frame and self.element.inside(Role.DIALOG) is None

    @property
    def dismisses(self) -> bool:
        element = self.element
        declines = words.DECLINE.equal(element.label) or words.DECLINE.equal(element.description)
        is_cross = not element.label and "close" in f"{element.hint} {element.resource_id}"
        return self.use is Use.PRESS and element.inside(Role.DIALOG) is not None and (declines or is_cross)

    def preparation(self, persona: Persona | None) -> list[Action]:
        return self.form.filling(persona) if self.form else []


def link_offer(element: Element, safety: Safety) -> Offer:
    return Offer(link_key(element.href), Use.FOLLOW, element, hazard=safety.of_press(element, None))


def link_key(url: str) -> Key:
    return Use.FOLLOW, without_anchor(url)


def offers(seen: Observation, safety: Safety) -> dict[Key, Offer]:
    found: dict[Key, Offer] = {}
    twins: Counter[Key] = Counter()
    forms = find_forms(seen)
    sendable = {form for form in set(forms.values()) if not form.signs_in and not safety.of_submitting(form)}
    for element in seen.usable:
        if element.href:
            found.setdefault(link_key(element.href), link_offer(element, safety))
            continue
        for how, form, hazard in _uses(element, forms.get(element), safety, sendable):
            named = how is not Use.SCROLL and element.type not in (Role.FIELD, Role.SELECT)
            label = element.label if named else element.description
            key = (how, element.shape, words.generic(element.resource_id), label, "" if label else element.hint)
            twins[key] += 1
            if twins[key] <= ALIKE:
                key_of_twin = (*key, str(twins[key]))
                may_write = form is not None and hazard is None and safety.lets_write(form)
                found[key_of_twin] = Offer(key_of_twin, how, element, form, hazard, may_write)
    return found


def _uses(
    element: Element, form: Form | None, safety: Safety, sendable: set[Form]
) -> Iterator[tuple[Use, Form | None, Hazard | None]]:
    if element.scrollable:
        yield Use.SCROLL, None, None
    if not element.enabled:
        # Many forms enable their button only once they are filled in.
        if form and element is form.trigger:
            yield Use.PRESS, form, safety.of_submitting(form, element)
    elif form and element in form.buttons:
        yield Use.PRESS, form, safety.of_submitting(form, element)
    elif form and element is form.trigger:
        yield Use.ENTER, form, safety.of_submitting(form)
    elif form and form.trigger:  # its fields are filled when it is sent, and left alone if it may not be
        if element.type is not Role.FIELD and form in sendable:
            yield Use.PRESS, None, safety.of_press(element, form)
    elif element.clickable or element.type in INPUTS:
        yield Use.PRESS, None, safety.of_press(element, form)
