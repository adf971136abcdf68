"""A variation's script as its author wrote it: where each statement stands."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from visionqa.engine.repair.source import Part, Splice, quote

DECLARATIONS = {"lexical_declaration", "variable_declaration"}
STATEMENTS = {"expression_statement", "while_statement", "throw_statement", "return_statement", *DECLARATIONS}
LOOPS = {"for_statement", "for_in_statement"}
BLOCKS = {"program", "statement_block", *LOOPS}
FUNCTIONS = ("arrow_function", "function_expression")
SHORTEST_QUOTE = 12
MOST_WORDS_AROUND = 8


@dataclass(frozen=True, eq=False)
class Statement(Part):
    node: Node

    @property
    def declares(self) -> bool:
        return self.node.type in DECLARATIONS

    @property
    def is_in_a_callback(self) -> bool:
        block = self.node.parent
        return bool(block and block.parent and block.parent.type in FUNCTIONS)

    def holds(self, other: Part) -> bool:
        return other is not self and other.file == "js" and self.start <= other.start and other.end <= self.end

    def blanked(self) -> Splice:
        """An empty statement may follow an `if`, and the lines after it keep their numbers."""
        return replace(super().blanked(), text=";" + "\n" * self.text.count("\n"))

    def removed(self) -> Splice:
        stands_alone = self.node.parent is not None and self.node.parent.type in ("program", "statement_block")
        splice = super().removed()
        follows_comment = "//" in self.source[: splice.start].rpartition("\n")[2]
        return splice if stands_alone and not follows_comment else replace(self.blanked(), words=splice.words)


class Fragment(Part):
    """A few characters, which may stand in many places."""

    def replaced(self, text: str) -> Splice:
        """Its words quote enough of what is around it to find it."""
        start, end, source = self.start, self.end, self.source
        for _ in range(MOST_WORDS_AROUND):
            if end - start >= SHORTEST_QUOTE and source.count(source[start:end]) == 1:
                break
            start -= len(found[0]) if (found := re.search(r"\w*\W?\Z", source[max(start - 40, 0) : start])) else 0
            end += len(found[0]) if (found := re.match(r"\W?\w*", source[end : end + 40])) else 0
        old, new = source[start:end], source[start : self.start] + text + source[self.end : end]
        line = f"in line {self.culprit.line}, " * (source.count(old) > 1)
        return replace(super().replaced(text), words=f"{line}replace {quote(old)} with {quote(new)}")


class Script:
    def __init__(self, js: str) -> None:
        self.js, self._bytes = js, js.encode(errors="surrogatepass")
        self._program = Parser(Language(tree_sitter_javascript.language())).parse(self._bytes).root_node
        self.statements = [
            Statement("js", js, *self._span(node), node)
            for node in below(self._program)
            if node.type in STATEMENTS
            and not (node.parent and node.parent.type == "for_statement" and node.type in DECLARATIONS)
        ]

    @property
    def is_unreadable(self) -> bool:
        return self._program.has_error

    def holds_others(self, statement: Statement) -> bool:
        return any(map(statement.holds, self.statements))

    def span(self, start: int, end: int) -> Part:
        return Fragment("js", self.js, start, end)

    @property
    def loop_vars(self) -> list[Part]:
        """The `var` of each variable that a loop's handlers share, and that nothing outside its block uses."""
        uses: defaultdict[bytes | None, list[Node]] = defaultdict(list)
        for node in (node for node in below(self._program) if node.type == "identifier"):
            uses[node.text].append(node)
        found = []
        for word in (node for node in below(self._program) if node.type == "var" and node.parent):
            block, name = next(one for one in _above(word) if one.type in BLOCKS), word.next_named_sibling
            loop = next((one for one in _above(word) if one.type in LOOPS), None)
            places = uses[(name.children or [name])[0].text] if name else []
            is_local = all(block.start_byte <= one.start_byte < block.end_byte for one in places)
            if loop and is_local and any(_is_in_a_function(one, loop) for one in places):
                found.append(self.part(word))
        return found

    def part(self, node: Node) -> Part:
        return self.span(*self._span(node))

    def line(self, number: int) -> Part | None:
        """For a script that cannot be read as statements."""
        lines = self.js.split("\n")
        if not 0 < number <= len(lines) or not (text := lines[number - 1].strip()):
            return None
        start = self.js.index(text, sum(len(line) + 1 for line in lines[: number - 1]))
        return Part("js", self.js, start, start + len(text))

    def _span(self, node: Node) -> tuple[int, int]:
        start, end = (len(self._bytes[:at].decode(errors="surrogatepass")) for at in (node.start_byte, node.end_byte))
        return start, end


def below(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.children[::-1]


def _above(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _is_in_a_function(node: Node, within: Node) -> bool:
    return any(one.type in FUNCTIONS and one.start_byte > within.start_byte for one in _above(node))
