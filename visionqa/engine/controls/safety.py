"""Decides what a crawl may do. Every action passes through here, whether a rule or the model chose it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import Scope, is_id, path_of
from visionqa.engine.controls.forms import Form
from visionqa.engine.controls.tree import Element, Role

NEVER = ((words.SIGN_OUT, Hazard.SIGN_OUT), (words.DESTRUCTIVE, Hazard.DESTRUCTIVE), (words.PAYMENT, Hazard.PAYMENT))
LONGEST_COMMAND = 4  # words; a longer link is a title, as in "How to remove a stain"
ACTION_PARAMETER = re.compile(r"action|act|do|op|cmd|task", re.IGNORECASE)
FORGERY_TOKEN = re.compile(r"[cx]srf|wpnonce|sesskey|authenticity", re.IGNORECASE)  # only a write needs one


def label_hazard(label: str, *, link: bool = False) -> Hazard | None:
    if words.LEAVING.equal(label):
        return Hazard.SIGN_OUT
    is_title = link and not _is_command(label)
    for phrases, hazard in NEVER:
        if hazard is Hazard.PAYMENT and link and words.LISTING.within(label):
            continue  # "Purchase orders" is a place
        if phrases.starts(label) if is_title and hazard is not Hazard.SIGN_OUT else phrases.within(label):
            return hazard
    if not link and words.COMMITTING.starts(label):
        return Hazard.PAYMENT
    if not link and words.RESETTING.starts(label):
        return Hazard.DESTRUCTIVE
    return Hazard.SENDING if not link and words.SENDING.starts(label) else None


@lru_cache(maxsize=4096)
def address_hazard(url: str) -> Hazard | None:
    query = [
        part for pair in parse_qsl(urlsplit(url).query, keep_blank_values=True) for part in pair if "/" not in part
    ]
    for part in path_of(url).split("/") + query:
        if len(words.fold(part).split()) < LONGEST_COMMAND and (hazard := label_hazard(part, link=True)):
            return hazard
    return Hazard.WRITES if _acts_on_record(url) else None


def _acts_on_record(url: str) -> bool:
    """As do /orders/17/cancel, /cancel/17, /cancel.php?id=17 and ?do=cancel, but not /archive or /archive/2024."""
    parts = urlsplit(url)
    query = parse_qsl(parts.query)
    if any(FORGERY_TOKEN.search(name) or words.ACTING.starts(name) for name, _ in query):
        return True
    *_, before, last = ["", "", *path_of(parts._replace(query="").geturl()).split("/")]
    names_record = is_id(before) or any(words.fold(name).split()[-1:] == ["id"] for name, _ in query)
    commands = [value for name, value in query if ACTION_PARAMETER.fullmatch(name)]
    commands += [name for name, value in query if is_id(value) and words.RECORD_VERBS.equal(name)]
    if names_record and len(words.fold(last).split()) <= 2:
        commands.append(last)
    if is_id(last) and words.RECORD_VERBS.equal(before) and before not in ("archive", "run", "block", "ship"):
        commands.append(before)  # those are nouns as often
    return any(map(words.RECORD_VERBS.starts, commands)) or (words.ACTING.starts(last) and _is_command(last))


def _is_command(label: str) -> bool:
    return len(words.fold(label).split()) <= LONGEST_COMMAND


@dataclass(frozen=True)
class Safety:
    scope: Scope
    guarded: bool  # the driver holds back writes that a label does not give away
    has_credentials: bool = False
    submit_forms: bool = False
    allow_signup: bool = False

    def of_address(self, url: str) -> Hazard | None:
        return address_hazard(url) if url in self.scope else Hazard.OUT_OF_SCOPE

    def of_press(self, element: Element, form: Form | None) -> Hazard | None:
        """The harm in clicking an element. `form` is the one that it belongs to."""
        if element.href:
            return _named_hazard(element) or self.of_address(element.href) or _link_hazard(element)
        if form and element in form.buttons:
            return self.of_submitting(form, element)
        if element.type in (Role.FIELD, Role.SELECT):
            return None
        if hazard := said_hazard(element):
            return hazard
        is_switch = element.type is Role.TOGGLE and not form
        changes_data = (
            is_switch
            or _grants_permission(element)
            or _says_it_writes(element.label)
            or words.REACTING.equal(element.label)
        )
        return Hazard.WRITES if changes_data and not (self.guarded or self.submit_forms) else None

    def of_submitting(self, form: Form, button: Element | None = None) -> Hazard | None:
        """The harm in sending a form, by a button or else by Enter."""
        button = button or next(iter(form.buttons), None)
        if form.signs_in and (button is None or button is form.trigger):
            return None if self.has_credentials else Hazard.NO_CREDENTIALS
        if form.signs_up:
            return Hazard.PAYMENT if form.takes_card else None if self.allow_signup else Hazard.SIGN_UP
        named = said_hazard(button) if button else None
        if hazard := (named if named is not Hazard.SENDING else None) or _content_hazard(form):
            return hazard
        if named:  # a message that the crawl writes itself is an ordinary form; a bare "Send" button is not
            return None if self.submit_forms and form.fields else named
        return Hazard.WRITES if not self.submit_forms and self._writes(form, button.label if button else "") else None

    def _writes(self, form: Form, label: str) -> bool:
        if not self.guarded:
            return not form.searches
        # No guard stops a GET, so its label and address must.
        adds = bool(form.markup and form.markup.hint) and words.ACCOUNT_CHORES.starts(label)
        says_so = (adds or _says_it_writes(label)) and not words.NEUTRAL.within(label) and not form.searches
        return form.markup is not None and (form.markup.writes or says_so or _acts_on_record(form.markup.hint))

    def lets_write(self, form: Form) -> bool:
        """Whether a form that may be sent may also change data."""
        return form.signs_in or form.signs_up or self.submit_forms


def said_hazard(element: Element) -> Hazard | None:
    """The harm that a control names, or that the question which it answers does."""
    return _named_hazard(element) or _confirmed_hazard(element)


def _link_hazard(link: Element) -> Hazard | None:
    """No guard stops a GET, so a link gets less benefit of the doubt than a button."""
    if words.CROSS.fullmatch(link.label):
        return Hazard.DESTRUCTIVE
    answers_unseen_question = words.YES.starts(link.label) and not link.bounds.area
    if link.confirms or answers_unseen_question:
        return Hazard.CONFIRMATION
    acts = words.ACTING.starts(link.label) and _is_command(link.label)
    return Hazard.WRITES if acts else _confirmed_hazard(link)


def _grants_permission(element: Element) -> bool:
    """By the ids in Android's own dialog. It outlasts the crawl, and may put the owner's photos in our screenshots."""
    return element.resource_id.rpartition("/")[2].startswith("permission_allow")


def _says_it_writes(label: str) -> bool:
    return words.WRITING.within(label) or words.ACTING.starts(label)


def _named_hazard(element: Element) -> Hazard | None:
    link = bool(element.href)
    labels = (label_hazard(label, link=link) for label in (element.label, element.description))
    # Ids and icon names are written for machines, so only their plainest words count.
    clues = f"{element.resource_id} {element.hint}"
    hinted = (hazard for phrases, hazard in NEVER[:2] if phrases.within(clues) and not (link and element.label))
    return next(filter(None, labels), None) or next(hinted, None)


def _confirmed_hazard(element: Element) -> Hazard | None:
    """A harmless "Yes" or "Do it" takes its meaning from the question."""
    question = element.inside(Role.DIALOG) or element.inside(Role.FORM)
    if question is None or element.type is Role.TOGGLE or "cookie" in question.wording.casefold():
        return None
    if words.AGREE.starts(element.label):
        wording = question.wording
    elif question.type is Role.DIALOG and element.label and not words.DECLINE.starts(element.label):
        wording = " ".join(part.text for part in question.walk() if "?" in part.text and not part.clickable)
    else:
        return None
    asked = (*NEVER, (words.SENDING, Hazard.SENDING))
    return next((hazard for phrases, hazard in asked if phrases.within(wording)), None)


def _content_hazard(form: Form) -> Hazard | None:
    if form.takes_card:
        return Hazard.PAYMENT
    if form.passwords:  # changing a password would lock the test account's owner out
        return Hazard.DESTRUCTIVE
    choices = [e.value or next(iter(e.options), "") for e in form.inputs if e.type is Role.SELECT]
    choices += [e.label for e in form.inputs if e.type is Role.TOGGLE and (e.checked or e.required)]
    hazards = [label_hazard(text, link=True) for text in (form.heading, *choices) if not form.searches]
    hazards.append(address_hazard(form.markup.hint) if form.markup else None)
    return next((hazard for hazard in hazards if hazard and hazard is not Hazard.WRITES), None)
