"""Findings as lines of a prompt: once for all viewports, and within an allowance of tokens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Generic, TypeVar

from experiments.qa.tried import Control
from visionqa.engine.findings import Change, Defect, Note
from visionqa.engine.llm.prompt import text_tokens

Finding = TypeVar("Finding", Defect, Note, Change)

LEAD_IN_WORDS = 2
OUTCOME_LENGTHS = (200, 100, 60)


@dataclass
class Listing(Generic[Finding]):
    text: str
    shown: list[Finding]


def shortened(text: str, length: int) -> str:
    """On one line, so that a page's text cannot pose as another entry."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def listing(
    title: str, findings: Iterable[Finding], viewports: Sequence[str], tokens: int, *, with_fixes: bool = False
) -> Listing[Finding]:
    groups: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.type.value if isinstance(finding, Defect) else finding.kind, finding.selector].append(finding)
    if not groups:
        return Listing(f"{title}: none.", [])
    lines, shown, left_out = [f"{title}:"], [], 0
    for (kind, selector), group in groups.items():
        said = _wordings(group, viewports, with_fixes=with_fixes)
        line = f"- {kind}: {said}" if selector in said else f"- {kind} {shortened(selector, 160)}: {said}"
        if text_tokens(line) > tokens:
            left_out += 1
            continue
        tokens -= text_tokens(line)
        lines.append(line)
        shown += group
    if left_out:
        lines.append(f"- CUT: {left_out} more did not fit.")
    return Listing("\n".join(lines), shown)


def controls_tried(controls: Sequence[Control], tokens: int) -> str:
    """A line for each. Where they are many, the lines get shorter before any is left out."""
    for length in OUTCOME_LENGTHS:
        lines = [f"- {shortened(each.name, length // 2)}: {shortened(each.outcome, length)}" for each in controls]
        if (fitting := sum(spent <= tokens for spent in accumulate(map(text_tokens, lines)))) == len(lines):
            break
    cut = [f"- CUT: {len(lines) - fitting} more did not fit."] * (fitting < len(lines))
    return "\n".join(["Controls that were tried, and what each does:", *lines[:fitting], *cut])


def _wordings(group: Sequence[Finding], viewports: Sequence[str], *, with_fixes: bool) -> str:
    places: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for finding in group:
        wording = shortened(finding.description, 600 if with_fixes else 260)
        wording += f" (at {shortened(finding.checkpoint, 40)})" * bool(finding.checkpoint)
        wording += f" ({shortened(finding.state, 100)})" if finding.state else ""
        if with_fixes and len(finding.steps) > 1:
            wording += f" Steps: {shortened('; '.join(finding.steps), 300)}."
        if with_fixes and isinstance(finding, Defect) and finding.cause:
            wording += f" Cause: `{finding.cause.quoted}` at {finding.cause.place}."
        if with_fixes and isinstance(finding, Defect) and finding.suggested_fix:
            wording += f" Suggested fix: {shortened(finding.suggested_fix, 600)}"
        # A note is given once, whichever viewports it holds for.
        places[wording]["" if isinstance(finding, Note) else finding.viewport] = None
    first = next(iter(places))
    return " | ".join(
        (wording if wording is first else _difference(wording, first))
        + ("" if "" in at or at.keys() >= set(viewports) else f" [{', '.join(at)}]")
        for wording, at in places.items()
    )


def _difference(wording: str, first: str) -> str:
    """Without the opening that it shares with the first wording, but for a few words to place the rest."""
    words = wording.split()
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(words, first.split(), strict=False))))
    return wording if shared <= LEAD_IN_WORDS else "…" + " ".join(words[shared - LEAD_IN_WORDS :])
