"""Asks the model whether the goal is met and whether anything is broken."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from experiments.qa import prompts
from experiments.qa.listing import controls_tried, listing, shortened
from experiments.qa.pictures import gallery
from experiments.qa.results import Ruling
from experiments.qa.selectors import same_element
from experiments.qa.tried import Tried
from experiments.qa.verdict import Verdict
from visionqa.engine.findings import Defect, DefectType, Note, Status
from visionqa.engine.llm import Model, Prompt
from visionqa.engine.llm.prompt import text_tokens
from visionqa.engine.llm.schema import schema_tokens
from visionqa.engine.trial import Inspection, View

INPUT_TOKENS = 2500
LIST_TOKENS = 800
FRAMING_TOKENS = 60  # the provider's own, and the line that says which pictures were cut
STATUSES = {status.value: status for status in Status if status is not Status.ERROR}
_MOST_TELLING_FIRST = ("removed", "added", "text", "style", "moved", "size")


class Reported(BaseModel):
    type: DefectType
    severity: str = Field("", json_schema_extra={"enum": ["critical", "major"]})
    selector: str = ""
    viewport: str = ""
    description: str
    suggested_fix: str = ""


class Judgement(BaseModel):
    reasoning: str  # first, so that the rest follows from it
    goal_accomplished: bool
    defects: list[Reported]
    status: str = Field(json_schema_extra={"enum": [*STATUSES]})  # an unknown one stops the loop, with no second try
    should_continue: bool


SCHEMA_TOKENS = schema_tokens(Judgement)


def ask(
    model: Model, request: str, number: int, control: Sequence[View], inspection: Inspection, measured: Verdict
) -> Ruling:
    prompt, notes_seen = prepare(request, number, control, inspection, measured)
    reply = model.ask(prompt, Judgement)
    status = STATUSES.get(reply.status.strip().upper())
    reported = list(reply.defects)
    missed = status is Status.GOAL_NOT_MET or (
        not reply.goal_accomplished and status not in (None, Status.NEEDS_REVIEW)
    )
    known = [defect.type for defect in reported] + [defect.type for defect in measured.open_defects]
    if missed and DefectType.GOAL_INCOMPLETE not in known:
        description = f"The request is not met. {reply.reasoning}"
        reported.append(Reported(type=DefectType.GOAL_INCOMPLETE, description=description, suggested_fix=request))
    placed = (defect for report in reported for defect in _placed(report, inspection))
    defects = {(defect.identity, defect.viewport, defect.description): defect for defect in placed}
    return Ruling(status, list(defects.values()), reply.reasoning, reply.should_continue, notes_seen)


def prepare(
    request: str, number: int, control: Sequence[View], inspection: Inspection, measured: Verdict
) -> tuple[Prompt, list[Note]]:
    """The prompt, and the review notes that it had room for."""
    viewports = list(dict.fromkeys(view.viewport for view in inspection.views if not view.state))
    head = [f"Request: {request}", f"Iteration: {number}", f"Viewports: {', '.join(viewports)}"]
    if len(pages := {view.page for view in inspection.views}) > 1:
        head.append(f"It must hold on each of {len(pages)} pages.")
    if inspection.goal_confirmed:
        head.append("The author's measurable claims about the goal all hold.")
    room = INPUT_TOKENS - SCHEMA_TOKENS - FRAMING_TOKENS - text_tokens(prompts.JUDGE + "\n".join(head))
    for_lists = min(LIST_TOKENS, room // 2)

    notes = listing("Review notes", measured.review, viewports, for_lists // 2)
    sections = [listing("Measured defects", measured.open_defects, viewports, for_lists // 4).text, notes.text]
    if dismissed := [defect for defect in measured.defects if defect.dismissed]:
        sections.append(listing("Accepted by a person, so not defects", dismissed, viewports, for_lists // 8).text)
    sections += [f"CUT: {shortened(cut, 160)}" for cut in inspection.cuts[:3]]
    told = {(note.kind, note.selector) for note in notes.shown}
    changes = sorted(
        (change for change in inspection.changes if (change.kind, change.selector) not in told),
        key=lambda change: _MOST_TELLING_FIRST.index(change.kind),
    )
    title = f"{'Other changes' if told else 'Changes'} (at every viewport, unless some are named)"
    sections.append(listing(title, changes, viewports, for_lists - text_tokens("\n".join(sections))).text)
    if controls := Tried(inspection.coverage).controls:
        sections.append(controls_tried(controls, for_lists // 2))
    data = prompts.page_data("\n".join(sections))

    in_states = [view.control for view in inspection.views if view.control]
    shown = gallery([*control, *in_states], inspection, room - text_tokens(data))
    cut = [f"CUT: {shown.left_out} changed regions have no picture."] if shown.left_out else []
    return Prompt("judge", prompts.JUDGE, "\n".join([*head, data, *cut]), shown.pictures), notes.shown


def _placed(report: Reported, inspection: Inspection) -> Iterator[Defect]:
    """One defect for each viewport that the judge named, boxed where its selector means something measured."""
    said = report.viewport.lower().replace("\u00d7", "x")
    about = {found.view for found in inspection.changes if same_element(found.selector, report.selector)}
    listed = {view.viewport for view in inspection.views if not view.state}
    # A state counts only where it shows the element, or has a width of its own that the judge named.
    possible = [
        view
        for view in inspection.views
        if not view.state or view.id in about or (view.viewport in said and view.viewport not in listed)
    ]
    named = [view for view in possible if any(w in said for w in (view.viewport, *view.label.lower().split()[:2]))]
    views = named or possible
    # Of a viewport's pages and checkpoints, the first that shows the element stands for them all.
    chosen: dict[str, View] = {}
    for view in sorted(views, key=lambda view: view.id not in about):
        chosen.setdefault(view.viewport, view)
    for view in (view for view in views if chosen[view.viewport] is view):
        candidates = [found for found in (*inspection.changes, *inspection.defects) if found.view == view.id]
        exact = [found for found in candidates if found.selector == report.selector]
        match = next(iter(exact or [c for c in candidates if same_element(c.selector, report.selector)]), None)
        yield Defect(
            type=report.type,
            source="model",
            selector=report.selector.strip(),
            element=match.selector if match else "",
            description=report.description,
            suggested_fix=report.suggested_fix,
            viewport=view.viewport,
            browser=view.browser,
            page=view.page,
            checkpoint=view.checkpoint,
            state=view.state or None,
            steps=candidates[0].steps if view.state and candidates else [],
            view=view.id,
            box=match.box if match else None,
        )
