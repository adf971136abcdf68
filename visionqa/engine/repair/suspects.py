"""The parts of a variation's code, in the order in which they are likely to have brought some faults about."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from visionqa.engine.measure.differences import PAINT
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.script import Script, Statement
from visionqa.engine.repair.sheet import Declaration, Rule, Selector, Sheet
from visionqa.engine.repair.source import Part
from visionqa.engine.sightings import Sighting
from visionqa.engine.trial import Code

COLOURS = r"color|background(-color|-image)?|opacity|filter|fill|--.*"
RESTRAINTS = r"white-space|overflow.*|flex-wrap|pointer-events|z-index|visibility"
SIZES = r"(min-|max-)?(width|height)|grid-template-columns|flex|line-height|font-size|transform|.*gap"
PLACES = r"position|top|right|bottom|left|inset|margin.*|display"
# By check, the properties that most often set it off. The first pattern weighs most.
LIKELY = {
    "contrast": (COLOURS,),
    "covered_control": (r"pointer-events|z-index|inset", PLACES, SIZES),
    "covered_text": (r"position", PLACES, SIZES),
    "overlap": (r"position|line-height|white-space|height", PLACES, SIZES),
    "cramped_text": (r"line-height|(letter|word)-spacing", r"font.*|transform"),
    "hierarchy": (r"font-size", r"font.*"),
    "label_centre": (r"height|line-height", r"padding.*|width"),
    "stretched_image": (r"height|background-size", r"width"),
    "pinned": (r"position|overflow.*|transform|filter",),
    "alignment": (r"margin.*", PLACES, r"padding.*"),
    "clearance": (r"padding.*|margin.*|.*gap", SIZES),
    "gap": (r"visibility|opacity|margin.*|padding.*", SIZES),
    "unseen_element": (r"opacity|display|visibility|overflow.*", PLACES),
    "behaviour": (r"outline.*|display|pointer-events|visibility", RESTRAINTS),
}
USUAL = (RESTRAINTS, SIZES, PLACES)
OF_THE_SCRIPT = {"exceptions", "runaway", "content", "broken_image", "behaviour", "reverted", "tracking", "flicker"}
WRITES = re.compile(r"innerHTML|outerHTML|textContent|insert|append|prepend|replace|\.(before|after|remove|click)\(")
PSEUDO_ELEMENT = re.compile(r"::?(before|after|placeholder|marker)\b")


@dataclass
class Case:
    """The faults of one defect in one scene, with the code that was running."""

    code: Code
    sightings: list[Sighting]
    cause: Part | None = None
    submitted: Code = field(default_factory=Code)  # before any edit
    widths: set[int] = field(default_factory=set)  # all that were checked
    failing_widths: set[int] = field(default_factory=set)

    @property
    def identity(self) -> tuple[str, str] | None:
        return self.sightings[0].identity

    @property
    def rule(self) -> Rule | None:
        return self.cause.rule if isinstance(self.cause, Declaration | Selector) else None

    @property
    def holds_from(self) -> int:
        """The width from which the fault is not seen; 0 if it is seen at the widest."""
        return min((width for width in self.widths if width > max(self.failing_widths, default=math.inf)), default=0)

    def take_cause(self, earlier: list[Part]) -> None:
        """Finds a cause again in code that may have been edited since. Without one, the likeliest part stands in."""
        parts = [*self.suspects, *(one for rule in self.sheet.rules for one in rule.selectors)]
        same = (one for old in earlier for one in parts if _name(one) == _name(old))
        self.cause = next(chain(same, self.suspects), None)

    @cached_property
    def declarations(self) -> list[Declaration]:
        """Those that a repair may change: the cause, the rest of its rule, and then others that are near the fault."""
        near = {rule for rule in self.sheet.rules if rule is self.rule or self.nearness(rule) > 1}
        found = [one for one in self.suspects if isinstance(one, Declaration) and one.rule in near]
        return sorted(found, key=lambda one: (one is not self.cause, one.rule is not self.rule))

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.code.css)

    @cached_property
    def script(self) -> Script:
        return Script(self.code.js)

    @property
    def scene(self) -> Scene:
        return self.sightings[0].scene

    @cached_property
    def checks(self) -> set[str]:
        return {seen.check.name for seen in self.sightings}

    @cached_property
    def said(self) -> str:
        return " ".join(seen.fault.description for seen in self.sightings)

    @cached_property
    def harmed(self) -> list[Node]:
        return list(dict.fromkeys(seen.fault.node for seen in self.sightings if seen.fault.node))

    @cached_property
    def involved(self) -> list[Node]:
        faults = [seen.fault for seen in self.sightings]
        others = [node for fault in faults for node in (fault.other, fault.cause and fault.cause.node) if node]
        return list(dict.fromkeys([*self.harmed, *others]))

    def styled_by(self, rule: Rule) -> list[Node]:
        found = [one for one in self.scene.applied.rules if is_same_selector(one.selector, rule.selector)]
        return list(dict.fromkeys(self.scene.page.nodes[index] for one in found for index in one.nodes))

    def nearness(self, rule: Rule) -> int:
        """3 if it styles an element that is involved, 2 one around it, 1 one within or beside it."""
        styled, involved = self.styled_by(rule)[:200], self.involved[:50]
        if any(node in involved for node in styled):
            return 3
        if any(node.contains(one) for node in styled for one in involved):
            return 2
        return int(any((one.parent or one).contains(node) for node in styled for one in involved))

    @cached_property
    def suspects(self) -> list[Part]:
        near = {rule: self.nearness(rule) for rule in self.sheet.rules}
        scores: dict[Part, float] = {one: self._of_declaration(one, near[one.rule]) for one in self.sheet.declarations}
        scores |= {one: self._of_statement(one) for one in self.script.statements}
        if self.checks & {"unmatched_selector", "dropped_css"}:
            named = [seen.fault.selector for seen in self.sightings if "selector" in seen.fault.description]
            rules = [rule for rule in self.sheet.rules if any(is_same_selector(rule.selector, one) for one in named)]
            scores |= {one: 100 for rule in rules for one in rule.selectors}
        return sorted(scores, key=lambda part: (-scores[part], -part.start))

    def is_likely(self, one: Declaration) -> bool:
        return one is self.cause or self._fit(one) > 0

    def _fit(self, one: Declaration) -> int:
        patterns = enumerate(LIKELY.get(self.sightings[0].check.name, USUAL))
        return next((6 - rank for rank, pattern in patterns if re.fullmatch(pattern, one.name)), 0)

    def _of_declaration(self, one: Declaration, nearness: int) -> float:
        check = self.sightings[0].check.name
        if check in ("dropped_css", "losing_rule", "claims"):
            return nearness + 20 * bool(
                re.search(rf"[`:;] ?{re.escape(one.name)}[: -]|has {re.escape(one.name)}", self.said)
            )
        fit = self._fit(one)
        is_unrelated = not fit and bool(PAINT.match(one.name)) != (check == "contrast")
        return fit + 2 * nearness - 8 * is_unrelated

    def _of_statement(self, one: Statement) -> float:
        """One that holds others comes after them, and one that only names a value last."""
        quoted = re.findall(r"""['"`]([^'"`]{3,})['"`]""", one.text) + re.findall(r"\.(\w{4,})", one.text)
        is_named = any(text in self.said for text in quoted)
        is_outer = self.script.holds_others(one)
        likely = 14 if self.checks & OF_THE_SCRIPT and "focus" not in self.said else 5
        return likely + 2 * is_named + bool(WRITES.search(one.text)) - 4 * is_outer - 3.5 * one.declares


def cases_of(code: Code, sightings: list[Sighting]) -> Iterator[Case]:
    """One for each defect, in the scene that is cheapest to try and then shows most of it.

    Broken code comes first, and colours last, since mending the layout may move a text off the ground that it is on.
    """
    scenes: dict[object, dict[Scene, list[Sighting]]] = {}
    for seen in sorted(sightings, key=lambda seen: bool(seen.attempts)):
        scenes.setdefault(seen.identity, {}).setdefault(seen.scene, []).append(seen)
    chosen = [min(each.values(), key=lambda group: (len(group[0].attempts), -len(group))) for each in scenes.values()]
    chosen.sort(key=lambda group: (not group[0].fault.breaks, group[0].check.name == "contrast"))
    return (Case(code, group) for group in chosen)


def _name(part: Part) -> tuple[str, str]:
    return part.rule.selector if isinstance(part, Declaration | Selector) else "", part.text


def is_same_selector(first: str, second: str) -> bool:
    """As the browser writes one, and as its author did."""
    return len({re.sub(r"""[\s"'*]|:(?=:)""", "", one).lower() for one in (first, second)}) == 1


def subject_of(selector: Selector) -> str:
    """Its last compound, without states and pseudo-elements."""
    bare = re.sub(r"\([^()]*\)|\[[^\]]*\]", "", selector.text)
    return re.sub(r"::?[\w-]+", "", re.split(r"[\s>+~]+", bare)[-1])


def may_match(selector: Selector, node: Node) -> bool:
    names = {node.tag, f"#{node.id}", *(f".{name}" for name in node.classes)}
    return set(re.findall(r"[.#]?[\w-]+", subject_of(selector))) <= names


def pseudo_of(rule: Rule) -> str:
    return f"::{found[1]}" if (found := PSEUDO_ELEMENT.search(rule.selector)) else ""
