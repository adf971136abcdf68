"""Decides which requests of a written step commit the visitor: paying, ordering, deleting or sending personal details.

Whoever wrote the step meant it to act, so unlike a crawl it may navigate, search, sign in and fill a cart.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import is_id, path_of
from visionqa.engine.controls.forms import Form, is_personal
from visionqa.engine.controls.safety import address_hazard, label_hazard, said_hazard
from visionqa.engine.controls.tree import Element
from visionqa.engine.controls.writes import READING, is_deletion, is_graphql_query

SHORTEST_PART = 6  # anything shorter also occurs inside other values
_MUTATION = re.compile(rb"\bmutation\b[^{]{0,2000}\{(?:\s|\\[nrt])*(\w+)")


@dataclass(frozen=True)
class Press:
    """What a click or Enter means, by the control and its form."""

    hazard: Hazard | None = None
    is_final: bool = False  # as "Place order" is. "Buy now" may do no more than open a page
    is_routine: bool = False  # it signs in, searches or adds to a cart


def meaning_of(element: Element, form: Form | None) -> Press:
    """For Enter, `element` is the field."""
    button = element if not form or element in form.buttons else next(iter(form.buttons), None)
    label = button.label if button else ""
    hazard = said_hazard(button) if button else None
    if words.CARTING.within(label):
        return Press(is_routine=True)
    form = form or Form()
    if form.takes_card:
        return Press(Hazard.PAYMENT, is_final=True)
    has_details = any(field.value and is_personal(field) for field in form.fields)
    if words.TO_CHECKOUT.within(label) and not has_details:
        return Press(is_routine=True)
    if hazard in (Hazard.PAYMENT, Hazard.DESTRUCTIVE):
        return Press(hazard, is_final=has_details or not _may_only_open(label, element.href))
    if is_routine(form, label):
        return Press(is_routine=True)
    if form.signs_up:
        return Press(Hazard.SIGN_UP, is_final=True)
    if has_details or (form.passwords and words.ACCOUNT_CHORES.starts(label)):
        return Press(Hazard.SENDING, is_final=True)
    return Press(hazard, is_final=bool(form.fields)) if hazard is Hazard.SENDING else Press()


def _may_only_open(label: str, href: str) -> bool:
    """A link may also be a product's name, such as "Trash can"."""
    is_command = words.DELETING.starts(label) or words.ORDERING.within(label)
    return words.SHOPPING.starts(label) or (bool(href) and not is_command)


def is_routine(form: Form, label: str) -> bool:
    """Whether sending it by the button with this label only signs in or searches."""
    return form.signs_in or (form.searches and (len(form.fields) == 1 or words.SEARCH.starts(label)))


def commitment(
    method: str, url: str, body: bytes, *, navigates: bool, press: Press, has_details: bool
) -> Hazard | None:
    """Why a request that follows `press` is held back. `has_details` if it carries personal text that was typed."""
    if is_deletion(method, body):
        return Hazard.DESTRUCTIVE
    if is_graphql_query(body):
        return None
    path = path_of(urlsplit(url)._replace(query="").geturl())
    *_, before, last = ["", "", *(part for part in path.split("/") if not is_id(part))]
    # An email address alone looks like a form of details, until it is seen where it goes.
    is_open = not press.is_final or press.hazard is Hazard.SENDING
    if is_open and (press.is_routine or words.SIGN_IN.within(last) or words.CARTING.within(path)):
        return None
    if has_details:
        return press.hazard or Hazard.SENDING
    if _says_delete(url, press):
        return Hazard.DESTRUCTIVE
    pays = address_hazard(url) is Hazard.PAYMENT
    orders = words.ORDERING.within(last) or (words.ORDERING.within(before) and words.FINISHING.starts(last))
    if method not in READING:
        if mutation := _MUTATION.search(body):
            named = label_hazard(mutation[1].decode())
            return press.hazard or (named if named in (Hazard.PAYMENT, Hazard.DESTRUCTIVE) else None)
        if words.SEARCH.starts(last) and (press.hazard is Hazard.DESTRUCTIVE or not press.is_final):
            return None
        return press.hazard or (Hazard.PAYMENT if pays or orders else None)
    if press.hazard is Hazard.DESTRUCTIVE:  # "Remove filter" and "Reset" go on to read
        return press.hazard if address_hazard(url) is Hazard.WRITES else None
    if press.is_final and press.hazard is Hazard.PAYMENT and (pays or orders):
        return press.hazard
    sends = ("?" in url and press.is_final) if navigates else pays
    return press.hazard if sends else None


def carries(values: Collection[str], details: Collection[str]) -> bool:
    """Whether any of a request's values is a text that was typed, however the page has spaced or joined it."""
    sent = [_bare(value) for value in values]
    wanted = filter(None, map(_bare, details))
    return any(text == value or (len(text) >= SHORTEST_PART and text in value) for text in wanted for value in sent)


def _bare(text: str) -> str:
    return words.fold(text.casefold()).replace(" ", "")


def _says_delete(url: str, press: Press) -> bool:
    """As do /items/7/delete and ?remove_item=7, but not /products/trash-can or a search for "remove"."""
    parts = urlsplit(url)
    segments = path_of(parts._replace(query="").geturl()).split("/")
    query = parse_qsl(parts.query)
    names = [*segments, *(name for name, _ in query)]
    names += [value for name, value in query if name.lower() in ("action", "do", "op", "cmd")]
    has_record = any(map(is_id, [*segments, *(value for _, value in query)]))
    is_command = words.DESTRUCTIVE.starts if press.hazard is Hazard.DESTRUCTIVE else words.DELETING.starts
    return any(map(words.DELETING.equal, names)) or (any(map(is_command, names)) and (has_record or press.is_final))
