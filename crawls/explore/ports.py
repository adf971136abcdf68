"""What the explorer needs from outside: a driver to act through, and a recorder to tell."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from crawls.explore.effects import Effect, Outcome
from visionqa.engine.controls.actions import Action, Hazard
from visionqa.engine.controls.tree import Observation, Role
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box
from visionqa.engine.ocr import TextLine

Layer = Literal["heuristic", "vision"]
Change = tuple[int, str, bool, Any]  # one field of what a crawl remembers; only `memory` reads it


class CrawlError(Exception):
    """The crawl cannot go on. The message is for the user and names the cause."""


class Driver(Protocol):
    """One app, open. The first action is always RESTART. A method that cannot recover raises `CrawlError`."""

    addressable: bool  # OPEN works, so a screen can be reached by its address
    guards_writes: bool  # it holds back writes itself, so controls whose labels prove nothing can be tried
    keeps_session: bool  # the app stays signed in when the driver is replaced

    def perform(self, action: Action) -> Effect:
        """Act, then wait until the app is calm. Hiding a keyboard that is in the way is the driver's job."""

    def observe(self) -> Observation: ...

    def screenshot(self) -> bytes | None:
        """A PNG of the area that an observation's bounds lie in, at any scale. None on a secure screen."""

    def audit(self) -> tuple[list[Defect], bytes | None] | None:
        """The defects measured on the current screen, and the PNG that their boxes are on. None if that failed.

        Raises PageRefused for a screen that is too large to measure.
        """

    def close(self) -> None: ...


class Answer(NamedTuple):
    status: int  # 0 if none came, or the request led where the crawl may not go
    url: str  # after any redirects


@dataclass
class Swept:
    """What a page showed from its narrowest width to a desktop's."""

    narrowest: int
    fits_phones: bool
    has_more: bool = False  # faults than were looked into
    findings: list[tuple[Defect, bytes]] = field(default_factory=list)  # each with the PNG that its box is on


@runtime_checkable
class Browser(Driver, Protocol):
    """What a driver of web pages can do besides."""

    def request(self, urls: list[str]) -> list[Answer]:
        """Asks for addresses of one origin without showing them. It leaves the current screen."""

    def sweep(self) -> Swept | None:
        """Measures the current page across widths, and leaves it at any of them. None if that failed."""

    def set_width(self, width: int | None) -> None:
        """None is the crawl's own."""


class StopReason(StrEnum):
    EXPLORED = "explored"
    MAX_STEPS = "max_steps"
    MAX_SECONDS = "max_seconds"
    BUDGET = "budget"
    STUCK = "stuck"
    CANCELLED = "cancelled"
    ERROR = "error"


@dataclass
class Mark:
    """An element as the screen's page draws it."""

    type: Role
    label: str
    box: Box
    control: bool


@dataclass
class ScreenRecord:
    number: int
    key: str  # the same in every crawl of the app
    url: str
    title: str
    width: float  # the units of the boxes
    height: float
    screenshot: bytes | None
    marks: list[Mark] = field(default_factory=list)
    dialog: bool = False
    secure: bool = False
    route: list[str] = field(default_factory=list)  # the steps that lead to it
    blank: bool = False


@dataclass
class Film:
    """One input to a game."""

    move: str
    reaction: str
    width: float
    height: float
    box: list[float] | None  # where the input made a difference
    pictures: list[bytes]  # before it, after it, and at the same moment without it


@dataclass
class StepRecord:
    number: int
    screen: int | None  # None outside the app
    action: str
    target: str
    layer: Layer
    confidence: int
    reason: str
    outcome: Outcome
    landed: int | None = None
    detail: str = ""
    url: str = ""  # where it ended
    film: Film | None = None


@dataclass
class Withheld:
    screen: int
    target: str
    reason: Hazard
    detail: str = ""


@dataclass
class Finding:
    screen: int
    defect: Defect
    screenshot: bytes | None
    steps: list[str] = field(default_factory=list)  # what to do once on the screen


@dataclass
class Consultation:
    """One question to the vision model, and what came of it. The model's ledger has the prompt itself."""

    screen: int
    step: int  # the number of the step that follows it
    doubt: str
    image: bytes | None  # a JPEG
    lines: list[TextLine]  # in the observation's units
    confidence: int
    reasoning: str
    journal: str


@dataclass
class Unreached:
    screen: int
    target: str
    reason: str


@dataclass
class Sample:
    """Like pages, of which only some were opened."""

    pattern: str
    found: int
    opened: int
    requested: int  # of the rest, those that were asked for and answered
    failed: int  # of those, the dead links and server errors

    def __str__(self) -> str:
        parts = [f"{self.opened:,} opened and checked"]
        if self.requested:
            parts.append(f"{self.requested:,} only requested, of which {self.failed or 'none'} failed")
        if unchecked := self.found - self.opened - self.requested:
            parts.append(f"{unchecked:,} not checked at all")
        return f"{self.found:,} pages like {self.pattern}: {'; '.join(parts)}."


@dataclass
class Ending:
    stop_reason: StopReason
    error: str = ""  # why the app could not be checked, or not all of it
    unreached: list[Unreached] = field(default_factory=list)
    routes: dict[int, list[str]] = field(default_factory=dict)  # the shortest known steps to each screen
    game: dict[str, Any] | None = None  # the verdict on a game, and its figures
    samples: list[Sample] = field(default_factory=list)
    is_locked_out: bool = False  # nothing but the sign-in was reached


@dataclass
class SweptScreen:
    number: int


@dataclass
class Remark:
    """Something that the reader of the report should know, such as that OCR was unavailable."""

    text: str


@dataclass
class Asking:
    """The model is about to be asked. Its call is filed under this step."""

    step: int


@dataclass
class Checkpoint:
    """The records since the last one are complete, and are to be saved together or not at all."""

    changes: list[Change] = field(default_factory=list, repr=False)  # these alone may hold a secret


Record = ScreenRecord | StepRecord | Withheld | Finding | Consultation | SweptScreen | Remark | Asking | Checkpoint


class Recorder(Protocol):
    """Is told of everything as it happens, with secrets already removed."""

    def record(self, record: Record) -> None: ...

    def cancelled(self) -> bool: ...
