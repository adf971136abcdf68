"""What the loop needs from the world around it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from experiments.qa.results import Iteration
from visionqa.engine.findings import Defect
from visionqa.engine.repair import Diagnosis
from visionqa.engine.trial import Inspection, Treatment, View


class Step(StrEnum):
    WRITING = "writing"
    INSPECTING = "inspecting"
    JUDGING = "judging"
    DIAGNOSING = "diagnosing"
    REPAIRING = "repairing"


@dataclass(frozen=True)
class Page:
    """The page under test, whose control has been captured."""

    views: Sequence[View]  # of the control
    outline: str
    inspect: Callable[[Treatment], Inspection]  # raises BrowserError or Cancelled
    # Finds the defects' causes and, if the last argument says so, a repair. Raises as `inspect` does.
    diagnose: Callable[[Treatment, Inspection, list[Defect], bool], Diagnosis]
    setting: str = ""  # how and where the code will run, for whoever writes it

    @property
    def viewports(self) -> list[str]:
        return list(dict.fromkeys(view.viewport for view in self.views))


class Progress(Protocol):
    """Called on the loop's own thread."""

    def step(self, number: int, step: Step) -> None:
        """Work starts on the code that is, or will be, iteration `number`."""

    def save(self, iteration: Iteration, views: Sequence[View]) -> None:
        """An iteration has ended. `views` are its screenshots."""

    def cancelled(self) -> bool: ...

    def is_dismissed(self, defect: Defect) -> bool: ...
