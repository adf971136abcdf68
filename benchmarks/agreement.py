"""Whether the warm path of `check --watch` finds what fresh loads find. Run it as `accuracy SET --warm`."""

from typing import Any
from unittest import mock

from visionqa.engine.capture import spares
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Inspection, Site, Treatment
from visionqa.engine.warm import Warm


def findings(inspection: Inspection) -> dict[str, Any]:
    """All that a verdict rests on."""
    return {
        "defects": [(one.type, one.view, one.state, one.description) for one in inspection.defects],
        "notes": [(one.view, one.description) for one in inspection.review],
        "changes": [(one.view, one.description) for one in inspection.changes],
        "coverage": inspection.coverage,
        "rest": (inspection.complete, inspection.broken, inspection.goal_confirmed, inspection.cuts),
    }


def agrees(name: str, site: Site, treatment: Treatment, warm: Warm) -> bool:
    """The warm side keeps its control from case to case. The other has a new one, and goes on with no loaded page."""
    with mock.patch.object(spares, "MOST_WAITING", 0):
        fresh = findings(inspect_variation(site, capture_control(site), treatment))
    control = warm.control(site)
    warm.load_ahead()
    quick = findings(inspect_variation(site, control, treatment))
    print(f"{'agrees' if quick == fresh else 'DIFFERS':12}{name}", flush=True)
    for part in (part for part in fresh if fresh[part] != quick[part]):
        print(f"    {part}, fresh: {fresh[part]}\n    {part}, warm:  {quick[part]}")
    return quick == fresh
