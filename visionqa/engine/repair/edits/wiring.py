"""Makes a control that the code adds do what it was written to do."""

import re
from collections.abc import Iterator

from visionqa.engine.measure.dialogs import says_close
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.edits.statements import appended, found, literal
from visionqa.engine.repair.edits.writing import Style, giving
from visionqa.engine.repair.source import Edit, Splice, edit
from visionqa.engine.repair.suspects import Case

BOOTSTRAP = r"(?=(toggle|target|dismiss)(?![\w-]))"
# By what the fault says: a piece of script that does not do what it seems to, and one that does.
ALWAYS_WRONG = [
    ("nothing|clears it away", rf"\bdata-bs-{BOOTSTRAP}", "data-"),
    ("nothing|clears it away", rf"\bdata-{BOOTSTRAP}", "data-bs-"),
    ("nothing", r"document\.body(?=\.scroll)", "document.scrollingElement"),
    ("'push'|dataLayer is not", r"(window\.)?\bdataLayer(?=\.push\()", "(window.dataLayer ||= [])"),
]
# These may be right in another place, so each is tried by itself.
SOMETIMES_WRONG = [
    (r"twice|\d times|also", r"\breturn false\b", "return window.event?.preventDefault()"),
    ("without the field", r"(?<=\.)disabled(?=\s*=\s*true)", "readOnly"),
]
MOST_PLACES = 3


def wiring(case: Case) -> Iterator[Edit]:
    if not case.checks & {"behaviour", "dialogs"}:
        return
    yield edit(*(word.replaced("let") for word in case.script.loop_vars[:MOST_PLACES]))
    for pitfall in ALWAYS_WRONG:
        yield edit(*_avoiding(case, *pitfall))
    for pitfall in SOMETIMES_WRONG:
        yield from map(edit, _avoiding(case, *pitfall)[-MOST_PLACES:])
    new = [above for node in case.harmed[:1] for above in node.lineage() if above.made]
    if new and re.search("nothing|clears it away", case.said):
        yield from _closing(case, new[-1])


def _avoiding(case: Case, sign: str, pitfall: str, meant: str) -> list[Splice]:
    places = re.finditer(pitfall, case.code.js) if re.search(sign, case.said) else ()
    return [case.script.span(*place.span()).replaced(meant) for place in places]


def _closing(case: Case, panel: Node) -> Iterator[Edit]:
    if re.search(r"\.hidden\s*=", case.code.js):  # any `display` outranks the attribute
        yield from giving(case, Style([panel], {"display": "none"}, "[hidden]"))
    closers = [part for part in panel.subtree() if part.seen and part.control and says_close(part)]
    says_more = any(part.seen_words and not any(one.contains(part) for one in closers) for part in panel.subtree())
    if (
        closers
        and says_more
        and (panel.positioned or panel.framed)
        and ("dialogs" in case.checks or case.harmed[0] in closers)
    ):
        # On the document, since the panel may be made later.
        targets, click = literal(case, ", ".join(map(selector, closers))), literal(case, "click")
        handler = f"(event) => event.target.closest({targets}) && {found(case, panel)}.remove()"
        yield edit(appended(case, [f"document.addEventListener({click}, {handler});"]))
