"""The element tree: one description of a screen, whichever driver it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from visionqa.engine.geometry import Box

SMALLEST_OPAQUE_SHARE = 0.02  # of the screen; anything smaller is an icon


class Role(StrEnum):
    GROUP = "group"
    NAVIGATION = "navigation"  # a header, footer, menu or tab bar that screens share
    DIALOG = "dialog"
    FORM = "form"
    HEADING = "heading"
    COLUMN = "column"  # a table's column heading
    TEXT = "text"
    ALERT = "alert"
    PICTURE = "picture"
    CANVAS = "canvas"
    FRAME = "frame"  # someone else's content
    LINK = "link"
    BUTTON = "button"
    FIELD = "field"
    SELECT = "select"
    TOGGLE = "toggle"


INPUTS = frozenset({Role.FIELD, Role.SELECT, Role.TOGGLE})


@dataclass(eq=False)
class Element:
    id: str  # unique within one observation
    type: Role
    bounds: Box  # in the observation's units, from the top left of what is on screen
    resource_id: str = ""
    text: str = ""
    description: str = ""  # the accessible name; for an input, its label
    clickable: bool = False
    password: bool = False
    children: list["Element"] = field(default_factory=list)

    shape: str = ""  # its place in the structure, without content or state: like elements have the same
    hint: str = ""  # other clues to its purpose, such as an icon's name or where a form is sent
    href: str = ""  # an address that opens what it leads to
    enabled: bool = True
    focused: bool = False
    scrollable: bool = False
    shared: bool = False  # part of the frame around every screen, though in no navigation element
    listed: bool = False  # in a row of a scrolling list, whose other rows the tree may not hold
    sideways: bool = False  # it scrolls left and right, as a pager does
    retreats: bool = False  # it leaves the screen, as a toolbar's back arrow does
    confirms: bool = False  # a link that asks before it is followed, which opening its address would skip
    modal: bool = False  # a dialog that blocks what is behind it
    submits: bool = False  # a button that sends the form it is in
    writes: bool = False  # a form that is known to change data
    decorative: bool = False  # a picture that says it carries no meaning
    input_type: str = ""  # as in HTML: email, number, date, textarea...
    value: str = ""  # never a real password
    options: list[str] = field(default_factory=list)  # a select's other choices; a number's or a date's minimum
    checked: bool = False
    required: bool = False
    invalid: bool = False

    parent: "Element | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    @classmethod
    def of(cls, node: dict[str, Any]) -> "Element":
        """From what the page's runtime describes."""
        parts: dict[str, Any] = {name: value for name, value in node.items() if value is not None}
        parts.update(type=Role(node["type"]), bounds=Box(*node["bounds"]), children=list(map(cls.of, node["children"])))
        return cls(**parts)

    def walk(self) -> Iterator["Element"]:
        stack = [self]
        while stack:
            element = stack.pop()
            yield element
            stack.extend(reversed(element.children))

    def inside(self, role: Role) -> "Element | None":
        ancestor = self.parent
        while ancestor and ancestor.type is not role:
            ancestor = ancestor.parent
        return ancestor

    @property
    def label(self) -> str:
        """What a person would call it. Android often keeps a control's text on a child."""
        return self.text or self.description or next(filter(None, (child.label for child in self.children)), "")

    @property
    def name(self) -> str:
        return self.label or self.resource_id or self.href or f"unlabelled {self.type}"

    @property
    def wording(self) -> str:
        return " ".join(filter(None, (element.text or element.description for element in self.walk())))


@dataclass(eq=False)
class Observation:
    """What is on screen at one moment."""

    url: str  # for an app without addresses, its nearest equivalent, such as the activity
    title: str
    root: Element
    width: float  # of the visible area, in the units of `Element.bounds`
    height: float
    hidden_links: list[Element] = field(default_factory=list)  # in collapsed menus
    secure: bool = False  # the app forbids screenshots of it
    away: bool = False  # not a screen of the app: another site or app, a file, or nothing at all

    @cached_property
    def elements(self) -> list[Element]:
        return list(self.root.walk())

    @cached_property
    def modal(self) -> Element | None:
        return next((element for element in reversed(self.elements) if element.modal), None)

    @cached_property
    def usable(self) -> list[Element]:
        """The elements that no dialog blocks."""
        return list(self.modal.walk()) if self.modal else self.elements

    @cached_property
    def heading(self) -> str:
        headings = (e for e in self.usable if e.type is Role.HEADING and (self.modal or not e.inside(Role.NAVIGATION)))
        return next((element.label for element in headings), "")

    @cached_property
    def state(self) -> int:
        """Differs whenever something that the tree describes has changed, position apart."""
        return hash(
            (self.url, *((e.type, e.text, e.description, e.value, e.checked, e.enabled) for e in self.elements))
        )

    @cached_property
    def opaque(self) -> Element | None:
        """Something large whose content the tree does not describe."""
        smallest = self.width * self.height * SMALLEST_OPAQUE_SHARE
        for element in self.usable:
            unlabelled = element.type is Role.PICTURE and not (element.label or element.decorative)
            if (element.type is Role.CANVAS or unlabelled) and element.bounds.area >= smallest:
                return element
        return None

    @property
    def blank(self) -> bool:
        silent = (Role.GROUP, Role.NAVIGATION, Role.FORM)
        return not self.secure and all(e.type in silent and not e.text and not e.clickable for e in self.elements)

    def find(self, element_id: str) -> Element | None:
        return next((element for element in self.elements if element.id == element_id), None)

    def control_at(self, x: float, y: float) -> Element | None:
        hits = [
            element
            for element in self.usable
            if (element.clickable or element.type in INPUTS)
            and element.bounds.x <= x <= element.bounds.right
            and element.bounds.y <= y <= element.bounds.bottom
        ]
        return min(hits, key=lambda element: element.bounds.area, default=None)
