"""What an experiment's run tells the defect history."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations
from urllib.parse import urlsplit

from experiments.models import VariationRun
from experiments.qa.results import DEFECTIVE, Iteration, Outcome
from experiments.running.shots import Shot, of_control, screen_of
from visionqa.defects import triage
from visionqa.defects.models import Ending
from visionqa.defects.observations import MEASURED, MODEL, Crop, Observation, Place, Shadow, Sighting, fingerprint
from visionqa.engine import images
from visionqa.engine.browser.values import read_viewport
from visionqa.engine.findings import IN_DARK_MODE, Defect, Status
from visionqa.engine.geometry import Box
from visionqa.engine.viewports import in_browser
from visionqa.runs.models import Run, State

CROP_SIZE = (560, 220)


def is_dismissed(row: VariationRun, defect: Defect) -> bool:
    variation = row.variation.original  # what the team has dismissed does not fail a pull request
    place = _place(row, defect)._replace(subject=str(variation.pk))
    return triage.is_dismissed(row.run.project_id, str(variation.experiment_id), place, defect)


def shipping(outcome: Outcome) -> Iteration | None:
    """The user's own code, which no repair changes until it is adopted; where the model wrote the code, its best."""
    return next((each for each in outcome.iterations if each.author == "user"), outcome.best)


def observe(run: Run) -> Observation:
    details = run.experiment_run
    seen = Observation(str(details.experiment_id), details.experiment.name)
    for row in run.variation_runs.prefetch_related("iterations"):
        outcome = row.outcome()
        if run.state != State.CANCELLED:
            seen.endings.append(_ending(outcome))
        if not (shipped := shipping(outcome)):
            continue
        shots = {
            shot["id"]: shot for each in row.iterations.all() if each.number == shipped.number for shot in each.views
        }
        reach = _Reach(row, shots.values())
        for defect in shipped.defects:
            sighting = Sighting(_place(row, defect), row.name, defect, reach.means_of(defect))
            sighting.crop = _crop(shots[defect.view], defect.box) if defect.view in shots else None
            sighting.steps = defect.steps
            sighting.repaired = _is_repaired(defect, outcome)
            seen.sightings.append(sighting)
        if run.state != State.CANCELLED:
            lacking = {screen_of(shot) for shot in of_control(row) if shot["id"] not in shots}
            viewports = {screen_of(shot) for shot in shots.values() if "state" not in shot} - lacking
            pairs = [] if lacking else combinations(_widths(row), 2)
            spans = [in_browser(_span(*pair), one) for pair in pairs for one in run.spec.get("browsers", [""])]
            for place in (Place(str(row.variation_id), name) for name in (*viewports, *spans)):
                seen.checks |= {(place, means) for source in _sources(shipped) for means in reach.all_means(source)}
                here = [each for each in shipped.defects if _place(row, each) == place]
                seen.shadows[place] = list(_shadows(here))
    return seen


class _Reach:
    """Where and how one variation was looked at. A defect's means names the part of that which it takes to see it."""

    def __init__(self, row: VariationRun, shots: Collection[Shot]) -> None:
        self._stops = {(shot["page"], shot["checkpoint"]) for shot in shots}
        self._has_pages = len({shot["page"] for shot in of_control(row)}) > 1
        # By selector, so that correcting what a claim wants fixes its defect, and removing the claim does not.
        self._checks = {f"claims {claim['selector']}" for claim in row.asked.get("expect") or ()}
        if any(shot["flicker_ms"] is not None for shot in shots):
            self._checks.add("flicker")
        if row.run.spec.get("color_scheme") != "light":
            self._checks.add(IN_DARK_MODE)

    def means_of(self, defect: Defect) -> str:
        page = defect.page if self._has_pages else ""  # a lone page is the same one, wherever it moves to
        check = f"claims {defect.selector}" if defect.check == "claims" else defect.check
        check = IN_DARK_MODE if IN_DARK_MODE in (defect.state or "") else check
        return self._name(defect.source, page, defect.checkpoint, check if check in self._checks else "")

    def all_means(self, source: str) -> set[str]:
        stops = self._stops | {("", checkpoint) for _, checkpoint in self._stops}
        return {self._name(source, page, point, check) for page, point in stops for check in ("", *self._checks)}

    @staticmethod
    def _name(source: str, page: str, checkpoint: str, check: str) -> str:
        part = urlsplit(page)[2:], checkpoint, check  # with no host, as each build may have its own
        return f"{source}-{fingerprint(*part)[:16]}" if page or checkpoint or check else source


def _place(row: VariationRun, defect: Defect) -> Place:
    """Which widths are tried between two listed ones changes with the code, so all of them are one place."""
    viewport = defect.viewport
    width, listed = int(viewport.partition("x")[0] or 0), _widths(row)
    if listed[0] < width < listed[-1] and width not in listed:
        viewport = _span(max(one for one in listed if one < width), min(one for one in listed if one > width))
    return Place(str(row.variation_id), in_browser(viewport, defect.browser))


def _widths(row: VariationRun) -> list[int]:
    return sorted({read_viewport(each).width for each in row.run.spec["viewports"]})


def _span(low: int, high: int) -> str:
    return f"{low} to {high} px"


def _sources(iteration: Iteration) -> list[str]:
    """What checked it in full. Code that threw or did nothing has not shown what it does when it works."""
    if iteration.status is Status.ERROR or (iteration.broken and iteration.open_defects):
        return []
    if any(note.kind == "cut" for note in iteration.review):
        return []
    is_undecided = iteration.ruling and iteration.ruling.status in (None, Status.NEEDS_REVIEW)
    return [MEASURED, MODEL] if iteration.judged and not is_undecided else [MEASURED]


def _shadows(defects: list[Defect]) -> Iterator[Shadow]:
    """The checks leave out a defect's symptoms, what is covered, and all but their first few findings."""
    from visionqa.engine.checks import registry, report

    concealing = registry.concealing_checks()
    for defect in defects:
        if defect.box and not defect.state:  # a state's box is on another picture
            yield Shadow(None if defect.check in concealing else defect.check, defect.box)
    for check, count in Counter(defect.check for defect in defects).items():
        if count >= report.MOST_DEFECTS_OF_A_CHECK:
            yield Shadow(check, None)


def _is_repaired(defect: Defect, outcome: Outcome) -> bool:
    best = outcome.best
    return bool(best and defect.source in _sources(best) and defect.identity not in {d.identity for d in best.defects})


def _ending(outcome: Outcome) -> Ending:
    if outcome.status is Status.PASS:
        return Ending.REPAIRED if outcome.repaired else Ending.PASSED
    if outcome.status in DEFECTIVE:
        return Ending.FAILED
    return Ending.UNCHECKED if outcome.status is Status.ERROR else Ending.REVIEW


def _crop(shot: Shot, box: Box | None) -> Crop:
    size = shot["width"], shot["height"]
    around = box.grown(24) if box else Box(0, 0, size[0], 0)
    window = images.window(around, max(CROP_SIZE[0], around.width), max(CROP_SIZE[1], min(around.height, 480)), size)
    return Crop(image=shot["image"], region=Box(0, 0, *size), window=window, box=box and box.grown(3).rounded())
