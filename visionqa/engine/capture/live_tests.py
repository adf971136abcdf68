"""Makes sure that a preview's control was not itself given a variation by a test that is live."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic import BaseModel

from visionqa.engine.capture.visit import Course, Visit
from visionqa.engine.errors import BrowserError

SHORTEST_UNIQUE_ID = 5  # VWO numbers each test's variations from 1
FORCING = "Force the original with `control_url` or `control_cookies`"


class Enrolment(BaseModel):
    """What live tests gave one arm's visitor."""

    variations: dict[str, str] = {}  # by test, and without those in which it has the original
    cookies: dict[str, str] = {}  # the digest of each, since some are credentials

    @classmethod
    async def of(cls, visit: Visit) -> "Enrolment":
        return cls(
            variations=await visit.probe.live_variations(),
            cookies={cookie["name"]: digest(cookie["value"]) for cookie in await visit.tab.page.cookies()},
        )


def digest(value: str) -> str:
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()


def compare(control: Enrolment, control_course: Course, preview: Enrolment, preview_course: Course) -> list[str]:
    """Raises if the control is not the original. Returns what could not be told, in words."""
    differing = [test for test, given in preview.variations.items() if control.variations.get(test) != given]
    for test, given in control.variations.items():
        is_shared = differing and preview.variations.get(test) == given  # as a change that every visitor gets is
        if not is_shared and not _forces(control_course, test, given):
            raise BrowserError(
                f"The control was given variation {given} of {test}, so it is not the original page. "
                f"{FORCING}, and check that the platform allows forcing."
            )
    doubts = []
    if len(differing) > 1:
        doubts.append(f"The changes of {' and '.join(differing)} were not told apart: the control is in none of them.")
    chosen = [name for name in preview_course.cookies if name in control.cookies and name not in control_course.cookies]
    if chosen and all(control.cookies.get(name) == digest(value) for name, value in preview_course.cookies.items()):
        raise BrowserError(f"The site gave the control this variation's cookie, {chosen[0]}. {FORCING}.")
    return doubts + [
        f"The site chose the control's cookie {name}, which was taken to mean the original." for name in chosen
    ]


def _forces(course: Course, test: str, variation: str) -> bool:
    """A team may choose any variation to compare with."""
    if (test.partition(" test ")[2], variation) in parse_qsl(urlsplit(course.url).query):  # as GrowthBook is forced
        return True
    numbers = re.findall(r"\d+", f"{unquote(urlsplit(course.url).query)} {course.cookies}")
    return variation in numbers and (len(variation) >= SHORTEST_UNIQUE_ID or test.rpartition(" ")[2] in numbers)
