"""A list in a form: a row of inputs for each entry."""

from itertools import zip_longest
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from visionqa.engine.steps import ACTIONS

STEP_PARTS = ("action", "target", "text")


class RowsWidget(forms.Widget):
    """Its template, `experiments/<noun>.html`, shows one `row`."""

    def __init__(self, noun: str, parts: tuple[str, ...], **context: Any) -> None:
        super().__init__()
        self.parts = parts
        self._context = {"noun": noun, "row_template": f"experiments/{noun}.html", **context}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, str]] | None:
        typed = zip_longest(*(data.getlist(f"{name}-{part}") for part in self.parts), fillvalue="")
        rows = [{part: text.replace("\r\n", "\n") for part, text in zip(self.parts, row, strict=True)} for row in typed]
        # A step's action is always chosen, so it alone does not make a row.
        return [row for row in rows if any(row[part].strip() for part in self.parts if part != "action")] or None

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return render_to_string("experiments/rows.html", {"name": name, "rows": value, **self._context})


class StepsField(forms.Field):
    widget = RowsWidget("step", STEP_PARTS, actions=ACTIONS)

    def to_python(self, value: list[dict[str, str]] | None) -> list[dict[str, str]] | None:
        return value and [_step(**row) for row in value]


def _step(action: str, target: str, text: str) -> dict[str, str]:
    """The text's box is hidden for other actions, but is still sent."""
    return {"action": action, "target": target.strip(), "text": text if action == "type" else ""}
