"""Makes code do what it says: a misspelt name, a missing unit or brace, a rule that loses, misread characters."""

import difflib
import re
from collections.abc import Iterator
from contextlib import suppress

from visionqa.engine.measure.things import SIDES
from visionqa.engine.repair.sheet import Declaration, Selector
from visionqa.engine.repair.source import Edit, Splice, edit
from visionqa.engine.repair.suspects import Case, is_same_selector

CLOSE = 0.8
BARE_NUMBER = re.compile(r"(?<![\w#.(,])-?(?:[1-9]\d*)(?![\w.%,)])")
# Beside those that a snapshot keeps.
USUAL_PROPERTIES = [
    *("background", "border", "width", "height", "max-width", "min-height", "text-decoration", "overflow"),
    *(f"{name}-{side}" for name in ("margin", "padding", "border") for side in SIDES),
]


def correcting(case: Case) -> Iterator[Edit]:
    for splices in (*_invalid(case), *_outranked(case), *_unmatched(case), *_misread(case)):
        yield edit(*splices, changes_content=True)


def _invalid(case: Case) -> Iterator[list[Splice]]:
    if "dropped_css" not in case.checks:
        return
    if "unclosed brace" in case.said:
        for rule in (rule for rule in case.sheet.rules if rule.text.count("{") > rule.text.count("}")):
            end = rule.declarations[-1].end
            end += case.code.css.startswith(";", end)
            yield [rule.placed(Splice("css", end, end, "}", "close the brace"))]
    elif isinstance(one := case.cause, Declaration):
        known = sorted({*USUAL_PROPERTIES, *(name for node in case.scene.page.nodes for name in node.style)})
        if missed := re.fullmatch(r"([^:]+:[^:]*?\S)(\s+[\w-]+\s*:.*)", one.text, re.S):
            yield [one.replaced(f"{missed[1]};{missed[2]}")]
        if one.name not in known:
            yield from ([one.becomes(one.value, name)] for name in difflib.get_close_matches(one.name, known, 1, CLOSE))
        if re.fullmatch(r"[\da-f]{3}|[\da-f]{6}", one.value, re.I) and re.search("color|background", one.name):
            yield [one.becomes(f"#{one.value}")]
        for value in (re.sub(r"(\d) (px|r?em|%)", r"\1\2", one.value), BARE_NUMBER.sub(r"\g<0>px", one.value)):
            yield [one.becomes(value)]


def _outranked(case: Case) -> Iterator[list[Splice]]:
    for rule in case.sheet.rules if "losing_rule" in case.checks else ():
        ran = [one for one in case.scene.applied.rules if is_same_selector(one.selector, rule.selector)]
        lost = [each.property.split("-") for one in ran for each in one.lost]
        # A shorthand's words are among those of its longhands.
        losing = [one for one in rule.declarations if any({*one.name.split("-")} <= {*words} for words in lost)]
        if losing := [one for one in losing if not one.importance]:
            yield [one.becomes(case.sheet.forced({one.name: one.value})[one.name]) for one in losing]


def _unmatched(case: Case) -> Iterator[list[Splice]]:
    written = case.sightings[0].fault.selector
    if not (written and case.checks & {"unmatched_selector", "exceptions"}):
        return
    names = case.scene.page.names
    for name in [part for part in re.findall(r"[.#][\w-]+", written) if part not in names][:1]:
        for close in difflib.get_close_matches(name, sorted(names), 1, CLOSE):
            if isinstance(case.cause, Selector):
                yield [case.cause.replaced(case.cause.text.replace(name, close))]
            places = re.finditer(rf"(?<=['\"`]){re.escape(written)}(?=['\"`])", case.code.js)
            yield [case.script.span(*found.span()).replaced(written.replace(name, close)) for found in places]


def _misread(case: Case) -> Iterator[list[Splice]]:
    """UTF-8 that was read as Windows-1252. A closing quotation mark loses its last byte on the way."""
    splices = []
    for found in re.finditer(r"[^\x00-\x7f]{2,}", case.code.js) if "content" in case.checks else ():
        with suppress(UnicodeError):
            raw = b"".join(c.encode("latin-1" if ord(c) < 256 else "cp1252") for c in found[0])
            meant = (raw + b"\x9d" * raw.endswith(b"\xe2\x80")).decode()
            splices.append(case.script.span(*found.span()).replaced(meant))
    yield splices
