"""What goes into a check of a variation, and what comes out."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, field_validator

from visionqa.engine import blocklist
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.values import read_viewport, viewport_text
from visionqa.engine.findings import Change, Coverage, Defect, Note
from visionqa.engine.steps import Step
from visionqa.engine.viewports import NAMED_VIEWPORTS, Browser, Viewport

Platform = Literal["none", "convert", "optimizely", "vwo", "abtasty", "growthbook"]


class Code(BaseModel, frozen=True):
    css: str = ""
    js: str = ""


class Site(BrowserOptions):
    """The page under test, as both arms open it."""

    url: str
    viewports: list[Viewport] = list(NAMED_VIEWPORTS.values())
    browsers: list[Browser] = ["chromium"]
    wait_for: str = ""  # a selector that must be visible before anything is measured
    ignore: list[str] = []  # selectors that are hidden in both arms and left out of every check
    consent: Literal["hide", "keep"] = "hide"  # what happens to a cookie dialog, in both arms
    settle_seconds: float = Field(5, gt=0, le=60)

    urls: list[str] = []  # further pages
    steps: list[Step] = []
    allow_requests: list[str] = []  # addresses to which the steps may really pay, order, delete or send details
    control_url: str = ""  # forces the control, as a platform's preview link does
    control_cookies: dict[str, str] = {}
    platform: Platform = "none"
    inject: Literal["settled", "start"] | None = None  # by default, at the start with a platform
    css: str = ""  # shared by all variations that have code
    js: str = ""
    analytics: Literal["block", "allow"] = "block"
    analytics_urls: list[str] = []  # parts of the site's own analytics addresses
    snippet_urls: list[str] = []  # likewise for a platform's snippet that the site hosts itself
    loads_per_host: int = Field(3, ge=1, le=16)

    _passwords_typed: set[str] = PrivateAttr(default_factory=set)

    @property
    def passwords_typed(self) -> set[str]:
        """Each step that types into a password field adds its text, even if the visit then fails."""
        return self._passwords_typed

    @property
    def pages(self) -> list[str]:
        return list(dict.fromkeys([self.url, *self.urls]))

    @property
    def early(self) -> bool:
        return self.inject == "start" or (self.inject is None and self.platform != "none")

    @property
    def snippets(self) -> list[blocklist.Pattern]:
        payloads = [blocklist.GROWTHBOOK_PAYLOAD] if self.platform == "growthbook" else []
        return [*blocklist.PLATFORM_SNIPPETS, *payloads, *self.snippet_urls]

    def with_shared_code(self, code: Code | None = None) -> Code:
        own = code or Code()
        return Code(css="\n".join(filter(None, [self.css, own.css])), js="\n;".join(filter(None, [self.js, own.js])))

    def forced(self, page: str, forcing_url: str) -> str:
        """A forcing URL is written for the first page. The others get what it adds to that page's query."""
        if not forcing_url or page == self.url:
            return forcing_url or page
        known, parts = urlsplit(self.url).query.split("&"), urlsplit(page)
        added = [pair for pair in urlsplit(forcing_url).query.split("&") if pair not in known]
        return parts._replace(query="&".join(filter(None, [parts.query, *added]))).geturl()


class Claim(BaseModel):
    """One line of `expect`: part of the goal, in a form that can be measured."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    selector: str = ""
    style: dict[str, str] = {}
    text: str | None = None
    visible: bool | None = None
    in_view: bool | None = None  # on the screen, as the page is scrolled then
    count: int | None = Field(None, ge=0)  # of visible matches
    order: list[str] = []  # texts, as they are seen
    attribute: dict[str, str] = {}
    event: str = ""  # in place of a selector
    times: int | None = Field(None, ge=0)  # at least once by default
    viewports: list[str] = []  # the only ones at which it must hold: kinds of device, or sizes
    checkpoint: str = ""  # likewise

    @field_validator("viewports", mode="before")
    @classmethod
    def _named_alike(cls, written: Any) -> Any:
        names = written.split(",") if isinstance(written, str) else written
        if not isinstance(names, list):
            return names
        return [viewport_text(read_viewport(name)) for name in names if str(name).strip()]

    @property
    def query(self) -> str:
        """Its selector, or for an event one that matches nothing."""
        return self.selector or ":not(*)"

    @property
    def says_gone(self) -> bool:
        return self.visible is False or self.count == 0

    def is_for(self, viewport: Viewport | None) -> bool:
        """None stands for a state, whose width may lie between the listed ones."""
        if viewport is None or not self.viewports:
            return True
        return any(name == viewport.device or str(read_viewport(name)) == str(viewport) for name in self.viewports)

    def excuses_absence(self, viewport: Viewport | None) -> bool:
        """Whether it says that its element is gone here, or is there only at other viewports."""
        return self.is_for(viewport) and not self.checkpoint if self.says_gone else not self.is_for(viewport)


class EventCount(BaseModel):
    """How often each arm sent one tracked event along the written steps."""

    event: str
    page: str
    viewport: str
    browser: str = "chromium"
    control: int
    variation: int


class Removal(BaseModel):
    """Something that has gone, for a person to confirm before a claim vouches for it."""

    selector: str
    description: str


class Treatment(BaseModel):
    """What makes the variation's arm differ from the control's."""

    request: str = ""  # in plain words
    code: Code = Code()
    expect: list[Claim] = []
    steps: list[Step] = []  # taken after the site's, and not in the control
    url: str = ""  # in place of code: a preview URL, or cookies that force the variation, or both
    cookies: dict[str, str] = {}

    @property
    def is_preview(self) -> bool:
        return bool(self.url or self.cookies)


class Frame(NamedTuple):
    ms: int  # since the page was asked for
    jpeg: bytes


@dataclass
class View:
    """One screenshot of one arm. The control and a variation have views with the same ids."""

    id: str
    label: str  # for people, such as "Phone 375x812"
    viewport: str  # such as "375x812"
    screenshot: bytes  # a PNG of the whole page, one pixel to a CSS pixel
    width: int
    height: int
    page: str = ""
    checkpoint: str = ""
    browser: str = "chromium"
    # A state is pictured only where something was found in it. The control has no such view, so it brings its own.
    state: str = ""
    control: "View | None" = None
    # With `inject: start`, in the variation's first view of a page:
    filmstrip: list[Frame] = field(default_factory=list)
    flicker_ms: int | None = None  # how long the original was painted
    layout_shift: float | None = None  # beyond the control's


@dataclass
class Inspection:
    """Everything measured about one piece of code, at every viewport."""

    views: list[View] = field(default_factory=list)  # lacks a view in which the code hung the page
    defects: list[Defect] = field(default_factory=list)
    review: list[Note] = field(default_factory=list)
    advice: list[Note] = field(default_factory=list)  # tips, which hold up no PASS and do not go to the judge
    changes: list[Change] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    events: list[EventCount] = field(default_factory=list)
    suggested_expect: list[dict[str, Any]] = field(default_factory=list)  # claims that describe what the code does
    suggested_removals: list[Removal] = field(default_factory=list)  # those of them that say that something is gone
    complete: bool = True  # every view of the control has its counterpart
    broken: bool = False  # the code threw, hung or did nothing, so there is nothing to judge
    goal_confirmed: bool = False  # there are `expect` claims, and all of them hold
    blocked: list[str] = field(default_factory=list)  # addresses that we kept the page from requesting
    awaited: list[str] = field(default_factory=list)  # selectors of the page's own that the script always found
    cuts: list[str] = field(default_factory=list)  # what was not checked, in words, such as the foot of a huge page
    sightings: list[Any] = field(default_factory=list, repr=False, compare=False)  # see sightings.py; never stored
