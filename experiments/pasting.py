"""A variation's best code as files that are ready to paste into its platform."""

import re
from typing import Literal

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from experiments.fields import PLATFORMS
from experiments.models import VariationRun
from experiments.spec import parse_values
from visionqa.engine.capture.delivery import WAIT_FOR_ELEMENT
from visionqa.reports.digest import label

Language = Literal["css", "js"]
MEDIA_TYPES = {"css": "text/css", "js": "text/javascript"}


def download(row: VariationRun, language: str) -> HttpResponse:
    """Holds all that was checked: the shared code, and then the variation's own."""
    best = row.outcome().best if row.stop and not row.is_preview and language in MEDIA_TYPES else None
    if best is None:
        raise Http404("This variation has no such code in this run.")
    spec = parse_values(row.run.spec)
    code = getattr(spec.with_shared_code(best.code), language)
    notes = [f"{row.name}, iteration {best.number}: {label(best.status)} on {row.run.created_at:%Y-%m-%d}."]
    if spec.platform != "none":
        notes.append(f"Paste it into the variation's {language.upper()} editor in {PLATFORMS[spec.platform]}.")
    if getattr(spec, language):
        notes.append("It begins with the experiment's shared code, so do not add that again.")
    if language == "js":
        notes.append(f"It was checked running {'before the page was built' if spec.early else 'on the loaded page'}.")
        code = _with_helper(code)
    heading = "\n   ".join(notes).replace("*/", "* /").replace("</", "< /")
    name = f"{slugify(row.name) or 'variation'}.{language}"
    return HttpResponse(
        f"/* {heading} */\n{code}\n",
        content_type=f"{MEDIA_TYPES[language]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _with_helper(js: str) -> str:
    """No platform has our global `waitForElement`, so code that calls it takes along the very one that was checked."""
    if not re.search(r"(?:(?<![\w$.])|\bwindow\.)waitForElement\b", js):
        return js
    return f"{WAIT_FOR_ELEMENT}{js}"
