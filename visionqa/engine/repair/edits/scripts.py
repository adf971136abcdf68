"""Another way to say what a statement does, which leaves the page's elements, handlers and forms whole."""

import re
from collections.abc import Iterator

from visionqa.engine.measure.selectors import kind, of_kind
from visionqa.engine.repair.edits.statements import literal
from visionqa.engine.repair.script import Statement, below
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
REPEATS = re.compile(r"\.(click|submit|requestSubmit|dispatchEvent|push|trigger|toggle\w*)\(")
NUMBER_READERS = ("parseFloat", "parseInt", "Number")
CURRENCY = re.compile(r"[$€£¥]")
# With a second number, a decimal comma or a "k" for thousands, keeping only its digits would show a wrong price.
PLAIN_PRICE = re.compile(r"[^\d.-]*(\d+|\d{1,3}(,\d{3})+)(\.\d\d)?(?![kKmM]\b)[^\d.]*")


def rewriting(case: Case) -> Iterator[Edit]:
    statements = [part for part in (case.cause, *case.suspects) if isinstance(part, Statement)]
    for one in list(dict.fromkeys(statements))[:MOST_STATEMENTS]:
        yield from _rewritten(case, one)
        yield from _guarded(case, one)
    yield from _without_copying(case)
    yield from _waiting(case)
    yield from _reading_prices(case)


def _rewritten(case: Case, one: Statement) -> Iterator[Edit]:
    bare = one.text.removesuffix(";")
    for pattern, checks, becomes in REWRITES if one.node.type == "expression_statement" else ():
        if case.checks & checks and not case.script.holds_others(one) and (found := re.fullmatch(pattern, bare, re.S)):
            text = re.sub(r"\.\.\.(['\"])([\w -]+)\1\.split\(' '\)", _listed, found.expand(becomes))
            yield edit(one.replaced(text + one.text[len(bare) :]), changes_content="content" in case.checks)
    # What is switched twice seems to do nothing.
    is_twice = re.search(r"twice|doubled|more than once|\d times|now does nothing", case.said) and REPEATS.search(bare)
    is_suspect = one is case.cause or (one.is_in_a_callback and ".push(" not in bare)
    if INTERFERES.fullmatch(one.text) or (is_twice and is_suspect and not case.script.holds_others(one)):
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
        # More copies come from a loop, which may have been meant to put one in each place.
        if copy.id or (mark.startswith(".") and len(of_kind(copy, copy.page.nodes[0])) == 2):
            yield edit(_before(one, f"if (!document.querySelector({literal(case, mark)})) "), changes_content=True)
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


def _reading_prices(case: Case) -> Iterator[Edit]:
    """A price such as $49 is no number until its sign is taken off."""
    if '"NaN"' not in case.said or not isinstance(case.cause, Statement):
        return
    homes = (twin for node in case.harmed for above in list(node.lineage())[:3] if (twin := case.scene.twin(above)))
    prices = {text for home in homes for node in home.subtree() if CURRENCY.search(text := node.phrase or node.text)}
    if not prices or not all(map(PLAIN_PRICE.fullmatch, prices)):
        return
    for node in (part for one in (case.cause, *case.script.statements) for part in below(one.node)):
        parent, call = node.parent, node.parent and node.parent.parent
        is_factor = parent and parent.type == "binary_expression" and parent.children[1].type in ("*", "/", "-")
        is_read = call and call.type == "call_expression" and case.script.part(call.children[0]).text in NUMBER_READERS
        if (is_factor or is_read) and node.type in ("identifier", "member_expression"):
            part = case.script.part(node)
            yield edit(part.replaced(rf"{part.text}.replace(/[^\d.]/g, '')"), changes_content=True)


def _waiting(case: Case) -> Iterator[Edit]:
    awaited, js = case.sightings[0].fault.selector, case.code.js
    if awaited and re.search(r"before .*exists", case.said):
        opening = f"waitForElement({literal(case, awaited)}, () => {{"
        words = f"put the script in {quote(opening + ' ... });')}"
        yield edit(
            Splice("js", 0, 0, f"{opening}\n", words), Splice("js", len(js), len(js), "\n});"), changes_content=True
        )
