"""Part of a page that was too large to check, or to try. "Could not tell" is never a pass."""

from visionqa.engine.checks.base import Findings, Remark, check
from visionqa.engine.limits import MOST_CLAIMED_ELEMENTS
from visionqa.engine.measure.artifacts import Claims, Tried
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.scene import Scene


@check(order=930)
def find(scene: Scene) -> Findings:
    cuts = scene.after.cuts if scene.page.skipped or scene.after.untested_words or _changed_unpictured(scene) else []
    cuts += [
        f"`expect` was checked on only the first {MOST_CLAIMED_ELEMENTS:,} elements that match {claim.selector}."
        for claim, matches in zip(scene.treatment.expect, (scene.get(Claims) or Claims()).claims, strict=False)
        if len(matches) > MOST_CLAIMED_ELEMENTS
    ]
    if untried := (scene.get(Tried) or Tried()).untried:
        cuts.append(f"Part of the change was not tried ({untried[0].what}): {untried[0].reason}.")
    if cuts:
        yield Remark("cut", None, " ".join(cuts))


def _changed_unpictured(scene: Scene) -> bool:
    """A long page can still pass: its elements are compared all the way down, and only its picture ends."""
    end = scene.after.shot.region.bottom
    return any(change.box and change.box.bottom > end for change in scene.remember(list_changes))
