"""Takes an experiment's steps in one arm."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from visionqa.engine.browser.interface import Target
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.visit import FIRST_MS, Visit
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.errors import BrowserError, BrowserLost, Crashed, Declined, Hung, Navigated, PageRefused
from visionqa.engine.measure.artifacts import Ancestor
from visionqa.engine.steps import LAST_OWN_CHECKPOINT, Step, with_last_checkpoint

IsGone = Callable[[int, Step], Awaitable[bool]]  # whether a claim says that a step's element need not be there

AFTER_STEP_MS = 1_000  # of the page's clock: enough for a menu to open, and too little for a toast to go
ACTION_SECONDS = 5
DEEDS = {
    Hazard.PAYMENT: "pay or order",
    Hazard.DESTRUCTIVE: "delete",
    Hazard.SIGN_UP: "create an account",
    Hazard.SENDING: "send personal details",
}


class StepFailed(BrowserError):
    def __init__(self, number: int, step: Step, reason: str, *, missing: bool = False) -> None:
        super().__init__(f"Step {number} ({step}) fails in the control: {reason}.")
        self.number, self.step, self.reason, self.missing = number, step, reason, missing


async def walk(
    guard: StepGuard,
    on_new_document: Callable[[], Awaitable[None]],
    at_checkpoint: Callable[[str], Awaitable[None]],
    checkpoints: float = float("inf"),
    *,
    is_gone: IsGone | None = None,
    own: list[Step] | None = None,
) -> None:
    """Starts from a page that is holding still, and `at_checkpoint` may leave it so. Ends after `checkpoints`.

    With `own`, it goes on with those from where the site's steps have ended.
    """
    visit, walked = guard.visit, guard.walked
    steps = with_last_checkpoint(visit.site.steps)
    if own:
        walked.own_from, steps = len(steps) + 1, with_last_checkpoint(own, LAST_OWN_CHECKPOINT)
    else:
        guard.install()
    for number, step in enumerate(steps, walked.own_from or 1):
        if not checkpoints:
            return
        if guard.control and guard.control.ended_at == number:
            walked.ended_at = number
            return
        await visit.release()
        if step.action == "checkpoint":
            checkpoints -= 1
            await at_checkpoint(step.target)
            continue
        if is_gone and _has_element(step) and await is_gone(number, step) and await _is_missing(visit, step):
            walked.skipped[number] = step
            continue
        try:
            await _take(guard, number, step, on_new_document)
        except StepFailed:
            if not (held := guard.to_blame):
                raise
            walked.ended_at = number
            walked.ending = (
                f"The steps end before step {number} ({step}), which cannot be taken: step {held.step} sends "
                f"{held.said}, and that was held back because it seems to {DEEDS[held.hazard]}. To really send it, "
                f"list {urlsplit(held.said.partition(' ')[2]).path} under `allow_requests`."
            )
            return
        finally:
            guard.forgive_errors()


def _has_element(step: Step) -> bool:
    if step.action in ("scroll", "wait"):
        return step.amount is None and not (step.action == "scroll" and step.target in ("top", "bottom"))
    return step.action in ("click", "hover", "type")


async def _is_missing(visit: Visit, step: Step) -> bool:
    try:
        return not await visit.tab.page.find(step.target, ACTION_SECONDS).exists()
    except Declined:  # taking the step will say why
        return False


async def _take(guard: StepGuard, number: int, step: Step, on_new_document: Callable[[], Awaitable[None]]) -> None:
    visit = guard.visit
    visit.renew_patience(1)
    guard.begin(number)
    try:
        try:
            await _perform(guard, number, step)
            await visit.calm(loading=True)
            await visit.wind(visit.clock_ms + AFTER_STEP_MS)
        except Navigated:
            await _arrive(visit, on_new_document)
    except (BrowserLost, Crashed, Hung, PageRefused, StepFailed):
        raise
    except BrowserError as error:
        raise StepFailed(number, step, str(error).rstrip(".")) from error


async def _arrive(visit: Visit, on_new_document: Callable[[], Awaitable[None]]) -> None:
    async def settle() -> None:
        await visit.arrive()
        visit.refuse_error_status(visit.tab.page.url)
        await visit.tidy()

    await visit.through_redirects(settle)
    await on_new_document()
    await visit.wind(visit.clock_ms + AFTER_STEP_MS)


async def _perform(guard: StepGuard, number: int, step: Step) -> None:
    visit = guard.visit
    if step.action == "goto":
        guard.going()
        await visit.open(urljoin(visit.tab.page.url, step.target))
    elif step.action == "wait" and step.amount is not None:
        await visit.wind(visit.clock_ms + step.amount)
    elif step.action == "scroll" and (step.amount is not None or step.target in ("top", "bottom")):
        await visit.probe.scroll_to(step.amount if step.amount is not None else 1e9 * (step.target == "bottom"))
    elif step.action == "press":
        focused = visit.tab.page.find(":focus", ACTION_SECONDS)
        await guard.keying(focused if await focused.exists() else None, step.chord[-1])
        await visit.tab.page.hands.press("+".join(step.chord))
    elif step.action == "leave":
        guard.going()
        await visit.leave_window(step.target.lower())
        visit.hovering = False
    else:
        target = await _find(visit, number, step)
        if guard.control is None:
            guard.walked.met[number] = [Ancestor(**one) for one in await visit.probe.ancestry(target)]
        if step.action == "click":
            await guard.pressing(target)
            await target.click()
            visit.hovering = False
        elif step.action == "hover":
            await target.hover()
            visit.hovering = True
        elif step.action == "scroll":
            await target.scroll_into_view()
        elif step.action == "type":
            if await target.is_password():
                visit.site.passwords_typed.add(step.text)
            await guard.typing(target, step.text)
            await target.type(step.text)


async def _find(visit: Visit, number: int, step: Step) -> Target:
    """The browser's own waiting would not wind the page's clock."""
    target = visit.tab.page.find(step.target, ACTION_SECONDS)
    give_up = time.monotonic() + ACTION_SECONDS
    while not await target.exists():
        if time.monotonic() > give_up:
            raise StepFailed(number, step, "nothing visible matches it", missing=True)
        await visit.wind(visit.clock_ms + FIRST_MS)
        await visit.calm(loading=True)
    with suppress(Navigated):
        await visit.probe.finish_animations()
    return target
