"""Limits a rule to the elements that it was aimed at, or to the widths at which it holds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from visionqa.engine.measure.differences import PAINT
from visionqa.engine.measure.reach import accidents
from visionqa.engine.measure.selectors import kind, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.edits.writing import in_media
from visionqa.engine.repair.sheet import Declaration, Selector
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case, may_match, pseudo_of, subject_of

MOST_EXCEPTIONS = 3


def narrowing(case: Case) -> Iterator[Edit]:
    rule = case.rule
    if rule is None or rule.is_nested or pseudo_of(rule):
        return
    styled = [node for node in case.styled_by(rule) if node.seen or case.scene.twin(node)]
    struck = [node for node in styled if any(node.contains(one) for one in case.harmed)]
    if new := [node for node in styled if node.made and node not in struck and not case.scene.twin(node)]:
        yield from _own_class(case, new, struck)
    # What is of one sort with a harmed element is caught, or meant, alike.
    sorts = {_sort(node) for node in struck}
    caught = [node for node in styled if _sort(node) in sorts]
    meant = [node for node in styled if node not in caught]
    if not (caught and meant and _is_by_accident(case, caught, meant)):
        return
    if exceptions := _exceptions(caught, meant):
        fitting = [one for one in rule.selectors if any(may_match(one, node) for node in caught)]
        yield edit(*(one.replaced(_except(one, exceptions)) for one in fitting))


def _sort(node: Node) -> tuple[str, ...]:
    return tuple(above.compound for above in list(node.lineage())[:3])


def _is_by_accident(case: Case, caught: list[Node], meant: list[Node]) -> bool:
    """The code cannot be told to leave out what a claim names, or what it most plainly speaks of."""
    scene, rule = case.scene, case.rule
    if rule is None or any(node in scene.claimed or node.made or node.edited for node in caught):
        return False
    if any(node in scene.claimed for node in meant) or all(node in scene.remember(accidents) for node in caught):
        return True
    is_ink = isinstance(case.cause, Declaration) and case.cause.name == "color"
    is_broad = any(not re.search(r"[.#]", subject_of(one)) for one in rule.selectors)
    return is_ink or (
        is_broad and not case.checks & {"contrast", "stretched_image", "label_centre"} and len(meant) >= 2
    )


def _exceptions(caught: list[Node], meant: list[Node]) -> list[str]:
    """Few selectors that match all that was caught, and nothing that was meant."""
    taken = {name for node in meant for name in _names(node)}
    found: list[str] = []
    while caught and len(found) < MOST_EXCEPTIONS:
        counts = Counter(name for node in caught for name in _names(node) if name not in taken)
        name = counts.most_common(1)[0][0] if counts else selector(caught[0])
        found.append(name)
        caught = [node for node in caught[not counts :] if name not in _names(node)]
    return [] if caught else found


def _names(node: Node) -> list[str]:
    """By the parts of the page that it is in, from the outermost, and then by its own id and class."""
    return [
        name + " *" * (above is not node)
        for above in reversed(list(node.lineage()))
        for name in (selector(above), kind(above))
        if re.fullmatch(r"[.#][\w-]+|header|nav|aside|footer|form|table|dialog", name)
    ]


def _except(one: Selector, exceptions: list[str]) -> str:
    return f"{one.text}:not({', '.join(exceptions)})"


def _own_class(case: Case, new: list[Node], struck: list[Node]) -> Iterator[Edit]:
    """A new element took a class that the page uses too."""
    taken = {name for node in struck if not node.made for name in node.classes} & set(new[0].classes)
    for name in sorted(taken):
        in_css = [
            one
            for rule in case.sheet.rules
            for one in rule.selectors
            if re.search(rf"\.{re.escape(name)}(?![\w-])", one.text)
        ]
        written = rf"""(class(?:Name)?\s*=\s*\\?["'`](?:[^"'`]*\s)?){re.escape(name)}(?![\w-])"""
        in_js = [case.script.span(found.end(1), found.end()) for found in re.finditer(written, case.code.js)]
        if in_css and in_js:
            yield edit(
                *(one.replaced(re.sub(rf"\.{re.escape(name)}(?![\w-])", f".ab-{name}", one.text)) for one in in_css),
                *(one.replaced(f"ab-{name}") for one in in_js),
                changes_content=True,
            )


def limiting_widths(case: Case) -> Iterator[Edit]:
    """Only where the run has widths at which the rule does no harm."""
    cause, rule = case.cause, case.rule
    if not (rule and case.failing_widths) or rule.is_nested:
        return
    narrower = [width for width in case.widths if width < min(case.failing_widths)]
    queries = (
        [f"(min-width: {case.holds_from}px)"]
        if case.holds_from
        else [f"(max-width: {one}px)" for one in sorted(narrower)[-1:]]
    )
    for query in queries:
        if isinstance(cause, Declaration) and len(rule.declarations) > 1:
            alone = case.sheet.written([rule.selector], {cause.name: cause.value + cause.importance})
            yield edit(cause.removed(), rule.followed_by(in_media(query, alone)), changes_content=True)
        if len(rule.declarations) == 1 or not any(PAINT.match(one.name) for one in rule.declarations):
            wrapped = replace(
                rule.replaced(in_media(query, rule.text)),
                words=f"put the rule for `{rule.selector}` in `@media {query}`",
            )
            yield edit(wrapped, changes_content=True)
