"""The three ways in which a variation reaches a page: injected once it has settled, injected first, or by the site."""

import json
from dataclasses import replace
from typing import Any

from visionqa.engine.browser.interface import Thrown
from visionqa.engine.capture import platforms
from visionqa.engine.capture.spares import Spares
from visionqa.engine.capture.stylesheet import Stylesheet
from visionqa.engine.capture.visit import VARIATION_SCRIPT, Course, Visit
from visionqa.engine.errors import BrowserError
from visionqa.engine.handover import Script, Styles
from visionqa.engine.observed import PageError
from visionqa.engine.trial import Code, Site, Treatment


class Delivery:
    """By the site itself, through a preview URL or a cookie."""

    before_the_page = True  # so nothing can be learnt about the plain page from the variation's load

    def __init__(self, site: Site, treatment: Treatment) -> None:
        self.site, self.treatment = site, treatment
        self.code = Code()
        self.hold_from_ms: float | None = None  # the code's own timers of this length or more do not fire
        self.dropped_css: list[tuple[str, str]] = []
        self.skipped_steps: set[int] = set()  # as the first load found, so that later ones go the same way
        self.measured = Spares()  # the page that was measured at rest, for the tries to go on with

    def course(self, of_control: Course) -> Course:
        url = self.site.forced(of_control.page, self.treatment.url)
        return replace(of_control, url=url, cookies=self.treatment.cookies, live=True)

    async def prepare(self, visit: Visit) -> None:
        """Before the first page is opened."""

    async def deliver(self, visit: Visit) -> None:
        """On each document, once it is ready."""

    async def check_selectors(self, visit: Visit) -> None:
        selectors = [claim.query for claim in self.treatment.expect]
        answers = await visit.probe.supports([[one] for one in selectors])
        for selector, valid in zip(selectors, answers, strict=True):
            if not valid:
                raise BrowserError(f"`expect` has the selector {selector}, which is not valid CSS.")


class NoDelivery(Delivery):
    """The control, loaded as a variation is."""

    before_the_page = False

    def __init__(self, site: Site) -> None:
        super().__init__(site, Treatment())

    def course(self, of_control: Course) -> Course:
        return of_control


class SettledInjection(Delivery):
    before_the_page = False

    def __init__(self, site: Site, treatment: Treatment) -> None:
        super().__init__(site, treatment)
        self.code = site.with_shared_code(treatment.code)
        self.sheet = Stylesheet.parse(self.code.css)
        self.script = Script(self.code.js, site)

    def course(self, of_control: Course) -> Course:
        return of_control

    async def deliver(self, visit: Visit) -> None:
        self.dropped_css = await self.sheet.dropped(visit.probe)
        await visit.probe.apply_css(self._options())
        for helpers in self._helpers():
            await visit.run_script(helpers)
        await self.run_script(visit)

    async def run_script(self, visit: Visit) -> None:
        if self.code.js and (thrown := await visit.run_script(self._calling("__visionqa.run("))):
            self._note_syntax_error(visit, thrown)  # what the code throws as it runs, it throws in a promise

    def _helpers(self) -> list[str]:
        return list(filter(None, [self.script.helper, platforms.helpers(self.site.platform)]))

    def _calling(self, opening: str) -> str:
        return f"{opening}{self.script.function})\n//# sourceURL={VARIATION_SCRIPT}"

    def _options(self) -> dict[str, Any]:
        imports, rules = Styles.of(self.code.css)
        return {"css": rules, "imports": imports, "js": self.code.js, "holdFromMs": self.hold_from_ms}

    def _note_syntax_error(self, visit: Visit, thrown: Thrown) -> None:
        visit.errors.append(PageError(thrown.message, min(thrown.places[-1][1], self.code.js.count("\n") + 1)))


class EarlyInjection(SettledInjection):
    before_the_page = True

    async def prepare(self, visit: Visit) -> None:
        thrown = await visit.run_script(self._calling("void ("))
        if thrown:
            self._note_syntax_error(visit, thrown)
        opening = f"window.__visionqa?.atStart({json.dumps(self._options())}, "
        visit.patient, visit.tab.interceptor.marks_documents = False, True
        for source in (*self._helpers(), f"{opening}() => {{}})" if thrown else self._calling(opening)):
            await visit.tab.page.add_script(source)

    async def deliver(self, visit: Visit) -> None:
        self.dropped_css = await self.sheet.dropped(visit.probe)


def delivery_for(site: Site, treatment: Treatment) -> Delivery:
    kind = Delivery if treatment.is_preview else EarlyInjection if site.early else SettledInjection
    return kind(site, treatment)
