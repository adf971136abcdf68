"""Where YAML would read a value as something other than what was typed, with no error of its own."""

import re
from collections.abc import Iterator

import yaml

from experiments.spec.errors import Location, Problem, SpecError

HASH_ADVICE = 'YAML reads an unquoted # as the start of a comment. Put the value in quotes, as in "#c2410c"'
BACKSLASH_ADVICE = "Between double quotes a backslash starts an escape. Double it, or use single quotes or `|`"

# Nothing that these keys take has a space or a # in it, so what follows their value is a comment.
_ONE_WORD_KEYS = frozenset(
    {"url", "viewports", "platform", "inject", "third_party", "locale", "color_scheme", "consent", "visible"}
    | {"settle_seconds", "budget_usd", "max_iterations", "browsers", "css_file", "js_file", "storage_state_file"}
)
_ONE_A_LINE_KEYS = frozenset(
    {"ignore", "urls", "analytics_urls", "snippet_urls", "allow_requests", "cookies", "control_cookies"}
)
_HASH_WORD = re.compile(r"[ \t]+#[^\s#]")
_HASH_LINE = re.compile(r"\s*#(?![\s#]|$|-\s|[\w-]+:(\s|$))")  # neither prose, nor YAML that is commented out
_PROPERTIES = re.compile(r"(?:[&!]\S*\s*)*")
_OWN_TAGS = frozenset({"!!str", "!!int", "!!float", "!!bool", "!!null"})
# Each is also an escape of CSS or of a regular expression, where it means something else.
_FOREIGN_ESCAPES = frozenset("0abefv/")
_FOLD = "\ue000"
_JS_TEXT = re.compile(r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+"|`(?:\\.|[^`\\])*+`|/\*[^\0]*?(?:\*/|\Z)|\\.|//.*""")
_JOINED_STATEMENTS = re.compile(rf"""(?:[\w$)\]'"`]|\+\+|--)\s*{_FOLD} +[\w$]""")


class Scalar:
    """A value with the lines around it. `key` is None for an entry of a list."""

    def __init__(self, node: yaml.ScalarNode, key: yaml.Node | None, location: Location, lines: list[str]) -> None:
        self._node, self._key, self._location, self._lines = node, key, location, lines
        self._name = location[-1] if location and "access" not in location else ""
        start, end = node.start_mark, node.end_mark
        self._typed = lines[start.line : end.line + 1] or [""]
        if end.line < len(lines):
            self._typed[-1] = self._typed[-1][: end.column]
        self._typed[0] = self._typed[0][start.column :]

    def read(self, aliased: set[str]) -> str | None:
        """`aliased` are the anchors that the document refers to."""
        self._check_properties(aliased)
        self._check_own_line()
        self._check_other_lines()
        if self._node.style == '"':
            self._check_escapes()
        if self._node.tag.endswith(":null"):
            return None
        if len(self._typed) > 1 and self._node.style != "|":
            if self._name in _ONE_A_LINE_KEYS:
                return self._with_folds().replace(_FOLD, "\n")
            if self._name == "js":
                self._check_folded_js()
        return str(self._node.value)

    def _refuse(self, line: int, message: str) -> SpecError:
        return SpecError(Problem(self._location, f"line {line + 1}: {message}"))

    def _check_properties(self, aliased: set[str]) -> None:
        first = self._typed[0]
        for word in first[: len(first) - len(_PROPERTIES.sub("", first, count=1))].split():
            if word not in _OWN_TAGS and not (word[0] == "&" and word[1:] in aliased):
                kind = "a tag" if word[0] == "!" else "an anchor"
                message = f"YAML reads a first word with {word[0]} as {kind}, and drops it. Put the value in quotes"
                raise self._refuse(self._node.start_mark.line, message)

    def _check_own_line(self) -> None:
        node, end = self._node, self._node.end_mark
        if node.style in ("|", ">") and _HASH_WORD.search(self._typed[0]) and "{" in self._typed[0]:
            raise self._refuse(node.start_mark.line, f"the value starts on the line after {node.style}")
        if node.style or end.line >= len(self._lines):
            return
        rest = self._lines[end.line][end.column :]
        one_word = node.value and any(key in _ONE_WORD_KEYS for key in self._location)
        in_string = self._name in ("css", "js") and "#" in rest and re.search("['\"`]", _JS_TEXT.sub("", node.value))
        if in_string or (not one_word and _HASH_WORD.match(rest)):
            raise self._refuse(end.line, f"{HASH_ADVICE}, or put a space after a comment's #")

    def _check_other_lines(self) -> None:
        node, key = self._node, self._key
        if key is None:
            return
        is_plain_text = not node.style and not any(part in _ONE_WORD_KEYS for part in self._location)
        if key.end_mark.line < node.start_mark.line and _HASH_WORD.search(self._lines[key.end_mark.line]):
            raise self._refuse(key.end_mark.line, f"{HASH_ADVICE}, or put a space after a comment's #")
        for number in self._lines_around(key):
            line = self._lines[number]
            is_under_key = line.find("#") > key.start_mark.column
            is_rule = self._name == "css" and "{" in line
            if _HASH_LINE.match(line) and (is_rule or (is_plain_text and (is_under_key or not node.value))):
                message = "YAML drops a line that starts with #. Put the value in quotes, or indent it under `|`"
                raise self._refuse(number, f"{message}. If it is a comment, put a space after the #")

    def _lines_around(self, key: yaml.Node) -> Iterator[int]:
        """The comments between the key and its value, and those before whatever comes next."""
        end = self._node.end_mark
        yield from range(key.end_mark.line + 1, self._node.start_mark.line)
        if end.line < len(self._lines) and end.column and self._lines[end.line][end.column :].strip()[:1] not in "#":
            return
        for number in range(end.line + bool(end.column), len(self._lines)):
            if self._lines[number].strip()[:1] not in "#":
                return
            yield number

    def _check_escapes(self) -> None:
        for number, line in enumerate(self._typed, self._node.start_mark.line):
            if "storage_state" not in self._location and _FOREIGN_ESCAPES & set(re.findall(r"\\(.)", line)):
                raise self._refuse(number, BACKSLASH_ADVICE)

    def _with_folds(self) -> str:
        """The value, with a mark at the end of each line that it was typed on."""
        style = self._node.style
        first, *others = (_PROPERTIES.sub("", self._typed[0], count=1), *self._typed[1:])
        lines = [first, *(others if style == ">" else (f" {line}" for line in others))]
        for number, line in enumerate(lines[:-1]):
            is_escaped = style == '"' and (len(line) - len(line.rstrip("\\"))) % 2
            if line.strip() and not is_escaped and not (style == ">" and number == 0):
                lines[number] = line.rstrip() + _FOLD
        if style == ">":
            lines[0] = ">"
        try:
            return str(yaml.load("\n".join(lines), yaml.CBaseLoader))
        except yaml.YAMLError:
            raise self._refuse(self._node.start_mark.line, "put a value of several lines under `|`") from None

    def _check_folded_js(self) -> None:
        """Programs wrap long values too, so a fold is refused only where it changes what the code does."""
        code = self._with_folds()
        swallows = any(text[:2] == "//" and re.search(rf"{_FOLD} +\S", text) for text in _JS_TEXT.findall(code))
        by_hand = self._node.style == ">" or (self._key and self._key.end_mark.line < self._node.start_mark.line)
        bare = _JS_TEXT.sub(lambda text: "" if text[0][0] == "/" else "''", code)
        if swallows or (by_hand and _JOINED_STATEMENTS.search(bare)):
            harm = "a // comment would swallow the code after it" if swallows else "statements would run together"
            message = f"YAML joins these lines into one, so {harm}. Write `js: |`, with the code on the lines below"
            raise self._refuse(self._node.start_mark.line, message)
