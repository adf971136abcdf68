"""Brings into a posted edit form what others have changed since it was opened, so that saving it erases nothing.

The form carries a digest of each field as it was shown. The work is on text as it is posted, which need not be valid.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import NamedTuple

from django import forms
from django.http import QueryDict

from experiments.editing.rows import RowsWidget
from experiments.spec import limits

EXPERIMENT = "experiment"
TOTAL = "variations-TOTAL_FORMS"
Shown = Mapping[str, forms.Form]  # unbound: the experiment's under EXPERIMENT, and each variation's under its id
Posted = dict[str, list[str]]


class Change(NamedTuple):
    text: str
    replaces: str = ""  # what is stored now, where saving would replace it


def mark(shown: Shown) -> str:
    digests = {key: {field.name: _digest(_posted(field)) for field in form} for key, form in shown.items()}
    return json.dumps(digests, separators=(",", ":"))


def merge(data: QueryDict, opened: str, shown: Shown) -> list[Change]:
    """Changes `data`. `opened` is the mark that the form was opened with, and `shown` is what it would show now."""
    then, total = _read(opened), data.get(TOTAL, "")
    if EXPERIMENT not in then or not total.isdecimal() or len(total) > 4:
        return []
    count = min(int(total), 5 * limits.VARIATIONS)
    prefixes = {data.get(f"variations-{index}-id", ""): f"variations-{index}-" for index in range(count)}
    changes = _merge_fields(data, "", then[EXPERIMENT], shown[EXPERIMENT], "")
    for key, form in shown.items():
        name = f"“{form['name'].value()}”"
        if key not in then:
            for field in form:
                _put(data, f"variations-{count}-", _posted(field))
            count += 1
            data[TOTAL] = str(count)
            changes.append(Change(f"The variation {name} was added. It is now in the form."))
        elif prefix := prefixes.get(key):
            found = _merge_fields(data, prefix, then[key], form, f" of {name}")
            if found and data.get(f"{prefix}DELETE"):
                data[f"{prefix}DELETE"] = ""
                found.append(Change(f"You removed {name} before you saw that, so it is back."))
            changes += found
    sample = next(form for key, form in shown.items() if key != EXPERIMENT)
    for key in sorted(then.keys() - shown.keys()):
        if (prefix := prefixes.get(key)) and not data.get(f"{prefix}DELETE"):
            removed = f"The variation “{data.get(f'{prefix}name', '')}” was removed."
            if all(_digest(_typed(data, prefix, field)) == then[key].get(field.name) for field in sample):
                data[f"{prefix}DELETE"] = "on"
                changes.append(Change(removed))
            else:
                changes.append(Change(f"{removed} You changed it, so saving brings it back."))
    return changes


def _merge_fields(data: QueryDict, prefix: str, then: dict[str, str], form: forms.Form, of: str) -> list[Change]:
    changes = []
    for field in form:
        stored, typed = _posted(field), _digest(_typed(data, prefix, field))
        if field.name not in then or _digest(stored) in (then[field.name], typed):
            continue
        label = f"{str(field.label).rstrip('?')}{of}"
        if typed == then[field.name]:
            _put(data, prefix, stored)
            changes.append(Change(f"{label} was changed. The form now has that change."))
        else:
            rows = "\n".join(" · ".join(filter(None, row)) for row in zip(*stored.values(), strict=True))
            text = f"{label} was changed, and you changed it too. Saving replaces this with yours:"
            changes.append(Change(text, rows or "(empty)"))
    return changes


def _posted(field: forms.BoundField) -> Posted:
    """What a browser posts for the field if it is left alone."""
    value, widget = field.value(), field.field.widget
    if isinstance(widget, RowsWidget):
        return {f"{field.name}-{part}": [str(row.get(part) or "") for row in value or []] for part in widget.parts}
    if isinstance(value, bool):
        value = "on" if value else None
    return {field.name: [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]}


def _typed(data: QueryDict, prefix: str, field: forms.BoundField) -> Posted:
    return {name: data.getlist(prefix + name) for name in _posted(field)}


def _put(data: QueryDict, prefix: str, posted: Posted) -> None:
    for name, values in posted.items():
        data.setlist(prefix + name, values)


def _digest(posted: Posted) -> str:
    columns = [[value.strip().splitlines() for value in values] for values in posted.values()]
    return hashlib.sha256(json.dumps([column if any(column) else [] for column in columns]).encode()).hexdigest()[:12]


def _read(opened: str) -> dict[str, dict[str, str]]:
    try:
        return {key: dict(digests) for key, digests in json.loads(opened).items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}
