"""Arranges a crawl for its page and its report."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from crawls import game_presentation as games
from crawls import history, services
from crawls.explore.ports import Sample, StopReason
from crawls.models import Crawl, Finding, Screen, Step
from crawls.pictures import THUMBNAIL_SIZE
from visionqa.runs.models import Run, State

STYLESHEET = "crawls/crawls.css"
LIVE_STEPS = 12
MOST_STEPS = 1000
ENDINGS: dict[str, str] = {
    StopReason.EXPLORED: "Nothing that could be reached was left to try.",
    StopReason.MAX_STEPS: "The crawl stopped at its limit of steps, so part of the app may be unchecked.",
    StopReason.MAX_SECONDS: "The crawl stopped at its time limit, so part of the app may be unchecked.",
    StopReason.BUDGET: "The crawl stopped at its model budget, so part of the app may be unchecked.",
    StopReason.STUCK: "Something was left to try, and could not be reached.",
    StopReason.CANCELLED: "The crawl was cancelled.",
    StopReason.ERROR: "The crawl could not be finished.",
}


@dataclass(eq=False)
class Node:
    """A screen on the map."""

    screen: Screen
    defects: int
    is_new: bool
    children: list["Node"] = field(default_factory=list)
    also_to: dict[int, Step] = field(default_factory=dict)  # ways to screens that hang elsewhere on the map

    @property
    def way_in(self) -> str:
        return str(self.screen.route[-1]).replace("Follow the link ", "").removeprefix("Click ")


@dataclass
class Comparison:
    """Of screens. What became of defects is the history's to say."""

    previous: Crawl
    new_screens: list[Screen]
    gone_screens: list[Screen]


def context(run: Run) -> dict[str, Any]:
    crawl = run.crawl
    screens, findings, steps = _screens(crawl), _findings(crawl), list(crawl.steps.all())
    comparison = compare(crawl, screens) if run.state == State.FINISHED else None
    by_number = {screen.number: screen for screen in screens}
    latest = next((step.landed for step in reversed(steps) if step.landed), 1)
    return {
        "stylesheets": [STYLESHEET],
        "actions_template": "crawls/run_actions.html",
        "crawl": crawl,
        "ending": ENDINGS.get(crawl.stop_reason, ""),
        "sampling": sampling(crawl),
        "swept": sum(screen.swept for screen in screens),
        "watch": services.watch_of(crawl).first(),
        "screens": screens,
        "current": by_number.get(latest),
        "findings": sorted(findings, key=lambda finding: finding.defect.status.rank),
        "lanes": lanes(screens, steps, findings, comparison.new_screens if comparison else []),
        "comparison": comparison,
        "step_count": len(steps),
        "model_steps": sum(step.layer == "vision" for step in steps),
        "steps": steps[: -LIVE_STEPS - 1 : -1] if run.is_open else steps[:MOST_STEPS],
        "withheld": list(crawl.withheld.all()),
        "thumbnail_size": THUMBNAIL_SIZE,
    } | (games.context(crawl, steps, STYLESHEET) if crawl.kind == "game" else {})


def screen_context(run: Run, screen: Screen) -> dict[str, Any]:
    crawl = run.crawl
    consultations = list(crawl.consultations.filter(screen=screen.number))
    calls = defaultdict(list)
    for call in run.calls.filter(step__in=[each.step for each in consultations]).only("step", "run"):
        calls[call.step].append(call)
    return {
        "run": run,
        "screen": screen,
        "findings": list(screen.findings.all()),
        "steps": list(crawl.steps.filter(screen=screen.number)[:MOST_STEPS]),
        "withheld": list(crawl.withheld.filter(screen=screen.number)),
        "consultations": [(each, calls[each.step]) for each in consultations],
        "has_next": crawl.screens.filter(number=screen.number + 1).exists(),
    }


def lanes(screens: list[Screen], steps: list[Step], findings: list[Finding], new: list[Screen]) -> list[Node]:
    """The map: each screen hangs from the one before it on its route. Returns those that head a row, depth first."""
    defects = Counter(finding.screen.number for finding in findings)
    nodes = {screen.number: Node(screen, defects[screen.number], screen in new) for screen in screens}
    by_route = {tuple(node.screen.route): node for node in reversed(nodes.values())}
    for node in list(nodes.values())[1:]:
        route = tuple(node.screen.route)
        shorter = (by_route.get(route[:length]) for length in range(len(route) - 1, 0, -1))
        next(filter(None, shorter), nodes[1]).children.append(node)
    for step in steps:
        origin, target = nodes.get(step.screen or 0), nodes.get(step.landed or 0)
        if origin and target and target is not origin and target not in origin.children and not _retraces(step):
            origin.also_to.setdefault(target.screen.number, step)
    rows, stack = [], list(nodes.values())[:1]
    while stack:
        rows.append(stack.pop())
        stack += [child for child in reversed(rows[-1].children) if child.children]
    return rows


def compare(crawl: Crawl, screens: list[Screen]) -> Comparison | None:
    """Only two whole crawls with the same reach can tell that a screen has come or gone."""
    previous = crawl.previous
    if not (
        previous and history.is_whole(crawl) and history.is_whole(previous) and history.reach_alike(crawl, previous)
    ):
        return None
    old_screens = _screens(previous)
    keys, old_keys = ({screen.key for screen in each} for each in (screens, old_screens))
    new, gone = [s for s in screens if s.key not in old_keys], [s for s in old_screens if s.key not in keys]
    return Comparison(previous, new, gone) if new or gone else None


def sampling(crawl: Crawl) -> list[str]:
    return [str(Sample(**sample)) for sample in crawl.samples]


def _retraces(step: Step) -> bool:
    return step.action in ("back", "restart") or (step.action == "open" and "://" in step.target)


def _screens(crawl: Crawl) -> list[Screen]:
    return list(crawl.screens.defer("marks", "lines"))


def _findings(crawl: Crawl) -> list[Finding]:
    return list(crawl.findings.select_related("screen").defer("screen__marks", "screen__lines"))
