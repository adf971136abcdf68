"""Takes an experiment's steps in one arm."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from visionqa.engine.browser.interface import Target
from visionqa.engine.capture.step_guard import StepGuard
from visionqa.engine.capture.visit import FIRST_MS, Visit
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.errors import BrowserError, BrowserLost, Crashed, Hung, Navigated, PageRefused
from visionqa.engine.steps import Step, with_last_checkpoint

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
) -> None:
    """Starts from a page that is holding still, and `at_checkpoint` may leave it so. Ends after `checkpoints`."""
    visit, walked = guard.visit, guard.walked
    guard.install()
    for number, step in enumerate(with_last_checkpoint(visit.site.steps), 1):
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
    else:
        target = await _find(visit, number, step)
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
