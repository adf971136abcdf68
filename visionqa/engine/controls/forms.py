"""Finds a screen's forms, with or without form markup, and knows what to put in their fields."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from visionqa.engine.controls import words
from visionqa.engine.controls.actions import PASSWORD, USERNAME, Action, Verb
from visionqa.engine.controls.tree import INPUTS, Element, Observation, Role
from visionqa.engine.controls.words import Phrases

SUBMITTING = (words.SIGN_IN, words.SIGN_UP, words.WRITING, words.SENDING, words.PAYMENT, words.SEARCH, words.ONWARD)
EMAIL = Phrases("email, e-mail, mail")
NAME = Phrases("name, fullname, firstname, lastname, surname")
ACCOUNT_NAME = Phrases("user, username, login, account")
CARD = Phrases("card number, cardnumber, cc number, cvc, cvv, iban")
PERSONAL = Phrases(
    """phone, mobile, tel, telephone, address, street, birth, birthday, bday, dob, ssn, passport, vorname, nachname,
    telefon, adresse, straße, nom, prénom, téléphone, nombre, apellido, teléfono, dirección, nome, имя, телефон"""
)
LOOKS_PERSONAL = re.compile(r"\S+@\S+\.\w+|\+?(\d[ ()-]{0,2}){10,}")  # an email address, or a phone or card number
BY_TYPE = {
    "email": "qa@example.com",
    "tel": "2025550123",
    "url": "https://example.com",
    "number": "1",
    "date": "2030-01-15",
    "time": "12:30",
    "datetime-local": "2030-01-15T12:30",
    "month": "2030-01",
    "week": "2030-W03",
    "search": "test",
    "textarea": "A test message from VisionQA.",
}
# For a field whose rules are in a script, which has refused the first value.
OTHERS_BY_TYPE = {
    "email": ("test.user@example.org",),
    "tel": ("07700900123", "+12025550123"),
    "number": ("20", "1000"),
    "password": ("Qa-test1", "QaTest12345"),
    "textarea": ("A longer test message from VisionQA, which checks that this form can still be sent. " * 2,),
    "text": ("Testing Visitor", "12345678"),
}
BY_LABEL = (
    (EMAIL, BY_TYPE["email"]),
    (Phrases("phone, mobile, tel, telephone"), BY_TYPE["tel"]),
    (Phrases("url, website"), BY_TYPE["url"]),
    (Phrases("zip, postcode, postal"), "10001"),
    (Phrases("date, birthday"), BY_TYPE["date"]),
    (Phrases("age"), "30"),
    (Phrases("quantity, qty, amount, price, number"), "1"),
    (ACCOUNT_NAME, "visionqa"),
    (NAME, "Test User"),
)


@dataclass(frozen=True)
class Persona:
    """Who the crawl signs up as."""

    email: str
    name: str


@dataclass(eq=False)
class Form:
    inputs: list[Element] = field(default_factory=list)
    buttons: list[Element] = field(default_factory=list)  # those that submit it
    markup: Element | None = None
    heading: str = ""
    behind_sign_in: bool = False  # its screen offers to sign out

    @cached_property
    def fields(self) -> list[Element]:
        return [element for element in self.inputs if element.type is Role.FIELD]

    @cached_property
    def passwords(self) -> list[Element]:
        return [element for element in self.inputs if element.password]

    @cached_property
    def trigger(self) -> Element | None:
        """The button that sends it, or else the field to press Enter in."""
        signing_in = [button for button in self.buttons if words.SIGN_IN.within(button.label)]
        signing_in.sort(key=lambda button: len(button.label))  # "Sign in" before "Sign in with a passkey"
        return next(iter(signing_in or self.buttons or self.fields[::-1]), None)

    @cached_property
    def searches(self) -> bool:
        return any(e.input_type == "search" or words.SEARCH.within(_clues(e)) for e in self.inputs + self.buttons)

    @cached_property
    def takes_card(self) -> bool:
        return any(CARD.within(_clues(element)) for element in self.inputs)

    @cached_property
    def signs_up(self) -> bool:
        label = self.button_label
        if words.SIGN_IN.within(label) or not (self.passwords or any(map(_is_email, self.fields))):
            return False
        return words.SIGN_UP.within(label) or (bool(self.passwords) and words.SIGN_UP.within(self.heading))

    @cached_property
    def signs_in(self) -> bool:
        """Also true of each half of a sign-in that asks for the name first and the password next."""
        label = self.button_label
        if self.signs_up or len(self.passwords) > 1 or not 0 < len(self.fields) <= 3 or self.searches:
            return False
        if any(phrases.within(label) for phrases in (words.DESTRUCTIVE, words.PAYMENT, words.ACCOUNT_CHORES)):
            return False
        around = f"{label} {self.heading} {_clues(self.markup) if self.markup else ''}"
        if not self.passwords and (self.behind_sign_in or words.MAILING.within(around)):
            return False
        if words.SIGN_IN.within(label):
            return True
        # "Change email" and "Add user" ask for a name and a password too, and signing in there would write.
        if self.behind_sign_in or words.ACCOUNT_CHORES.starts(self.heading):
            return False
        if self.passwords and len(self.fields) == 2:
            return not words.WRITING.within(label) or words.fold(label) == "submit"
        return words.SIGN_IN.within(self.heading) and (bool(self.passwords) or words.ONWARD.within(label))

    @cached_property
    def button_label(self) -> str:
        return self.trigger.label if self.buttons and self.trigger else ""

    def filling(self, persona: Persona | None) -> list[Action]:
        """The actions that would complete it."""
        if self.signs_in:
            others = [element for element in self.fields if not element.password]
            names = sorted(others, key=lambda e: not (_is_email(e) or ACCOUNT_NAME.within(_clues(e))))[:1]
            return [Action(Verb.TYPE, e, text=PASSWORD if e.password else USERNAME) for e in names + self.passwords]
        chosen = {element.resource_id for element in self.inputs if element.checked}
        wanted = [
            element
            for element in self.inputs
            if (
                element.required and element.resource_id not in chosen
                if element.type is Role.TOGGLE
                else not element.value
            )
        ]
        return [use(element, persona if self.signs_up else None) for element in wanted]


def use(element: Element, persona: Persona | None = None) -> Action:
    """The ordinary thing to do with a control."""
    if element.type is Role.FIELD:
        return Action(Verb.TYPE, element, text=_value_for(element, persona))
    if element.type is Role.SELECT and element.options:
        return Action(Verb.SELECT, element, text=element.options[0])
    return Action(Verb.CLICK, element)


def other_value(element: Element, refusals: int) -> str | None:
    others = OTHERS_BY_TYPE.get("password" if element.password else element.input_type or "text", ())
    return others[refusals - 1] if refusals <= len(others) else None


def amended(value: str) -> str:
    """Another value of the same shape, which is the likeliest to be accepted too."""
    last = re.search(r"[a-zA-Z0-9](?=[^a-zA-Z0-9]*$)", value)
    if last is None:
        return value + value[-1:]
    other = chr(ord(last[0]) + (1 if last[0] in "aA01" else -1))  # so that a digit stays a digit, and a letter a letter
    return value[: last.start()] + other + value[last.end() :]


def find_forms(seen: Observation) -> dict[Element, Form]:
    """The form of each input and each submit button."""
    forms: dict[Element, Form] = {}
    marked: dict[Element, Form] = {}
    loose: Form | None = None
    heading = seen.title
    with_button = {element.inside(Role.FORM) for element in seen.usable if element.submits} - {None}
    for element in seen.usable:
        if element.type is Role.HEADING:
            heading = element.label
        is_input = element.type in INPUTS and element.enabled
        if not is_input and element.type is not Role.BUTTON:
            continue
        if markup := element.inside(Role.FORM):
            form = marked.setdefault(markup, Form(markup=markup, heading=heading))
        elif element.type is Role.FIELD and is_input and not (loose and _adjoins(loose, element)):
            form = loose = Form(heading=heading)
        elif loose and _adjoins(loose, element):
            form = loose
        else:
            continue
        if is_input:
            form.inputs.append(element)
        elif element.submits or (form.inputs and markup not in with_button and _sounds_like_submit(element)):
            form.buttons.append(element)
        else:
            continue
        forms[element] = form
    if forms and any(words.SIGN_OUT.within(e.label) for e in seen.usable if e.clickable):
        for form in forms.values():
            form.behind_sign_in = True
    return forms


def is_personal(field: Element) -> bool:
    """Whether it holds something about the visitor. A password alone only lets them in."""
    clues = _clues(field)
    if field.password or field.input_type == "search" or words.SEARCH.within(clues):
        return False
    is_named = any(phrases.within(clues) for phrases in (EMAIL, NAME, CARD, PERSONAL))
    return is_named or field.input_type in ("email", "tel") or bool(LOOKS_PERSONAL.fullmatch(field.value))


def _sounds_like_submit(button: Element) -> bool:
    return any(phrases.within(button.label) for phrases in SUBMITTING)


def _adjoins(form: Form, element: Element) -> bool:
    """Without markup, a form is a run of inputs in one part of the screen, up to its button."""
    last = form.inputs[-1]
    same_part = all(last.inside(role) is element.inside(role) for role in (Role.NAVIGATION, Role.DIALOG))
    return same_part and not form.buttons


def _clues(element: Element) -> str:
    return f"{element.label} {element.resource_id} {element.hint}"


def _is_email(element: Element) -> bool:
    return element.input_type == "email" or EMAIL.within(_clues(element))


def _value_for(element: Element, persona: Persona | None) -> str:
    clues = _clues(element)
    if element.password:
        return PASSWORD if persona else "Not-a-real-password-1"
    if persona and _is_email(element):
        return persona.email
    if persona and ACCOUNT_NAME.within(clues):
        return persona.email.partition("@")[0]
    if persona and NAME.within(clues):
        return persona.name
    if element.options:
        return element.options[0]
    return BY_TYPE.get(element.input_type) or next((text for label, text in BY_LABEL if label.within(clues)), "test")
