"""Keeps from a share link why something failed. Such a message may name a budget, a provider, a host or a path.

A run's kind lists its own with `failures`. They are taken out of what has been rendered, so that no page
or format can show one by quoting it in a new place.
"""

import json

from django.utils.html import escape

from visionqa.reports import markup
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import prose

IN_ITS_PLACE = "Something could not be finished. The team that sent this report can see why."


def without_failures(run: Run, rendered: str) -> str:
    """Takes HTML, Markdown, CSV or JSON."""
    messages = {run.error, *kind_of(run).failures(run)}
    sentences = (message.strip() for message in messages if " " in message.strip())  # a lone word may be anywhere
    for spelling in sorted({each for text in sentences for each in _spellings(text)}, key=len, reverse=True):
        rendered = rendered.replace(spelling, IN_ITS_PLACE)
    return rendered


def _spellings(text: str) -> list[str]:
    return [text, escape(text), prose(text), markup.text(text), json.dumps(text)[1:-1], text.replace('"', '""')]
