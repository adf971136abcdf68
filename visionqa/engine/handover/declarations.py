"""The names that a script would make global, were it not run in a function."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

DECLARED_FUNCTIONS = {"function_declaration", "generator_function_declaration"}
SCOPES = {*DECLARED_FUNCTIONS, "function_expression", "generator_function", "arrow_function", "class_body", "object"}


class Globals(NamedTuple):
    functions: list[str]
    variables: list[str]  # only those that the code reaches as globals, so that a loop's `i` stays its own


def globals_of(js: str) -> Globals:
    program = Parser(Language(tree_sitter_javascript.language())).parse(js.encode()).root_node
    if program.has_error:
        return Globals([], [])
    functions = dict.fromkeys(_name(node) for node in program.children if node.type in DECLARED_FUNCTIONS)
    strings = "\n".join(_text(node) for node in _below(program, set()) if node.type == "string_fragment")
    variables = {
        name: None
        for node in _below(program, SCOPES)
        if (name := _variable(node)) and name not in functions and _is_reached_as_global(name, js, strings)
    }
    return Globals(list(functions), list(variables))


def _variable(node: Node) -> str:
    """A function that is declared in a block is a `var` too."""
    is_var = node.type == "variable_declarator" and node.parent and node.parent.type == "variable_declaration"
    return _name(node) if is_var or node.type == "function_declaration" else ""


def _is_reached_as_global(name: str, js: str, strings: str) -> bool:
    """As in `onclick="count++"`, `window.count` or `var dataLayer = dataLayer || []`."""
    word = rf"{re.escape(name)}(?![\w$-])"
    in_a_handler = re.search(rf"(?<![\w$.#<-]){word}\s*[(.\[=+),;]", strings)
    return bool(in_a_handler or re.search(rf"\bwindow\.{word}|\b{word}\s*=\s*{word}|\btypeof\s+{word}", js))


def _below(root: Node, closed: set[str]) -> Iterator[Node]:
    pending = root.children[::-1]
    while pending:
        yield (node := pending.pop())
        if node.type not in closed:
            pending += node.children[::-1]


def _name(declaration: Node) -> str:
    name = declaration.child_by_field_name("name")
    return _text(name) if name and name.type == "identifier" else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()
