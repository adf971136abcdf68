"""Turns a view hierarchy into the element tree that the explorer reads."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from crawls.drivers.android import roles
from crawls.drivers.android.hierarchy import Hierarchy, View
from visionqa.engine.controls.tree import INPUTS, Element, Role
from visionqa.engine.controls.words import Phrases, generic
from visionqa.engine.geometry import Box

LARGEST_DIALOG = 0.8  # of the screen
TITLE_ZONE = 0.22  # of the screen's height
FEWEST_ROWS = 3
TOOLBAR = re.compile(r"toolbar|app_?bar|action_bar(?!_root)", re.IGNORECASE)
FRAGMENT_HOST = Phrases("fragment, nav host")
BACK_ARROW = Phrases("navigate up, back, go back")
MASKED = "••••"


@dataclass(frozen=True)
class _Place:
    parent: View
    screen: Box
    landmark: str = ""  # the nearest id above, which tells lists of like rows apart
    in_control: bool = False
    listed: bool = False


def build(hierarchy: Hierarchy) -> Element:
    screen, window = hierarchy.screen, hierarchy.window
    children = [e for view in hierarchy.root.children for e in _elements(view, _Place(hierarchy.root, screen))]
    if children and (window.bounds.area < screen.area * LARGEST_DIALOG or hierarchy.find(*roles.DIALOG_IDS)):
        children = [Element("", Role.DIALOG, window.bounds, children=children, modal=True, shape="dialog")]
    root = Element("", Role.GROUP, screen, children=children, shape="screen")
    elements = list(root.walk())
    has_drawer = any(view.is_a("DrawerLayout") for view in window.walk())  # its button may be named like the arrow
    for number, element in enumerate(elements):
        element.id = f"e{number}"
        element.retreats = BACK_ARROW.equal(element.description) and not has_drawer
    _mark_title(next((element for element in reversed(elements) if element.modal), root))
    _label_inputs(elements)
    return root


def is_control(element: Element) -> bool:
    return element.clickable or element.type in INPUTS


def ancestors(element: Element) -> list[Element]:
    return [element.parent, *ancestors(element.parent)] if element.parent else []


def _elements(view: View, place: _Place) -> list[Element]:
    """One element, or only what is inside a view that does nothing but lay it out."""
    role = roles.role_of(view, place.parent, place.screen, in_control=place.in_control)
    takes_taps = role is Role.BUTTON or role in INPUTS
    inside = _Place(
        view, place.screen, generic(view.id) or place.landmark, place.in_control or takes_taps, place.listed
    )
    rows = _rows(view)
    children: list[Element] = []
    for child in _uncovered(view):
        found = _elements(child, replace(inside, listed=True) if child in rows else inside)
        if _is_open_drawer(child, view):
            found = [Element("", Role.DIALOG, child.bounds, "drawer", children=found, modal=True, shape="drawer")]
        children += found
    is_layout = role is Role.GROUP and not view.has("scrollable")
    if is_layout or not (view.bounds.area or role is Role.ALERT):
        return children
    is_title = role is Role.TEXT and not place.in_control and (view.has("heading") or view.id == "alertTitle")
    element = Element(
        "",
        Role.HEADING if is_title else role,
        view.bounds,
        view.id,
        view["text"],
        view["content-desc"] or view["tooltip-text"],
        clickable=takes_taps,
        children=children,
        shape=f"{place.landmark}>{view['class'].rpartition('.')[2]}#{generic(view.id)}",
        enabled=view["enabled"] != "false",
        focused=view.has("focused"),
        scrollable=view.has("scrollable") and not takes_taps,
        sideways=view.has("scrollable") and _scrolls_sideways(view),
        checked=view.has("checked"),
        decorative=role is Role.PICTURE and (place.in_control or view["a11y-important"] == "false"),
        listed=place.listed,
    )
    _describe(element, view)
    return [element]


def _describe(element: Element, view: View) -> None:
    if element.type is Role.FIELD:
        is_empty = view.has("showing-hint") or view["text"] == view["hint"]
        element.password, element.input_type = view.has("password"), roles.input_type(view)
        element.value = "" if is_empty else MASKED if element.password else view["text"]
        element.description = view["hint"] or element.description or (view["text"] if is_empty else "")
        element.text, element.invalid = view["error"], view.has("content-invalid") or bool(view["error"])
    elif element.type is Role.TOGGLE:
        if element.text.upper() in ("ON", "OFF"):
            element.text = ""
        if element.description == view.id:
            element.description = ""
    elif element.type is Role.BUTTON:
        # A tap on a row does whatever any part of it says, so the safety rules get all of it.
        element.text, *more = roles.own_words(view) or [""]
        icons = [inner.resource_id for inner in element.children if inner.type is Role.PICTURE]
        element.hint = " ".join(icons + ([] if element.listed else more)).strip()


def _uncovered(view: View) -> list[View]:
    """A fragment that was added over another leaves that one in the hierarchy."""
    filling = [child for child in view.children if child.bounds == view.bounds and child.children]
    top = max(reversed(filling), key=lambda child: child.number("drawing-order"), default=None)
    if top and (top.has("clickable") or FRAGMENT_HOST.within(view.id)):
        return [child for child in view.children if child is top or child not in filling]
    return view.children


def _rows(view: View) -> set[View]:
    """The like children of a scrolling list. A settings screen looks like one, but each of its rows is a place."""
    is_list = view.is_a("RecyclerView", *roles.ADAPTERS, ".View", "ScrollView")
    if not (is_list and view.has("scrollable")) or any(v["resource-id"] == "android:id/title" for v in view.walk()):
        return set()
    kinds = Counter((child["class"], generic(child.id)) for child in view.children)
    alike = (child for child in view.children if kinds[child["class"], generic(child.id)] >= FEWEST_ROWS)
    return {child for child in alike if not child.is_a("Button", *roles.FIELDS)}


def _scrolls_sideways(view: View) -> bool:
    in_a_row = len(view.children) > 1 and len({child.bounds.y for child in view.children}) == 1
    return view.is_a("ViewPager", "HorizontalScrollView") or in_a_row


def _is_open_drawer(view: View, parent: View) -> bool:
    """The content under an open drawer stays in the hierarchy."""
    is_beside_content = parent.is_a("DrawerLayout") and len(parent.children) > 1
    return is_beside_content and 0 < view.bounds.width < parent.bounds.width


def _mark_title(part: Element) -> None:
    """Few apps mark their headings, so the first text at the top is taken for the title."""
    zone = part.bounds.bottom if part.modal else part.bounds.height * TITLE_ZONE
    for element in part.walk():
        if element.type is Role.HEADING:
            return
        stays_put = element.parent is part or (TOOLBAR.search(element.shape) and not element.inside(Role.BUTTON))
        if element.type is Role.TEXT and element.text and element.bounds.y < zone and stays_put:
            element.type = Role.HEADING
            return


def _label_inputs(elements: list[Element]) -> None:
    """An input without a name takes that of the text inside it, beside it or just above it."""
    texts = [element for element in elements if element.type is Role.TEXT and element.text]
    for element in elements:
        if element.type in INPUTS and not (element.description or (element.type is Role.TOGGLE and element.label)):
            box = element.bounds
            row = Box(0, box.y, box.right, box.height)
            above = Box(box.x, box.y - box.height / 2, box.width, box.height / 2)
            places = (row, above) if element.type is Role.FIELD else (row, row.shifted(box.right, 0))
            near = (text for place in places for text in texts if text.bounds.intersection(place).area)
            element.description = next((text.text for text in near), "")
