"""A crawl in plain words: what it covered, and a section for each screen that has a defect."""

from django.template.defaultfilters import pluralize

from crawls.presentation import ENDINGS, sampling
from visionqa.engine.findings import Status
from visionqa.reports.digest import Entry, Section
from visionqa.runs.models import Run


def sections(run: Run) -> list[Section]:
    crawl = run.crawl
    counts = {"screen": crawl.screens.count(), "step": crawl.steps.count()}
    covered = ", ".join(f"{count} {name}{pluralize(count)}" for name, count in counts.items())
    notes = [ENDINGS.get(crawl.stop_reason, ""), *sampling(crawl), *crawl.remarks]
    by_screen = {0: Section("Coverage", f"{covered}, {crawl.withheld.count()} withheld", notes)}
    if crawl.game:
        verdict = crawl.game["verdict"].replace("_", " ").capitalize()
        by_screen[0] = Section("Game", verdict, [crawl.game["reason"], *crawl.remarks])
    if run.status in (Status.NEEDS_REVIEW, Status.ERROR):
        by_screen[0].reason = " ".join(filter(None, [run.error, *by_screen[0].notes]))
    for finding in crawl.findings.select_related("screen").defer("screen__marks", "screen__lines"):
        screen, defect = finding.screen, finding.defect
        section = by_screen.setdefault(screen.number, Section(f"Screen {screen.number}, {screen}", notes=[screen.url]))
        section.entries.append(
            Entry(defect, [defect.viewport or f"{screen.width}x{screen.height}"], steps=finding.steps_to_reproduce)
        )
    return [by_screen[number] for number in sorted(by_screen)]
