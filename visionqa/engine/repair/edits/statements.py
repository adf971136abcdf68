"""Writes a line of script as its author would."""

import json
import re

from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.repair.source import Splice, quote
from visionqa.engine.repair.suspects import Case

PLAIN_VALUE = re.compile(r"[\w .:\[\]/-]+")


def found(case: Case, node: Node) -> str:
    return f"document.querySelector({literal(case, selector(node))})"


def literal(case: Case, text: str) -> str:
    """In the author's kind of quotation marks. It may be the page's text, so it is escaped."""
    written, js = json.dumps(text), case.code.js
    return f"'{written[1:-1]}'" if "'" not in text and js.count("('") >= js.count('("') else written


def appended(case: Case, lines: list[str]) -> Splice:
    end = len(case.code.js.rstrip())
    words = f"add {quote(' '.join(lines))} to the script"
    return Splice("js", end, end, "\n" * bool(end) + "\n".join(lines), words)


def with_attribute(case: Case, node: Node, name: str, value: str) -> Splice:
    """In the markup that the script writes for the element, if that can be told, and otherwise in a new statement."""
    tags = list(re.finditer(rf"<{node.tag}(?= )[^<>]*?=(\\?[\"'])[^<>]*>", case.code.js))
    is_plain = node.made and case.code.js.count(f"<{node.tag}") == len(tags) == 1 and PLAIN_VALUE.fullmatch(value)
    if is_plain and not re.search(rf"\s{name}=", (tag := tags[0])[0]):
        at = len(node.tag) + 1
        return case.script.span(*tag.span()).replaced(f"{tag[0][:at]} {name}={tag[1]}{value}{tag[1]}{tag[0][at:]}")
    return appended(case, [f"{found(case, node)}.setAttribute({literal(case, name)}, {literal(case, value)});"])
