"""Candidates for a repair. Each file makes one kind, from the cause and from what the control had."""

import logging
from collections.abc import Callable, Iterator

from visionqa.engine.repair.edits.colours import recolouring
from visionqa.engine.repair.edits.near_values import nearer
from visionqa.engine.repair.edits.relations import fitting, restoring
from visionqa.engine.repair.edits.restraints import easing
from visionqa.engine.repair.edits.room import making_room
from visionqa.engine.repair.edits.scope import limiting_widths, narrowing
from visionqa.engine.repair.edits.scripts import rewriting
from visionqa.engine.repair.edits.slips import correcting
from visionqa.engine.repair.source import Edit
from visionqa.engine.repair.suspects import Case

logger = logging.getLogger(__name__)

# Those that keep all that was asked for come first, and those that give up some of it last.
KINDS = (
    correcting,
    rewriting,
    narrowing,
    recolouring,
    easing,
    restoring,
    making_room,
    fitting,
    nearer,
    limiting_widths,
)


def candidates(case: Case) -> Iterator[Edit]:
    seen = {case.code}
    for edit in (edit for make in KINDS for edit in _made(make, case)):
        if (code := edit.on(case.code)) not in seen:
            seen.add(code)
            yield edit


def _made(make: Callable[[Case], Iterator[Edit]], case: Case) -> Iterator[Edit]:
    """A page that one kind cannot make sense of must not cost the run its verdict."""
    try:
        yield from make(case)
    except (LookupError, ValueError, ArithmeticError):
        logger.exception("No repair could be made by %s", make.__name__)
