"""Content that has gone. No measurement tells a requested removal from a collateral one, so each is a review note."""

from collections import defaultdict

from visionqa.engine.checks.base import Findings, Remark, check
from visionqa.engine.measure.artifacts import Claims, ControlView, State
from visionqa.engine.measure.changes import fate, is_stood_in_for, losses
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import noun, selector
from visionqa.engine.measure.snapshot import Node

MOST_NOTES = 30


@check(order=330, needs=[ControlView, Claims], symptom_of=["scroll_lock"])
def find(scene: Scene) -> Findings:
    claimed = list(zip(scene.treatment.expect, scene[Claims].claimed_before, strict=False))
    claimed = [(claim, keys) for claim, keys in claimed if claim.is_for(scene[Claims].viewport)]
    expected = {key for claim, keys in claimed if claim.says_gone for key in keys}
    reworded = {key for claim, keys in claimed if claim.text is not None for key in keys}
    added = " ".join(node.text for node in scene.texts if (twin := scene.twin(node)) is None or twin.text != node.text)
    lost = [old for old in scene.remember(losses) if not _is_accounted_for(old, expected, reworded, added)]
    by_rule = defaultdict(list)
    for old in lost:
        new = scene.successors.get(old)
        if new and scene.get(State) and is_stood_in_for(new):
            continue  # it shows until the gesture turns it over
        rules = scene.rules(new) if new else []
        by_rule[rules[-1].selector if rules else ""].append(old)
    for rule, group in by_rule.items():
        # One selector that hides unlike things is the usual way to remove more than was meant.
        unlike = bool(rule) and len({(old.compound, old.parent and old.parent.compound) for old in group}) > 1
        for old in group[:MOST_NOTES]:
            wording = old.wording(length=200)
            description = f"The {noun(old)} ({selector(old)}) was {fate(scene, old)}" + (
                f': "{wording}".' if wording else "."
            )
            if len(group) > 1 and rule:
                description += f" The rule `{rule}` hides {len(group)} {'unlike ' * unlike}elements."
            elif len(group) > MOST_NOTES:
                description += f" So were {len(group) - 1} others."
            yield Remark("removed", old, description, weight=1 + unlike)


def _is_accounted_for(old: Node, expected: set[int], reworded: set[int], added: str) -> bool:
    content = [
        part for part in old.subtree() if part.seen_words or (part.seen and (part.is_picture or part.control))
    ] or [old]
    if all(any(above.key in expected for above in part.lineage()) for part in content):
        return True
    if any(part.is_picture or part.control for part in content):
        return False
    # Words that were rebuilt in other markup, or replaced as `expect` says, are no loss.
    return all(
        part.text and (part.text in added or any(above.key in reworded for above in part.lineage())) for part in content
    )
