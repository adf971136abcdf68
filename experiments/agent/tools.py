"""What the tools do. Each blocks its thread, and uses the process's one warm browser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from experiments.agent import arguments
from experiments.editing import credentials
from experiments.gate import starting
from experiments.gate.checked import Options
from experiments.models import Experiment, VariationRun
from experiments.qa import pictures
from experiments.qa.hiding import Hider
from experiments.qa.results import DEFECTIVE, Outcome
from experiments.running import controls, shots
from experiments.sharing import summary
from visionqa.engine import images
from visionqa.engine.findings import Status
from visionqa.engine.geometry import Box
from visionqa.engine.llm import Picture
from visionqa.engine.trial import Inspection, View
from visionqa.projects.models import Project
from visionqa.runs import files, inline, kinds

DRAFT = "a coding agent"
PICTURE_TOKENS = 2_500
MOST_PAGE_PICTURES = 4
PAGE_PICTURE_SIDE = 1_200
AFTER_A_FAULT = "Mend the cause if it is in your arguments, or else tell the user."


@dataclass
class Call:
    project: Project
    arguments: dict[str, Any]
    progress: Callable[[str], object]
    cancelled: Callable[[], bool]


@dataclass
class Reply:
    text: str
    data: dict[str, Any]
    pictures: list[Picture]
    is_error: bool = False


def describe_page(call: Call) -> Reply:
    asked = arguments.page(call.arguments)
    spec = credentials.for_browser(*credentials.settle(Experiment.called(asked.name, call.project), asked, str))
    hider = Hider(spec.access.secrets)
    with hider.in_errors():
        control = controls.capture(spec.site(), call.cancelled)
    outline, views = hider.text(control.outline), hider.within(control.views)
    step = "Write the code with these selectors, and call check_variation with `expect` claims that state the request."
    data = {"outline": outline, "next": step}
    return Reply(f"{outline}\nNext: {step}", data, list(map(_top_of, views[:MOST_PAGE_PICTURES])))


def check_variation(call: Call) -> Reply:
    """No model and no repair: the verdict is on the agent's own code, which is the code that it will hand over."""
    spec = arguments.variation(call.arguments)
    run = starting.start(call.project, spec, Options(use_model=False, fix=False), draft=DRAFT)
    run = inline.finish(run, lambda event: call.progress(event["message"]), call.cancelled)
    (row,), (result,) = VariationRun.objects.of_run(run), kinds.result(run)["variations"]
    outcome = row.outcome()
    step, is_unchecked = next_step(outcome), outcome.status is Status.ERROR
    del result["iterations"]  # its only one would say everything twice
    # Why the loop stopped is advice for people, about models and options, unless it is all that there is to say.
    details = [line for line in summary.details(outcome) if line != outcome.stop.message or is_unchecked]
    text = "\n".join([outcome.status.value, *details, f"Next: {step}"])
    return Reply(text, result | {"next": step, "run_id": str(run.pk)}, _before_and_after(row), is_unchecked)


def next_step(outcome: Outcome) -> str:
    if outcome.status is Status.PASS:
        return "See in the pictures that this is what was asked for. If it is, stop, and hand over this code unchanged."
    if outcome.status in DEFECTIVE:
        return "Mend each defect and call check_variation again with the whole code. Never weaken a claim to pass."
    if outcome.status is Status.ERROR or outcome.best is None:
        return f"Nothing is known about the code. {AFTER_A_FAULT}"
    steps = []
    if not outcome.claims:
        steps.append(
            "No defect was found, but nothing shows that the request is met. Call again with `expect` claims that "
            "state it. Any `suggested_expect` describes what the code does, not what was asked: keep only what agrees."
        )
    if outcome.best.review:
        steps.append(
            "Look at each note to review in the pictures. If it was not asked for, change the code. If it was, state "
            "it in `expect`. If a note then remains, stop and tell the user: a person must decide."
        )
    return " ".join(steps) or "Stop, and tell the user what could not be checked: a person must decide."


def _top_of(view: View) -> Picture:
    height = min(view.height, 2 * int(view.viewport.partition("x")[2]))
    scale = PAGE_PICTURE_SIDE / max(view.width, height)
    picture = images.crop(images.decode(view.screenshot), Box(0, 0, view.width, height), scale)
    cut = f", the top {height} of {view.height} px" * (height < view.height)
    return Picture(images.encode(picture), f"{view.label}{cut}:")


def _before_and_after(row: VariationRun) -> list[Picture]:
    """The crops that a judge would be shown, since a whole page is too small to read."""
    iteration = row.iterations.first()
    if iteration is None or not (pairs := [(old, new) for old, new in shots.paired(row, iteration.views) if old]):
        return []
    pairs.sort(key=lambda pair: "state" not in pair[1])  # the overview takes the last view of each viewport
    before, found = [replace(_view(old), id=new["id"]) for old, new in pairs], iteration.found
    seen = Inspection(
        [_view(new) for _, new in pairs], defects=found.defects, review=found.review, changes=found.changes
    )
    return pictures.gallery(before, seen, PICTURE_TOKENS).pictures


def _view(shot: shots.Shot) -> View:
    png = files.read_image(shot["image"])
    return View(shot["id"], shot["label"], shot["viewport"], png, shot["width"], shot["height"])
