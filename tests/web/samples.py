"""Small pages, experiments and results that several test files use."""

from dataclasses import replace

from experiments.models import Iteration
from experiments.qa import results
from experiments.running import shots
from visionqa.engine.findings import Change, Coverage, Defect, Note, Untried, Used
from visionqa.engine.images import encode, swatch
from visionqa.engine.trial import Code, Frame, View
from visionqa.runs import lifecycle
from visionqa.runs.models import State

PAGE = """<!doctype html><title>Shop</title><body style="font: 18px sans-serif">
<h1>Teapots</h1><p class="offer" style="color: #222; padding: 12px">Free delivery this week</p>"""
CLEAN = {"name": "Tint", "request": "Tint the offer", "css": ".offer { background: #fde68a }"}
CONFIRMED = CLEAN | {"expect": [{"selector": ".offer", "style": {"background-color": "#fde68a"}}]}
UNREADABLE = {
    "name": "Dark",
    "request": "Make the offer dark",
    "css": ".offer { background: #111 }",
    "expect": [{"selector": ".offer", "style": {"background-color": "#111"}}],
}
SPEC = {"name": "Teapots", "url": "http://127.0.0.1:1/", "viewports": ["phone"], "variations": [CONFIRMED]}
PNG = encode(swatch("red"))


def finish_with_repair(run, text="words"):
    """Closes a queued run as if its first iteration had a defect and its second passed. `text` fills every field."""
    filmed = {"filmstrip": [Frame(40, PNG)], "flicker_ms": 30, "layout_shift": 0.0}
    views = shots.store(run, [View("phone", text, "375x812", PNG, 375, 812, **filmed)])
    run.experiment_run.control_views = views
    run.experiment_run.save()
    state = View("phone-s1", text, "375x812", PNG, 375, 812, state=text)
    views = views + shots.store(run, [replace(state, control=state)])
    place = {"selector": text, "description": text, "viewport": "375x812", "view": "phone", "box": (10, 700, 80, 20)}
    first = results.Iteration(
        number=1,
        author="user",
        code=Code(css="a { color: red }", js=text),
        status="CRITICAL_DEFECT",
        defects=[Defect(type="text-unreadable", suggested_fix=text, **place)],
        review=[Note(kind="removed", state=text, steps=[text], **place)],
        changes=[Change(kind="style", **place)],
        reasoning=text,
        blocked=[text],
        cuts=[text],
        coverage=Coverage(
            controls=[Used(name=text, selector=text, viewport="375x812", outcome=text, like_it=2)],
            states=[text],
            widths=[375],
            frames=[text],
            untried=[Untried(what=text, reason=text)],
        ),
    )
    second = results.Iteration(number=2, author="measurement", code=Code(css="a { color: blue }"), status="PASS")
    row = run.variation_runs.get()
    for each in (first, second):
        Iteration.objects.create(variation_run=row, number=each.number, data=each.model_dump(mode="json"), views=views)
    row.end(results.Stop(reason="passed", message=text))
    run.jobs.update(state=State.FINISHED)
    lifecycle.close_if_done(run)
    run.refresh_from_db()
    return run
