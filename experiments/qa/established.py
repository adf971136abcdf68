"""What a pass shows, in words. Claims are measured, and only a judge reads the request."""

import json
from collections.abc import Mapping
from typing import Any

from visionqa.engine.measure.tracking import times

NOT_JUDGED = "The request itself was not judged, since no model read it."
HOW_TO_ADD_A_MODEL = "Choose a model under Settings or with VISIONQA_MODEL_API_KEY, and leave it on for the run."
NEEDS_A_MODEL = "A repair needs a model"
REPAIR_NEEDS_A_MODEL = f"{NEEDS_A_MODEL}: the search found none that keeps what was asked for. {HOW_TO_ADD_A_MODEL}"


def claim_in_words(claim: Mapping[str, Any]) -> str:
    """From a claim as it is stored. A key with no wording here is given as it was written."""
    given = {key: value for key, value in claim.items() if value not in (None, "", [], {})}
    subject, checkpoint = given.pop("selector", ""), given.pop("checkpoint", "")
    parts = [f"has {name}: {value}" for name, value in given.pop("style", {}).items()]
    if "text" in given:
        parts.append(f'says "{given.pop("text")}"')
    if "visible" in given:
        parts.append("is visible" if given.pop("visible") else "is not visible")
    if "in_view" in given:
        parts.append("is in view" if given.pop("in_view") else "is out of view")
    if "count" in given:
        parts.append(f"shows {times(given.pop('count'))}")
    if "order" in given:
        parts.append(f"is in the order {', '.join(given.pop('order'))}")
    parts += [f'has {name}="{value}"' for name, value in given.pop("attribute", {}).items()]
    if "event" in given:
        subject = f'The event "{given.pop("event")}"'
        parts.append(f"fires {times(given.pop('times'))}" if "times" in given else "fires")
    where = " and ".join(given.pop("viewports", []))
    parts += [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items()]
    return " ".join(
        filter(None, [subject, ", ".join(parts), where and f"on {where}", checkpoint and f"at {checkpoint}"])
    )
