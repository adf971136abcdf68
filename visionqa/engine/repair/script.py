"""A variation's script as its author wrote it: where each statement stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from visionqa.engine.repair.source import Part, Splice

DECLARATIONS = {"lexical_declaration", "variable_declaration"}
STATEMENTS = {"expression_statement", "while_statement", "throw_statement", "return_statement", *DECLARATIONS}


@dataclass(frozen=True, eq=False)
class Statement(Part):
    node: Node

    @property
    def declares(self) -> bool:
        return self.node.type in DECLARATIONS

    @property
    def is_in_a_callback(self) -> bool:
        block = self.node.parent
        return bool(block and block.parent and block.parent.type in ("arrow_function", "function_expression"))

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
        return Part("js", self.js, start, end)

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
