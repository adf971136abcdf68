"""Says what was tried beyond the page at rest, and what was not."""

from collections.abc import Iterator

from visionqa.engine.findings import Coverage, Untried, Used
from visionqa.engine.measure.artifacts import Journey, State, Tried
from visionqa.engine.measure.behaviour import lapse_of
from visionqa.engine.measure.conduct import Attempt
from visionqa.engine.measure.frames import frame_name, frames_of, inside, is_reached
from visionqa.engine.measure.lapses import deeds
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.trial import View

MOST_UNOPENED = 10


def add_coverage(coverage: Coverage, scene: Scene, view: View, shown: set[int]) -> None:
    """`shown` are the keys of all that any view of the page shows."""
    if state := scene.get(State):
        coverage.states = list(dict.fromkeys([*coverage.states, state.attempt.state]))
    coverage.widths = sorted({*coverage.widths, int(scene.page.screen.width)})
    tried = scene.get(Tried) or Tried()
    untried = [*tried.untried, *_held_back(scene), *_add_frames(coverage, scene)]
    unopened = [node for node in tried.unopened if not _is_stood_for(node, shown)]
    untried += [
        Untried(what=called(node), reason="nothing that was tried shows it") for node in unopened[:MOST_UNOPENED]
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
            viewport=view.viewport,
            browser=view.browser,
            outcome=_outcome(scene, attempt),
            like_it=attempt.like_it,
        )
        coverage.controls.append(used)
        if any(sent.held for sent in attempt.variation.sent):
            untried.append(Untried(what="what follows a request or a link", reason="each was held back from the site"))
    coverage.untried = list(dict.fromkeys([*coverage.untried, *untried]))


def _is_stood_for(node: Node, shown: set[int]) -> bool:
    """Like controls are sampled, so what one of them has brought out stands for the same part of the others."""
    if node.key in shown or not (node.classes and node.parent):
        return node.key in shown
    return any(
        other.key in shown and not other.seen and other.parent and other.parent.compound == node.parent.compound
        for other in node.page.nodes
        if other.compound == node.compound
    )


def _held_back(scene: Scene) -> Iterator[Untried]:
    for held in (scene.get(Journey) or Journey()).walks[1].held:
        if held.is_telling:
            reason = "its request was held back, since `allow_requests` does not list it"
            yield Untried(what=f"what follows {held.said} in step {held.step}", reason=reason)


def _add_frames(coverage: Coverage, scene: Scene) -> Iterator[Untried]:
    for node in frames_of(scene.page):
        name = frame_name(node)
        if inside(scene.after, node) is None:
            yield Untried(what=name, reason="its document could not be read")
            continue
        coverage.frames = list(dict.fromkeys([*coverage.frames, name]))
        if is_reached(scene, node):
            yield Untried(what=f"the controls in {name}", reason="a frame is measured, but not used")


def _outcome(scene: Scene, attempt: Attempt) -> str:
    if lapse := lapse_of(scene, attempt):
        return lapse.words
    if attempt.control is None:
        return f"is new, and {deeds(attempt.variation)}"
    is_alike = deeds(attempt.control) == deeds(attempt.variation)
    return deeds(attempt.variation) + (
        ", as in the control" if is_alike else f"; in the control it {deeds(attempt.control)}"
    )
