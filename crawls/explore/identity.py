"""Tells whether two observations show the same screen, from structure and controls and never from pixels."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from visionqa.engine.controls.addresses import MANY, Families, path_of, template, without_anchor
from visionqa.engine.controls.tree import INPUTS, Element, Observation, Role
from visionqa.engine.controls.words import fold, generic

# The share of features that two observations must have in common, by how much else they share.
SAME_TEMPLATE = 0.5
SAME_FAMILY = 0.65
SAME_DIALOG = 0.75
SAME_VIEW = 0.95


@dataclass(frozen=True)
class Identity:
    url: str
    modal: bool
    essentials: frozenset[str]  # fields, columns and dialogs: any difference makes another screen
    features: frozenset[str]  # shapes and button labels: most must agree
    heading: str
    is_section: bool  # a control or the fragment names it, so it is a place in the app and not a piece of data
    content: str
    deeper_links: frozenset[str]  # labels of links that lengthen the page's own path

    @classmethod
    def of(cls, seen: Observation) -> "Identity":
        own = [element for element in seen.usable if seen.modal or not element.inside(Role.NAVIGATION)]
        peers = Counter(element.shape for element in seen.usable if element.clickable)
        menu = {e for e in seen.usable if e.clickable and not e.listed and peers[e.shape] < MANY}
        buttons = {generic(e.label) for e in own if e.type is Role.BUTTON and e in menu}
        heading, below = fold(seen.heading), path_of(seen.url) + "/"
        has_route = seen.url.partition("#")[2].isalpha()  # as in #orders; an anchor never changes the heading
        return cls(
            url=seen.url,
            modal=seen.modal is not None,
            essentials=frozenset(filter(None, map(_essential, own))),
            features=frozenset({element.shape for element in own} | buttons),
            heading=generic(heading),
            is_section=bool(heading) and (has_route or any(fold(element.label) == heading for element in menu)),
            content=digest([seen.title, *(element.text for element in own)]),
            deeper_links=frozenset(generic(e.label) for e in own if e.href and path_of(e.href).startswith(below)),
        )

    def likeness(self, other: "Identity", families: Families) -> float:
        """Zero for different screens. Otherwise higher for a closer match."""
        if (self.modal, self.essentials) != (other.modal, other.essentials):
            return 0
        shared = len(self.features & other.features) / (len(self.features | other.features) or 1)
        if self.modal:
            return shared if shared >= SAME_DIALOG else 0
        path, other_path = path_of(self.url), path_of(other.url)
        if template(self.url) == template(other.url):
            return shared + 1 if shared >= self._needed_at_one_template(other) else 0
        if families.kind_of_page(self.url) == families.kind_of_page(other.url):
            return shared if shared >= SAME_FAMILY else 0
        endless = path.startswith(other_path + "/") and self.deeper_links and self.deeper_links == other.deeper_links
        alias = self.content == other.content and len(self.features) > 1
        return shared if shared == 1 and (endless or alias) else 0

    def repeats(self, other: "Identity") -> bool:
        """It would add nothing to what is known of a screen, not even a second address."""
        return self.features == other.features and (self.modal or template(self.url) == template(other.url))

    def _needed_at_one_template(self, other: "Identity") -> float:
        """Under another heading, the same address may show another view, where another address shows other data."""
        if self.heading == other.heading or path_of(self.url) != path_of(other.url):
            return SAME_TEMPLATE
        if self.is_section or other.is_section:
            return math.inf
        return SAME_VIEW if without_anchor(self.url) == without_anchor(other.url) else SAME_TEMPLATE

    def key(self, families: Families) -> str:
        """A name that the next crawl will give the same screen."""
        place = "dialog" if self.modal else families.kind_of_page(self.url)
        marks = sorted(self.essentials | (self.features if self.modal else set()))
        return f"{place[:200]} {digest([self.heading if self.is_section else '', *marks])}"


def digest(texts: Iterable[str]) -> str:
    """Unlike `hash`, the same in every process."""
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:8]


def _essential(element: Element) -> str:
    if element.type is Role.DIALOG:
        return f"dialog {generic(element.resource_id)}"
    if element.type is Role.COLUMN:
        return f"column {generic(fold(element.label)).strip('# ')}"  # a sorted column may gain an arrow or a rank
    if element.type in INPUTS and (element.type is not Role.TOGGLE or element.inside(Role.FORM)):
        return f"{element.type} {generic(element.resource_id or element.description)}"
    return ""
