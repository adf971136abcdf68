"""A declaration that the page's own CSS outranks on every element that it is aimed at."""

import re

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import ControlView, Lost, Rule, Run
from visionqa.engine.measure.changes import list_changes
from visionqa.engine.measure.differences import family
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name
from visionqa.engine.measure.snapshot import pixels, shorten
from visionqa.engine.measure.things import SIDES

MOST_QUOTED = 3
BOX_MODEL = re.compile(r"margin|padding|(min-|max-)?(width|height)")
# These show only in where things lie.
PLACING = re.compile(r"margin|padding|.*(width|height|gap|spacing|align)$|flex|align|justify|box-sizing|display|float")
FEW_PX = 12


@check(DefectType.GOAL_INCOMPLETE, order=220, needs=[ControlView, Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    for rule in scene.applied.rules:
        node = next((node for index in rule.nodes if (node := scene.page.nodes[index]).seen), None)
        if not rule.lost or node is None:
            continue
        lost = sorted(rule.lost, key=lambda one: one.wanted in ("none", "initial"))[:MOST_QUOTED]
        stays = "; ".join(
            f"{one.property} stays {shorten(one.actual)} instead of {shorten(one.wanted)}" for one in lost
        )
        description = (
            f"The rule `{rule.selector}` loses on specificity to {rule.winner or 'a rule of the page'} on "
            f"{name(node)}: {stays}."
        )
        if all(_is_slight(one) or _is_filler(rule, one) for one in rule.lost) and scene.remember(list_changes):
            yield Remark("outranked", node, description, everywhere=True)
            continue
        fix = (
            f"The rule must outrank {rule.winner or 'the page'} on the elements that it is meant for, and on no others."
        )
        yield Fault(
            node,
            description,
            fix,
            Cause(rule.selector, node, rule),
            # A page may rightly keep its own margins and widths at one breakpoint.
            everywhere=all(BOX_MODEL.match(one.property) for one in rule.lost),
            breaks=not scene.remember(list_changes),
        )


def _is_filler(rule: Rule, lost: Lost) -> bool:
    """The zero in `margin: 16px 24px 0` is there because the shorthand needs one."""
    won = set(rule.properties) - {one.property for one in rule.lost}
    sides = {f"{family(lost.property)}-{side}" for side in SIDES}
    return lost.wanted == "0px" and sides <= set(rule.properties) and len(sides & won) > 2


def _is_slight(lost: Lost) -> bool:
    is_placing = PLACING.match(lost.property) and not lost.property.startswith(("border", "text"))
    return (
        bool(is_placing)
        and max(lost.moves_px, abs(pixels(lost.wanted) - pixels(lost.actual)) * lost.property.startswith("margin"))
        <= FEW_PX
        and "none" not in (lost.wanted, lost.actual)
    )
