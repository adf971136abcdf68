"""Loads a page again until it is the page that it should be: a passing failure must not be measured as part of it."""

from collections.abc import Awaitable, Callable
from typing import TypeVar
from urllib.parse import urlsplit

from visionqa.engine.browser.network import may_pass
from visionqa.engine.browser.traffic import ENDLESS_TYPES
from visionqa.engine.capture.visit import Course, Visit, visiting
from visionqa.engine.errors import BrowserError, BrowserLost, Crashed, PageRefused, TabKilled
from visionqa.engine.measure.tracking import is_analytics
from visionqa.engine.observed import Exchange, masked, shape
from visionqa.engine.trial import Site

T = TypeVar("T")
Outcomes = dict[str, str]  # for each request, why it failed; empty if it was answered

MOST_LOADS = 3
UNANSWERED = "no answer in time"


def request_name(exchange: Exchange) -> str:
    query = urlsplit(exchange.url).query
    return f"{exchange.method} {shape(exchange.url)}{'?' * bool(query)}{masked(query)}"


def outcomes_of(visit: Visit) -> Outcomes:
    """A request that is made again is known by how it last ended. Those that we stopped say nothing of the site."""
    outcomes, blocked, unanswered = {}, set(visit.tab.blocked), visit.traffic.unanswered
    for exchange in visit.traffic.exchanges:
        if exchange.kind in ENDLESS_TYPES or exchange.url in blocked or is_analytics(exchange):
            continue
        if exchange.failure or exchange.status:
            outcomes[request_name(exchange)] = exchange.failure
        elif not exchange.finished and shape(exchange.url) in unanswered:
            outcomes[request_name(exchange)] = UNANSWERED
    return outcomes


def doubts_of_control(now: Outcomes, earlier: Outcomes | None) -> list[str]:
    """Failures that the next load may not have. One that the last load had too is part of the page."""
    passing = [name for name, why in now.items() if _may_pass(why)]
    return [name for name in passing if earlier is None or earlier.get(name) == ""]


def differences(now: Outcomes, earlier: Outcomes | None, control: Outcomes) -> list[str]:
    """What the control went without is withheld from later loads, or is endless, and so is not compared."""
    unlike = [name for name in now if control.get(name, UNANSWERED) != UNANSWERED]
    unlike = [name for name in unlike if bool(now[name]) != bool(control[name])]
    # A write that is refused each time was spoilt by the variation, which a check then reports.
    return [name for name in unlike if name.startswith("GET ") or not now[name] or not (earlier or {}).get(name)]


async def on_same_page(
    site: Site,
    course: Course,
    stalled: set[str],
    control: Outcomes | None,
    work: Callable[[Visit], Awaitable[T]],
    *,
    loaded: Visit | None = None,
    keep: Callable[[Visit], Awaitable[None]] | None = None,
) -> T:
    """Does `work` in a visit whose requests end as in `control` or, for the control itself, as they always do.

    A `loaded` one is tried first. `keep` is offered the one that did the work, which stays open if it is then paused.
    """
    earlier, doubts, now = None, [], {}
    for loads_left in reversed(range(MOST_LOADS)):
        async with visiting(site, course, stalled, loaded) as visit:
            loaded = None
            try:
                result: T | BrowserError = await work(visit)
            except (Crashed, TabKilled):
                if loads_left:
                    continue
                raise
            except (BrowserLost, PageRefused):
                raise
            except BrowserError as error:
                if not visit.has_opened:
                    raise  # opening has had its own tries
                result = error
            now = outcomes_of(visit)
            doubts = doubts_of_control(now, earlier) if control is None else differences(now, earlier, control)
            if not doubts:
                if isinstance(result, BrowserError):
                    raise result
                if keep:
                    await keep(visit)
                return result
        earlier = now
    name = doubts[0]
    raise BrowserError(
        f"The site did not serve the same page on each load: {name.partition('?')[0]} gave "
        f"{now[name] or (control or {})[name]} on one, and was answered on another. Try again when it is steady."
    )


def _may_pass(why: str) -> bool:
    status = why.removeprefix("HTTP ")
    return may_pass(int(status)) if status.isdecimal() else why not in ("", UNANSWERED)
