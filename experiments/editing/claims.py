"""`expect` in a form: a row of inputs for each claim."""

import re
from typing import Any

import tinycss2
from django import forms

from experiments.editing.rows import RowsWidget
from visionqa.engine.trial import Claim
from visionqa.projects.forms import pairs

PARTS = tuple(Claim.model_fields)
ANSWERS = {"": None, "yes": True, "no": False}


class ClaimsField(forms.Field):
    widget = RowsWidget("claim", PARTS)

    def prepare_value(self, value: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
        """Rows that were typed come back as they were, and stored claims are put in the same words."""
        return [claim if isinstance(claim["style"], str) else _row(claim) for claim in value or []]

    def to_python(self, value: list[dict[str, str]] | None) -> list[dict[str, Any]] | None:
        return value and [_claim({part: typed.strip() for part, typed in row.items()}) for row in value]


def _row(stored: dict[str, Any]) -> dict[str, str]:
    claim = Claim.model_construct(**stored)  # an earlier release stored fewer keys
    words = {meaning: word for word, meaning in ANSWERS.items()}
    return {
        "selector": claim.selector,
        "style": "; ".join(f"{name}: {value}" for name, value in claim.style.items()),
        "text": claim.text or "",
        "checkpoint": claim.checkpoint,
        "visible": words[claim.visible],
        "viewports": ", ".join(claim.viewports),
        "in_view": words[claim.in_view],
        "count": "" if claim.count is None else str(claim.count),
        "order": "\n".join(claim.order),
        "attribute": "\n".join(f"{name}={value}" for name, value in claim.attribute.items()),
        "event": claim.event,
        "times": "" if claim.times is None else str(claim.times),
    }


def _claim(row: dict[str, str]) -> dict[str, Any]:
    style = {}
    for item in tinycss2.parse_blocks_contents(row["style"].strip("{}"), skip_comments=True, skip_whitespace=True):
        if item.type != "declaration":
            raise forms.ValidationError(f"Expect: write “{row['style']}” as CSS, such as color: green; font-size: 18px")
        style[item.name] = tinycss2.serialize(item.value).strip()
    attributes = pairs(row["attribute"].splitlines(), "=", "attribute as name=value")
    texts = row["order"].splitlines() if "\n" in row["order"] else row["order"].split(",")
    return {
        **row,
        **{part: row[part] or None for part in ("text", "count", "times")},
        **{part: ANSWERS.get(row[part]) for part in ("visible", "in_view")},
        "style": style,
        "order": [text.strip() for text in texts if text.strip()],
        "attribute": {name: re.sub(r'^"(.*)"$', r"\1", value) for name, value in attributes.items()},
    }
