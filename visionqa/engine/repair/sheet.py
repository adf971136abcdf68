"""A variation's CSS as its author wrote it: where each rule and declaration stands, and how to write more like it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import tinycss2

from visionqa.engine.capture.stylesheet import GROUPING
from visionqa.engine.repair.source import Part, Splice, quote

IMPORTANT = re.compile(r"\s*!\s*important\s*$", re.I)
Values = Mapping[str, str]
Token = tuple[Any, int, int]  # with its start and end


@dataclass(frozen=True, eq=False)
class Selector(Part):
    rule: "Rule"

    def blanked(self) -> Splice:
        return replace(super().blanked(), text=":not(*)")


@dataclass(frozen=True, eq=False)
class Declaration(Part):
    rule: "Rule"

    @property
    def name(self) -> str:
        return self.text.partition(":")[0].strip().lower()

    @property
    def value(self) -> str:
        return IMPORTANT.sub("", self.text.partition(":")[2]).strip()

    @property
    def importance(self) -> str:
        return found[0] if (found := IMPORTANT.search(self.text)) else ""

    def replaced(self, text: str) -> Splice:
        return self.rule.placed(super().replaced(text))

    def becomes(self, value: str, name: str = "") -> Splice:
        importance = "" if IMPORTANT.search(value) else self.importance
        return self.replaced(f"{name or self.name}{self.rule.sheet.colon}{value}{importance}")

    def removed(self) -> Splice:
        """A rule goes with its last declaration."""
        is_all = len(self.rule.declarations) == 1 and self.rule.text.count("{") == 1
        return self.rule.removed() if is_all else self.rule.placed(super().removed())


@dataclass(frozen=True, eq=False)
class Rule(Part):
    sheet: "Sheet"
    is_nested: bool  # in another style rule
    selectors: list[Selector] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)

    @property
    def selector(self) -> str:
        return self.source[self.selectors[0].start : self.selectors[-1].end]

    def get(self, *names: str) -> Declaration | None:
        return next((one for one in reversed(self.declarations) if one.name in names), None)

    def placed(self, splice: Splice) -> Splice:
        return replace(splice, words=f"in {quote(self.selector)}, {splice.words}")

    def setting(self, values: Values) -> list[Splice]:
        """Changes the declarations that it has, and adds the others after its last."""
        changed = (old.becomes(value) for name, value in values.items() if (old := self.get(name)))
        splices = [one for one in changed if one.text != self.source[one.start : one.end]]
        if new := [f"{name}{self.sheet.colon}{value}" for name, value in values.items() if not self.get(name)]:
            last = self.declarations[-1]
            text = "".join(f";{_space_before(last)}{one}" for one in new)
            splices.append(self.placed(Splice("css", last.end, last.end, text, f"add {quote('; '.join(new))}")))
        return splices

    def followed_by(self, text: str) -> Splice:
        """In the same media query."""
        words = f"after the rule for {quote(self.selector)}, add {quote(text)}"
        text = text.replace("\n", f"\n{_indent(self)}")
        return Splice("css", self.end, self.end, f"\n{_indent(self)}{text}", words)


class Sheet:
    def __init__(self, css: str) -> None:
        self.css = css
        self.rules: list[Rule] = []
        self._lines = [0, *(found.end() for found in re.finditer(r"\r\n?|[\n\f]", css))]
        self._read(tinycss2.parse_component_value_list(css), len(css), None)
        self.rules = [rule for rule in self.rules if rule.declarations]
        first = self.rules[0].declarations[0] if self.rules else None
        self.colon = ":" if first and not re.match(r"[^:]*:\s", first.text) else ": "
        self._lead = _space_before(first) if first else " "
        self._lead = (
            "\n" + self._lead.rpartition("\n")[2].removeprefix(_indent(first.rule))
            if first and "\n" in self._lead
            else self._lead
        )

    @property
    def declarations(self) -> list[Declaration]:
        return [one for rule in self.rules for one in rule.declarations]

    def written(self, selectors: list[str], values: Values) -> str:
        """A rule, spaced as the author's are."""
        lead, space = self._lead, " " * (self.colon != ":")
        body = ";".join(f"{lead}{name}{self.colon}{value}" for name, value in values.items())
        return f"{f',{space}'.join(selectors)}{space}{{{body}{';' * bool(space)}{lead[:1]}}}"

    def forced(self, values: Values) -> Values:
        return {name: f"{value}{' ' * (self.colon != ':')}!important" for name, value in values.items()}

    def appended(self, text: str) -> Splice:
        end = len(self.css.rstrip())
        return Splice("css", end, end, "\n" * bool(end) + text, f"add {quote(text)} to the CSS")

    def _read(self, values: list[Any], end: int, rule: Rule | None) -> None:
        for item in self._items(values, end):
            (first, start, _), (last, _, stop) = item[0], item[-1]
            if last.type != "{} block" or (rule and self.css.startswith("--", start)):
                if rule and first.type != "at-keyword":
                    rule.declarations.append(Declaration("css", self.css, start, stop, rule))
            elif first.type == "at-keyword":
                if first.lower_value in GROUPING:
                    self._read(last.content, self._inner_end(stop), rule)
            elif len(item) > 1:
                inner = Rule("css", self.css, start, stop, self, is_nested=rule is not None)
                inner.selectors.extend(Selector("css", self.css, *span, inner) for span in _between_commas(item[:-1]))
                self.rules += [inner] * bool(inner.selectors)
                self._read(last.content, self._inner_end(stop), inner)

    def _inner_end(self, end: int) -> int:
        return end - (self.css[end - 1] == "}")

    def _items(self, values: list[Any], end: int) -> Iterator[list[Token]]:
        """The tokens of each declaration or rule, without space and comments."""
        starts = [self._lines[one.source_line - 1] + one.source_column - 1 for one in values]
        item: list[Token] = []
        for value, start, stop in zip(values, starts, [*starts[1:], end], strict=False):
            if value.type not in ("whitespace", "comment") and value != ";":
                item.append((value, start, stop))
            if item and (value == ";" or value.type == "{} block"):
                yield item
                item = []
        if item:
            yield item


def _between_commas(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    run: list[Token] = []
    for token in [*tokens, (",", 0, 0)]:
        if token[0] != ",":
            run.append(token)
        elif run:
            yield run[0][1], run[-1][2]
            run = []


def _space_before(part: Part) -> str:
    before = part.source[: part.start]
    space = before[len(before.rstrip()) :]
    return space[space.rfind("\n") :] if "\n" in space else space[:1]


def _indent(part: Part) -> str:
    line = part.source[: part.start].rpartition("\n")[2]
    return line if line.isspace() else ""
