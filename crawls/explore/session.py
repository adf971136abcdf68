"""Knows whether the crawl is signed in, and notices when it no longer is."""

from crawls.explore.atlas import Screen
from crawls.explore.moves import Move, Position
from crawls.explore.ports import CrawlError
from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Verb
from visionqa.engine.controls.addresses import path_of
from visionqa.engine.controls.forms import Form
from visionqa.engine.controls.tree import Observation

MOST_REFUSALS = 2  # one by the rules and one by the model: more could lock the account
FEW_PAGES = 4
NO_WAY_BACK = "The crawl was interrupted after it had signed up, and has no test account to sign in with again."
DOORSTEP = words.Phrases(
    """password, forgot, forgotten, recover, recovery, privacy, terms, legal, imprint, cookie, cookies, passwort,
    datenschutz, impressum, mot de passe, confidentialité, contraseña, privacidad"""
)


def is_doorstep(seen: Observation) -> bool:
    name = seen.heading or seen.title
    return words.SIGN_IN.within(name) or words.SIGN_UP.within(name) or DOORSTEP.within(name)


class Session:
    LASTING = ("signed_in", "signed_up", "door", "refusals", "_losses_on_opening", "_survives_opening", "_used")

    def __init__(self, has_credentials: bool) -> None:
        self._has_credentials = has_credentials
        self.signed_in = False
        self.signed_up = False
        self.door: Screen | None = None  # where signing in began
        self.seeks_door = False  # the session went with an interrupted crawl's browser
        self.refusals = 0
        self._losses_on_opening = 0
        self._survives_opening = False
        self._used: set[tuple[str, str]] = set()  # the heading and button of each form signed in with

    @property
    def wanted(self) -> bool:
        return self._has_credentials and not self.signed_in and not self.refusals

    @property
    def refused(self) -> bool:
        return self.refusals > 0 and not self.signed_in

    @property
    def locked(self) -> bool:
        return self.refusals >= MOST_REFUSALS

    @property
    def fragile(self) -> bool:
        """The app keeps its session in memory, so loading any address ends it."""
        return self._losses_on_opening >= 2 and not self._survives_opening

    def is_locked_out(self, screens: list[Screen]) -> bool:
        """Nothing was reached but the sign-in and the pages that go with it."""
        pages = [screen for screen in screens if not screen.modal]
        if self.signed_in or self.signed_up or not pages:
            return False
        doors = [page for page in pages if page.signs_in or words.SIGN_IN.starts(page.looks[0].heading)]
        # The few pages that a sign-in links to, whatever their names, are not the app that sent the crawl there.
        was_sent = (
            len(pages) <= FEW_PAGES and pages[0] in doors and words.SIGN_IN.within(path_of(pages[0].looks[0].url))
        )
        return bool(doors) and (was_sent or all(page.signs_in or page.is_doorstep for page in pages))

    def resume(self, at: Position, *, kept: bool) -> None:
        """`at` is where the app opened after an interruption. `kept` says whether its session may have lasted."""
        if self.signed_up and not (kept or self._has_credentials):
            raise CrawlError(NO_WAY_BACK)
        if self.door and not self.refusals and not at.can_sign_out and (at.sign_in or not kept):
            self.signed_in, self.seeks_door = False, True
            self.door.detours = 0

    def follow(self, move: Move, before: Position, after: Position) -> bool:
        """Take note of a step. True if a demand to sign in interrupted it, so that it must be repeated."""
        form = after.sign_in.form if after.sign_in else None
        self.signed_up |= bool(move.form and move.form.signs_up)
        if self.seeks_door and after.can_sign_out:
            self.signed_in, self.seeks_door = True, False
        if move.form and move.form.signs_in:
            self.door, self.seeks_door = self.door or before.screen, False
            self._used.add((move.form.heading, move.form.button_label))
            asks_for_password_next = form and form.passwords and not move.form.passwords
            if after.can_sign_out or not (form or after.seen.away):
                self.signed_in, self.refusals = True, 0
            elif not asks_for_password_next:
                self.signed_in, self.refusals = False, self.refusals + 1
            return False
        if form and self.signed_in and not self._is_familiar(form):
            form = None
        opened = self.signed_in and move.action.verb is Verb.OPEN
        if not form:
            self._survives_opening |= opened and not after.seen.away
            return False
        if not self._has_credentials or self.refusals or _asked_for(move, before, after):
            return False
        self._losses_on_opening += opened
        self.signed_in = False
        return True

    def _is_familiar(self, form: Form) -> bool:
        """Inside the app, another form with a name and a password is for something else, such as a mail server."""
        wording = f"{form.heading} {form.button_label}"
        return (form.heading, form.button_label) in self._used or words.SIGN_IN.within(wording)


def _asked_for(move: Move, before: Position, after: Position) -> bool:
    """A sign-in form is no sign of an ended session where a link led straight to a page that is only that."""
    href = move.action.text if move.action.verb is Verb.OPEN else move.action.element and move.action.element.href
    if not href:
        return after.screen is before.screen
    shown_at = after.screen.looks[0].url if after.screen else ""
    return path_of(href) == path_of(after.seen.url) == path_of(shown_at) and bool(move.control)
