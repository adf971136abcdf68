"""The ways in which a control differs from its twin, and the words for what it does."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from visionqa.engine.measure.artifacts import Tried
from visionqa.engine.measure.conduct import Attempt, Conduct, Part, Sent
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node, shorten

# "new" is a job that the code gives the control directly, and "unsure" a form that our made-up values did not satisfy.
Kind = Literal[
    "dead", "other", "twice", "request", "throws", "unsendable", "unreachable", "ring", "tick", "new", "unsure"
]


@dataclass(frozen=True)
class Lapse:
    kind: Kind
    words: str  # follow the control's name

    @property
    def is_fault(self) -> bool:
        return self.kind not in ("new", "unsure")


def deeds(conduct: Conduct) -> str:
    """In words, the most telling first."""
    said = [named(sent) for sent in conduct.sent[:2]]
    if not said:
        lists = (("shows", conduct.shown), ("changes the text to", conduct.reworded), ("hides", conduct.hidden))
        said = [f'{verb} "{quoted(parts)}"' for verb, parts in lists if quoted(parts)][:1]
    said = said or ["is refused by a field"] * bool(conduct.invalid) or conduct.calls[:1]
    return " and ".join(said) or ("changes how the page looks" if conduct.acts else "does nothing")


def named(sent: Sent) -> str:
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


def quoted(parts: list[Part]) -> str:
    return shorten(" ".join(part.text for part in parts if part.text and not part.text.startswith("<")), 50)


class Pair:
    """What one control did in each arm, with the variation's elements under the keys that they have in the control."""

    def __init__(self, scene: Scene, attempt: Attempt, node: Node, twin: Node, old: Conduct) -> None:
        self.scene, self.verb, self.old, self.code = scene, attempt.verb, old, scene.applied.code.js
        self.href = node.href
        keys = {new.key: one.key for new, one in scene.twins.items()}
        lists = {
            name: [
                one.model_copy(update={"key": keys.get(one.key, one.key)}) for one in getattr(attempt.variation, name)
            ]
            for name in ("shown", "hidden", "reworded", "fields")
        }
        restyled = [keys.get(key, key) for key in attempt.variation.restyled]
        self.new = attempt.variation.model_copy(update={**lists, "restyled": restyled})
        self.olds = {one.key: one for one in twin.page.nodes}
        self.seen = {scene.twins.get(one, one).key for one in scene.page.nodes if one.seen}
        was_seen = {key for key, one in self.olds.items() if one.seen}
        self.gone, self.opened = was_seen - self.seen, self.seen - was_seen
        self.own = {part.key for part in twin.subtree()} | {keys.get(part.key, part.key) for part in node.subtree()}
        # With a preview there is no code to tell what was meant, so a new job is for a person to judge.
        self.is_preview = scene.treatment.is_preview
        self.is_direct = self.is_preview or node.edited or node.made or any(one.own_handler for one in node.lineage())
        self.others = [
            (other.twin, other.control)
            for other in (scene.get(Tried) or Tried()).attempts
            if other.control and other.twin and other.twin is not twin and other.verb == attempt.verb
        ]

    def instead(self, kind: Kind) -> Lapse:
        return Lapse(kind, f"now {deeds(self.new)}; in the control it {deeds(self.old)}")
