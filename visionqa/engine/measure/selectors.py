"""Short CSS selectors that name one element of a snapshot, and that stay the same from run to run."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache
from weakref import WeakKeyDictionary

from tinycss2.serializer import serialize_identifier as escape

from visionqa.engine.measure.snapshot import Node, Snapshot

SHADOW_STEP = " >> "
GENERATED = re.compile(r"\d{4,}|[0-9a-f]{8,}|^:|^_r_|^(css|sc|jsx|svelte)-")
# Utility and state classes say how an element looks today, not what it is.
UTILITY = re.compile(
    r"^(([mp][trblxyse]?|[wh]|d|g[xy]?|gap|col|text|bg|fs|fw|lh|font|flex|order|justify|align|items|border|rounded"
    r"|shadow|position|is|has)-.*|col|row|active|show|open|flex|block|h\d)$|[:/\[]"
)

NOUNS = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
    **dict.fromkeys(["img", "canvas"], "picture"),
    **dict.fromkeys(["html", "body"], "page"),
    **{tag: tag for tag in ("form", "table", "video", "header", "footer")},
    "svg": "icon",
    "iframe": "frame",
    "select": "list",
    "checkbox": "box",
    "radio": "option",
}
TELLING_TAGS = {"html", "body", "header", "nav", "main", "aside", "footer", "form", "table", "h1", "h2", "button"}

_indexes: WeakKeyDictionary[Snapshot, dict[tuple[int, str], list[int]]] = WeakKeyDictionary()


def selector(node: Node) -> str:
    """Inside a shadow root the host comes first, then `>>`."""
    host = node.page.node(node.host)
    return (selector(host) + SHADOW_STEP if host else "") + _within_tree(node)


def name(node: Node) -> str:
    """For a sentence: what a person sees, and then the selector."""
    return f"{called(node)} ({selector(node)})" if _label(node) else called(node)


def called(node: Node) -> str:
    """What a person would call it, such as `the "Menu" button`."""
    return f'the "{_label(node)}" {noun(node)}' if _label(node) else f"the {noun(node)} ({selector(node)})"


def _label(node: Node) -> str:
    return "" if node.tag in ("html", "body", "form") else label_of(node)


def noun(node: Node) -> str:
    if known := NOUNS.get(node.input_type or node.tag):
        return known
    if node.control:
        return "field" if node.input_type else "link" if node.tag == "a" and not node.framed else "button"
    return "text" if node.text else "icon" if node.ornaments and not node.children else "block"


def sentence(text: str) -> str:
    """With a capital, if it opens with an element's name."""
    return f"T{text[1:]}" if text.startswith("the ") else text


def label_of(node: Node) -> str:
    return node.wording(seen_only=node.seen, length=40)


def kind(node: Node) -> str:
    """A selector for elements of its sort."""
    return next((mark for mark in _marks(node) if not mark.startswith("#")), node.tag)


def of_kind(node: Node, scope: Node) -> list[Node]:
    return [node.page.nodes[index] for index in _carriers(node, kind(node)) if scope.index < index < scope.end]


def _marks(node: Node, *, utilities: bool = False) -> tuple[str, ...]:
    return _marks_of(node.tag, node.id, tuple(node.classes), utilities)


@lru_cache(maxsize=8192)
def _marks_of(tag: str, identifier: str, classes: tuple[str, ...], utilities: bool) -> tuple[str, ...]:
    names = [name for name in classes if not GENERATED.search(name)]
    marks = [f"#{escape(identifier)}"] if identifier and not GENERATED.search(identifier) else []
    marks += [f".{escape(name)}" for name in names if not UTILITY.search(name)]
    return (*marks, escape(tag), *(f".{escape(name)}" for name in names if utilities and UTILITY.search(name)))


def _carriers(node: Node, mark: str) -> list[int]:
    if node.page not in _indexes:
        index = defaultdict(list)
        for other in node.page.nodes:
            for other_mark in set(_marks(other, utilities=True)):
                index[other.host, other_mark].append(other.index)
        _indexes[node.page] = index
    return _indexes[node.page][node.host, mark]


def _dom_parent(node: Node) -> Node | None:
    parent = node.page.node(node.dom_parent) or node.parent
    return parent if parent and parent.host == node.host else None


def _unique_mark(node: Node, scope: Node | None, utilities: bool) -> str | None:
    for mark in _marks(node, utilities=utilities):
        carriers = _carriers(node, mark)
        count = bisect_left(carriers, scope.end) - bisect_right(carriers, scope.index) if scope else len(carriers)
        if count == 1 and (scope or mark[0] in "#." or mark in TELLING_TAGS or "-" in mark or node.host >= 0):
            return mark
    return None


def _anchored(node: Node, utilities: bool) -> str | None:
    """The element's own mark, alone or after that of an ancestor."""
    if mark := _unique_mark(node, None, utilities):
        return mark
    scope = _dom_parent(node)
    while scope and (mark := _unique_mark(node, scope, utilities)):
        if anchor := _unique_mark(scope, None, utilities):
            return f"{anchor} {mark}"
        scope = _dom_parent(scope)
    return None


def _within_tree(node: Node) -> str:
    if short := _anchored(node, False) or _anchored(node, True):
        return short
    parent = _dom_parent(node)
    widest, scope = None, parent
    while scope and (mark := _unique_mark(node, scope, True)):
        widest, scope = (scope, mark), _dom_parent(scope)
    if widest:
        return f"{_within_tree(widest[0])} {_unique_mark(node, widest[0], False) or widest[1]}"
    slotted = parent and node.dom_parent >= 0
    siblings = (
        [other for other in parent.subtree() if other.dom_parent == parent.index]
        if parent and slotted
        else node.parent.children
        if node.parent
        else []
    )
    like = [other for other in siblings if other.tag == node.tag]
    step = kind(node) + (f":nth-of-type({like.index(node) + 1})" if len(like) > 1 else "")
    if step.startswith(".") and len(like) < len(siblings):
        step = escape(node.tag) + step
    return f"{_within_tree(parent)} > {step}" if parent else step
