"""Mends what a script adds: where it is put, the classes that it has, and its part in a form."""

import re
from collections.abc import Iterator

from visionqa.engine.measure.dialogs import says_close
from visionqa.engine.measure.selectors import called
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.edits.statements import appended, found, literal, with_attribute
from visionqa.engine.repair.source import Edit, Splice, edit
from visionqa.engine.repair.suspects import Case

INWARDS = {"beforebegin": "afterbegin", "afterend": "beforeend", "before": "prepend", "after": "append"}
OUTWARDS = {inner: outer for outer, inner in INWARDS.items()} | {"appendChild": "after"}
PLACE = re.compile(r"\b(before|after)(begin|end)\b|(?<=\.)(before|after|prepend|append(Child)?)(?=\()")


def marking_up(case: Case) -> Iterator[Edit]:
    yield from _for_forms(case)
    yield from _joining_a_form(case)
    yield from _dressed(case)
    yield from _placed_otherwise(case)


def _placed_otherwise(case: Case) -> Iterator[Edit]:
    """A badge belongs within what it was put beside, and a line of text under the row that it was put in."""
    places = list(PLACE.finditer(case.code.js))
    near = [above for node in case.involved[:50] for above in (*node.lineage(), *(node.parent or node).children)]
    for new in [node for node in near if node.made and node.seen and node.parent and not node.parent.made][:1]:
        is_in_a_row = new.parent is not None and new.parent.style.get("flex-direction") == "row"
        ways: dict[str, str] = {}
        if new.style["position"] == "absolute" and case.checks & {"overlap", "spill"}:
            ways = INWARDS
        elif is_in_a_row and new.tag in ("p", "div", "small") and not new.framed and "sizes" in case.checks:
            ways = OUTWARDS
        for place in (place for place in places[-2:] if place[0] in ways):
            yield edit(case.script.span(*place.span()).replaced(ways[place[0]]), changes_content=True)


def _dressed(case: Case) -> Iterator[Edit]:
    """A new field or button takes the classes of the nearest of its kind."""
    if "default look" not in case.said or (node := case.harmed[0]).classes:
        return
    own = (one for one in case.scene.nodes if one.classes and one.tag == node.tag and case.scene.twin(one))
    alike = [one for one in own if one.is_field == node.is_field and not (one.handler or one.disabled)]
    if like := min(alike, key=lambda one: abs(one.index - node.index), default=None):
        # A class that only one of them has may stand for its state or its job.
        others = [one for one in alike if one is not like] or [like]
        shared = (name for name in like.classes if any(name in one.classes for one in others))
        if looks := [name for name in shared if not name.startswith(("js-", "is-"))]:
            yield edit(with_attribute(case, node, "class", " ".join(looks)))


def _joining_a_form(case: Case) -> Iterator[Edit]:
    """A new button that is meant to send, where the page has one form that it could mean."""
    attempt = case.sightings[0].fault.attempt
    if not (attempt and (node := attempt.node) and node.made and node.tag == "button" and "nothing" in case.said):
        return
    forms = [one for one in case.scene.nodes if one.tag == "form" and not _is_a_search(one)]
    old = node.form and case.scene.twin(node.form)
    if node.form and old and _can_be_sent(old) and not _can_be_sent(node.form) and not says_close(node):
        for kind in re.finditer(r"""type\s*=\s*\\?["']?(button)""", case.code.js):
            yield edit(case.script.span(*kind.span(1)).replaced("submit"))
    elif not node.form and len(forms) == 1 and re.search(r"<button[^<>]* type=\W*submit", case.code.js):
        yield edit(*_joined(case, node, forms[0]))


def _can_be_sent(form: Node) -> bool:
    return any(one.submits and one.seen for one in form.subtree())


def _is_a_search(form: Node) -> bool:
    return form.role == "search" or any(one.input_type == "search" for one in form.subtree())


def _joined(case: Case, node: Node, form: Node) -> list[Splice]:
    name = form.id or "ab-form"
    naming = [appended(case, [f"{found(case, form)}.id = {literal(case, name)};"])] * (not form.id)
    return [*naming, with_attribute(case, node, "form", name)]


def _for_forms(case: Case) -> Iterator[Edit]:
    attempt, scene = case.sightings[0].fault.attempt, case.scene
    if attempt is None or attempt.node is None or attempt.control is None:
        return
    nodes, fields = {node.key: node for node in scene.page.nodes}, attempt.variation.fields
    showing = {field.key for field in fields if field.shows}
    if hidden := [nodes[key] for key in attempt.variation.invalid if key in nodes and key not in showing]:
        note = (
            f"The repair stops {' and '.join(map(called, hidden))} from being required. The server may still refuse "
            "the form without it, so send it once for real."
        )
        yield edit(appended(case, [f"{found(case, node)}.required = false;" for node in hidden]), note=note)
    lost = [old.name for old in attempt.control.fields if old.name not in {"", *(field.name for field in fields)}]
    known = {old.name for old in attempt.control.fields} - {""}
    nameless = [nodes[field.key] for field in fields if field.name not in known and field.key in nodes]
    if len(lost) == 1 and (changed := [node for node in nameless if node.made or node.edited]):
        yield edit(with_attribute(case, changed[0], "name", lost[0]))
    for node, twin in scene.twins.items():
        form = scene.successors.get(home) if (home := twin.form) else None
        if form and (node.input_type or twin.submits) and not node.form:
            yield edit(*_joined(case, node, form))
