"""What happened when the variation's code ran in one load. Elements are indexes into that load's snapshot."""

from typing import Any

from pydantic import BaseModel

from visionqa.engine.observed import Exchange, PageError
from visionqa.engine.steps import Step
from visionqa.engine.trial import Code, Frame


class Lost(BaseModel):
    property: str
    wanted: str
    actual: str


class Rule(BaseModel):
    selector: str
    media: str
    active: bool  # its media query holds at this viewport
    properties: list[str]  # longhands
    matched: bool  # in any state
    nodes: list[int]  # that it styles now
    in_a_state: list[int]  # that it would style on hover, when opened and so on
    awaits_user: bool  # that state is the user's doing or the page's, not a class that the variation must set
    lost: list[Lost]
    winner: str  # the page's rule that outranks it


class Query(BaseModel):
    selector: str
    found: bool  # when the script looked
    matched: bool  # then, or by the end
    late: list[int]  # what it matches at the end
    nodes: list[int]


class Runaway(BaseModel):
    node: int
    calls: int


class Mismatch(BaseModel):
    property: str
    actual: str | None  # None where the claimed value is not valid CSS
    wanted: str


class Claimed(BaseModel):
    """One element that a claim's selector matches."""

    node: int
    texts: list[str]
    mismatches: list[Mismatch]


class Survivor(BaseModel):
    node: int
    route: str


class Undone(BaseModel):
    node: int
    what: str


class Flicker(BaseModel):
    node: int
    ms: float


class FailedStep(BaseModel):
    number: int
    step: Step
    reason: str
    missing: bool


class Execution(BaseModel):
    code: Code = Code()  # as it ran: the experiment's shared code, then the variation's
    shared: Code = Code()
    number: int = 0  # of the first view of this document
    is_first_view: bool = True
    checkpoint: str = ""
    has_steps: bool = False
    by_identity: bool = True  # the page was tagged before the variation touched it

    rules: list[Rule] = []
    queries: list[Query] = []
    undone: list[Undone] = []
    runaway: Runaway | None = None
    interactive: bool = False  # the code reacts to the user, so some of its work may not show yet
    delegates: bool = False  # it listens for clicks on the whole document
    touches_consent: bool = False
    vanished_at_ms: float | None = None  # its own timer took its elements away again
    flicker: Flicker | None = None
    layout_shift: float = 0
    filmstrip: list[Frame] = []

    errors: list[PageError] = []  # that the control does not have
    ran_elsewhere: bool = False  # without an error, on another page along the steps
    requests: list[Exchange] = []  # that the control does not make
    blocked: list[str] = []  # by us, before or after the code ran
    refusals: list[str] = []  # the address guard's, in words
    dropped_css: list[tuple[str, str]] = []  # a selector, and what the browser could not read
    navigated_to: str = ""
    failed_step: FailedStep | None = None
    events: tuple[dict[str, int], dict[str, int]] = ({}, {})  # the control's and the variation's, at the last view

    claims: list[list[Claimed]] = []
    claimed_before: list[list[int]] = []  # for each claim, the keys that it matches in the control
    doubled: int = -1
    survivor: Survivor | None = None

    def with_report(self, report: dict[str, Any]) -> "Execution":
        return Execution(**{**dict(self), **report})
