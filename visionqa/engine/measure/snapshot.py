"""A page as the browser laid it out: a tree of elements with their boxes, styles and words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar, cast

from visionqa.engine.geometry import Box
from visionqa.engine.measure import colour

T = TypeVar("T")

EVERYWHERE = Box(-1e6, -1e6, 2e6, 2e6)
NOWHERE = Box(0, 0, 0, 0)
PICTURES = {"img", "svg", "video", "canvas", "iframe", "object", "embed"}
READABLE = re.compile(r"[^\W_]|[$€£¥%]")  # icon fonts and lone punctuation are not text
LEAST_OPACITY = 0.02


def pixels(length: str | None) -> float:
    """A computed length; 0 for `normal`, `auto` and the like."""
    found = re.match(r"-?[\d.]+(?=px)", length or "")
    return float(found[0]) if found else 0.0


def sides(shorthand: str) -> tuple[float, float, float, float]:
    """Top, right, bottom and left."""
    values = [pixels(part) for part in shorthand.split()] or [0.0]
    top, right = values[0], values[min(1, len(values) - 1)]
    return top, right, values[2] if len(values) > 2 else top, values[3] if len(values) > 3 else right


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


class Word(NamedTuple):
    text: str
    box: Box  # the ink, not the line
    baseline: float


@dataclass(eq=False, repr=False)
class Node:
    page: "Snapshot"
    index: int
    tag: str
    key: int  # the same in every load of the page
    attributes: int  # a hash of those that affect looks
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    end: int = 0  # the index after its last descendant
    id: str = ""
    classes: list[str] = field(default_factory=list)
    role: str = ""
    label: str = ""
    href: str | None = None
    dom_parent: int = -1  # where a slot draws it elsewhere
    host: int = -1  # of the shadow root that it is in

    style: dict[str, str] = field(default_factory=dict)  # empty if it is not laid out
    pseudo: dict[str, dict[str, str]] = field(default_factory=dict)
    sizing: int = 0  # a hash of the width and height that it is given
    box: Box = NOWHERE
    clip: Box = EVERYWHERE  # what its ancestors let a user scroll to
    window: Box = EVERYWHERE  # what they show now
    clipper: int = -1
    scroller: int = -1
    layer: int = -1  # the fixed element that it is, or is in
    visible: bool = False
    concealed: bool = False  # on purpose, as screen-reader text and the back of a card are
    opacity: float = 1  # with its ancestors'
    scale: float = 1
    tilted: bool = False
    blended: bool = False  # a filter, stroke or gradient means that its text is not drawn in `ink`

    text: str = ""  # its own, not its children's
    phrase: str = ""  # with its children's, where the two are mixed
    carrier: str = ""  # "value" or a pseudo-element, where the text has no node and its place is an estimate
    words: list[Word] = field(default_factory=list)
    signs: list[Box] = field(default_factory=list)  # arrows, emoji and punctuation that stand alone
    ornaments: dict[str, Box] = field(default_factory=dict)  # by "::before", "::after", "::marker" or "background"
    missing_glyph: str = ""  # an icon's character that its fonts lack
    ink: str = "#000000"
    font_size: float = 0

    source: str = ""
    ratio: float = 0
    drawn_ratio: float = 0
    background_stretch: float = 1  # of a photo in its background; 1 keeps the proportions
    photo_fill: float = 0  # the share of its width or height, whichever is less, that one copy of that photo covers
    broken: bool = False
    control: bool = False
    disabled: bool = False
    handler: bool = False
    submits: bool = False
    input_type: str = ""  # of a field: as in HTML, or "select" or "textarea"
    opens: str = ""  # "#id" of what its markup says that it opens

    fresh: bool = False  # arrived after the page was tagged
    made: bool = False  # by the variation's script
    edited: bool = False  # likewise
    own_handler: bool = False
    inline: list[str] = field(default_factory=list)  # properties in the `style` of a made or edited element
    seen_on_scroll: bool = False

    seen: bool = False  # a user can see some of it, or of a descendant, by scrolling at most
    remembered: dict[object, Any] = field(default_factory=dict)

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def subtree(self) -> list["Node"]:
        return self.page.nodes[self.index : self.end]

    def contains(self, other: "Node") -> bool:
        return self.index <= other.index < self.end

    def is_related(self, other: "Node") -> bool:
        return self.contains(other) or other.contains(self)

    def below(self, other: "Node") -> list["Node"]:
        """Itself, and its ancestors that do not hold `other`."""
        return [node for node in self.lineage() if not node.contains(other)]

    @property
    def form(self) -> "Node | None":
        """The one that it is, or is in."""
        return next((above for above in self.lineage() if above.tag == "form"), None)

    @property
    def drawn_font_size(self) -> float:
        return self.font_size * self.scale

    @property
    def drawn(self) -> bool:
        return self.visible and self.opacity > LEAST_OPACITY

    @property
    def positioned(self) -> bool:
        return self.style.get("position") in ("absolute", "fixed")

    @property
    def is_field(self) -> bool:
        """One types in it, or chooses from its list."""
        return self.input_type not in ("", "checkbox", "radio", "submit", "button", "reset", "image", "range", "file")

    @property
    def is_picture(self) -> bool:
        return self.tag in PICTURES

    @cached_property
    def reach(self) -> Box:
        """Where a user can see it."""
        area = self.page.screen if self.layer >= 0 else self.page.area
        return self.clip if self.scroller >= 0 else self.clip.intersection(area)

    @cached_property
    def seen_words(self) -> list[Word]:
        if not (self.words and self.drawn) or self.reach.width <= 2 or self.reach.height <= 2:
            return []
        return [word for word in self.words if word.box.intersection(self.reach).area > 0]

    @cached_property
    def filled(self) -> bool:
        style = self.style
        return bool(style) and (colour.alpha(style["background-color"]) > 0.02 or style["background-image"] != "none")

    @cached_property
    def framed(self) -> bool:
        """Whether a user sees it as a box."""
        if not self.style or self.tag in ("html", "body"):
            return False
        ruled_sides = sum(width > 0 for width in sides(self.style["border-width"]))  # a panel's top is often its tabs'
        bordered = ruled_sides >= 3 and any(map(colour.alpha, self.style["border-color"].split()))
        return (
            (self.filled and "text" not in self.style.get("background-clip", ""))
            or bordered
            or self.style["box-shadow"] != "none"
        )

    @cached_property
    def block(self) -> "Node":
        """The element whose lines its text is set in."""
        return next((node for node in self.lineage() if node.style.get("display") not in ("inline", "contents")), self)

    @cached_property
    def extent(self) -> Box | None:
        """The box around what it visibly holds: words, pictures, controls and photos in backgrounds."""
        if not self.seen:
            return None
        boxes = [word.box for word in self.seen_words]
        if self.drawn and (self.is_picture or self.control or "url(" in self.style["background-image"]):
            boxes.append(self.box)
        boxes += [child.extent for child in self.children if child.extent and child.layer == self.layer]
        return Box.around(boxes) if boxes else None

    @cached_property
    def compound(self) -> str:
        """What like elements have in common."""
        return ".".join([self.tag, *self.classes])

    def wording(self, *, seen_only: bool = True, length: int = 60) -> str:
        parts: list[str] = []
        index = self.index
        while index < self.end and sum(map(len, parts)) <= length:
            node = self.page.nodes[index]
            counts = node.text and (node.seen_words or not seen_only)
            parts += [node.phrase or node.text] if counts else []
            index = node.end if counts and node.phrase else index + 1
        return shorten(" ".join(parts) or next((node.label for node in self.subtree() if node.label), ""), length)


def per_node(work: Callable[[Node], T]) -> Callable[[Node], T]:
    """Does the work once for each element, and keeps the result no longer than the element."""

    @wraps(work)
    def remembering(node: Node) -> T:
        if work not in node.remembered:
            node.remembered[work] = work(node)
        return cast(T, node.remembered[work])

    return remembering


class Snapshot:
    """Built from what `page/snapshot.js` returns. Coordinates start at the page's top left corner."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.url: str = data["url"]
        self.screen = Box(*data["screen"])
        self.area = Box(0, 0, data["width"], data["height"])
        self.sideways: float = data["sideways"]  # how far a user can scroll sideways
        self.scrolls: bool = data["scrolls"]
        self.main_scroller: int = data["main_scroller"]
        self.skipped: int = data["skipped"]  # elements past the limit
        self.nodes: list[Node] = []
        for row in data["rows"]:
            self._add(dict(row), data["styles"])
        for node in reversed(self.nodes):
            node.end = node.children[-1].end if node.children else node.index + 1
            node.seen = node.seen or _shows_itself(node)
            if node.seen and node.parent:
                node.parent.seen = True

    def _add(self, row: dict[str, Any], styles: list[dict[str, str]]) -> None:
        for name in ("box", "clip", "window"):
            if name in row:
                row[name] = Box.from_edges(*row[name])
        if "ornaments" in row:
            row["ornaments"] = {part: Box.from_edges(*edges) for part, edges in row["ornaments"].items()}
        if "style" in row:
            row["style"] = styles[row["style"]]
        if "words" in row:
            words = row["words"] if row.get("font_size") else []
            row["words"] = [Word(text, Box(*box), base) for text, *box, base in words if READABLE.search(text)]
            row["signs"] = [Box(*box) for text, *box, _ in words if not READABLE.search(text)]
        row["parent"] = self.nodes[row["parent"]] if row["parent"] >= 0 else None
        node = Node(self, len(self.nodes), **row)
        self.nodes.append(node)
        if node.parent:
            node.parent.children.append(node)

    @cached_property
    def names(self) -> set[str]:
        """Each `.class` and `#id` that it has."""
        classes = {f".{name}" for node in self.nodes for name in node.classes}
        return classes | {f"#{node.id}" for node in self.nodes if node.id}

    def node(self, index: int) -> Node | None:
        return self.nodes[index] if index >= 0 else None


def _shows_itself(node: Node) -> bool:
    if not node.drawn:
        return False
    part = node.box.intersection(node.reach)
    is_rule = node.tag == "hr" or node.filled
    return (min(part.width, part.height) > 2 or (is_rule and part.area > 8)) or bool(node.seen_words)
