"""Hands a run's captured control from the job that took it to the jobs that compare with it."""

from typing import TYPE_CHECKING
from uuid import UUID

from visionqa.runs import files
from visionqa.runs.models import Run

if TYPE_CHECKING:
    from visionqa.engine.inspection import Control

# The last one captured here, so that its variations share its decoded pictures. Other workers read storage.
_latest: dict[UUID, "Control"] = {}


def keep(run: Run, control: "Control") -> None:
    files.save_scratch(run, control.dump())
    _latest.clear()
    _latest[run.pk] = control


def load(run: Run) -> "Control":
    from visionqa.engine.inspection import Control

    return _latest.get(run.pk) or Control.load(files.read_scratch(run))


def forget(run: Run) -> None:
    _latest.pop(run.pk, None)
