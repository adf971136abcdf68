"""What a crawl tells the defect history."""

from collections.abc import Iterator

from crawls.explore.casebook import marks
from crawls.explore.effects import Outcome
from crawls.explore.ports import StopReason
from crawls.models import UNKNOWN_VISITOR, Crawl, Finding, Screen
from crawls.sweep import confirming
from visionqa.defects import triage
from visionqa.defects.models import TrackedDefect
from visionqa.defects.observations import MEASURED, MODEL, Crop, Observation, Place, Sighting, cause_of, fingerprint
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import template
from visionqa.engine.geometry import Box
from visionqa.runs.models import Run, State

WHOLE_APP = "app"
SWEPT = "swept"  # a means
REACH_OPTIONS = ("include", "exclude", "submit_forms", "allow_signup", "allow_requests", "third_party")


def mark_dismissed(crawl: Crawl) -> None:
    for finding, sighting in _sightings(crawl):
        if triage.is_dismissed(crawl.run.project_id, _target_key(crawl), sighting.place, sighting.defect):
            finding.data["dismissed"] = True
            finding.save(update_fields=["data"])


def observe(run: Run) -> Observation:
    crawl = run.crawl
    seen = Observation(_target_key(crawl), run.title, [sighting for _, sighting in _sightings(crawl)])
    if run.state != State.FINISHED:
        return seen
    is_explored = is_whole(crawl)
    screens = list(crawl.screens.defer("marks", "lines"))
    blank = {sighting.defect.element for sighting in seen.sightings}
    answered = set(crawl.consultations.filter(confidence__gt=0).values_list("screen", flat=True))
    exploring = _exploring(crawl)
    for screen in screens if is_explored else screens[:-1]:  # a limit may have struck before the last was measured
        if not screen.blank and f"blank {screen.key}" not in blank:
            done = {MEASURED: True, SWEPT: screen.swept, MODEL: screen.number in answered, exploring: is_explored}
            seen.checks |= {(_place(screen), means) for means in done if done[means]}
    if is_explored:
        seen.checks |= {(Place(WHOLE_APP, _place(screen).viewport), exploring) for screen in screens}
        gone = {(Place(row.subject, row.viewport), row.means) for row in _of_lost_screens(crawl, screens)}
        seen.checks |= gone
        seen.gone = {place for place, _ in gone}
    return seen


def is_whole(crawl: Crawl) -> bool:
    return crawl.stop_reason == StopReason.EXPLORED


def reach_alike(crawl: Crawl, other: Crawl) -> bool:
    """Whether each could meet the screens that the other could."""
    same_visitor = crawl.visitor == other.visitor or UNKNOWN_VISITOR in (crawl.visitor, other.visitor)
    same_device = crawl.run.spec.get("viewport") == other.run.spec.get("viewport")
    return same_visitor and same_device and _exploring(crawl) == _exploring(other)


def _of_lost_screens(crawl: Crawl, screens: list[Screen]) -> Iterator[TrackedDefect]:
    """Open defects of screens that a like crawl met and this one did not. A page that fails has not gone."""
    tried = crawl.steps.filter(outcome__in=(Outcome.ERROR, Outcome.DENIED, Outcome.FAILED))
    failed = tried.exclude(detail__in=("HTTP 404", "HTTP 410")).values_list("url", flat=True)
    if any(screen.blank for screen in screens) or any(url.startswith("chrome-error:") for url in failed):
        return
    failing = set(map(template, failed))
    rows = TrackedDefect.objects.filter(project=crawl.run.project_id, target__key=_target_key(crawl), fixed_at=None)
    for row in rows.exclude(subject__in=[WHOLE_APP, *(screen.key for screen in screens)]):
        met = Screen.objects.filter(key=row.subject, crawl__run__occurrences__defect=row).defer("marks", "lines")
        last = met.order_by("crawl__run__created_at").last()
        if last and reach_alike(crawl, last.crawl) and not _may_hide(failing, last):
            yield row


def _may_hide(failing: set[str], screen: Screen) -> bool:
    """Whether the screen, or one on the way to it, is at one of these addresses."""
    others = screen.crawl.screens.values_list("url", "route")
    return any(template(url) in failing and screen.route[: len(route)] == route for url, route in others)


def _target_key(crawl: Crawl) -> str:
    return f"app-{fingerprint(crawl.kind, crawl.target)[:16]}"


def _place(screen: Screen) -> Place:
    return Place(screen.key, f"{screen.width}x{screen.height}")


def _exploring(crawl: Crawl) -> str:
    """The means that finds what only an action shows. A crawl that was allowed less would not have met it."""
    is_locked_out = crawl.withheld.filter(reason=Hazard.NO_CREDENTIALS).exists()
    return f"explored-{fingerprint(is_locked_out, *map(crawl.run.spec.get, REACH_OPTIONS))[:16]}"


def _sightings(crawl: Crawl) -> Iterator[tuple[Finding, Sighting]]:
    exploring = _exploring(crawl)
    known = list(TrackedDefect.objects.filter(project=crawl.run.project_id, target__key=_target_key(crawl)))
    exact = {(row.subject, row.viewport, row.cause) for row in known}
    alike = {(row.viewport, mark): row for row in known if row.means != MODEL for mark in marks(0, row.found)}
    for finding in crawl.findings.select_related("screen").defer("screen__marks", "screen__lines"):
        defect, place, name = finding.defect, _place(finding.screen), str(finding.screen)
        means = MODEL if defect.source == "model" else exploring if finding.steps else MEASURED
        means = SWEPT if defect.check == confirming.CHECK else means
        if defect.check == "crawl":
            # An error page is gone once its link is mended, so no check of that screen could ever clear it.
            place, means = Place(WHOLE_APP, place.viewport), exploring
        elif means != MODEL and (*place, cause_of(defect)) not in exact:
            # A crawl reports a shared header's defect once, on whichever screen it meets first.
            twins = (alike.get((place.viewport, mark)) for mark in sorted(marks(0, defect)))
            if twin := next(filter(None, twins), None):
                place = Place(twin.subject, twin.viewport)
                defect = defect.model_copy(update={"element": twin.found.identity[1]})
        yield finding, Sighting(place, name, defect, means, _crop(finding), finding.steps_to_reproduce)


def _crop(finding: Finding) -> Crop | None:
    if not finding.crop:
        return None
    window = Box(*finding.window)
    return Crop(image=finding.crop, region=window, window=window, box=finding.defect.box)
