"""Each form in which a run can be downloaded."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from visionqa.engine.errors import BrowserError
from visionqa.reports import markdown, pdf, spreadsheet
from visionqa.runs import kinds, report
from visionqa.runs.models import Run


@dataclass(frozen=True)
class Format:
    name: str
    purpose: str
    media_type: str
    render: Callable[[Run, str], str | bytes]  # also takes the address at which its reader can see the run


FORMATS = {
    "html": Format("HTML", "One file, with its images", "text/html", lambda run, _: report.render(run)),
    "pdf": Format("PDF", "To print or attach", "application/pdf", lambda run, _: pdf.render(run)),
    "md": Format("Markdown", "To paste into a ticket", "text/markdown; charset=utf-8", markdown.render),
    "csv": Format("CSV", "A row for each defect", "text/csv; charset=utf-8", lambda run, _: spreadsheet.render(run)),
    "json": Format(
        "JSON", "As the API gives it", "application/json", lambda run, _: json.dumps(kinds.result(run), indent=2)
    ),
}


def _public_json(run: Run, _url: str) -> str:
    result = {key: value for key, value in kinds.result(run).items() if key not in ("cost_usd", *run.revision)}
    return json.dumps(kinds.kind_of(run).for_guests(result) | {"waiting": None}, indent=2)


# What a run cost and the state of the workers are the project's own business, and a PDF takes a turn of its browser.
PUBLIC_FORMATS = {
    "html": replace(FORMATS["html"], render=lambda run, _: report.render(run, is_shared=True)),
    "md": replace(FORMATS["md"], render=partial(markdown.render, is_shared=True)),
    "csv": replace(FORMATS["csv"], render=lambda run, _: spreadsheet.render(run, is_shared=True)),
    "json": replace(FORMATS["json"], render=_public_json),
}


def download(run: Run, extension: str, url: str, offered: dict[str, Format] = FORMATS) -> HttpResponse:
    if extension not in offered:
        raise Http404
    try:
        content = offered[extension].render(run, url)
    except BrowserError as error:
        return HttpResponse(f"The PDF could not be made. {error}", "text/plain; charset=utf-8", status=503)
    name = f"{slugify(run.title, allow_unicode=True)[:80] or 'report'}-{run.created_at:%Y-%m-%d}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, offered[extension].media_type, headers=headers)
