"""A run as Markdown, to paste into a ticket. No text from a user, a page or a model becomes markup."""

import re
from collections.abc import Iterator

from visionqa.reports import digest
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import dollars

# Trackers turn these into links and mentions even when they are escaped, but not inside code.
LIVE_WORD = re.compile(r"@|://|www\.|#\d+\b", re.IGNORECASE)
PIECE = re.compile(r"(?<!\S)`([^`]+)`(?![^\s.,;:)])|\S+")
PUNCTUATION = re.compile(r"[\\`*_\[\]<>|~&$]|^#(?=#*$)")
LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[- ]|$)")


def render(run: Run, url: str = "", *, is_shared: bool = False) -> str:
    facts = f"{run.created_at:%d %b %Y, %H:%M} UTC" + (
        "" if is_shared else f" · model cost {text(dollars(run.cost_usd))}"
    )
    blocks = [f"## {text(run.title)}: {text(digest.verdict(run))}", facts + (f" · [Report](<{url}>)" if url else "")]
    if run.error:
        blocks.append(text(run.error))
    if run.images_removed_at:
        blocks.append(f"Its screenshots were removed on {run.images_removed_at:%d %b %Y}, because of their age.")
    for section in digest.sections(run):
        blocks += _section(section, is_shared)
    return "\n\n".join(filter(None, blocks)) + "\n"


def text(words: str) -> str:
    """One line that reads as `words` does. What `words` has between backticks stays code."""
    line = PIECE.sub(_piece, " ".join(words.split()))
    return LIST_MARK.sub(r"\1\\\2", line)


def _piece(match: re.Match[str]) -> str:
    if match[1] or LIVE_WORD.search(match[0]):
        return _code(match[1] or match[0])
    return PUNCTUATION.sub(r"\\\g<0>", match[0])


def _code(words: str) -> str:
    words, fence = " ".join(words.split()), _fence(words, 1)
    return f"{fence} {words} {fence}" if "`" in words or not words else f"`{words}`"


def _fence(content: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", content))])


def _section(section: digest.Section, is_shared: bool) -> Iterator[str]:
    yield f"### {text(section.name)}" + (f": {text(section.verdict)}" if section.verdict else "")
    yield from map(text, section.notes + section.said(is_shared=is_shared))
    yield "\n".join(line for entry in section.entries for line in _entry(entry))
    for listing in section.listings:
        fence = _fence(listing.code, 3)
        yield f"{text(listing.title)}:\n\n{fence}{listing.language}\n{listing.code.rstrip()}\n{fence}"


def _entry(entry: digest.Entry) -> Iterator[str]:
    defect = entry.defect
    facts = [defect.severity, *entry.viewports, defect.state, entry.code, "dismissed" if defect.dismissed else ""]
    yield f"- **{defect.type}** ({text(', '.join(filter(None, facts)))}): {text(defect.description)}"
    if defect.selector not in defect.description:
        yield f"  - Element: {_code(defect.selector)}"
    if defect.suggested_fix:
        yield f"  - Fix: {text(defect.suggested_fix)}"
    if entry.steps:
        yield f"  - To reproduce: {text(' → '.join(entry.steps))}"
