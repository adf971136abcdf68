"""From XML and pixels to elements and defects, with no server."""

from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from crawls.drivers.android import checks, crashes, elements, gestures, hierarchy, pixels
from crawls.drivers.android.device import Refused
from crawls.explore.ports import CrawlError
from visionqa.engine import images
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.tree import Observation
from visionqa.engine.geometry import Box

SCREEN = (0, 0, 1000, 2000)


def view(kind, edges, *children, flags="", **attributes):
    attributes = {"class": f"android.widget.{kind}", "bounds": "[{},{}][{},{}]".format(*edges), **attributes}
    attributes |= dict.fromkeys(flags.split(), "true")
    pairs = " ".join(f"{name.replace('_', '-')}={quoteattr(value)}" for name, value in attributes.items())
    return f"<node {pairs}>{''.join(children)}</node>"


def button(label, edges, **attributes):
    return view("Button", edges, text=label, flags="clickable", **attributes)


def screen(*views, window=SCREEN):
    xml = f'<hierarchy width="1000" height="2000">{view("FrameLayout", window, *views)}</hierarchy>'
    return Observation("app", "", elements.build(hierarchy.parse(xml)), 1000, 2000)


def controls(seen):
    return [(element.type, element.name) for element in seen.usable if element.clickable]


def picture(*words, paper="white"):
    image = Image.new("RGB", SCREEN[2:], paper)
    for text, place, ink in words:
        ImageDraw.Draw(image).text(place, text, ink, font_size=40)
    return image


def test_controls_get_the_labels_that_a_person_would_give_them():
    go = view("TextView", (0, 900, 300, 1000), text="继续")
    seen = screen(
        view("TextView", (0, 100, 500, 200), text="Profile"),
        view("TextView", (0, 450, 500, 500), text="Nickname"),
        view("EditText", (0, 500, 900, 600), text="Bo", flags="clickable"),
        view("TextView", (0, 700, 700, 800), text="Dark theme"),
        view("Switch", (800, 700, 1000, 800), text="OFF", flags="checkable clickable"),
        view("ViewGroup", (0, 900, 300, 1000), go, content_desc="goBtn", flags="focusable"),
        view("ListView", (0, 1100, 1000, 1200), view("TextView", (0, 1100, 1000, 1200), text="Rename")),
        button("Hidden", (0, 1300, 300, 1400), displayed="false"),
    )

    assert seen.heading == "Profile"
    assert controls(seen) == [("field", "Nickname"), ("toggle", "Dark theme"), ("button", "继续"), ("button", "Rename")]


def test_a_hint_is_no_value_and_a_password_is_never_kept():
    seen = screen(
        view("EditText", (0, 500, 900, 600), text="Phone", hint="Phone", input_type="3"),
        view("EditText", (0, 700, 900, 800), text="hunter2", flags="password"),
    )

    assert [(e.value, e.input_type) for e in seen.root.children] == [("", "tel"), ("••••", "")]
    assert "hunter2" not in repr(seen.elements)


def test_only_what_is_on_top_is_offered():
    under, over = button("Under", (0, 500, 300, 600)), button("Over", (0, 500, 300, 600))
    content = view("FrameLayout", SCREEN, under)
    drawer = screen(view("DrawerLayout", SCREEN, content, view("FrameLayout", (0, 0, 700, 2000), over)))
    fragments = screen(content, view("FrameLayout", SCREEN, over, flags="clickable"))

    assert controls(drawer) == controls(fragments) == [("button", "Over")]
    assert screen(over, window=(0, 400, 900, 900)).modal
    assert not screen(over, window=(0, 0, 1000, 1800)).modal


def test_a_tap_avoids_other_controls():
    bin_ = button("Delete", (400, 500, 600, 600))
    seen = screen(view("LinearLayout", (0, 500, 1000, 600), bin_, content_desc="Row", flags="clickable"))
    stacked = screen(button("Open", (400, 500, 600, 600)), bin_)

    assert seen.control_at(*gestures.aim(Action(Verb.CLICK, seen.root.children[0]), seen)).name == "Row"
    with pytest.raises(Refused, match="covers"):
        gestures.aim(Action(Verb.CLICK, stacked.root.children[0]), stacked)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a text="&b;"/>', "entities are refused"),
        ("<a>" * 201, "200 levels"),
        ("<a>" + "<b/>" * 5000, "5,000 views"),
        (" " * 5_000_001, "5,000,000 characters"),
        ("<a><b></a>", "not valid XML"),
        ("", "not valid XML"),
    ],
    ids=range(6),
)
def test_xml_past_a_limit_is_refused(xml, cause):
    with pytest.raises(CrawlError, match=cause):
        hierarchy.parse(xml)


def test_the_deepest_xml_allowed_is_read():
    xml = button("Deep", SCREEN)
    for _ in range(hierarchy.MOST_LEVELS - 3):
        xml = view("ScrollView", SCREEN, xml, flags="scrollable")

    assert controls(screen(xml)) == [("button", "Deep")]


def any_view(children):
    kinds = st.sampled_from(["Button", "EditText", "TextView", "Switch", "ListView", "DrawerLayout", "Toast"])
    flags = st.sampled_from(["", "clickable", "scrollable", "focusable"])
    edges = st.tuples(*[st.sampled_from([-50, 0, 1, 500, 999, 1000, 2100])] * 4)
    return st.builds(
        lambda kind, at, inside, flag, text: view(kind, at, *inside, flags=flag, text=text),
        *(kinds, edges, children, flags, st.sampled_from(["", "Some words"])),
    )


@given(st.recursive(any_view(st.just([])), lambda inner: any_view(st.lists(inner, max_size=3)), max_leaves=6))
def test_any_hierarchy_gives_unique_ids_and_can_be_checked(xml):
    seen = screen(xml)

    assert len({element.id for element in seen.elements}) == len(seen.elements)
    assert all(defect.box.area for defect in checks.audit(seen, Image.new("RGB", (100, 200), "white")))


def test_ordinary_layouts_raise_no_alarm():
    row = view("LinearLayout", (0, 1700, 1000, 1900), content_desc="Row", flags="clickable")
    cut_row = view("TextView", (0, 1990, 1000, 2000), text="Half scrolled away")
    seen = screen(
        view("TextView", (0, 500, 1000, 560), text="Total"),
        view("TextView", (850, 500, 1000, 560), text="12.50"),
        view("EditText", (0, 700, 900, 800), hint="Search"),
        view("ImageButton", (800, 700, 900, 800), content_desc="Clear", flags="clickable"),
        button("Disabled", (0, 900, 300, 1000), enabled="false"),
        view("TextView", (0, 1100, 500, 1160), text="Small print"),
        view("RecyclerView", (0, 1200, 1000, 2000), row, cut_row, flags="scrollable"),
        view("ImageButton", (800, 1800, 950, 1950), content_desc="Add", flags="clickable"),
    )
    image = picture(("Total", (0, 505), "black"), ("12.50", (860, 505), "black"), ("Small print", (0, 1105), "#bbb"))

    assert checks.audit(seen, image) == []


def test_each_check_finds_its_fault():
    seen = screen(
        view("TextView", (0, 500, 400, 560), text="Dark on dark"),
        view("TextView", (0, 700, 300, 760), text="A long first label"),
        view("TextView", (150, 700, 450, 760), text="A second label"),
        button("Sliver", (980, 900, 1000, 1000)),
        button("Beyond", (1100, 1100, 1400, 1200)),
    )
    words = [("Dark on dark", (0, 505), "#222"), ("A long first label", (0, 705), "white"), ("S", (982, 925), "white")]

    found = checks.audit(seen, picture(*words, paper="#111"))

    assert [(defect.check, defect.description.split('"')[1]) for defect in found] == [
        ("overlap", "A long first label"),
        ("off_screen", "Sliver"),
        ("off_screen", "Beyond"),
        ("contrast", "Dark on dark"),
    ]


def test_a_black_theme_is_not_a_secure_screen():
    window = Box(*SCREEN)

    assert pixels.read(images.encode(picture(("Inbox", (50, 300), "white"), paper="black")), window)
    assert not pixels.read(images.encode(picture(("12:30", (50, 10), "white"), paper="black")), window)
    assert not pixels.read(b"", window)


def logcat(tag, *lines, process=7):
    return [f"03-04 10:11:12.131  {process}  {process} F {tag:<8}: {line}" for line in lines]


def test_crashes_are_read_from_the_log_and_known_by_their_cause():
    def java(message, process):
        lines = ("Process: com.shop:sync, PID: 7", f"java.io.IOException: {message}", "\tat com.shop.Sync.run(S.kt:9)")
        return logcat("AndroidRuntime", *lines, process=process)

    native = logcat("DEBUG", "pid: 9, tid: 9, name: game  >>> com.shop.game <<<", "signal 11 (SIGSEGV)")

    found = crashes.in_log(["--------- beginning of crash", *java("order 1", 7), *java("order 2", 8), *native])

    assert [stoppage.package for stoppage in found] == ["com.shop", "com.shop", "com.shop.game"]
    assert found[0].defect("cart").identity == found[1].defect("home").identity
    assert "SIGSEGV" in found[2].defect("home").description
