"""Runs that close with chosen findings, with no browser."""

from crawls import services as crawl_services
from crawls.spec import CrawlSpec
from experiments.editing import services
from experiments.models import Iteration
from experiments.qa import results
from experiments.running import shots
from tests.web.samples import PNG
from visionqa.engine.findings import Defect, worst
from visionqa.engine.trial import Code, View
from visionqa.runs import files, lifecycle
from visionqa.runs.models import State

PHONE, DESKTOP = "375x812", "1280x800"


def defect(selector=".buy", viewport=PHONE, **more):
    place = {"selector": selector, "viewport": viewport, "view": viewport, "box": (4, 8, 30, 20)}
    return Defect(**{"type": "text-unreadable", "description": f"{selector} is too faint.", **place, **more})


def iteration(*defects, **more):
    status = worst(each.status for each in defects) if defects else "PASS"
    usual = {"number": 1, "author": "user", "code": Code(css="a {}"), "status": status}
    return results.Iteration(defects=list(defects), **usual | more)


def finish(run, *iterations, viewports=(PHONE,), cancelled=False, further=(), browser="chromium"):
    """Each of `further` has the fields of one more view on the phone."""
    views = [View(each, each, each, PNG, 64, 64, browser=browser) for each in viewports]
    views = shots.store(run, views + [View("further", PHONE, PHONE, PNG, 64, 64, **fields) for fields in further])
    run.experiment_run.control_views = views
    run.experiment_run.save()
    row = run.variation_runs.first()
    for each in iterations:
        Iteration.objects.create(variation_run=row, number=each.number, data=each.model_dump(mode="json"), views=views)
    row.end(results.Stop(reason="no_fix", message="Stopped."))
    return close(run, cancelled)


def check(experiment, *iterations, **more):
    return finish(services.start_run(experiment), *iterations, **more)


def crawl(project, screens, stop="explored", cancelled=False, asked=(), failing=None, swept=False, **options):
    """`screens` maps each screen's key to its defects, in the order in which they are met."""
    run = crawl_services.start(project, CrawlSpec(target="https://shop.example", **options))
    image = files.save_image(run, PNG)
    for number, (key, defects) in enumerate(screens.items(), 1):
        screen = run.crawl.screens.create(number=number, key=key, title=key, width=1280, height=800, route=["Open"])
        screen.url, screen.swept = f"https://shop.example/{key}", swept
        screen.save()
        for each in defects:
            data = each.model_dump(mode="json")
            run.crawl.findings.create(screen=screen, data=data, image=image, crop=image, window=[0, 0, 64, 64])
        if key in asked:
            run.crawl.consultations.create(screen=number, step=1, confidence=90)
    for number, (url, detail) in enumerate((failing or {}).items(), 1):
        run.crawl.steps.create(number=number, confidence=90, outcome="error", url=url, detail=detail)
    run.crawl.stop_reason = stop
    run.crawl.save()
    return close(run, cancelled)


def close(run, cancelled=False):
    run.jobs.update(state=State.FINISHED)
    type(run).objects.filter(pk=run.pk).update(cancel_requested=cancelled)
    lifecycle.close_if_done(run)
    return type(run).objects.get(pk=run.pk)


def states(project):
    return {row.found.selector or row.found.element: row.state for row in project.defects.all()}
