"""Each fault with the scene that showed it. A defect is words; its cause and its repair are found from these."""

import re
from typing import NamedTuple

from visionqa.engine.capture.control import Baseline
from visionqa.engine.checks.base import Check, Fault
from visionqa.engine.measure.artifacts import State, Tried
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.scene import Scene


class Mark(NamedTuple):
    """The same for the same fault under other code, however faults are then grouped into defects."""

    baseline: int
    check: str
    what: int | str


class Sighting(NamedTuple):
    baseline: Baseline
    scene: Scene
    check: Check
    fault: Fault
    identity: tuple[str, str] | None  # of its defect; None for a symptom of another

    @property
    def mark(self) -> Mark:
        fault, node = self.fault, self.fault.node
        if node is None or fault.element:
            what: int | str = fault.element or re.sub(r"\d+", "", fault.description.partition(" at line ")[0])
        else:
            # The page overflows, whichever element is named for it.
            what = 0 if self.check.name == "page_overflow" else self.scene.twins.get(node, node).key
        return Mark(id(self.baseline), self.check.name, what)

    @property
    def attempts(self) -> list[Attempt]:
        """The gestures that lead to it."""
        found, scene = [self.fault.attempt] if self.fault.attempt else [], self.scene
        while state := scene.get(State):
            found, scene = [*found, state.attempt], state.base
        return found

    @property
    def needs_all_tries(self) -> bool:
        return Tried in self.check.needs and not self.fault.attempt
