"""Gives elements a style in as few lines as will do: in one of the author's rules, or else in a new one beside it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from tinycss2.serializer import serialize_identifier as escape

from visionqa.engine.capture.tries.views import breakpoint_sides
from visionqa.engine.measure.artifacts import Survey
from visionqa.engine.measure.selectors import kind, of_kind, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.sheet import Rule, Values
from visionqa.engine.repair.source import Edit, Splice
from visionqa.engine.repair.suspects import Case, may_match, pseudo_of

MOST_SELECTORS = 10  # in one edit; more is a pile of overrides
MOST_EXCEPTIONS = 3
NARROWEST_BREAKPOINT = 480


@dataclass
class Style:
    nodes: list[Node]
    values: Values
    suffix: str = ""  # a pseudo-element or a state
    media: str = ""
    within: str = ""  # a selector that goes before theirs, such as that of a hovered ancestor
    suits: Callable[[Node], bool] | None = None  # other elements that may get it too; by default, those just like them

    def may_reach(self, node: Node) -> bool:
        if node in self.nodes or not node.seen:
            return True
        return self.suits(node) if self.suits else any(node.compound == one.compound for one in self.nodes)


def giving(case: Case, *styles: Style, also: Iterable[Splice] = (), in_all_states: bool = False) -> Iterator[Edit]:
    """One edit, or none if that cannot be said briefly. A stylesheet does not reach into a shadow root.

    `in_all_states` keeps it `!important`, without which the page's `:hover` and `:focus` rules may win.
    """
    styles, also = tuple(style for style in styles if style.nodes), tuple(also)
    if not (styles or also) or any(node.host >= 0 for style in styles for node in style.nodes):
        return
    homes = [(style, _own_rule(case, style) or selectors_for(case, style)) for style in styles]
    if sum(len(home) for _, home in homes if isinstance(home, list)) > MOST_SELECTORS:
        return
    plain, forced = (
        Edit((*also, *(one for style, home in homes for one in _splices(case, style, home, force))))
        for force in (False, True)
    )
    # The forced one tells whether the idea works at all.
    yield replace(forced, gentler=None if in_all_states else plain) if styles else plain


def _splices(case: Case, style: Style, home: Rule | list[str], force: bool) -> list[Splice]:
    values = case.sheet.forced(style.values) if force else style.values
    if isinstance(home, Rule):
        return home.setting(values)
    text = case.sheet.written([one + style.suffix for one in home], values)
    return [case.sheet.appended(in_media(style.media, text) if style.media else text)]


def in_media(query: str, rule: str) -> str:
    if "\n" not in rule:
        return f"@media {query} {{ {rule} }}"
    return f"@media {query} {{\n  " + rule.replace("\n", "\n  ") + "\n}"


def _own_rule(case: Case, style: Style) -> Rule | None:
    for rule in [] if style.media or style.within else reversed(case.sheet.rules):
        styled = case.styled_by(rule)
        if pseudo_of(rule) == style.suffix and set(styled) >= set(style.nodes) and all(map(style.may_reach, styled)):
            return rule
    return None


def selectors_for(case: Case, style: Style) -> list[str]:
    if style.within:
        return list(dict.fromkeys(f"{style.within} {kind(node)}" for node in style.nodes))
    found: list[str] = []
    covered: set[Node] = set()
    for node in style.nodes:
        if node not in covered and len(found) <= MOST_SELECTORS:
            ways = (way for way in _ways_to(case, node) if node in way[1] and all(map(style.may_reach, way[1])))
            text, reached = next(ways, (selector(node), [node]))
            found.append(text)
            covered.update(reached)
    return found


def _ways_to(case: Case, node: Node) -> Iterator[tuple[str, list[Node]]]:
    """Selectors with what they match: the author's own, those that go on from them, and then the page's."""
    own = [
        (one.text, [styled for styled in case.styled_by(rule) if may_match(one, styled)])
        for rule in case.sheet.rules
        if not (pseudo_of(rule) or rule.is_nested)
        for one in rule.selectors
    ]
    yield from own
    for text, scopes in own:
        if any(scope.contains(node) for scope in scopes):
            yield f"{text} {kind(node)}", [one for scope in scopes for one in of_kind(node, scope)]
            yield (
                f"{text} {escape(node.tag)}",
                [one for it in scopes for one in it.subtree()[1:] if one.tag == node.tag],
            )
    if kind(node).startswith("."):
        yield kind(node), of_kind(node, node.page.nodes[0])
    for scope in reversed(list(node.lineage())[1:-2]):
        if " " not in selector(scope) and len(reached := of_kind(node, scope)) > 1:
            yield f"{selector(scope)} {kind(node)}", reached


def exceptions(left_out: list[Node], meant: list[Node]) -> list[str]:
    """Few plain selectors that match all that is left out and nothing that is meant, or else none."""
    taken = {name for node in meant for name in _names(node)}
    found: list[str] = []
    while left_out and len(found) < MOST_EXCEPTIONS:
        counts = Counter(name for node in left_out for name in _names(node) if name not in taken)
        name = counts.most_common(1)[0][0] if counts else selector(left_out[0])
        found.append(name)
        left_out = [node for node in left_out[not counts :] if name not in _names(node)]
    return [] if left_out or any(":nth" in name for name in found) else found


def _names(node: Node) -> list[str]:
    """By the parts of the page that it is in, from the outermost, and then by its own id and class."""
    return [
        name + " *" * (above is not node)
        for above in reversed(list(node.lineage()))
        for name in (selector(above), kind(above))
        if re.fullmatch(r"[.#][\w-]+|header|nav|aside|footer|form|table|dialog|button|input|select", name)
    ]


def from_this_width(case: Case) -> str:
    """For a value that suits the page as it is laid out here, and not as it is on a narrower screen."""
    width = case.scene.page.screen.width
    sides = breakpoint_sides((case.scene.get(Survey) or Survey()).media)
    starts = [side for side in sides if side - 1 in sides and NARROWEST_BREAKPOINT < side <= width]
    return f"(min-width: {max(starts)}px)" if starts else ""


def px(length: float) -> str:
    return f"{round(length)}px" if round(length) else "0"


def shorthand(values: list[str]) -> str:
    top, right, bottom, left = values
    return " ".join(values if right != left else [top, right, bottom] if top != bottom else dict.fromkeys([top, right]))
