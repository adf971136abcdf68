"""Another way to say what a statement does, which leaves the page's elements, handlers and forms whole."""

import json
import re
from collections.abc import Iterator

from visionqa.engine.measure.selectors import called, kind, of_kind, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.script import Statement
from visionqa.engine.repair.source import Edit, Splice, edit, quote
from visionqa.engine.repair.suspects import WRITES, Case

MOST_STATEMENTS = 6
OF_USE = {"behaviour", "tracking", "held_request", "failed_step", "exceptions", "dialogs"}
TEXT = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\$]|\\.)*`)"""
# Each is a whole statement without its semicolon, the checks that it is for, and what it becomes.
REWRITES = [
    (r"(.+)\.innerHTML\s*\+=\s*(.+)", OF_USE, r"\1.insertAdjacentHTML('beforeend', \2)"),
    (r"(.+)\.innerHTML\s*=\s*\1\.innerHTML\s*\+\s*(.+)", OF_USE, r"\1.insertAdjacentHTML('beforeend', \2)"),
    (r"(.+)\.innerHTML\s*=\s*(.+?)\s*\+\s*\1\.innerHTML", OF_USE, r"\1.insertAdjacentHTML('afterbegin', \2)"),
    (
        r"(.+)\.innerHTML\s*=\s*\1\.innerHTML(\.replace(?:All)?\([^<>]+\))",
        OF_USE,
        r"for (const texts = document.createTreeWalker(\1, NodeFilter.SHOW_TEXT); texts.nextNode(); ) "
        r"texts.currentNode.data = texts.currentNode.data\2",
    ),
    (
        rf"(.+)\.innerHTML\s*=\s*\1\.innerHTML(\.replace\(({TEXT}),.+\))",
        OF_USE,
        r"Array.from(\1.querySelectorAll('*')).filter((part) => part.outerHTML.includes(\3)).slice(-1)"
        r".forEach((part) => (part.outerHTML = part.outerHTML\2))",
    ),
    (rf"(.+)\.className\s*=\s*({TEXT})", OF_USE | {"reach"}, r"\1.classList.add(...\2.split(' '))"),
    (r"(.+)\.remove\(\)", OF_USE | {"reach"}, r"\1.style.setProperty('display', 'none', 'important')"),
    (rf"(.+)\.(?:textContent|innerText)(\s*=\s*{TEXT})", {"content"}, r"\1.innerHTML\2"),
    (rf"(.+)\.value(\s*=\s*{TEXT})", {"no_effect", "claims"}, r"\1.textContent\2"),
    (
        rf"(.+)\.(?:textContent|innerText)\s*=\s*({TEXT})",
        OF_USE,
        r"Array.from(\1.childNodes).findLast((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()).data = \2",
    ),
]
INTERFERES = re.compile(r"[\w.]+\.(stop(Immediate)?Propagation|preventDefault)\(\);?|return false;?")
REPEATS = re.compile(r"\.(click|submit|requestSubmit|dispatchEvent|push)\(")


def rewriting(case: Case) -> Iterator[Edit]:
    yield from _for_forms(case)
    statements = [part for part in (case.cause, *case.suspects) if isinstance(part, Statement)]
    for one in list(dict.fromkeys(statements))[:MOST_STATEMENTS]:
        yield from _rewritten(case, one)
        yield from _guarded(case, one)
    yield from _without_copying(case)
    yield from _waiting(case)


def _rewritten(case: Case, one: Statement) -> Iterator[Edit]:
    bare = one.text.removesuffix(";")
    for pattern, checks, becomes in REWRITES if one.node.type == "expression_statement" else ():
        if case.checks & checks and not case.script.holds_others(one) and (found := re.fullmatch(pattern, bare, re.S)):
            text = re.sub(r"\.\.\.(['\"])([\w -]+)\1\.split\(' '\)", _listed, found.expand(becomes))
            yield edit(one.replaced(text + one.text[len(bare) :]), changes_content="content" in case.checks)
    is_twice = re.search(r"twice|doubled|more than once|\d times", case.said) and REPEATS.search(bare)
    if INTERFERES.fullmatch(one.text) or (is_twice and one is case.cause and not case.script.holds_others(one)):
        yield from [edit(one.removed())] if case.checks & (OF_USE | {"scroll_lock"}) else ()


def _listed(found: re.Match[str]) -> str:
    return ", ".join(f"{found[1]}{name}{found[1]}" for name in found[2].split())


def _guarded(case: Case, one: Statement) -> Iterator[Edit]:
    if case.script.holds_others(one):
        return
    copies = [above for node in case.harmed[:1] for above in node.lineage() if above.made]
    if "twice" in case.said and copies and WRITES.search(one.text) and not one.declares:
        copy = copies[-1]
        mark = f"#{copy.id}" if copy.id else kind(copy)
        if copy.id or (mark.startswith(".") and len(of_kind(copy, copy.page.nodes[0])) == 2):
            yield edit(_before(one, f"if (!document.querySelector({_literal(case, mark)})) "), changes_content=True)
    # One item of a list lacks what the others have.
    lookup = re.search(rf"\b(?!document)\w+\.querySelector\({TEXT}\)(?=\.)", one.text)
    if lookup and "null" in case.said and one is case.cause and one.is_in_a_callback:
        yield edit(_before(one, f"if (!{lookup[0]}) return; "), changes_content=True)


def _before(one: Statement, text: str) -> Splice:
    return Splice("js", one.start, one.start, text, f"put {quote(text)} before {one.named}")


def _without_copying(case: Case) -> Iterator[Edit]:
    """A copy that takes the place of its original has none of its handlers, so the original is edited instead."""
    if case.checks & OF_USE and re.search(r"replaceWith|replaceChild", case.code.js):
        for found in re.finditer(r"([\w$]+)\.cloneNode\(true\)", case.code.js):
            yield edit(case.script.span(*found.span()).replaced(found[1]))


def _waiting(case: Case) -> Iterator[Edit]:
    awaited, js = case.sightings[0].fault.selector, case.code.js
    if awaited and re.search(r"before .*exists", case.said):
        opening = f"waitForElement({_literal(case, awaited)}, () => {{"
        words = f"put the script in {quote(opening + ' ... });')}"
        yield edit(
            Splice("js", 0, 0, f"{opening}\n", words), Splice("js", len(js), len(js), "\n});"), changes_content=True
        )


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
        yield edit(_appended(case, [f"{_found(case, node)}.required = false;" for node in hidden]), note=note)
    lost = [old.name for old in attempt.control.fields if old.name not in {"", *(field.name for field in fields)}]
    known = {old.name for old in attempt.control.fields} - {""}
    nameless = [nodes[field.key] for field in fields if field.name not in known and field.key in nodes]
    if len(lost) == 1 and (changed := [node for node in nameless if node.made or node.edited]):
        yield edit(_appended(case, [f"{_found(case, changed[0])}.name = {_literal(case, lost[0])};"]))
    for node, twin in scene.twins.items():
        form = scene.successors.get(home) if (home := twin.form) else None
        if form and (node.input_type or twin.submits) and not node.form:
            name = form.id or "ab-form"
            naming = [f"{_found(case, form)}.id = {_literal(case, name)};"] * (not form.id)
            joining = f"{_found(case, node)}.setAttribute({_literal(case, 'form')}, {_literal(case, name)});"
            yield edit(_appended(case, [*naming, joining]))


def _found(case: Case, node: Node) -> str:
    return f"document.querySelector({_literal(case, selector(node))})"


def _literal(case: Case, text: str) -> str:
    """In the author's kind of quotation marks. It may be the page's text, so it is escaped."""
    written, js = json.dumps(text), case.code.js
    return f"'{written[1:-1]}'" if "'" not in text and js.count("('") >= js.count('("') else written


def _appended(case: Case, lines: list[str]) -> Splice:
    end = len(case.code.js.rstrip())
    words = f"add {quote(' '.join(lines))} to the script"
    return Splice("js", end, end, "\n" * bool(end) + "\n".join(lines), words)
