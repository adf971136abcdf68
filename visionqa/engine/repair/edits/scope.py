"""Limits a rule to the elements that it was aimed at, or to the widths at which it holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

from visionqa.engine.measure.differences import PAINT
from visionqa.engine.measure.reach import accidents
from visionqa.engine.measure.selectors import kind
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.edits.writing import exceptions, in_media
from visionqa.engine.repair.sheet import Declaration
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case, may_match, pseudo_of, subject_of


def narrowing(case: Case) -> Iterator[Edit]:
    yield from _to_what_is_new(case)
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
    if left_out := exceptions(caught, meant):
        fitting = [one for one in rule.selectors if any(may_match(one, node) for node in caught)]
        yield edit(*(one.replaced(f"{one.text}:not({', '.join(left_out)})") for one in fitting))


def _sort(node: Node) -> tuple[str, ...]:
    return tuple(above.compound for above in list(node.lineage())[:3])


def _is_by_accident(case: Case, caught: list[Node], meant: list[Node]) -> bool:
    """The code cannot be told to leave out what a claim names, or what it most plainly speaks of."""
    scene, rule = case.scene, case.rule
    if rule is None or any(node in scene.claimed or node.made or node.edited for node in caught):
        return False
    if any(node in scene.claimed for node in meant) or all(node in scene.remember(accidents) for node in caught):
        return True
    is_in_a_state = any(one.verb in ("hover", "focus") for one in case.sightings[0].attempts)
    is_ink = isinstance(case.cause, Declaration) and case.cause.name == "color" and not is_in_a_state
    is_broad = any(not re.search(r"[.#]", subject_of(one)) for one in rule.selectors)
    return is_ink or (
        is_broad and not case.checks & {"contrast", "stretched_image", "label_centre"} and len(meant) >= 2
    )


def _to_what_is_new(case: Case) -> Iterator[Edit]:
    """Bare tags, such as `ul li`, were written for a new block and reach the page's navigation too."""
    splices = []
    for rule in (rule for rule in case.sheet.rules if not rule.is_nested):
        styled = case.styled_by(rule)
        roots = {[one for one in node.lineage() if one.made][-1] for node in styled if node.made}
        homes = {f"#{root.id}" if root.id else kind(root) for root in roots}
        struck = [node for node in styled if not node.made and any(map(node.is_related, case.involved[:50]))]
        is_by_accident = any(node in case.scene.remember(accidents) for node in struck)
        if is_by_accident and len(homes) == 1 and (home := homes.pop())[0] in ".#":
            for one in (one for one in rule.selectors if re.fullmatch(r"[\w\s>:-]+", one.text)):
                first, rest = re.split(r"(?=[\s>:]|$)", one.text, maxsplit=1)
                is_root = all(root.tag == first for root in roots)
                splices.append(one.replaced(home + rest if is_root else f"{home} {one.text}"))
    if splices:
        yield edit(*splices)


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
