"""YAML or JSON text as plain values, refusing what would otherwise be misread in silence."""

import json
import re
from collections import Counter
from typing import Any

import yaml

from experiments.spec import limits
from experiments.spec.errors import Location, Problem, SpecError
from experiments.spec.scalars import BACKSLASH_ADVICE, HASH_ADVICE, Scalar

_FENCED = re.compile(r"\s*```\w*(.*)```", re.DOTALL)
_HASH_IN_BRACKETS = re.compile(r"[^#]*[\s\[]#\w[^#]*[}\]]")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_TEXT_KEYS = frozenset({"css", "js", "text", "selector", "target", "wait_for", "request", "content"})
_JSON_ADVICE = "JSON takes only double quotes, and no comments or trailing commas. Double each backslash"
_CODE_ADVICE = "Put a value that contains `: ` or starts with a symbol in quotes, or under `|` on lines of its own"


def _refuse(message: str, location: Location = ()) -> SpecError:
    return SpecError(Problem(location, message))


def read_document(text: str, *, is_json: bool = False) -> Any:
    if fenced := _FENCED.fullmatch(text.rstrip()):  # as copied from a chat
        text = fenced[1]
    if is_json or text.lstrip().startswith("{"):
        try:
            return json.loads(text, object_pairs_hook=_json_object, parse_int=str, parse_float=str)
        except RecursionError:
            raise _refuse(f"The file is nested more than {limits.NESTING} levels deep") from None
        except json.JSONDecodeError as error:
            if is_json:  # otherwise it may be YAML's flow style
                where = f"line {error.lineno}, column {error.colno}"
                raise _refuse(f"Not valid JSON at {where}: {error.msg}. {_JSON_ADVICE}") from None
    lines = text.splitlines()
    try:
        aliased = _check_shape(text)
        root = _first_filled(list(yaml.compose_all(text, yaml.CSafeLoader)))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, lines) from None
    except (yaml.YAMLError, UnicodeError):
        raise _refuse("The file has control characters in it, so it is not YAML or JSON text") from None
    return _Values(lines, aliased).of(root, ()) if root else None


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise _refuse("is given twice. Keep one", (key,))
    for key, value in pairs:
        if key in _TEXT_KEYS and isinstance(value, str) and re.search("[\b\f]", value):
            raise _refuse("JSON reads \\f and \\b as control characters. Double the backslash", (key,))
    return dict(pairs)


def _check_shape(text: str) -> set[str]:
    """From the stream of events, before anything is built. Gives the anchors that are referred to."""
    depth, aliases = 0, []
    for count, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            aliases.append(str(event.anchor))
        if depth > limits.NESTING:
            raise _refuse(f"The file is nested more than {limits.NESTING} levels deep")
        if len(aliases) > limits.ALIASES:
            raise _refuse(f"The file has more than {limits.ALIASES} YAML aliases")
        if count > 2 * limits.VALUES:
            raise _refuse(f"The file has more than {limits.VALUES:,} values")
    return set(aliases)


def _first_filled(documents: list[yaml.Node]) -> yaml.Node | None:
    filled = [document for document in documents if document.value]
    if len(filled) > 1:
        raise _refuse(f"A second document starts at line {filled[1].start_mark.line + 1}. Keep one experiment a file")
    return filled[0] if filled else None


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str]) -> SpecError:
    """Names the line but never quotes it, since it may hold a password."""
    number = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    line = lines[number]
    # A comment that swallows a closing bracket is noticed only on a later line.
    hashed = (n for n in range(number, -1, -1) if _HASH_IN_BRACKETS.match(_QUOTED.sub("", lines[n][:500])))
    advice = ""
    if re.match(r" *\t", line):
        advice = "Indent with spaces, not tabs"
    elif re.search(r"[\u201c\u201d\u2018\u00a0]", "".join(lines[max(0, number - 1) : number + 1])):
        advice = "Retype the curly quotes or non-breaking spaces on this line or the one above"
    elif re.search("escape|hexd", error.problem or ""):
        advice = BACKSLASH_ADVICE
    elif number and re.match(r"\s+#[^\s#]", lines[number - 1]):
        number, advice = number - 1, f"{HASH_ADVICE}, or under `|`"
    elif "flow" in (error.context or "") and (culprit := next(hashed, None)) is not None:
        number, advice = culprit, HASH_ADVICE
    elif re.search(r":\s+(.*:\s|[@`*%!&>|])", line[:500]):
        advice = _CODE_ADVICE
    key = re.match(r"[\s{-]*(\w{1,40}):\s", lines[number])
    where = f"line {number + 1}" + (f" ({key[1]})" if key else "")
    return _refuse(f"Not valid YAML at {where}: {error.problem}. {advice}".strip())


class _Values:
    """Scalars stay as typed, so that `text: No` and `text: 1.10` are not read as false and 1.1."""

    def __init__(self, lines: list[str], aliased: set[str]) -> None:
        self._lines, self._aliased = lines, aliased
        self._scalars: dict[yaml.Node, str | None] = {}  # an alias is read once, beside its anchor
        self._count = 0

    def of(self, node: yaml.Node, location: Location, key: yaml.Node | None = None) -> Any:
        self._count += 1
        if self._count > limits.VALUES or len(location) > limits.NESTING:
            raise _refuse(f"The file's aliases expand past {limits.VALUES:,} values or {limits.NESTING} levels")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item, (*location, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode) and node not in self._scalars:
            self._scalars[node] = Scalar(node, key, location, self._lines).read(self._aliased)
        return self._scalars[node]

    def _mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise _refuse(f"line {line} is not a `key: value` pair. {_CODE_ADVICE}", location)
            if key.value in values:
                raise _refuse(f"is given twice, again at line {line}. Keep one", (*location, key.value))
            if node.flow_style and not value.value and not self._has_colon(key):
                raise _refuse(
                    f"line {line}: between {{ and }}, a comma ends a value. Put the value in quotes", location
                )
            values[key.value] = self.of(value, (*location, key.value), key)
        merged = values.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise _refuse("<< must refer to a set of `key: value` pairs", location)
            values = defaults | values
        return values

    def _has_colon(self, key: yaml.Node) -> bool:
        end = key.end_mark
        return "".join(self._lines[end.line : end.line + 1])[end.column :].lstrip().startswith(":")
