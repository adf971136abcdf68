"""An experiment as a file again."""

import re
import sys
from typing import Any

import yaml

from experiments.spec.models import ExperimentSpec
from visionqa.engine.browser.values import viewport_text


class _Dumper(yaml.SafeDumper):
    # Other characters are written by number, since the reader refuses escapes that look like CSS's own.
    ESCAPE_REPLACEMENTS = {"\n": "n", "\r": "r", "\t": "t", '"': '"', "\\": "\\"}  # type: ignore[misc]

    def represent_str(self, data: str) -> yaml.ScalarNode:
        has_other_breaks = re.search("[\x85\u2028\u2029]", data)  # which YAML would read as \n
        style = '"' if has_other_breaks else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_values(spec: ExperimentSpec) -> dict[str, Any]:
    """With its credentials, for `parse_values` on a server. Defaults are left out, as an older one may lack the key."""
    values = spec.model_dump(mode="json", exclude_defaults=True, exclude={"access"})
    values["viewports"] = [viewport.model_dump() for viewport in spec.viewports]
    access = spec.access.model_dump(mode="json", exclude_unset=True)
    if "access" in spec.model_fields_set:
        # An empty `access` removes the stored credentials, and one with only secrets keeps them.
        values["access"] = access or ({"headers": {}} if spec.access.secrets else {})
    if spec.access.secrets:
        values["access"] = values.get("access", {}) | {"secrets": spec.access.secrets}
    return values


def dump_yaml(spec: ExperimentSpec) -> str:
    """Without its credentials, and without what is left at its default."""
    values = spec.model_dump(mode="json", exclude_defaults=True, exclude={"access"})
    head = {"name": spec.name, "url": spec.url, "viewports": [viewport_text(viewport) for viewport in spec.viewports]}
    lists = [spec.steps, *(variation.steps for variation in spec.variations)]
    for written, steps in zip([values, *values["variations"]], lists, strict=True):
        if steps:
            written["steps"] = [
                {step.action: step.target} | ({"text": step.text} if step.text else {}) for step in steps
            ]
    ordered = head | {key: value for key, value in values.items() if key not in head}
    return yaml.dump(ordered, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
