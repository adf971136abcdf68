"""What the model said in earlier runs, so that a scheduled re-check need not ask the same thing again."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from experiments.qa.results import Iteration, Outcome, Ruling, Stop, StopReason
from experiments.qa.verdict import Verdict
from visionqa.engine.trial import Code, Inspection


def fingerprint(code: Code, outline: str, inspection: Inspection, measured: Verdict) -> str:
    """Leaves out what differs between two loads of one page: timings in a defect's words, clocks and counters."""
    parts = [
        code.model_dump(),
        re.sub(r"\d+", "0", outline),
        [view.id for view in inspection.views],
        sorted(
            json.dumps([each.identity, each.check, each.view, each.box, each.dismissed]) for each in measured.defects
        ),
        sorted(each.model_dump_json() for each in (*inspection.review, *inspection.changes)),
        [inspection.cuts, inspection.broken, inspection.goal_confirmed],
        *sorted(re.sub(r"\d+", "0", f"{used.selector} {used.outcome}") for used in inspection.coverage.controls),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Memory:
    outcomes: Sequence[Outcome] = ()  # for the same request, the latest first

    def written(self) -> Code | None:
        """Kept even if the page has changed, since whether this code still works is the question."""
        firsts = (first for outcome in self.outcomes for first in outcome.iterations[:1])
        return next((first.code for first in firsts if first.author == "writer"), None)

    def ruling(self, seen: str) -> Ruling | None:
        every = (each for outcome in self.outcomes for each in outcome.iterations)
        return next((each.ruling for each in every if each.fingerprint == seen and each.ruling), None)

    def repair(self, last: Iteration) -> Code | Stop | None:
        """The fixer's answer to this very iteration, or the stop if it only gave old code again."""
        for outcome in self.outcomes:
            for each, following in zip(outcome.iterations, [*outcome.iterations[1:], None], strict=False):
                if (each.fingerprint, each.identities) != (last.fingerprint, last.identities):
                    continue
                if following and following.author == "fixer":
                    return following.code
                if not following and outcome.stop.reason is StopReason.REPEATED:
                    return outcome.stop
        return None
