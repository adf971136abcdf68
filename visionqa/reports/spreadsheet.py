"""A run as CSV: a row for each defect, and one for each part of the run that has none."""

import csv
import io
import re

from visionqa.reports import digest
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run

DEFECT_COLUMNS = ["type", "severity", "source", "selector", "description", "suggested_fix", "dismissed"]
COLUMNS = [
    "run",
    "subject",
    "verdict",
    "code",
    "viewports",
    *DEFECT_COLUMNS,
    "steps",
    "decisions",
    "state",
    "page",
    "reason",
]
# Where the list separator is not a comma, a spreadsheet also starts a cell after a semicolon, a tab or a line break.
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "\x00-\x08\xa0\u200b\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def render(run: Run, *, is_shared: bool = False) -> bytes:
    rows: list[list[object]] = [[*COLUMNS]]
    pages = " ".join(kind_of(run).addresses(run))
    for section in digest.sections(run):
        lead = [run.title, section.name, section.verdict]
        decisions = "\n".join(section.said(is_shared=is_shared))
        for entry in section.entries:
            facts = [getattr(entry.defect, name) for name in DEFECT_COLUMNS]
            ending = [
                " → ".join(entry.steps),
                decisions,
                entry.defect.state or "",
                entry.defect.page or pages,
                section.reason,
            ]
            rows.append([*lead, entry.code, " ".join(entry.viewports), *facts, *ending])
        if not section.entries:
            rows.append([*lead, *[""] * (len(COLUMNS) - len(lead) - 4), decisions, "", pages, section.reason])
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([as_text(str(value)) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel assumes a local code page


def as_text(cell: str) -> str:
    return FORMULA_START.sub("'", cell)
