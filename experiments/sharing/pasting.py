"""An iteration's code, ready to paste: for the downloads, for Copy and for the reports."""

from typing import Literal, NamedTuple

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from experiments.editing.fields import PLATFORMS
from experiments.models import VariationRun
from experiments.qa.results import Iteration
from visionqa.engine.handover import ready_to_paste
from visionqa.engine.trial import Site
from visionqa.reports.digest import label

Language = Literal["css", "js"]
NAMES = {"css": "CSS", "js": "JavaScript"}
MEDIA_TYPES = {"css": "text/css", "js": "text/javascript"}


class Paste(NamedTuple):
    language: str
    name: str
    text: str


def pastes(row: VariationRun, iteration: Iteration) -> list[Paste]:
    """One for each language in which there is code. Each holds all that was checked, the shared code included."""
    if row.is_preview:
        return []
    site = Site.model_validate({key: row.run.spec[key] for key in ("url", "platform", "inject", "css", "js")})
    return [
        Paste(language, NAMES[language], f"/* {_heading(row, iteration, site, language)} */\n{code}\n")
        for language, code in ready_to_paste(site, iteration.code, iteration.awaited)
        if code
    ]


def download(row: VariationRun, language: str) -> HttpResponse:
    best = row.outcome().best if row.stop and not row.is_preview and language in MEDIA_TYPES else None
    if best is None:
        raise Http404("This variation has no such code in this run.")
    name = f"{slugify(row.name) or 'variation'}.{language}"
    return HttpResponse(
        "".join(paste.text for paste in pastes(row, best) if paste.language == language),
        content_type=f"{MEDIA_TYPES[language]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _heading(row: VariationRun, iteration: Iteration, site: Site, language: str) -> str:
    notes = [f"{row.name}, iteration {iteration.number}: {label(iteration.status)} on {row.run.created_at:%Y-%m-%d}."]
    if site.platform != "none":
        notes.append(f"Paste it into the variation's {language.upper()} editor in {PLATFORMS[site.platform]}.")
    elif language == "css":
        notes.append("Put it in a stylesheet or a style element of its own, after the page's.")
    elif site.early:
        notes.append("Put it at the top of the page's head.")
    if getattr(site, language):
        notes.append("It holds the experiment's shared code, so do not add that again.")
    return "\n   ".join(notes).replace("*/", "* /").replace("<", "< ")
