"""Says what was tried beyond the page at rest, and what was not."""

from visionqa.engine.findings import Coverage, Untried, Used
from visionqa.engine.measure.artifacts import State, Tried
from visionqa.engine.measure.behaviour import deeds, lapse_of
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called, selector

MOST_UNOPENED = 10


def add_coverage(coverage: Coverage, scene: Scene, viewport: str, shown: set[int]) -> None:
    """`shown` are the keys of all that any view of the page shows."""
    if state := scene.get(State):
        coverage.states = list(dict.fromkeys([*coverage.states, state.attempt.state]))
    coverage.widths = sorted({*coverage.widths, int(scene.page.screen.width)})
    tried = scene.get(Tried) or Tried()
    untried = [*tried.untried]
    untried += [
        Untried(what=called(node), reason="nothing that was tried shows it")
        for node in tried.unopened[:MOST_UNOPENED]
        if node.key not in shown
    ]
    for attempt in tried.attempts:
        if attempt.node is None or attempt.verb not in ("click", "submit", "type"):
            continue
        name = called(attempt.node)
        if missed := attempt.variation.missed:
            untried.append(Untried(what=name, reason=missed))
            continue
        used = Used(
            name=name,
            selector=selector(attempt.node),
            viewport=viewport,
            outcome=_outcome(scene, attempt),
            like_it=attempt.like_it,
        )
        coverage.controls.append(used)
        if any(sent.held for sent in attempt.variation.sent):
            untried.append(Untried(what="what follows a request or a link", reason="each was held back from the site"))
    coverage.untried = list(dict.fromkeys([*coverage.untried, *untried]))


def _outcome(scene: Scene, attempt: Attempt) -> str:
    if lapse := lapse_of(scene, attempt):
        return lapse.words
    if attempt.control is None:
        return f"is new, and {deeds(attempt.variation)}"
    is_alike = deeds(attempt.control) == deeds(attempt.variation)
    return deeds(attempt.variation) + (
        ", as in the control" if is_alike else f"; in the control it {deeds(attempt.control)}"
    )
