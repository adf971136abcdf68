"""What a page did when it was used, in one arm. Elements are named by their key."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pydantic import BaseModel

from visionqa.engine.geometry import Box
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.observed import PageError, shape

# "submit" is a click or Enter that should send a form. "refuse" is the same after "spoil", which fills it in wrongly.
Verb = Literal[
    "click",
    "submit",
    "refuse",
    "fill",
    "spoil",
    "type",
    "hover",
    "focus",
    "escape",
    "outside",
    "scroll",
    "leave",
    "wait",
    "view",
]

# Among a conduct's `calls`.
TO_THE_TOP = "jumps to the top"
HANDS_ON = "presses one of the page's own controls"


class Part(BaseModel):
    key: int
    text: str  # empty for a mere box; "<svg>" and the like for content with no words
    before: str = ""
    is_control: bool = False


class Sent(BaseModel):
    """A request that was held back, or a place that the page went to without one."""

    method: str = "GET"
    place: str  # the address without its query
    fields: dict[str, str | None] = {}  # of the query and the body; None where the value differs on each load
    navigates: bool = False
    held: bool = True

    @property
    def target(self) -> tuple[str, str]:
        return self.method, self.place


class Field(BaseModel):
    """One of a form that was filled in."""

    key: int
    name: str
    value: str
    shows: bool


class Conduct(BaseModel):
    missed: str = ""  # why the gesture could not be made
    sent: list[Sent] = []
    events: dict[str, int] = {}
    errors: list[PageError] = []
    calls: list[str] = []  # effects that the page does not show, such as "copies text"
    shown: list[Part] = []  # an alert's message has the key 0
    hidden: list[Part] = []
    reworded: list[Part] = []
    restyled: list[int] = []
    fields: list[Field] = []
    invalid: list[int] = []  # fields that the browser refused, and hidden ones that the page did
    faulted: set[int] = set()  # fields in which the page's own script refused all that we typed
    ring: int | None = None  # pixels that the focus or a tick changes; None if the keyboard does not reach it
    box: Box | None = None  # of the control, on the screen

    @property
    def changed(self) -> set[int]:
        return {part.key for part in (*self.shown, *self.reworded)} | set(self.restyled)

    @property
    def in_focus(self) -> set[int]:
        """A field that the browser refuses may have turned red already when the visitor left it."""
        return self.changed | set(self.invalid)

    @property
    def acts(self) -> bool:
        return bool(self.sent or self.calls or self.changed or self.hidden or self.invalid)

    def steady_with(self, again: "Conduct") -> "Conduct":
        """What it has in common with a second run. The rest goes by chance or the time."""
        sent = []
        for one in self.sent:
            alike = [
                other for other in again.sent if (other.method, shape(other.place)) == (one.method, shape(one.place))
            ]
            if other := next((other for other in alike if other == one), alike[0] if alike else None):
                kept = {
                    name: value if other.fields[name] == value else None
                    for name, value in one.fields.items()
                    if name in other.fields
                }
                sent.append(
                    one.model_copy(
                        update={"fields": kept, "place": one.place if one.place == other.place else shape(one.place)}
                    )
                )
        parts = {
            name: [part for part in getattr(self, name) if part in getattr(again, name)]
            for name in ("shown", "hidden", "reworded")
        }
        events = {name: count for name, count in self.events.items() if again.events.get(name) == count}
        return self.model_copy(update={"sent": sent, "events": events, **parts})


class GestureMark(NamedTuple):
    """Names a gesture alike under every version of the code."""

    verb: Verb
    key: int
    width: int


@dataclass(eq=False)
class Attempt:
    """One gesture, made in both arms."""

    verb: Verb
    node: Node | None  # what it was made on, in the scene that it started from
    twin: Node | None  # what has that job in the control
    state: str  # such as `after clicking "Menu"`
    steps: list[str]
    width: int = 0  # of the window, if that is not the listed viewport's
    like_it: int = 0  # further controls of its kind, for which it stands
    control: Conduct | None = None  # None if the control has nothing to make it on
    variation: Conduct = field(default_factory=lambda: Conduct(missed="it was not tried"))
    pictures: tuple[bytes, bytes] | None = None  # of the screen in each arm, where a difference was seen again

    @property
    def is_beyond_the_control(self) -> bool:
        """Only the variation leads anywhere by it, as a new button does, or a link that now fills its row."""
        return self.control is None or (self.verb == "click" and not self.control.acts)

    @property
    def mark(self) -> GestureMark:
        target, verb = self.twin or self.node, self.verb
        # Other code may make a button one that sends its form, or the reverse.
        return GestureMark("click" if verb == "submit" else verb, target.key if target else 0, self.width)
