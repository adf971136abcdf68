"""`expect` in a form: a row of inputs for each claim."""

from typing import Any

import tinycss2
from django import forms

from experiments.editing.rows import RowsWidget

PARTS = ("selector", "style", "text", "visible", "checkpoint")
VISIBILITY = {"": None, "yes": True, "no": False}


class ClaimsField(forms.Field):
    widget = RowsWidget("claim", PARTS)

    def prepare_value(self, value: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
        """Rows that were typed come back as they were, and stored claims are put in the same words."""
        return [claim if isinstance(claim["style"], str) else _row(claim) for claim in value or []]

    def to_python(self, value: list[dict[str, str]] | None) -> list[dict[str, Any]] | None:
        return value and [_claim({part: typed.strip() for part, typed in row.items()}) for row in value]


def _row(claim: dict[str, Any]) -> dict[str, str]:
    return {
        "selector": claim["selector"],
        "style": "; ".join(f"{name}: {value}" for name, value in claim["style"].items()),
        "text": claim["text"] or "",
        "checkpoint": claim["checkpoint"],
        "visible": next(word for word, meaning in VISIBILITY.items() if meaning is claim["visible"]),
    }


def _claim(row: dict[str, str]) -> dict[str, Any]:
    style = {}
    for item in tinycss2.parse_blocks_contents(row["style"].strip("{}"), skip_comments=True, skip_whitespace=True):
        if item.type != "declaration":
            raise forms.ValidationError(f"Expect: write “{row['style']}” as CSS, such as color: green; font-size: 18px")
        style[item.name] = tinycss2.serialize(item.value).strip()
    return {**row, "style": style, "text": row["text"] or None, "visible": VISIBILITY.get(row["visible"])}
