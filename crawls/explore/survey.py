"""Enters each observation on the map: which screen it is, what it offers, and what is broken on it."""

from crawls.explore.atlas import Atlas, Control, Screen
from crawls.explore.casebook import Casebook
from crawls.explore.controls import Offer, link_offer, offers
from crawls.explore.moves import Move, Position
from crawls.explore.ports import Driver, Unreached
from crawls.explore.session import is_doorstep
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.addresses import without_anchor
from visionqa.engine.controls.safety import Safety
from visionqa.engine.controls.tree import Observation, Role
from visionqa.engine.errors import PageRefused

CANVAS = "The tree does not describe a canvas"
PICTURE = "The tree does not describe an unlabelled picture"


class Survey:
    LASTING = ("opening",)

    def __init__(self, atlas: Atlas, driver: Driver, safety: Safety, casebook: Casebook) -> None:
        self._atlas, self._driver, self._safety, self._casebook = atlas, driver, safety, casebook
        self.opening: list[str] = []  # the first step of every route
        self._loaded = ""  # an address that has been loaded, and whose page no dialog has yet let us see

    def begin(self, seen: Observation) -> Position:
        self.opening = self.opening or [f"Open {seen.url}" if self._driver.addressable else "Open the app"]
        start = Move(Action(Verb.RESTART), 100, "")
        return self.arrive(seen, Position(seen), start, None, [])[0]

    def arrive(
        self, seen: Observation, before: Position, move: Move, origin: Screen | None, steps: list[str]
    ) -> tuple[Position, bool]:
        """Where a move led, and whether that is a new screen."""
        if seen.away:
            return Position(seen), False
        screen, is_new = self._atlas.locate(seen)
        at = Position(seen, screen, offers(seen, self._safety))
        verb = move.action.verb
        loaded = verb in (Verb.OPEN, Verb.RESTART) or without_anchor(seen.url) != without_anchor(before.seen.url)
        if loaded or screen is not before.screen:
            screen.visits += 1
        if loaded:
            self._loaded = seen.url
        if not seen.modal:
            screen.address = screen.address or self._loaded
            self._loaded = ""
        if verb is Verb.RESTART or (self._atlas.entry and self._atlas.entry.uninvited and not seen.modal):
            self._atlas.entry = screen
        retraces = verb in (Verb.BACK, Verb.RESTART) or (verb is Verb.OPEN and not move.control)
        if origin and origin is not screen and (is_new or not retraces):
            origin.add_trail(screen, steps)
        elif is_new and not origin and screen.number > 1:
            self._atlas.screens[0].add_trail(screen, steps)
        if move.control and move.control.href and move.control.screen not in (origin, screen):
            # The link was clicked here, but an earlier screen has it too.
            move.control.screen.add_trail(screen, [str(Action(Verb.OPEN, label=move.control.label))])
        if is_new:
            screen.back = before.screen
            screen.uninvited = screen.modal and (
                verb in (Verb.OPEN, Verb.RESTART) or (loaded and self._driver.addressable)
            )
            screen.signs_in = at.sign_in is not None
            screen.is_doorstep = is_doorstep(seen)
            route = self.opening + self._atlas.routes().get(screen, steps)
            self._casebook.screen(screen, seen, self._driver.screenshot(), route)
        if seen.opaque:
            screen.raise_doubt(CANVAS if seen.opaque.type is Role.CANVAS else PICTURE)
        self._take_stock(at, screen, move.control, None if loaded else before.screen)
        return at, is_new

    def note_exit(self, before: Position, control: Control, after: Position) -> None:
        if before.screen and after.screen and control.key in before.offers:
            before.screen.exits[control] = after.screen
            if control.href or before.offers[control.key].shared:
                control.leads_to = after.screen

    def note_address(self, screen: Screen, url: str, label: str) -> None:
        """An address that a control opened in a new tab is followed like a link."""
        if hazard := self._safety.of_address(url):
            self._casebook.withhold(screen, label, hazard, url)
        else:
            self._atlas.add_link(screen, screen.address, url, label)

    def audit(self, at: Position) -> None:
        if at.screen and not at.seen.blank and self._atlas.needs_audit(at.screen, at.seen.url):
            try:
                measured, why_not = self._driver.audit(), "it could not be measured"
            except PageRefused as refusal:
                measured, why_not = None, str(refusal)
            if measured is None:
                self._casebook.gaps.append(Unreached(at.screen.number, at.seen.url, why_not))
                return
            defects, screenshot = measured
            elsewhere = at.seen.url != at.screen.looks[0].url
            for defect in defects:
                self._casebook.defect(at.screen, defect, screenshot, [f"Open {at.seen.url}"] if elsewhere else [])

    def _take_stock(self, at: Position, screen: Screen, opener: Control | None, before: Screen | None) -> None:
        hidden = list(at.seen.hidden_links)
        if at.seen.modal and not any(offer.dismisses for offer in at.offers.values()):
            hidden += [element for element in at.seen.elements if element.href]  # the dialog may never close
        shown = [offer for offer in at.offers.values() if self._allows(screen, offer)]
        self._atlas.enter(screen, at.seen.url, (o for o in shown if not (o.form and o.form.signs_in)), opener, before)
        for offer in (link_offer(element, self._safety) for element in hidden):
            if self._allows(screen, offer):
                self._atlas.add_link(screen, at.seen.url, offer.element.href, offer.element.name, in_menu=offer.shared)

    def _allows(self, screen: Screen, offer: Offer) -> bool:
        if offer.hazard:
            element = offer.element
            self._casebook.withhold(screen, element.name, offer.hazard, element.href, shared=offer.shared)
        return not offer.hazard
