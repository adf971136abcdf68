"""Runs checks on a scene, and turns their faults into defects: one for each cause."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from visionqa.engine.checks.base import Check, Fault, Remark
from visionqa.engine.checks.registry import all_checks
from visionqa.engine.findings import Defect, DefectType, Note
from visionqa.engine.measure.artifacts import Claims, ControlView, Journey, OwnStop, State
from visionqa.engine.measure.changes import visible_box
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import selector, sentence
from visionqa.engine.measure.snapshot import Node

MOST_DEFECTS_OF_A_CHECK = 12

Found = tuple[Check, Fault | Remark]


@dataclass
class Report:
    defects: list[Defect] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    advice: list[Note] = field(default_factory=list)
    broken: bool = False
    claims_hold: bool = True
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)  # for a defect's identity, what shows it
    # Each with the identity of its defect, which a symptom of another has not.
    faults: list[tuple[Check, Fault, tuple[str, str] | None]] = field(default_factory=list)


def run_checks(scenes: list[Scene]) -> list[Report]:
    """One report for each scene. They are run together because some findings only count if every viewport has them."""
    ran = [{check: _findings(check, scene) for check in all_checks() if check.applies_to(scene)} for scene in scenes]
    found = [[(check, finding) for check, findings in view.items() for finding in findings] for view in ran]
    marks = [{_signature(*one) for one in view if one[1].everywhere} for view in found]

    def is_everywhere(check: Check, finding: Fault | Remark) -> bool:
        """A scene on which a check did not run has no say."""
        among, mark = finding.among if isinstance(finding, Fault) else None, _signature(check, finding)
        views = zip(scenes, ran, marks, strict=True)
        return all(mark in marked for scene, checks, marked in views if check in checks and (not among or among(scene)))

    found = [[one for one in view if not one[1].everywhere or is_everywhere(*one)] for view in found]
    if any(one.is_telling for scene in scenes for one in (scene.get(Journey) or Journey()).walks[1].held):
        found = [[_doubted(scene, *one) for one in view] for scene, view in zip(scenes, found, strict=True)]
    if any(check.explains_no_change and isinstance(finding, Fault) for view in found for check, finding in view):
        found = [[one for one in view if not one[0].last_resort or isinstance(one[1], Remark)] for view in found]
    return [_report(scene, view) for scene, view in zip(scenes, found, strict=True)]


def _findings(check: Check, scene: Scene) -> list[Fault | Remark]:
    if scene.get(OwnStop):
        return [one for one in check.find(scene) if _needs_no_control(scene, check, one)]
    state = scene.get(State)
    is_gesture = state is not None and state.focus is not None and check.compares_peers
    at_rest = {node.key for node in state.base.nodes} if state and is_gesture else set()
    return [
        one
        for one in check.find(scene)
        if not state or (isinstance(one, Fault) and one.attempt) or state.concerns(one.node)
        if not (one.node and one.node.key in at_rest)
    ]


def _needs_no_control(scene: Scene, check: Check, finding: Fault | Remark) -> bool:
    """After the variation's own steps the page differs by what they did, so it answers only for what it added."""
    node = finding.node
    if check.measures_goal or finding.everywhere:
        return True
    if node is None or node.tag in ("html", "body"):
        is_same_page = scene.before is not None and scene.before.page.url == scene.page.url
        return is_same_page or (bool(check.needs) and ControlView not in check.needs)
    return any(above.made for above in node.lineage())


def _doubted(scene: Scene, check: Check, finding: Fault | Remark) -> Found:
    """What was found nowhere, or is missed after a held request, may come with that request's answer."""
    is_missed = check.measures_goal and (scene.get(Claims) or Claims()).follows_held
    if isinstance(finding, Fault) and (is_missed or (finding.everywhere and finding.node is None)):
        why = "That may be because a step's request was held back. To really send it, list it under `allow_requests`."
        return check, Remark("cut", None, f"{finding.description} {why}")
    return check, finding


def _signature(check: Check, finding: Fault | Remark) -> Hashable:
    claim = finding.element if check.measures_goal else ""
    return check, claim or finding.selector or (finding.node and selector(finding.node))


def _report(scene: Scene, found: list[Found]) -> Report:
    report = Report(claims_hold=not any(check.measures_goal for check, _ in found))
    faults: defaultdict[str, list[tuple[Check, Fault]]] = defaultdict(list)
    for check, finding in found:
        if isinstance(finding, Fault):
            faults[check.name].append((check, finding))
            report.broken |= finding.breaks
    groups: defaultdict[Hashable, list[tuple[Check, Fault]]] = defaultdict(list)
    remarks: dict[tuple[Node | None, str], Remark] = {}
    for check, finding in found:
        if any(_explains(*other, finding) for source in check.symptom_of for other in faults[source][:200]):
            continue
        if isinstance(finding, Remark):
            remarks.setdefault((finding.node, finding.description), finding)
        else:
            cause = (
                finding.cause.key if finding.cause else (check, finding.description if finding.node is None else None)
            )
            groups[check.type_of(finding), cause].append((check, finding))
    counts: defaultdict[Check, int] = defaultdict(int)
    for group in groups.values():
        counts[group[0][0]] += 1
        if counts[group[0][0]] <= MOST_DEFECTS_OF_A_CHECK:
            report.defects.append(_defect(scene, group))
            leading = sorted(group, key=lambda one: (one[0] is not group[0][0], -one[1].weight))
            report.faults += [(check, fault, report.defects[-1].identity) for check, fault in leading]
            if attempt := group[0][1].attempt:
                report.attempts[report.defects[-1].identity] = attempt
    told = {id(fault) for _, fault, _ in report.faults}
    report.faults += [(check, one, None) for check, one in found if isinstance(one, Fault) and id(one) not in told]
    for remark in sorted(remarks.values(), key=lambda remark: -remark.weight):
        (report.advice if remark.is_advice else report.notes).append(_note(remark))
    return report


def _explains(source: Check, fault: Fault, symptom: Fault | Remark) -> bool:
    if fault.node and fault.box == fault.node.page.screen:
        return True  # a fault of the whole page
    if isinstance(symptom, Remark):
        return False
    if fault.node and symptom.node and fault.node.contains(symptom.node):
        return True
    if source.type_of(fault) is DefectType.LAYOUT_BROKEN and fault.node and symptom.node and symptom.cause is None:
        return fault.node.box.intersection(symptom.node.box).area > 0  # a bystander that it has run into
    # A cover that blocks one button may hide other words too, and that is worth saying.
    return source.type_of(fault) is not DefectType.NOT_CLICKABLE and bool(
        fault.cause and symptom.cause and fault.cause.key == symptom.cause.key
    )


def _defect(scene: Scene, group: list[tuple[Check, Fault]]) -> Defect:
    check = group[0][0]  # the more telling check comes first
    faults = [fault for _, fault in group]
    lead = max((fault for source, fault in group if source is check), key=lambda fault: fault.weight)
    nodes = {fault.node for fault in faults if fault.node}
    subject = lead.node
    description = sentence(lead.description)
    if len(nodes) > 1 and check.measures_goal:
        description += f" {len(nodes) - 1} more {'element fails' if len(nodes) == 2 else 'elements fail'} it too."
    elif len(nodes) > 1:
        description += f" {len(nodes) - 1} more {'element has' if len(nodes) == 2 else 'elements have'} the same cause"
        if lead.cause and scene.before:
            rule = lead.cause.rule
            description += f", the rule `{rule.selector}`" if rule else f", a change to {selector(lead.cause.node)}"
            if lead.node and lead.cause.node.contains(lead.node) and lead.cause.node.tag not in ("html", "body"):
                subject = lead.cause.node
        description += "."
    box = lead.box or (visible_box(subject) if subject and subject.style else None)
    return Defect(
        type=check.type_of(lead),
        check=check.name,
        selector=lead.selector or (selector(subject) if subject else ""),
        element=lead.element or lead.selector or (_stable_name(scene, subject) if subject else description[:80]),
        description=description,
        suggested_fix=lead.fix,
        box=box and box.intersection(scene.after.shot.region).rounded(),
    )


def _stable_name(scene: Scene, node: Node) -> str:
    """The control's selector, which does not shift with what each version of the code adds."""
    return selector(scene.twins.get(node, node))


def _note(remark: Remark) -> Note:
    node = remark.node
    box = visible_box(node) if node and node.seen else None
    return Note(
        kind=remark.kind,
        selector=remark.selector or (selector(node) if node else ""),
        description=sentence(remark.description),
        box=box,
    )
