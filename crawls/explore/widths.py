"""Goes back to each kind of screen to sweep it across widths, and to check its menus while they are open."""

from collections.abc import Callable

from crawls.explore.atlas import Atlas, Screen
from crawls.explore.casebook import Casebook
from crawls.explore.controls import Offer, Use, offers
from crawls.explore.ports import Browser, SweptScreen, Unreached
from crawls.sweep import menus
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.addresses import path_of
from visionqa.engine.controls.safety import Safety
from visionqa.engine.controls.tree import Observation
from visionqa.engine.errors import PageRefused
from visionqa.engine.findings import Defect

PHONE = 375
MOST_MENUS = 3  # of one screen at one width
UNFITTED = "A page with no viewport meta tag is drawn on a phone as on a desktop, so it was swept only from {} px up."


class Widths:
    def __init__(self, atlas: Atlas, browser: Browser, safety: Safety, casebook: Casebook) -> None:
        self._atlas, self._browser, self._safety, self._casebook = atlas, browser, safety, casebook

    def sweep(self, pause: Callable[[], None], *, can_open: bool) -> None:
        """`pause` is called between screens, to save what is known and to stop at a limit."""
        unswept = 0
        for screen in self._atlas.screens:
            if screen.modal or screen.is_swept:
                continue
            pause()
            screen.is_swept = True
            is_first = screen is self._atlas.entry
            opening = Action(Verb.OPEN, text=screen.address) if can_open and screen.address else Action(Verb.RESTART)
            if not (opening.text or is_first) or not self._sweep(screen, opening):
                unswept += 1
            self._browser.set_width(None)
        if unswept:
            self._casebook.remark(f"Screens that no address opens by itself were not swept across widths: {unswept}.")

    def _sweep(self, screen: Screen, opening: Action) -> bool:
        wide = self._open(opening)
        if wide.away or path_of(wide.url) not in {path_of(look.url) for look in screen.looks} | {path_of(opening.text)}:
            return False
        swept = self._browser.sweep()
        if swept is None:
            self._casebook.gaps.append(Unreached(screen.number, wide.url, "it could not be swept across widths"))
            return True
        for defect, screenshot in swept.findings:
            self._casebook.defect(screen, defect, screenshot, [_resizing(defect.viewport.partition("x")[0])])
        if not swept.fits_phones:
            self._casebook.remark(UNFITTED.format(swept.narrowest))
        if swept.has_more:
            self._casebook.remark(f"Screen {screen.number} may have more faults across widths than are listed.")
        # A menu that every screen shares is opened on the first.
        if (frame := menus.frame_of(wide)) not in self._atlas.menus:
            self._atlas.menus.add(frame)
            for width in (None, PHONE) if swept.fits_phones else (None,):
                self._open_menus(screen, opening, wide, width)
        self._casebook.write(SweptScreen(screen.number))
        return True

    def _open(self, opening: Action) -> Observation:
        self._browser.perform(opening)
        return self._browser.observe()

    def _open_menus(self, screen: Screen, opening: Action, wide: Observation, width: int | None) -> None:
        self._browser.set_width(width)
        for _ in range(MOST_MENUS):
            closed = self._open(opening) if width or self._openers(wide, wide, width) else wide
            offer = next(iter(self._openers(closed, wide, width)), None)
            if offer is None:
                return
            self._atlas.menus.add((width, offer.key))
            effect = self._browser.perform(offer.action)
            opened = self._browser.observe()
            steps = [*([_resizing(width)] if width else []), str(offer.action)]
            if opened.url != closed.url or effect.outcome:
                continue
            found = menus.faults(
                offer.element, closed, opened, wide, is_unhindered=not (effect.is_hobbled or effect.held)
            )
            for defect, screenshot in [(one, self._browser.screenshot()) for one in found] or self._audit(
                closed, opened
            ):
                self._casebook.defect(screen, menus.in_state(defect, offer.element, opened), screenshot, steps)

    def _openers(self, seen: Observation, wide: Observation, width: int | None) -> list[Offer]:
        safe = (
            one for one in offers(seen, self._safety).values() if one.use is Use.PRESS and not (one.hazard or one.form)
        )
        untried = [
            one for one in safe if (width, one.key) not in self._atlas.menus and menus.may_open(one.element, seen)
        ]
        return sorted(untried, key=lambda one: not menus.is_new(one.element, wide))

    def _audit(self, closed: Observation, opened: Observation) -> list[tuple[Defect, bytes | None]]:
        """Only of what the menu brought, since it is meant to cover the rest."""
        if not (brought := menus.brought(closed, opened)):
            return []
        try:
            defects, screenshot = self._browser.audit() or ([], None)
        except PageRefused:
            return []
        first_of_type = {defect.type: defect for defect in reversed(defects) if menus.is_about(defect, brought)}
        return [(defect, screenshot) for defect in first_of_type.values()]


def _resizing(width: object) -> str:
    return f"Make the window {width} px wide, and reload"
