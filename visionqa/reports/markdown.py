"""A run as Markdown, to paste into a ticket. No text from a user, a page or a model becomes markup."""

from collections.abc import Iterator

from visionqa.reports import digest
from visionqa.reports.markup import fence_for, inline_code, text
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import dollars


def render(run: Run, url: str = "", *, is_shared: bool = False) -> str:
    facts = f"{run.created_at:%d %b %Y, %H:%M} UTC" + (
        "" if is_shared or not run.calls.exists() else f" · model cost {text(dollars(run.cost_usd))}"
    )
    blocks = [f"## {text(run.title)}: {text(digest.verdict(run))}", facts + (f" · [Report](<{url}>)" if url else "")]
    blocks.append(f"Tested: {', '.join(map(inline_code, kind_of(run).addresses(run)))}")
    if run.error:
        blocks.append(text(run.error))
    if run.images_removed_at:
        blocks.append(f"Its screenshots were removed on {run.images_removed_at:%d %b %Y}, because of their age.")
    for section in digest.sections(run):
        blocks += _section(section, is_shared)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: digest.Section, is_shared: bool) -> Iterator[str]:
    yield f"### {text(section.name)}" + (f": {text(section.verdict)}" if section.verdict else "")
    yield from notes(section, is_shared=is_shared)
    yield defects(section)
    yield from listings(section)


def notes(section: digest.Section, *, is_shared: bool) -> Iterator[str]:
    return map(text, section.notes + section.said(is_shared=is_shared))


def defects(section: digest.Section) -> str:
    return "\n".join(line for entry in section.entries for line in _entry(entry))


def listings(section: digest.Section) -> Iterator[str]:
    for listing in section.listings:
        fence = fence_for(listing.code, 3)
        yield f"{text(listing.title)}:\n\n{fence}{listing.language}\n{listing.code.rstrip()}\n{fence}"


def _entry(entry: digest.Entry) -> Iterator[str]:
    defect = entry.defect
    facts = [defect.severity, *entry.viewports, defect.state, entry.code, "dismissed" if defect.dismissed else ""]
    yield f"- **{defect.type}** ({text(', '.join(filter(None, facts)))}): {text(defect.description)}"
    if defect.selector not in defect.description:
        yield f"  - Element: {inline_code(defect.selector)}"
    if defect.cause:
        yield f"  - Cause: {inline_code(defect.cause.quoted)} at {defect.cause.place}"
    if defect.suggested_fix:
        yield f"  - Fix: {text(defect.suggested_fix)}"
    if entry.steps:
        yield f"  - To reproduce: {text(' → '.join(entry.steps))}"
