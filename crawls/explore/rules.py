"""The first layer: rules that propose the next action, each with its confidence."""

from collections.abc import Callable
from dataclasses import replace

from crawls.explore import travel
from crawls.explore.atlas import Atlas, Control, Screen
from crawls.explore.controls import Offer, Use
from crawls.explore.effects import Outcome
from crawls.explore.moves import Move, Position
from crawls.explore.ports import Driver, Unreached
from crawls.explore.session import Session
from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.forms import Persona

UNSURE = 50
MOST_DETOURS = 15
MOST_MISSES = 3
MOST_SCROLLS = 10  # a feed never ends
MOST_REPEATS = 3  # of a step that a demand to sign in interrupts
NOT_FOLLOWED = (Outcome.FAILED, Outcome.NEW_TAB, Outcome.NO_EFFECT)  # such a link is opened by its address next


class Rules:
    LASTING = ("_gone",)

    def __init__(self, atlas: Atlas, session: Session, driver: Driver, persona: Persona | None) -> None:
        self._atlas, self._session, self._driver, self._persona = atlas, session, driver, persona
        self._filled: set[tuple[str, ...]] = set()
        self._dismissals: set[str] = set()  # tried on the dialog that is open now
        self._returns = 0  # tries at getting back into the app
        self._interrupted: Control | None = None
        self._gone: list[Control] = []

    def propose(self, at: Position) -> Move | None:
        """The best safe move, or None if nothing that can be reached is left to try."""
        if urgent := self._come_back(at) or self._dismiss(at) or self._sign_in(at) or self._find_sign_in(at):
            return urgent
        move = self._repeat(at) or self._finish_form_or_dialog(at) or self._follow(at) or self._try(at)
        move = move or self._go(at, self._worth_a_visit, "which has something left to try")
        return replace(move, confidence=UNSURE) if move and at.screen and at.screen.doubt else move

    def learn(self, move: Move, before: Position, after: Position, outcome: Outcome, interrupted: bool) -> None:
        self._returns = self._returns + 1 if before.seen.away and after.seen.away else 0
        if after.screen is not before.screen or not move.prepares:
            self._filled.clear()
        elif move.prepares:
            self._filled.add(_field_key(move.action))
        if after.screen is not before.screen or after.seen.url != before.seen.url:
            self._dismissals.clear()
        elif before.seen.modal:
            self._dismissals.add(str(move.action))
        if move.seeks:
            move.seeks.misses += 1
        if move.goal and not move.prepares:
            move.goal.detours += 1
        delayed = interrupted or (after.screen is not before.screen and after.screen and after.screen.uninvited)
        if move.leg and after.screen is not move.leg.to and not delayed:
            travel.forget(self._atlas, before.screen, move.leg, after.screen)
        if move.control:
            self._tried(move.control, before, after, outcome, interrupted)

    def unreached(self) -> list[Unreached]:
        left = {control: "its screen could not be reached again" for s in self.stranded() for control in self._left(s)}
        left |= {
            link: "it is in a menu that did not open" for link in self._atlas.links.values() if self._atlas.wanted(link)
        }
        left |= dict.fromkeys(self._gone, "it was no longer on its screen")
        return [Unreached(control.screen.number, control.label, reason) for control, reason in left.items()]

    def untried(self) -> list[Unreached]:
        """For a crawl that stopped early."""
        controls = [*self._atlas.links.values(), *(c for screen in self._atlas.screens for c in self._left(screen))]
        wanted = (c for c in dict.fromkeys(controls) if self._atlas.wanted(c) and c.use is not Use.SCROLL)
        return [Unreached(control.screen.number, control.label, "the crawl stopped first") for control in wanted]

    def stranded(self) -> list[Screen]:
        """Screens with something left. A dialog or a sign-in that does not come again is no loss."""
        lasting = (screen for screen in self._atlas.screens if not (screen.modal or screen.signs_in))
        return [screen for screen in lasting if any(not control.last for control in self._left(screen))]

    @property
    def _can_open(self) -> bool:
        return self._driver.addressable and not self._session.fragile

    def _left(self, screen: Screen) -> list[Control]:
        untried = self._atlas.untried(screen)
        return [control for control in untried if not (control.href and self._can_open)]

    def _come_back(self, at: Position) -> Move | None:
        if at.screen or self._can_open or self._returns > 2:
            return None
        return Move(Action(Verb.RESTART if self._returns else Verb.BACK), 90, "Return to the app")

    def _dismiss(self, at: Position) -> Move | None:
        if not at.screen or not at.screen.uninvited:
            return None
        safe = [offer for offer in at.offers.values() if offer.use is Use.PRESS and not offer.hazard and not offer.form]
        declining = [offer.action for offer in safe if offer.dismisses]
        agreeing = [offer.action for offer in safe if words.AGREE.starts(offer.element.label)]
        actions = (*declining, *agreeing, Action(Verb.KEY, text="Escape"))
        action = next((action for action in actions if str(action) not in self._dismissals), None)
        is_sign_in = at.sign_in and self._session.wanted
        return Move(action, 90, "Dismiss a dialog that is in the way") if action and not is_sign_in else None

    def _sign_in(self, at: Position) -> Move | None:
        offer = at.sign_in
        return self._use(offer, 95, "Sign in with the test account") if offer and self._session.wanted else None

    def _find_sign_in(self, at: Position) -> Move | None:
        """Each address is opened once, so what a visitor is refused or not shown would otherwise be lost."""
        if self._session.seeks_door and (move := self._go(at, self._is_door, "to sign in again")):
            return move
        if not (self._session.wanted and at.screen):
            return None
        for control in self._atlas.untried(at.screen):
            offer = at.offers.get(control.key)
            if offer and not (offer.hazard or offer.form or control.tries) and words.SIGN_IN.starts(control.label):
                return Move(offer.action, 90, "Look for the sign-in form", control=control)
        return None

    def _repeat(self, at: Position) -> Move | None:
        control = self._interrupted
        if control and self._atlas.wanted(control) and control.href and self._can_open:
            return self._open(at, control, "Repeat what the sign-in interrupted")
        return None

    def _finish_form_or_dialog(self, at: Position) -> Move | None:
        return self._try(at) if at.seen.modal or self._filled else None

    def _follow(self, at: Position) -> Move | None:
        link = self._atlas.next_link(at.offers) if self._can_open else None
        return self._open(at, link, "Follow a link to an address not yet seen") if link else None

    def _open(self, at: Position, link: Control, reason: str) -> Move:
        offer = at.offers.get(link.key)
        clickable = offer and not offer.hazard and not link.tries
        action = offer.action if offer and clickable else Action(Verb.OPEN, text=link.href, label=link.label)
        return Move(action, 90, reason, control=link)

    def _try(self, at: Position) -> Move | None:
        if not at.screen or (at.screen.signs_in and self._session.signed_in):
            return None

        def urgency(control: Control) -> tuple[bool, ...]:
            return control.last, control.key not in at.offers, control.use is Use.SCROLL, control.opener is None

        for control in sorted(self._left(at.screen), key=urgency):
            offer = at.offers.get(control.key)
            if offer and not offer.hazard:
                reason = "Scroll to look for more" if control.use is Use.SCROLL else "Use a control not yet tried"
                move = self._use(offer, 80 if control.use is Use.SCROLL else 85, reason)
                return move if move.prepares else replace(move, control=control)
            if not offer and (seeking := self._seek(at, control)):
                return seeking
            control.done = True
            if control.use is not Use.SCROLL and not control.last:
                self._gone.append(control)
        return None

    def _seek(self, at: Position, control: Control) -> Move | None:
        """Bring back a control that the screen had: open its menu, or load the page again."""
        reason = f"Bring back “{control.label}”"
        opener, depth = control.opener, 0
        while opener and opener.key not in at.offers and depth < MOST_MISSES:
            opener, depth = opener.opener, depth + 1
        offer = at.offers.get(opener.key) if opener else None
        if offer and not offer.hazard and not offer.may_write:
            if control.misses >= (MOST_SCROLLS if offer.use is Use.SCROLL else MOST_MISSES):
                return None
            move = self._use(offer, 80, reason)
            return move if move.prepares else replace(move, seeks=control)
        if self._can_open and not control.misses and not at.seen.modal and control.use is not Use.SCROLL:
            return Move(Action(Verb.OPEN, text=control.url), 80, reason, seeks=control)
        return None

    def _go(self, at: Position, is_goal: Callable[[Screen], bool], why: str) -> Move | None:
        while found := travel.first_leg(self._atlas, at.screen, is_goal, can_open=self._can_open):
            leg, goal = found
            reason = f"Go back to screen {goal.number}, {why}"
            if isinstance(leg.way, Verb):
                action = Action(leg.way, text=leg.to.address if leg.way is Verb.OPEN else "")
                return Move(action, 85, reason, leg=leg, goal=goal)
            offer = at.offers.get(leg.way.key)
            if offer and not offer.hazard:
                leg.way.misses = 0
                move = self._use(offer, 85, reason)
                return replace(move, goal=goal, leg=None if move.prepares else leg)
            if not offer and (seeking := self._seek(at, leg.way)):
                return replace(seeking, goal=goal)
            travel.forget(self._atlas, at.screen, leg, None)
        return None

    def _is_door(self, screen: Screen) -> bool:
        return screen is self._session.door and screen.detours < MOST_DETOURS

    def _worth_a_visit(self, screen: Screen) -> bool:
        if screen.uninvited or (screen.signs_in and self._session.signed_in) or screen.detours >= MOST_DETOURS:
            return False
        return bool(screen.doubt) or any(not control.last for control in self._left(screen))

    def _use(self, offer: Offer, confidence: int, reason: str) -> Move:
        for action in offer.preparation(self._persona):
            if _field_key(action) not in self._filled:
                signs_in = offer.form is not None and offer.form.signs_in
                return Move(action, confidence, reason if signs_in else "Fill in a field by its type", prepares=True)
        return Move(offer.action, confidence, reason, form=offer.form)

    def _tried(self, control: Control, before: Position, after: Position, outcome: Outcome, interrupted: bool) -> None:
        control.tries += 1
        if before.screen:
            before.screen.detours = 0
        if interrupted and control.tries < MOST_REPEATS:
            self._interrupted = control
        elif control.use is Use.SCROLL:
            control.done = outcome is Outcome.NO_EFFECT or control.tries >= MOST_SCROLLS
        elif not (control.href and outcome in NOT_FOLLOWED and control.tries == 1):
            control.done = True
            self._atlas.landed(control, after.screen.number if after.screen else outcome)


def _field_key(action: Action) -> tuple[str, ...]:
    """Radio buttons of one group have the same, so only one of them is chosen."""
    element = action.element
    if element is None:
        return ()
    name = element.resource_id or element.description
    return (element.shape, name or str(element.bounds.x), "" if name else element.id)
