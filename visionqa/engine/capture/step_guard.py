"""Keeps written steps from paying, ordering, deleting or sending personal details, and notes what they would have."""

from urllib.parse import urlsplit

from visionqa.engine.browser.interface import Listener, Target
from visionqa.engine.browser.network import Request, Stop
from visionqa.engine.capture.tries.holding import INCIDENTAL_KINDS, NO_ANSWER, as_sent, is_needed
from visionqa.engine.capture.visit import Visit
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import matches, template
from visionqa.engine.controls.commitments import Press, carries, commitment, is_routine, meaning_of
from visionqa.engine.controls.forms import Form, find_forms, is_personal
from visionqa.engine.controls.tree import INPUTS, Element, Observation, Role
from visionqa.engine.controls.writes import READING, describe
from visionqa.engine.geometry import Box
from visionqa.engine.measure.artifacts import Held, Walked


class StepGuard(Listener):
    def __init__(self, visit: Visit, control: Walked | None = None) -> None:
        """What was held in the `control` is held here too, whatever the variation has renamed."""
        self.visit, self.control, self.walked = visit, control, Walked()
        self._step = 0
        self._press: Press | None = None  # None until a step has acted on this document
        self._is_answered = False  # its request was held or allowed
        self._is_allowed = False
        self._details: set[str] = set()
        self._errors_before = 0

    def install(self) -> None:
        self.visit.tab.page.listeners.append(self)
        self.visit.tab.interceptor.rules.append(self._rule)

    def lift(self) -> None:
        rules = self.visit.tab.interceptor.rules
        rules[:] = [rule for rule in rules if rule != self._rule]

    def arrived(self, url: str, *, is_html: bool) -> None:
        self._press = None

    def begin(self, number: int) -> None:
        self._step = number

    def going(self) -> None:
        self._mean(Press())

    async def pressing(self, target: Target) -> None:
        element, form = await self._identify(target)
        is_button = form is not None and element in form.buttons
        self._mean(Press() if element.type in INPUTS else meaning_of(element, form if is_button else None))

    async def typing(self, target: Target, text: str) -> None:
        element, form = await self._identify(target)
        element.value = text.strip()
        only_looks = form is not None and is_routine(form, form.button_label)
        if is_personal(element) and not only_looks:
            self._details.add(element.value)
        self._mean(meaning_of(element, form or Form([element])) if "\n" in text else Press(is_routine=only_looks))

    async def keying(self, focused: Target | None, key: str) -> None:
        """Enter and Space press what has the focus, and Enter in a field sends its form."""
        if focused is None or key not in ("Enter", "Space", "Delete"):
            return self._mean(Press())
        element, form = await self._identify(focused)
        if key == "Enter" and element.type in INPUTS:
            return self._mean(meaning_of(element, form or Form([element])))
        return await self.pressing(focused)

    def forgive_errors(self) -> None:
        """The page cannot be blamed for the failure of a request that we held back."""
        errors, start = self.visit.errors, self._errors_before
        if self.walked.held:
            errors[start:] = [error for error in errors[start:] if not NO_ANSWER.search(error.message)]
        self._errors_before = len(errors)

    @property
    def to_blame(self) -> Held | None:
        """The held request that explains a failing step. One that the control got past explains nothing."""
        harmless = {one.target for one in self.control.held} if self.control else set()
        held = [one for one in self.walked.held if one.target not in harmless]
        return max(reversed(held), key=lambda one: one.is_telling, default=None)

    def _mean(self, press: Press) -> None:
        inherited = self.control.presses.get(self._step) if self.control else None
        # "Delete" may ask first, and "Pay" may take a moment, so such a press outlasts the next.
        pending = self._press if self._press and self._press.is_final and not self._is_answered else None
        if not (press.is_final or press.is_routine):
            press = inherited or (None if press.hazard else pending) or press
        self._press, self._is_answered, self._is_allowed = press, False, False
        if press.hazard:
            self.walked.presses[self._step] = press

    def _rule(self, request: Request) -> Stop | None:
        if not (self._press or self._details) or request.method == "OPTIONS" or is_needed(request):
            return None
        if matches(request.url, self.visit.site.allow_requests):
            self._is_answered = self._is_allowed = True
            return None
        if self._is_allowed and request.method in READING:  # such as the page that thanks the visitor
            return None
        host = urlsplit(request.url).hostname
        is_own = self.visit.tab.site.has_host(host)
        target = f"{request.method} {'' if is_own else host}{template(request.url)}"
        in_control = {(one.step, one.target): one.hazard for one in self.control.held} if self.control else {}
        if not (hazard := self._hazard(request, self._press) or in_control.get((self._step, target))):
            return None
        is_telling = request.kind not in INCIDENTAL_KINDS and not self.visit.is_tracking(request)
        # Another site's request may be an advert's, which comes on one load and not on the next.
        is_telling &= is_own or request.navigates or bool(self._hazard(request, Press()))
        self._is_answered |= is_telling
        said = describe(request.method, request.url)
        self.walked.held.append(Held(step=self._step, said=said, target=target, hazard=hazard, is_telling=is_telling))
        return Stop.ABORT

    def _hazard(self, request: Request, press: Press | None) -> Hazard | None:
        """What a page requests as it loads is its own affair, unless it passes on what an earlier one was told."""
        has_details = carries([value or "" for value in as_sent(request).fields.values()], self._details)
        if not (press or has_details):
            return None
        sent = request.method, request.url, request.body
        return commitment(*sent, navigates=request.navigates, press=press or Press(), has_details=has_details)

    async def _identify(self, target: Target) -> tuple[Element, Form | None]:
        tree = await self.visit.probe.tree()
        seen = Observation(self.visit.tab.page.url, tree["title"], Element.of(tree["root"]), 0, 0)
        ids, text = await self.visit.probe.controls_at(target)
        around = filter(None, map(seen.find, ids))
        unlisted = Element("", Role.BUTTON, Box(0, 0, 0, 0), text=text)
        element = next((one for one in around if one.clickable), unlisted)
        return element, find_forms(seen).get(element)
