"""A try: the gestures that lead to it, and what is known of it so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from visionqa.engine.capture.tries.hand import Move
from visionqa.engine.capture.tries.touched import Touched
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.conduct import Attempt, Verb
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node


@dataclass(frozen=True)
class Gesture:
    variation: Move
    control: Move | None  # None if the control has nothing to make it on
    step: str  # for a person to follow


@dataclass(eq=False)
class Stop:
    """A state that has been reached and captured, from which tries set out."""

    scene: Scene
    path: tuple[Gesture, ...] = ()
    state: str = ""
    before: "Stop | None" = None
    is_whole: bool = True  # all of the page is in play, and not only what the last gesture brought out
    is_by_a_hunch: bool = False
    way_out: "Try | None" = None  # the first that closed its dialog

    @cached_property
    def touched(self) -> Touched:
        return Touched(self.scene)

    @cached_property
    def first(self) -> "Stop":
        return self.before.first if self.before else self


@dataclass(eq=False)
class Try:
    stop: Stop
    gestures: tuple[Gesture, ...]  # from the page at rest. The last is the one that is watched
    attempt: Attempt
    is_hunch: bool = False  # nothing says that the change reaches it, so leaving it out bars no pass
    always_looks: bool = False  # its state is checked whatever the gesture seemed to change
    lacks_control: bool = False  # it brought out some of the change, and the control's state had not been captured
    dark: bool = False
    load_width: int = 0
    control_capture: Capture | None = field(default=None, repr=False)
    reached: Stop | None = field(default=None, repr=False)

    @property
    def is_an_end(self) -> bool:
        """No other try sets out from its state."""
        return self.attempt.verb in ("view", "focus", "refuse")


def new_try(
    stop: Stop, verb: Verb, state: str, gestures: Iterable[Gesture], node: Node | None = None, twin: Node | None = None
) -> Try:
    path = (*stop.path, *gestures)
    state = ", ".join(filter(None, [stop.state, state]))
    width = next((one.variation.px for one in reversed(path) if one.variation and one.variation.verb == "view"), 0)
    return Try(stop, path, Attempt(verb, node, twin, state, [gesture.step for gesture in path], width))


def on_the_page(stop: Stop, move: Move, step: str, state: str, *, in_control_too: bool = True) -> Try:
    """A gesture that is made on no element."""
    return new_try(stop, move.verb, state, [Gesture(move, move if in_control_too else None, step)])
