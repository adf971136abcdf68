"""Hands a run's captured control from the job that took it to the jobs that compare with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from uuid import UUID

from visionqa.runs import files
from visionqa.runs.models import Run

if TYPE_CHECKING:
    from visionqa.engine.inspection import Control
    from visionqa.engine.trial import Site
    from visionqa.engine.warm import Warm

# The last one captured here, so that its variations share its decoded pictures. Other workers read storage.
_latest: dict[UUID, "Control"] = {}
_inline: dict[UUID, "Control"] = {}  # no other process does such a run's jobs, so these are not stored
_warm: "Warm | None" = None


def stay_warm() -> None:
    """From now on this process hands its control from one run to the next. It must serve only one user."""
    from visionqa.engine.warm import Warm

    global _warm
    _warm = Warm()


def capture(site: "Site", cancelled: Callable[[], bool], **arms: bool) -> "Control":
    from visionqa.engine.inspection import capture_control

    return (_warm.control if _warm else capture_control)(site, cancelled, **arms)


def load_ahead() -> None:
    if _warm:
        _warm.load_ahead()


def keep(run: Run, control: "Control") -> None:
    if run.inline:
        _inline[run.pk] = control
        return
    files.save_scratch(run, control.dump())
    _latest.clear()
    _latest[run.pk] = control


def load(run: Run) -> "Control":
    from visionqa.engine.inspection import Control

    return _inline.get(run.pk) or _latest.get(run.pk) or Control.load(files.read_scratch(run))


def forget(run: Run) -> None:
    _latest.pop(run.pk, None)
    _inline.pop(run.pk, None)
