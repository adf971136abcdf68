"""Candidates for a repair. Each file makes one kind, from the cause and from what the control had."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace

from visionqa.engine.repair.edits.colours import recolouring, shading
from visionqa.engine.repair.edits.fitting import fitting
from visionqa.engine.repair.edits.markup import marking_up
from visionqa.engine.repair.edits.near_values import nearer
from visionqa.engine.repair.edits.relations import restoring
from visionqa.engine.repair.edits.restraints import easing
from visionqa.engine.repair.edits.room import making_room
from visionqa.engine.repair.edits.scope import limiting_widths, narrowing
from visionqa.engine.repair.edits.scripts import rewriting
from visionqa.engine.repair.edits.slips import correcting
from visionqa.engine.repair.edits.wiring import wiring
from visionqa.engine.repair.source import Edit
from visionqa.engine.repair.suspects import Case

logger = logging.getLogger(__name__)

KEEPING = (correcting, marking_up, rewriting, wiring, narrowing, recolouring, easing, restoring, making_room, fitting)
CONCEDING = (shading, nearer, limiting_widths)


def candidates(case: Case) -> Iterator[Edit]:
    """Those that keep all that was asked for come first."""
    seen = {case.code}
    for make in (*KEEPING, *CONCEDING):
        for edit in _made(make, case):
            if (code := edit.on(case.code)) not in seen:
                seen.add(code)
                yield replace(edit, concedes=edit.concedes or make in CONCEDING)


def _made(make: Callable[[Case], Iterator[Edit]], case: Case) -> Iterator[Edit]:
    """A page that one kind cannot make sense of must not cost the run its verdict."""
    try:
        yield from make(case)
    except (LookupError, ValueError, ArithmeticError):
        logger.exception("No repair could be made by %s", make.__name__)
