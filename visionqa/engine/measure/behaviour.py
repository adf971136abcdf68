"""Compares what a control does with what its twin does in the control."""

from collections import Counter
from collections.abc import Collection

from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.conduct import HANDS_ON, Attempt, Conduct
from visionqa.engine.measure.dialogs import says_close
from visionqa.engine.measure.lapses import Lapse, Pair, deeds, named, quoted
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called, label_of
from visionqa.engine.measure.sending import is_written, lapse_in_sending, newly_sent
from visionqa.engine.measure.showing import lapse_in_showing, lapse_on_the_page
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.tracking import miscounts

LEAST_RING_PX = 20
FAINTEST_RING = 0.1  # of the control's


def lapse_of(scene: Scene, attempt: Attempt) -> Lapse | None:
    old, new = attempt.control, attempt.variation
    if new.missed:
        return None
    known = {error.shape for error in old.errors} if old else set()
    if error := next((error for error in new.errors if error.shape not in known), None):
        return Lapse("throws", f"throws {error.message}" + (f" at line {error.line}" if error.line else ""))
    if attempt.node is None:
        return None
    if attempt.verb == "focus":
        return _of_focus(old, new) if old and not old.missed else None
    if attempt.verb not in ("click", "submit", "type", "hover"):
        return None
    if old is None or attempt.twin is None:
        return _of_new_control(scene, attempt, attempt.node) if attempt.verb in ("click", "submit") else None
    return None if old.missed else _of_twins(Pair(scene, attempt, attempt.node, attempt.twin, old), attempt)


def _of_twins(pair: Pair, attempt: Attempt) -> Lapse | None:
    old, new = pair.old, pair.new
    if attempt.verb == "hover":
        return lapse_in_showing(pair)
    # A field that is refused in both arms, such as a file, counts only if it can no longer be seen.
    hidden_now = {one.key for one in old.fields if one.shows} - {one.key for one in new.fields if one.shows}
    excused = set(old.invalid) - hidden_now
    if (old.acts or old.faulted) and (refusal := _refusal(pair.scene, attempt.variation, excused)):
        return refusal
    if old.faulted or attempt.variation.faulted or (old.invalid and attempt.verb == "submit"):
        return _of_refused_form(pair, attempt.variation)
    if _has_lost_its_ring(old, new) and not (new.shown or new.hidden or set(new.restyled) - pair.own):
        return Lapse("tick", "looks the same whether it is chosen or not; in the control it shows that")
    found = lapse_in_sending(pair)
    # What follows a held request was not seen, and what comes before it is only its sign of waiting.
    if not found and not old.sent and (found := lapse_on_the_page(pair)) and new.sent:
        found = pair.instead("new" if is_written(pair, new.sent[0].place) else "dead")
    elif not found and old.sent and not any(sent.held for sent in (*old.sent, *new.sent)):
        found = lapse_in_showing(pair)
    if found and found.is_fault:
        return found
    for event, expected, count in miscounts(old.events, new.events):
        return Lapse("request", f"{'no longer tracks' if count < expected else 'tracks more than once'} {event}")
    added = newly_sent(pair) if pair.is_direct and not old.invalid else []
    return found or (Lapse("new", f"now also {named(added[0])}") if added else None)


def _of_refused_form(pair: Pair, new: Conduct) -> Lapse | None:
    """One that took none of our values, in one arm or both."""
    faulted = [node for node in pair.scene.page.nodes if node.key in (new.faulted or new.invalid)]
    if pair.old.sent and (old := next(filter(pair.scene.twin, faulted), None)):
        return Lapse("unsendable", f"no longer sends its form: {called(old)} refuses what the control accepts")
    names, kept = {field.name for field in new.fields}, {field.key for field in pair.new.fields if field.shows}
    if lost := next((one for one in pair.old.fields if one.name and one.key in kept and one.name not in names), None):
        return Lapse("request", f'would send its form without the field "{lost.name}", which the control has')
    if new.sent or not (pair.code or pair.is_preview):
        return None
    return Lapse(
        "unsure", f"was not seen to send its form: {called(faulted[0]) if faulted else 'it'} refused our values"
    )


def _of_focus(old: Conduct, new: Conduct) -> Lapse | None:
    if old.ring is None:
        return None
    if new.ring is None:
        return Lapse("unreachable", "cannot be reached with the Tab key; in the control it can")
    if _has_lost_its_ring(old, new):
        return Lapse("ring", "no longer shows that it has the keyboard's focus; in the control it does")
    return None


def _has_lost_its_ring(old: Conduct, new: Conduct) -> bool:
    if old.ring is None or new.ring is None:
        return False
    return old.ring >= LEAST_RING_PX and new.ring < min(old.ring * FAINTEST_RING, LEAST_RING_PX)


def _of_new_control(scene: Scene, attempt: Attempt, node: Node) -> Lapse | None:
    new = attempt.variation
    if node.input_type or node.tag == "label" or not (node.control or node.made):
        return None
    if scene.is_beyond_the_control and not (node.made or node.edited):
        return None  # it is the page's own
    if refusal := _refusal(scene, new):
        return refusal if refusal.is_fault else None
    if not new.acts:
        return Lapse("dead", "is new, and does nothing when it is clicked")
    if new.calls == [HANDS_ON] and not new.model_copy(update={"calls": []}).acts:
        return Lapse("unsure", f"is new, and only {HANDS_ON}, which was not seen to do anything")
    if doubled := next((sent for sent in new.sent if sent.held and new.sent.count(sent) > 1), None):
        return Lapse("twice", f"is new, and {named(doubled)} twice")
    known = {one.key for one in scene.page.nodes}
    made = [part for part in new.shown if part.key not in known and part.text and not part.text.startswith("<")]
    if set(Counter(part.text for part in made).values()) == {2}:
        return Lapse("twice", f'is new, and adds "{quoted(made[: len(made) // 2])}" twice')
    if other := _whose_job(scene, attempt, node):
        return Lapse("other", f"is new, and does the job of {called(other)}: it {deeds(new)}")
    if says_close(node) and not (new.hidden or new.sent or new.shown):
        return Lapse("dead", "is new, and closes nothing when it is clicked")
    return None


def _whose_job(scene: Scene, attempt: Attempt, node: Node) -> Node | None:
    """One of its kind with the very same result, which names that one. Handlers made in a loop often share one item."""
    if not (result := _result(attempt.variation)) or label_of(node).lower() in result:
        return None
    alike = (one for one in (scene.get(Tried) or Tried()).attempts if _result(one.variation) == result)
    others = (one.node for one in alike if one.node and one.node.compound == node.compound)
    return next((other for other in others if (label := label_of(other).lower()) and label in result), None)


def _result(conduct: Conduct) -> str:
    values = [value or "" for sent in conduct.sent for value in sent.fields.values()]
    return " ".join([*values, *(part.text for part in (*conduct.shown, *conduct.reworded))]).strip().lower()


def _refusal(scene: Scene, new: Conduct, excused: Collection[int] = ()) -> Lapse | None:
    """Why the browser would not send a form."""
    showing = {field.key for field in new.fields if field.shows}
    refused = [node for node in scene.page.nodes if node.key in new.invalid] if new.fields else []
    refused = [node for node in refused if scene.twins.get(node, node).key not in excused]
    if hidden := next((node for node in refused if node.key not in showing), None):
        return Lapse("unsendable", f"no longer sends its form: {called(hidden)} must be filled in, and cannot be seen")
    if old := next((node for node in refused if scene.twin(node)), None):
        return Lapse("unsendable", f"no longer sends its form: {called(old)} refuses what the control accepts")
    return (
        Lapse("unsure", f"was not seen to send its form: {called(refused[0])} refused our values") if refused else None
    )
