"""Like pages that were not opened: requests each for dead links and server errors, and says what was sampled."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from urllib.parse import urlsplit

from crawls.explore.atlas import Atlas
from crawls.explore.casebook import Casebook
from crawls.explore.effects import Outcome
from crawls.explore.faults import DEAD, http_fault
from crawls.explore.ports import Answer, Browser, Sample, Unreached
from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Action, Verb

BATCH = 40
MOST_LISTED = 10  # defects for one kind of page; its sample counts them all
TOO_MANY_REQUESTS = 429
# A link of a kind that came to this is no plain link to a page.
NOT_PAGES = (Outcome.WITHHELD, Outcome.LEFT_APP, Outcome.NO_EFFECT, Outcome.FAILED, Outcome.DENIED)


def request_the_rest(atlas: Atlas, browser: Browser, casebook: Casebook, pause: Callable[[], None]) -> None:
    """`pause` is called between batches, to save what is known and to stop at a limit."""
    for kind, hrefs in atlas.passed_over().items():
        due = sorted(href for href in hrefs if href not in atlas.answers and _is_requestable(atlas, href))
        listed = sum(_fails(atlas.answers.get(href, 0)) for href in hrefs)
        for batch in _batches(due):
            pause()
            for href, answer in zip(batch, browser.request(batch), strict=True):
                atlas.answers[href] = status = _status(href, answer)
                if _fails(status) and (listed := listed + 1) <= MOST_LISTED:
                    _report(atlas, casebook, href, status)
                if answer.status == TOO_MANY_REQUESTS:
                    casebook.gaps.append(Unreached(atlas.linked[href][0].number, kind, "the server asked for a rest"))
                    return
        if due and not any(atlas.answers[href] for href in due):
            casebook.remark(f"No page like {kind} gave an answer of its own when it was only requested.")


def samples(atlas: Atlas) -> list[Sample]:
    opened = Counter(atlas.families.kind_of_page(href) for href in atlas.linked if atlas.was_opened(href))
    found = []
    for kind, hrefs in atlas.passed_over().items():
        statuses = [status for href in hrefs if (status := atlas.answers.get(href))]
        found.append(Sample(kind, opened[kind] + len(hrefs), opened[kind], len(statuses), sum(map(_fails, statuses))))
    return sorted(found, key=lambda sample: -sample.found)


def _is_requestable(atlas: Atlas, href: str) -> bool:
    """A server never sees a route in the fragment."""
    return "#" not in href and not any(landing in NOT_PAGES for landing in atlas.landings(href))


def _batches(hrefs: list[str]) -> list[list[str]]:
    origins = [list(alike) for _, alike in groupby(hrefs, key=lambda href: urlsplit(href)[:2])]
    return [alike[start : start + BATCH] for alike in origins for start in range(0, len(alike), BATCH)]


def _status(href: str, answer: Answer) -> int:
    """0 where the answer says nothing about the page."""
    asks_to_sign_in = answer.url != href and words.SIGN_IN.within(urlsplit(answer.url).path)
    return answer.status if (answer.status < 400 and not asks_to_sign_in) or _fails(answer.status) else 0


def _fails(status: int) -> bool:
    return status in DEAD or status >= 500


def _report(atlas: Atlas, casebook: Casebook, href: str, status: int) -> None:
    screen, label = atlas.linked[href]
    if casebook.is_new(screen, http_fault("GET", href, status)):  # or the pages that were opened have told of it
        place = urlsplit(href)._replace(scheme="", netloc="").geturl()
        step = str(Action(Verb.OPEN, text=href, label=label))
        casebook.defect(screen, http_fault("GET", href, status, place), None, [step])
