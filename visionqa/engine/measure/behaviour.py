"""Compares what a control does with what its twin does in the control."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.conduct import Attempt, Conduct, Part, Sent
from visionqa.engine.measure.dialogs import says_close
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import called
from visionqa.engine.measure.snapshot import Node, shorten
from visionqa.engine.measure.tracking import miscounts
from visionqa.engine.observed import shape

# "new" is a job that the code gives the control directly, and "unsure" a form that our made-up values did not satisfy.
Kind = Literal["dead", "other", "twice", "request", "throws", "unsendable", "unreachable", "ring", "new", "unsure"]

LEAST_RING_PX = 20
FAINTEST_RING = 0.1  # of the control's
NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Lapse:
    kind: Kind
    words: str  # follow the control's name

    @property
    def is_fault(self) -> bool:
        return self.kind not in ("new", "unsure")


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
    return None if old.missed else _Comparison(scene, attempt, attempt.node, attempt.twin, old).lapse()


def deeds(conduct: Conduct) -> str:
    """In words, the most telling first."""
    said = [_named(sent) for sent in conduct.sent[:2]]
    if not said:
        lists = (("shows", conduct.shown), ("changes the text to", conduct.reworded), ("hides", conduct.hidden))
        said = [f'{verb} "{_quoted(parts)}"' for verb, parts in lists if _quoted(parts)][:1]
    said = said or ["is refused by a field"] * bool(conduct.invalid) or conduct.calls[:1]
    return " and ".join(said) or ("changes how the page looks" if conduct.acts else "does nothing")


def _named(sent: Sent) -> str:
    query = "&".join(f"{name}={value}" for name, value in sent.fields.items() if value is not None)
    parts = urlsplit(sent.place)
    place = (
        sent.place
        if parts.scheme not in ("http", "https")
        else parts.path + f"#{parts.fragment}" * bool(parts.fragment)
    )
    if sent.navigates and sent.method == "GET":
        return f"goes to {shorten(place + '?' * bool(query) + query, 80)}"
    return f"sends {sent.method} {shorten(place, 80)}"


def _quoted(parts: list[Part]) -> str:
    return shorten(" ".join(part.text for part in parts if not part.text.startswith("<")).strip(), 50)


def _of_focus(old: Conduct, new: Conduct) -> Lapse | None:
    if old.ring is None:
        return None
    if new.ring is None:
        return Lapse("unreachable", "cannot be reached with the Tab key; in the control it can")
    if old.ring >= LEAST_RING_PX and new.ring < min(old.ring * FAINTEST_RING, LEAST_RING_PX):
        return Lapse("ring", "no longer shows that it has the keyboard's focus; in the control it does")
    return None


def _of_new_control(scene: Scene, attempt: Attempt, node: Node) -> Lapse | None:
    new = attempt.variation
    if node.input_type or node.tag == "label":
        return None
    if refusal := _refusal(scene, new):
        return refusal if refusal.is_fault else None
    if not new.acts:
        return Lapse("dead", "is new, and does nothing when it is clicked")
    if says_close(node) and not (new.hidden or new.sent or new.shown):
        return Lapse("dead", "is new, and closes nothing when it is clicked")
    return None


def _refusal(scene: Scene, new: Conduct) -> Lapse | None:
    """Why the browser would not send a form."""
    showing = {field.key for field in new.fields if field.shows}
    refused = [node for node in scene.page.nodes if node.key in new.invalid] if new.fields else []
    if hidden := next((node for node in refused if node.key not in showing), None):
        return Lapse("unsendable", f"no longer sends its form: {called(hidden)} must be filled in, and cannot be seen")
    if old := next((node for node in refused if scene.twin(node)), None):
        return Lapse("unsendable", f"no longer sends its form: {called(old)} refuses what the control accepts")
    return (
        Lapse("unsure", f"was not seen to send its form: {called(refused[0])} refused our values") if refused else None
    )


class _Comparison:
    def __init__(self, scene: Scene, attempt: Attempt, node: Node, twin: Node, old: Conduct) -> None:
        self.scene, self.attempt, self.node, self.old = scene, attempt, node, old
        self.new = _with_keys(attempt.variation, {new.key: twin.key for new, twin in scene.twins.items()})
        was_seen = {one.key for one in twin.page.nodes if one.seen}
        self.seen = {scene.twins.get(one, one).key for one in scene.page.nodes if one.seen}
        self.gone = was_seen - self.seen
        self.own = {part.key for part in twin.subtree()} | {scene.twins.get(p, p).key for p in node.subtree()}
        self.code = scene.applied.code.js
        # With a preview there is no code to tell what was meant, so a new job is for a person to judge.
        self.is_direct = scene.treatment.is_preview or any(
            above.own_handler or (above.made and above.handler) or (above is node and (above.edited or above.made))
            for above in node.lineage()
        )
        self.others = [
            (other.twin, other.control)
            for other in (scene.get(Tried) or Tried()).attempts
            if other.control and other.twin and other.twin is not attempt.twin and other.verb == attempt.verb
        ]

    def lapse(self) -> Lapse | None:
        old, new = self.old, self.new
        if self.attempt.verb == "hover":
            return self._of_showing() if self.node.control else None
        if old.acts and not old.invalid and (refusal := _refusal(self.scene, self.attempt.variation)):
            return refusal
        if found := self._of_requests():
            return found
        for event, expected, count in miscounts(old.events, new.events):
            if new.acts or not old.acts:
                fate = "no longer tracks" if count < expected else "tracks more than once"
                return Lapse("request", f"{fate} {event}")
        # What follows a held request was not seen, and what comes before it is only its sign of waiting.
        if not any(sent.held for sent in (*old.sent, *new.sent)) and (found := self._of_page()):
            return found
        added = [sent for sent in new.sent if not any(_is_same_place(one, sent) for one in old.sent)]
        return Lapse("new", f"now also {_named(added[0])}") if added and self.is_direct and not old.invalid else None

    def _instead(self, kind: Kind) -> Lapse:
        return Lapse(kind, f"now {deeds(self.new)}; in the control it {deeds(self.old)}")

    def _of_requests(self) -> Lapse | None:
        old, new = self.old, self.new
        loads = any(sent.navigates and sent.held for sent in (*old.sent, *new.sent))
        for sent in old.sent:
            if loads and sent.method == "GET" and not sent.navigates:
                continue  # a page that is loaded whole brings the data that a route has to ask for
            alike = [one for one in new.sent if _is_same_place(sent, one)]
            if not alike:
                return self._without(sent)
            if len(alike) > sum(one.target == sent.target for one in old.sent) and any(one.held for one in alike):
                return Lapse("twice", f"{_named(sent)} {len(alike)} times, where the control does so once")
            lapses = [self._of_fields(sent, one) for one in alike]
            if all(lapses):
                return lapses[0]
        return None

    def _without(self, lost: Sent) -> Lapse:
        new = self.new
        if not new.acts:
            return self._instead("dead")
        if others := [sent for sent in new.sent if not any(_is_same_place(one, sent) for one in self.old.sent)]:
            if self.attempt.verb == "submit" and others[0].place == lost.place:
                return self._instead("request")
            return self._instead(
                "new" if self._is_written(others[0].place) else "request" if self.attempt.verb == "submit" else "other"
            )
        # It may ask something first, and go on afterwards.
        asks = any(part.text for part in new.shown) and not new.sent
        if asks and self.is_direct and (self.attempt.verb != "submit" or self._shows_a_control()):
            return self._instead("new")
        if new.sent:
            return Lapse("request", f"no longer {_named(lost)}")
        return self._instead("unsendable" if self.attempt.verb == "submit" else "dead")

    def _shows_a_control(self) -> bool:
        shown = {part.key for part in self.attempt.variation.shown}
        return any(node.control and node.key in shown for node in self.scene.page.nodes)

    def _is_written(self, place: str) -> bool:
        """Whether the code names a destination, as opposed to arriving at it by accident."""
        parts = urlsplit(place)
        name = f"#{parts.fragment}" if parts.fragment else parts.path.rstrip("/").rpartition("/")[2] or parts.netloc
        is_quoted = parts.path == "/" and re.search(r"""['"`]/['"`]""", self.code)
        return self.scene.treatment.is_preview or (name in self.code and not name.isdecimal()) or bool(is_quoted)

    def _of_fields(self, old: Sent, new: Sent) -> Lapse | None:
        typed, still_typed = ({field.value for field in one.fields if field.shows} for one in (self.old, self.new))
        still_shown = {field.name for field in self.new.fields if field.shows}
        dropped = [
            field
            for field in self.old.fields
            if field.shows and field.key in self.gone and field.name not in still_shown
        ]
        for name, value in old.fields.items():
            now = new.fields.get(name, "")
            if any(name == field.name or (value and value == field.value) for field in dropped):
                continue
            if (
                name not in new.fields
                and self.attempt.verb != "submit"
                and self.is_direct
                and self._is_written(new.place)
            ):
                return self._instead("new")
            if name not in new.fields or (value and not now):
                return Lapse("request", f'{_named(new)} without the field "{shorten(name)}", which the control sends')
            if value and now and value != now and not (value in typed and now in still_typed):
                is_written = (
                    re.search(rf"""[='"`]{re.escape(now)}[&'"`]""", self.code) or self.scene.treatment.is_preview
                )
                words = f'{_named(new)} with {shorten(name)}="{shorten(now)}"; in the control it is "{shorten(value)}"'
                is_anothers = any(one.fields == new.fields for _, other in self.others for one in other.sent)
                return Lapse("new" if is_written and not is_anothers else "request", words)
        return None

    def _of_page(self) -> Lapse | None:
        old, new = self.old, self.new
        matters = (old.changed | {part.key for part in old.hidden}) - self.gone
        if not new.acts:
            is_done = self._is_done_already()
            return self._instead("dead") if (matters or old.calls or old.invalid) and not is_done else None
        return self._of_showing() or self._of_rewording() or self._of_hiding()

    def _is_done_already(self) -> bool:
        """As with a tab that the variation opens from the start."""
        wanted = [part for part in self.old.shown if part.text]
        return bool(wanted) and all(part.key in self.seen for part in wanted)

    def _content(self, parts: list[Part]) -> list[Part]:
        return [part for part in parts if part.text and part.key not in self.own]

    def _of_showing(self) -> Lapse | None:
        wanted = [part for part in self._content(self.old.shown) if part.key not in self.seen]
        shown = self._content(self.new.shown)
        if not wanted:
            return None
        was, now = (Counter(part.text for part in parts if not part.text.startswith("<")) for parts in (wanted, shown))
        if was and all(now[text] == 2 * count for text, count in was.items()):
            return Lapse("twice", f'shows "{_quoted(wanted)}" twice, where the control shows it once')
        if now and was != now and (twin := self._whose_job("shown", shown)):
            return self._anothers(twin)
        if was.keys() & now.keys() or {part.key for part in wanted} & {part.key for part in shown}:
            return None
        if not shown:
            return Lapse("dead", f"shows nothing that can be read; in the control it {deeds(self.old)}")
        theirs = {twin.key for twin in self.scene.successors}
        if all(part.key in theirs for part in shown) and not self.is_direct:
            return self._instead("other")
        return self._instead("new") if self.is_direct else None

    def _of_rewording(self) -> Lapse | None:
        wanted = [part for part in self._content(self.old.reworded) if part.key in self.seen]
        changed = self._content(self.new.reworded)
        if wanted and not changed and not self._content(self.new.shown):
            return Lapse("dead", f'no longer changes "{shorten(wanted[0].before)}" to "{shorten(wanted[0].text)}"')
        for old in wanted:
            new = next((part for part in changed if part.key == old.key and part.text != old.text), None)
            if new and (step := _step(old)) and _step(new) == 2 * step:
                was, now, right = map(shorten, (new.before, new.text, old.text))
                return Lapse("twice", f'acts twice: "{was}" becomes "{now}", and in the control "{right}"')
        is_alike = {part.text for part in wanted} <= {part.text for part in changed}
        twin = self._whose_job("reworded", changed) if wanted and changed and not is_alike else None
        return self._anothers(twin) if twin else None

    def _of_hiding(self) -> Lapse | None:
        wanted = {part.key for part in self._content(self.old.hidden) if part.key in self.seen}
        hidden = self._content(self.new.hidden)
        if not wanted or wanted & {part.key for part in hidden} or self._content(self.old.shown):
            return None
        twin = self._whose_job("hidden", hidden) if hidden else None
        return self._anothers(twin) if twin else None if hidden or self.new.reworded else self._instead("dead")

    def _whose_job(self, effect: str, parts: list[Part]) -> Node | None:
        def texts(found: list[Part]) -> set[str]:
            return {part.text for part in self._content(found)}

        if texts(parts) == texts(getattr(self.old, effect)):
            return None
        for twin, other in self.others:
            own = {part.key for part in twin.subtree()}
            if texts([part for part in getattr(other, effect) if part.key not in own]) == texts(
                [part for part in parts if part.key not in own]
            ):
                return twin
        return None

    def _anothers(self, twin: Node) -> Lapse:
        return Lapse(
            "other", f"does the job of {called(twin)}: it {deeds(self.new)}; in the control it {deeds(self.old)}"
        )


def _is_same_place(old: Sent, new: Sent) -> bool:
    return old.method == new.method and old.place in (new.place, shape(new.place))


def _step(part: Part) -> float:
    """By how much the first number in a text went up."""
    before, after = (NUMBER.search(text.replace(",", "")) for text in (part.before, part.text))
    return round(float(after[0]) - float(before[0] if before else 0), 2) if after else 0


def _with_keys(conduct: Conduct, keys: dict[int, int]) -> Conduct:
    """With each element under the key that it has in the control."""
    lists = {
        name: [one.model_copy(update={"key": keys.get(one.key, one.key)}) for one in getattr(conduct, name)]
        for name in ("shown", "hidden", "reworded", "fields")
    }
    return conduct.model_copy(update={**lists, "restyled": [keys.get(key, key) for key in conduct.restyled]})
