"""What a scene can carry beside its capture, in parts, so that a check can name those that it needs.

Elements are indexes into the capture's snapshot.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import BaseModel

from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.commitments import Press
from visionqa.engine.findings import Untried
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.noise import Signatures
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.observed import Exchange, PageError
from visionqa.engine.steps import Step
from visionqa.engine.trial import Code, Frame
from visionqa.engine.viewports import Viewport

if TYPE_CHECKING:
    from visionqa.engine.measure.scene import Scene


class Lost(BaseModel):
    property: str
    wanted: str
    actual: str
    moves_px: float  # the furthest that an edge would move if the whole rule won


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
    present: bool = False  # before the script ran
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
    wrong_attributes: dict[str, str | None] = {}  # what it has instead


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
    is_own: bool = False  # the control does not take it


class Held(BaseModel):
    """A request of a written step that was kept from the site."""

    step: int
    said: str  # such as "POST https://shop.example/orders"
    target: str  # the same in both arms, whatever ids each visitor has
    hazard: Hazard
    is_telling: bool  # it is what the step was for, and not a beacon


class Ancestor(BaseModel):
    key: int | None
    tag: str
    attributes: dict[str, str]


class Walked(BaseModel):
    """What the written steps of one arm were kept from."""

    held: list[Held] = []
    presses: dict[int, Press] = {}  # the steps that were dangerous, by number
    ended_at: int = 0  # the step that could not be taken for want of a held request's answer
    ending: str = ""  # that, in words
    met: dict[int, list[Ancestor]] = {}  # in the control, each step's element and those around it, outermost first
    skipped: dict[int, Step] = {}  # for want of an element that a claim says is not there
    own_from: int = 0  # the number of the first of the variation's own steps, once they have begun

    @property
    def has_skipped_own(self) -> bool:
        return 0 < self.own_from <= max(self.skipped, default=0)


@dataclass
class ControlView:
    """The same view of the control."""

    capture: Capture
    samples: Iterable[Signatures] = ()  # looks at the plain page; whatever differs between them is noise
    by_identity: bool = True  # the page was tagged before the variation touched it


class Applied(BaseModel):
    """The variation's code and the elements that it reaches, by which a fault is traced to its cause."""

    code: Code = Code()  # as it ran: the experiment's shared code, then the variation's
    shared: Code = Code()
    rules: list[Rule] = []
    queries: list[Query] = []
    interactive: bool = False  # the code reacts to the user, so some of its work may not show yet

    @property
    def matches(self) -> dict[str, bool]:
        """For each selector of the code's, whether it has found anything."""
        return {rule.selector: rule.matched for rule in self.rules} | {
            one.selector: one.matched for one in self.queries
        }


class Network(BaseModel):
    requests: list[Exchange] = []  # that the control does not make
    blocked: list[str] = []  # by us, before or after the code ran
    refusals: list[str] = []  # the address guard's, in words


class Run(BaseModel):
    """How the code ran. Only a scene that is to answer for the code carries it."""

    document: int = 0  # the number of the first view of this document
    errors: list[PageError] = []  # that the control does not have
    ran_elsewhere: bool = False  # without an error, on another page along the steps
    dropped_css: list[tuple[str, str]] = []  # a selector, and what the browser could not read
    runaway: Runaway | None = None
    delegates: bool = False  # it listens for clicks on the whole document
    touches_consent: bool = False
    navigated_to: str = ""


class FirstView(BaseModel):
    """How the variation came onto a document, before any step was taken there."""

    undone: list[Undone] = []
    flicker: Flicker | None = None
    layout_shift: float = 0
    filmstrip: list[Frame] = []


class Claims(BaseModel):
    """What each claim of `expect` matches."""

    claims: list[list[Claimed]] = []
    claimed_before: list[list[int]] = []  # the keys that it matches in the control
    checkpoint: str = ""
    viewport: Viewport | None = None
    on_screen: list[tuple[int, int]] = []  # how many of its matches show, and how many of those are in view
    fired: dict[str, int] = {}  # the tracked events so far, by name
    has_steps: bool = False
    follows_skip: bool = False  # one of the variation's own steps had nothing to do at this viewport
    follows_held: bool = False  # a request on the way here was held back


class Journey(BaseModel):
    """How the steps ended. The last scene that was reached carries it."""

    failed_step: FailedStep | None = None
    events: tuple[dict[str, int], dict[str, int]] = ({}, {})  # the control's and the variation's
    walks: tuple[Walked, Walked] = (Walked(), Walked())  # likewise


class Afterlife(BaseModel):
    """What becomes of the variation's new elements."""

    vanished_at_ms: float | None = None  # its own timer took them away again
    doubled: int = -1
    survivor: Survivor | None = None


class Survey(BaseModel):
    """What tells of the states that a page has."""

    media: list[str] = []  # the queries in its styles and scripts
    has_foreign_styles: bool = False  # that the page itself may not read
    has_both_schemes: bool = False
    hoverable: list[int] = []
    watches_scrolling: bool = False
    counts_time: bool = False  # a timer of the variation's is still running


@dataclass
class Tried:
    """The gestures that were made from this scene. A scene at rest also sums up the states that they led to."""

    attempts: list[Attempt] = field(default_factory=list)
    untried: list[Untried] = field(default_factory=list)  # for want of time, or past a limit
    shown: set[int] = field(default_factory=set)  # keys of what could be seen in some state
    matched: set[str] = field(default_factory=set)  # the code's selectors that matched in some state
    unbuilt: set[str] = field(default_factory=set)  # those that did not, and are for what the page builds on demand
    has_effect: bool = False
    unopened: list[Node] = field(default_factory=list)  # hidden parts that the change reaches, and that never showed


@dataclass
class State:
    """The scene is not the page at rest."""

    attempt: Attempt  # that brought it about
    focus: set[int] | None  # keys of what that changed, which alone is checked; None for the whole page
    base: "Scene"  # from which it was made
    lost_at_rest: set[int]  # keys of what has gone at any listed viewport

    def concerns(self, node: Node | None) -> bool:
        if self.focus is None or node is None:
            return self.focus is None
        return any(part.key in self.focus for part in (*node.lineage(), *node.children))


@dataclass
class OwnStop:
    """The variation's own steps led here. The control stayed where the shared ones ended."""

    name: str
    steps: list[Step]


Artifact = (
    ControlView | Applied | Network | Run | FirstView | Claims | Journey | Afterlife | Survey | Tried | State | OwnStop
)
