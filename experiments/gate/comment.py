"""One summary of all the runs in Markdown, short enough for a pull request's comment."""

from collections import Counter
from collections.abc import Iterable, Sequence

from experiments.gate.checked import Checked, CheckedVariation
from visionqa.reports.markup import inline_code, text

MOST_BYTES = 60_000  # GitHub takes 65,536 characters
LONGEST_REASON = 300
# Worst first, by the exit codes without and with --strict.
GROUPS = {
    (1, 1): ("❌", "failed"),
    (3, 1): ("⚠️", "could not be checked"),
    (3, 3): ("⚠️", "could not be checked"),
    (0, 1): ("👀", "to review"),
    (0, 0): ("✅", "passed"),
}
CUT = "The rest is too long for a comment. The job's output has all of it."


def render(runs: Sequence[Checked], strict: bool) -> str:
    rows = _worst_first(runs)
    is_cancelled = any(run.is_cancelled for run in runs)
    fails_by_review = strict and any(_codes(variation) == (0, 1) for _, variation in rows)
    facts = [
        f"Commit {inline_code(commit[:12])}." if (commit := runs[0].result.get("commit")) else "",
        "With `--strict`, a variation that needs review fails the check." * fails_by_review,
    ]
    return _fitted(
        [
            f"## VisionQA: {'cancelled; ' * is_cancelled}{tally(runs)}\n",
            f"\n{' '.join(filter(None, facts))}\n" * any(facts),
            "\n| Experiment | Variation | Result | Why |\n|---|---|---|---|\n",
            *(_row(run, variation) for run, variation in rows),
            *(_details(run, variation) for run, variation in rows if variation.strict_exit_code),
        ]
    )


def tally(runs: Sequence[Checked]) -> str:
    """Such as "1 failed, 3 passed"."""
    counts = Counter(GROUPS[_codes(variation)][1] for _, variation in _worst_first(runs))
    return ", ".join(f"{count} {words}" for words, count in counts.items())


def failure(message: str) -> str:
    """So that the summary of an earlier commit does not stand for one that was never checked."""
    lines = (f"- {text(line)}\n" for line in message.splitlines() if line.strip())
    return _fitted(["## VisionQA: could not check\n\n", *lines])


def _worst_first(runs: Sequence[Checked]) -> list[tuple[Checked, CheckedVariation]]:
    rows = [(run, variation) for run in runs for variation in run.variations]
    return sorted(rows, key=lambda row: list(GROUPS).index(_codes(row[1])))


def _codes(variation: CheckedVariation) -> tuple[int, int]:
    return variation.exit_code, variation.strict_exit_code


def _row(run: Checked, variation: CheckedVariation) -> str:
    name, reason = _cell(run.name), variation.reason
    cells = [
        f"[{name}](<{run.url}>)" if "://" in run.url else name,
        _cell(variation.name),
        f"{GROUPS[_codes(variation)][0]} {_cell(variation.verdict)}",
        _cell(reason[:LONGEST_REASON] + "…" * (len(reason) > LONGEST_REASON)),
    ]
    return f"| {' | '.join(cells)} |\n"


def _cell(words: str) -> str:
    return text(words, in_table=True)


def _details(run: Checked, variation: CheckedVariation) -> str:
    blocks = [
        f"### {text(run.name)} · {text(variation.name)}",
        variation.defects_markdown,
        f"<details><summary>Notes and code</summary>\n\n{variation.notes_markdown}\n\n</details>",
    ]
    whole = "\n\n".join(filter(None, blocks))
    # Long code must not crowd out the defects of the other variations.
    return "\n" + (whole if len(whole) < MOST_BYTES / 6 else "\n\n".join([*filter(None, blocks[:2]), CUT])) + "\n"


def _fitted(parts: Iterable[str]) -> str:
    """Only whole parts are dropped, since half of one could leave its code open."""
    kept: list[str] = []
    room = MOST_BYTES - len(CUT) - 2
    for part in parts:
        if (room := room - len(part.encode(errors="replace"))) < 0:
            return "".join(kept) + f"\n{CUT}\n"
        kept.append(part)
    return "".join(kept)
