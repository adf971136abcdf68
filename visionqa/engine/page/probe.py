"""The runtime's calls, as Python sees them. Each notices when the page hangs or navigates away."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, cast

from visionqa.engine import page
from visionqa.engine.browser.interface import Frame, Page, Target
from visionqa.engine.characters import read_json
from visionqa.engine.errors import BrowserError, Declined, Navigated

SHORT_CALL_SECONDS = 8  # such a call takes milliseconds, so a page that keeps it this long is stuck
LONG_CALL_SECONDS = 20  # for one that goes through the whole page, or waits for it as it loads
SECONDS_PER_ELEMENT = 0.0015  # on top of that

Json = dict[str, Any]
Hashes = dict[str, list[int]]  # for each element's key: of its text, its attributes and its children


class Size(TypedDict):
    elements: int
    height: int
    image: str  # the largest
    image_pixels: int


class Arrival(TypedDict):
    empty: bool
    password: bool


class Growth(TypedDict):
    clockMs: float
    grown: bool


async def ask(place: Page | Frame, name: str, argument: Any, seconds: float) -> Any:
    """One call in whichever document is shown. None if that has no runtime, as an error page has not."""
    return read_json(await place.evaluate(page.expression(name, argument, None), seconds))[1]


class Probe:
    def __init__(self, tab: Page) -> None:
        self.page = tab
        self._document: float | None = None
        self._elements = 0

    def follow_navigation(self) -> None:
        self._document = None

    # Arriving

    async def size(self, most_elements: int, *, slow: bool) -> Size | None:
        size: Size | None = await self._call("size", most_elements, slow=slow)
        self._elements = size["elements"] if size else 0
        return size

    async def arrival(self, *, slow: bool = False) -> Arrival:
        return cast(Arrival, await self._call("arrival", slow=slow))

    async def progress(self, *, until_idle: bool, slow: bool = False) -> None:
        await self._call("progress", until_idle, slow=slow)

    async def shows(self, selector: str) -> bool:
        return bool(await self._call("shows", selector))

    async def has_grown(self) -> bool:
        return bool(await self._call("hasGrown"))

    async def tidy(self, *, hide_consent: bool) -> None:
        await self._call("tidy", {"consent": hide_consent}, slow=True)

    async def scroll_to(self, top: float) -> None:
        await self._call("scrollTo", top)

    # The clock

    async def advance(self, until_ms: float) -> float:
        """Returns the moment that it reached."""
        return cast(float, await self._call("advance", until_ms))

    async def advance_until_grown(self, until_ms: float) -> Growth:
        return cast(Growth, await self._call("advanceUntilGrown", until_ms))

    async def run_own_timeouts(self) -> None:
        await self._call("runOwnTimeouts")

    async def finish_animations(self) -> None:
        await self._call("finishAnimations")

    async def freeze(self) -> None:
        await self._call("freeze")

    async def thaw(self) -> None:
        await self._call("thaw")

    async def pause(self) -> None:
        await self._call("pause")

    async def resume(self) -> None:
        await self._call("resume")

    # Measuring. Elements are named by their index in the latest snapshot

    async def tag(self) -> Hashes:
        """Marks the elements that are there before the variation."""
        return cast(Hashes, await self._call("tag", slow=True))

    async def signatures(self) -> Hashes:
        return cast(Hashes, await self._call("signatures", slow=True))

    async def has_moved(self) -> bool:
        """Whether any element has, since this was last asked."""
        return bool(await self._call("hasMoved", slow=True))

    async def steady(self, ignore: Sequence[str] = ()) -> None:
        await self._call("steady", {"ignore": ignore}, slow=True)

    async def unsteady(self) -> None:
        await self._call("unsteady")

    async def snapshot(self, limit: int) -> Json:
        return cast(Json, await self._call("snapshot", {"limit": limit}, slow=True))

    async def holder_of(self, frame: Frame) -> Json | None:
        """None for a frame within a frame."""
        return cast(Json | None, read_json(await frame.about_holder(page.of_element("holder")))[1])

    async def hide_text(self) -> None:
        await self._call("hideText", slow=True)

    async def clicks(self, controls: Sequence[tuple[int, Sequence[float]]]) -> list[tuple[int, int] | None]:
        return cast(list[tuple[int, int] | None], await self._call("clicks", controls, slow=True))

    async def covers(self, points: Sequence[tuple[int, float, float]]) -> list[tuple[int, int]]:
        return cast(list[tuple[int, int]], await self._call("covers", points, slow=True))

    async def count(self, css: str, selectors: Sequence[str]) -> list[Json]:
        return cast(list[Json], await self._call("count", {"css": css, "selectors": selectors}, slow=True))

    async def supports(self, items: Sequence[Sequence[str]]) -> list[bool]:
        """Each item is a selector, or a property and a value."""
        return cast(list[bool], await self._call("supports", items)) if items else []

    # Written steps

    async def tree(self) -> Json:
        return cast(Json, await self._call("tree", {"secret": "", "mask": ""}, slow=True))

    async def controls_at(self, target: Target) -> tuple[list[str], str]:
        """The ids in the latest `tree` of what a click on it would land in, innermost first, and its own text."""
        ids, text = read_json(await target.about(page.of_element("controlsAt")))[1] or ([], "")
        return ids, text

    async def ancestry(self, target: Target) -> list[Json]:
        return read_json(await target.about(page.of_element("ancestry")))[1] or []

    async def is_within_claimed(self, selectors: Sequence[str], target: str, met: Sequence[Json]) -> bool:
        """Whether a step's element is in one that a selector matches: here, or as the control `met` it."""
        return bool(await self._call("isWithinClaimed", {"selectors": selectors, "target": target, "met": met}))

    # The variation

    async def apply_css(self, options: Mapping[str, Any]) -> None:
        await self._call("applyCss", options)

    async def replace_css(self, css: str) -> None:
        await self._call("replaceCss", css)

    async def painted(self) -> float:
        """Waits for a frame, and returns the layout shift so far."""
        return cast(float, await self._call("painted"))

    async def execution(self, claims: Sequence[Json]) -> Json:
        return cast(Json, await self._call("execution", claims, slow=True))

    async def live_variations(self) -> dict[str, str]:
        return cast(dict[str, str], await self._call("liveVariations"))

    async def claimed_keys(self, selectors: Sequence[str]) -> list[list[int]]:
        return cast(list[list[int]], await self._call("claimedKeys", selectors)) if selectors else []

    async def on_screen(self, selectors: Sequence[str]) -> list[tuple[int, int]]:
        return cast(list[tuple[int, int]], await self._call("onScreen", selectors))

    async def claimed_in_skeleton(self, claims: Sequence[Json], skeleton: Sequence[Any]) -> list[list[int]]:
        argument = {"claims": claims, "skeleton": skeleton}
        return cast(list[list[int]], await self._call("claimedInSkeleton", argument, slow=True))

    async def report_pushes(self) -> None:
        await self._call("reportPushes")

    async def begin_afterlife(self) -> bool:
        """Whether the variation shows anything of its own."""
        return bool(await self._call("beginAfterlife"))

    async def doubled(self) -> int:
        return cast(int, await self._call("doubled"))

    async def outlives_route(self) -> Json | None:
        return cast(Json | None, await self._call("outlivesRoute"))

    # Trying. Elements are named by their key

    async def survey(self) -> Json:
        return cast(Json, await self._call("survey", slow=True))

    async def begin_tries(self) -> float:
        """Returns the page's clock."""
        return cast(float, await self._call("beginTries", slow=True))

    async def approach(self, key: int) -> Json | None:
        return cast(Json | None, await self._call("approach", key))

    async def start_watching(self, *, first: bool) -> None:
        await self._call("startWatching", first, slow=True)

    async def settle(self) -> float:
        """Lets the page react, and returns its clock."""
        return cast(float, await self._call("settle", slow=True))

    async def effects(self, *, pressed: bool) -> Json:
        return cast(Json, await self._call("effects", {"pressed": pressed}, slow=True))

    async def is_as_it_was(self) -> bool:
        return bool(await self._call("isAsItWas", slow=True))

    async def fields(self, key: int) -> list[Json]:
        return cast(list[Json], await self._call("fields", key))

    async def acceptable(self, key: int, text: str) -> str:
        return cast(str, await self._call("acceptable", {"key": key, "text": text}))

    async def focus_on(self, key: int) -> None:
        await self._call("focusOn", key)

    async def has_focus(self, key: int) -> Json | None:
        return cast(Json | None, await self._call("hasFocus", key))

    async def blur(self) -> None:
        await self._call("blur")

    async def scroll_past(self, key: int, px: int) -> None:
        await self._call("scrollPast", {"key": key, "px": px}, slow=True)

    async def hold_scroll(self, *, held: bool) -> None:
        await self._call("holdScroll", held)

    async def _call(self, name: str, argument: Any = None, *, slow: bool = False) -> Any:
        seconds = LONG_CALL_SECONDS + self._elements * SECONDS_PER_ELEMENT if slow else SHORT_CALL_SECONDS
        try:
            document, result = read_json(
                await self.page.evaluate(page.expression(name, argument, self._document), seconds)
            )
        except Declined as error:
            raise BrowserError(f"The page could not be measured: {error}") from error
        if self._document not in (None, document):
            raise Navigated
        self._document = document
        return result
