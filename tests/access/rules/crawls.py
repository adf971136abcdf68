from crawls import services, watching
from crawls.explore import ports
from crawls.explore.effects import Outcome
from crawls.explore.faults import fault
from crawls.recorder import RowRecorder
from crawls.spec import CrawlSpec
from tests.access.rules import current, row
from visionqa.engine import images
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.tree import Role as ElementRole
from visionqa.engine.geometry import Box
from visionqa.engine.ocr import TextLine
from visionqa.projects.models import Role
from visionqa.runs import lifecycle
from visionqa.runs.ledger import RunLedger
from visionqa.runs.models import State
from visionqa.runs.work import Work


def finished_crawl(project, text):
    """Has one of each kind of record. Its first screen has no picture, so nothing can start OCR on it."""
    run = services.start(project, CrawlSpec(target="https://shop.example", exclude=[text]), inline=True)
    run.jobs.update(state=State.RUNNING)
    work, png, box = Work(run.jobs.get()), images.encode(images.swatch("white")), Box(8, 8, 40, 20)
    recorder, marks = RowRecorder(work, run.crawl, RunLedger(work)), [ports.Mark(ElementRole.BUTTON, text, box, True)]
    for record in (
        ports.ScreenRecord(1, "home", text, text, 64, 64, None, marks, secure=True, route=[text]),
        ports.ScreenRecord(2, "next", text, text, 64, 64, png, marks, route=[text, text]),
        ports.StepRecord(1, 1, "click", text, "vision", 90, text, Outcome.NEW_SCREEN, 2, text),
        ports.Withheld(2, text, Hazard.DESTRUCTIVE, text),
        ports.Finding(2, fault(text, text, text), png, [text]),
        ports.Consultation(2, 2, text, png, [TextLine(text, box)], 90, text, text),
        ports.Remark(text),
    ):
        recorder.record(record)
    left, samples = [ports.Unreached(2, text, text)], [ports.Sample(text, 9, 3, 4, 1)]
    recorder.end(ports.Ending(ports.StopReason.STUCK, unreached=left, samples=samples))
    run.jobs.update(state=State.FINISHED)
    lifecycle.close_if_done(run)
    return run


def rules(world):
    run = finished_crawl(world.project, world.text)
    page = f"/crawls/{run.pk}"
    return [
        current("/crawls/"),
        current("/crawls/new/", Role.EDITOR),
        row(f"{page}/again/", Role.EDITOR),
        *(row(f"{page}/{action}/", Role.EDITOR, "POST") for action in ("repeat", "watch", "forget")),
        row(f"/crawls/watched/{watching.set_schedule(run.crawl, '1d').pk}/stop/", Role.EDITOR, "POST"),
        row(run.get_absolute_url()),
        row(f"{page}/screens/2/"),
        row(f"{page}/screens/1/read/", Role.EDITOR, "POST"),
        current("/api/v1/crawls"),
        current("/api/v1/crawls", Role.EDITOR, "POST", {"target": "https://shop.example"}),
        row(f"/api/v1/crawls/{run.pk}"),
        row(f"/api/v1/crawls/{run.pk}/again", Role.EDITOR, "POST"),
        row(f"/api/v1/crawls/{run.pk}/watch", Role.EDITOR, "PUT", {"every": "6h"}),
        row(f"/api/v1/crawls/{run.pk}/credentials", Role.EDITOR, "DELETE"),
    ]
