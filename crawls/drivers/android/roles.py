"""What a view is to a person. Android's own flags say only part of that."""

from crawls.drivers.android.hierarchy import View
from visionqa.engine.controls.tree import Role
from visionqa.engine.controls.words import Phrases
from visionqa.engine.geometry import Box

FIELDS = ("EditText", "AutoCompleteTextView")
TOGGLES = ("Switch", "SwitchCompat", "CheckBox", "RadioButton", "ToggleButton")
ADAPTERS = ("ListView", "GridView")  # they take the clicks on their rows, which are then not clickable themselves
SURFACES = ("SurfaceView", "TextureView", "WebView")
NAVIGATION = ("TabWidget", "TabLayout", "BottomNavigationView", "NavigationRailView")
NAVIGATION_IDS = Phrases("bottom nav, bottom navigation, navigation bar, tab layout, tab bar, tabs")
DIALOG_IDS = ("parentPanel", "design_bottom_sheet", "touch_outside")
ALERT_IDS = ("snackbar_text", "textinput_error")
LARGEST_ROW = 0.5  # of the screen

# From android.text.InputType: a class in the low four bits, and a variation of text in the next eight.
INPUT_CLASSES = {2: "number", 3: "tel", 4: "date"}
TEXT_VARIATIONS = {0x10: "url", 0x20: "email", 0xD0: "email"}


def role_of(view: View, parent: View, screen: Box, *, in_control: bool) -> Role:
    if view.is_a(*FIELDS):
        return Role.FIELD
    if view.has("checkable") or view.is_a(*TOGGLES):
        return Role.TOGGLE
    if view.is_a(*SURFACES) and not view.children:
        return Role.CANVAS
    if _is_button(view, parent, screen, in_control):
        return Role.BUTTON
    if view.is_a(*NAVIGATION) or NAVIGATION_IDS.within(view.id):
        return Role.NAVIGATION
    if view.is_a("Toast") or view.id in ALERT_IDS:
        return Role.ALERT
    if view.is_a("ImageView", ".Image"):
        return Role.PICTURE
    return Role.TEXT if view["text"] or (view["content-desc"] and not view.children) else Role.GROUP


def input_type(view: View) -> str:
    bits = view.number("input-type")
    if view.id == "search_src_text":
        return "search"
    return INPUT_CLASSES.get(bits & 0xF) or TEXT_VARIATIONS.get(bits & 0xFF0, "")


def own_words(view: View) -> list[str]:
    """The text inside a view, without that of the controls in it."""
    words = [view["text"]] if view["text"] else []
    for child in view.children:
        if not _takes_input(child):
            words += own_words(child)
    return words


def _is_button(view: View, parent: View, screen: Box, in_control: bool) -> bool:
    if view.has("scrollable") or view.is_a(*ADAPTERS, "RecyclerView", "WebView"):
        return False
    if view.has("clickable") or parent.is_a(*ADAPTERS):
        is_backdrop = view.bounds.area > screen.area * LARGEST_ROW or not (view["content-desc"] or own_words(view))
        return not (is_backdrop and _holds_controls(view))
    # React Native handles touches itself, and leaves only a name and the focus to show for it.
    looks_like_one = view.is_a("Button") or (view.has("focusable") and bool(view["content-desc"]))
    return looks_like_one and not in_control and not _holds_controls(view)


def _holds_controls(view: View) -> bool:
    return any(_takes_input(inner) for child in view.children for inner in child.walk())


def _takes_input(view: View) -> bool:
    return view.has("clickable") or view.is_a(*FIELDS)
