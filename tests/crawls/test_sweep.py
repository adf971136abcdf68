"""Layout faults that show only at some widths."""

import random

import pytest

from crawls.sweep import confirming, ranges
from crawls.sweep.breaks import Kind, breaks_in
from crawls.sweep.sketch import Sketch
from tests.crawls.support import crawl, writes
from tests.history.support import crawl as closed_crawl
from tests.history.support import defect, states

WIDTHS = (320, 480, 768, 1024, 1440)
FITTED = "<!doctype html><meta charset=utf-8><meta name=viewport content='width=device-width'><title>Shop</title>"


def sketch(width, *things, holder="", clip=None):
    """Each thing is its traits and its edges, or None where it is not laid out. All are in one holder."""
    rows = [[key, key - 2, holder if key == 3 else "", [0, 0, width, 400], [], -1, None] for key in (1, 2, 3)]
    for key, thing in enumerate(things, 10):
        if thing:
            traits, *edges = thing
            rows.append([key, 2, traits, edges, [] if "p" in traits else [edges], -1, clip and [clip, clip, -1]])
    return Sketch({"width": width, "height": 800, "sideways": 0, "rows": rows})


def found(layout):
    return [(lapse.fault.kind, lapse.widths) for lapse in ranges.lapses([layout(width) for width in WIDTHS])]


def row(width, **more):
    across = width // 100
    links = (("c", n % across * 100, n // across * 30, n % across * 100 + 80, n // across * 30 + 20) for n in range(5))
    return sketch(width, *links, **more)


def search(width, field=300, gap=0):
    button = (field, 0, field + 50, 40) if width > 400 else (0, 40 + gap, 50, 80 + gap)
    return sketch(width, ("cfb", 0, 0, field, 40), ("cb", *button))


def header(width, button_below):
    links = [("nc", 100 * n, 0, 100 * n + 80, 20) if width > 800 else None for n in range(4)]
    return sketch(width, *links, ("ncb", 0, 0, 40, 40) if width < button_below else None)


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (lambda w: sketch(w, ("", 0, 0, 300, 30), ("p", w - 200, 0, w, 90)), [(Kind.COLLISION, (320, 480))]),
        (lambda w: sketch(w, ("", 0, 0, 300, 30), ("p", 100, 0, 200, 90)), []),  # as it is at every width
        (lambda w: sketch(w, ("", -40 if w == 768 else 0, 0, 300, 30)), [(Kind.OFF_SCREEN, (768,))]),
        (lambda w: sketch(w, ("t", 0, 0, 400, 30)), []),  # a slide
        (lambda w: sketch(w, ("e", 0, 0, 200, 30), clip=[0, 0, w / 2, 99]), []),  # an ellipsis
        (lambda w: sketch(w, ("", 0, 0, 200, 30), clip=[0, 0, w / 2, 99]), [(Kind.CUT, (320,))]),
        (lambda w: sketch(w, ("", 0, 0, 99, 30) if w > 500 else ("", w, 0, w + 99, 30)), []),  # a drawer
        (lambda w: sketch(w, ("", 0, 390, 99, 430), holder="b"), []),  # as at the widest
        (lambda w: sketch(w, ("", 0, 300, 99, 480 if w < 400 else 330), holder="b"), [(Kind.SPILL, (320,))]),
        (row, [(Kind.STRAY, (480,))]),
        (lambda w: row(w, holder="w"), []),
        (lambda w: search(w, field=270), [(Kind.STRAY, (320,))]),
        (lambda w: search(w, field=270, gap=12), []),
        (search, []),
        (lambda w: header(w, button_below=700), [(Kind.GONE, (768,))]),
        (lambda w: header(w, button_below=800), []),
    ],
)
def test_what_holds_at_one_width_and_breaks_beside_it_is_a_lapse(layout, expected):
    assert found(layout) == expected


@pytest.mark.parametrize(
    ("picture", "top", "harms"), [("p", 10, False), ("p", 11, True), ("p", 0, False), ("fc", 10, True)]
)
def test_words_may_lie_on_a_picture_but_not_under_it(picture, top, harms):
    page = sketch(320, ("", 20, 20, 200, 50), (picture, 0, 0, 300, 200))
    (fault,) = breaks_in(page)

    assert confirming.harms(fault, page, top) is harms


def test_all_that_one_wide_box_takes_off_the_screen_is_one_fault():
    def layout(width):
        rows = [[key, key - 2, "", [0, 0, 700 if key == 3 else width, 900], [], -1, None] for key in (1, 2, 3)]
        for top in (0, 400):
            for depth in range(6):
                edges = [0, top, 700 if depth == 5 else 100, top + 20]
                rows.append([len(rows) + 1, len(rows) - 1 if depth else 2, "", edges, [edges] * (depth == 5), -1, None])
        return Sketch({"width": width, "height": 800, "sideways": max(0, 700 - width), "rows": rows})

    sketches = [layout(width) for width in WIDTHS]
    (group,) = ranges.by_cause(ranges.lapses(sketches), sketches)

    assert len(group) == 2
    assert ranges.in_words(group, list(WIDTHS)) == "This was seen from 320 to 480 px, and not at 768 px."


def test_both_sides_of_breakpoints_that_nearly_meet_are_always_tried():
    chance = random.Random(18)
    for _ in range(50):
        gap = chance.randrange(330, 1400)
        sides = {side for below in chance.sample(range(0, 2000, 10), 60) for side in (below, below + 1)}
        widths = ranges.widths_to_try(sides | {gap - 1, gap, gap + 1}, fits_phones=True)

        assert {320, gap, 1440} <= set(widths) <= set(range(320, 1441))
        assert len(widths) <= ranges.MOST_BREAKPOINT_SIDES + len(ranges.USUAL)


def test_only_a_sweep_fixes_what_a_sweep_found(project):
    closed_crawl(project, {"home": [defect(check=confirming.CHECK)]}, swept=True)
    closed_crawl(project, {"home": []})
    assert states(project) == {".buy": "open"}
    closed_crawl(project, {"home": []}, swept=True)
    assert states(project) == {".buy": "fixed"}


def test_a_crawl_sweeps_its_screens_and_opens_their_menus(site):
    home = """<style>body { margin: 0 } #burger, #sheet:not(.open) { display: none } #sheet { background: #fff }
    @media (max-width: 900px) { nav a { display: none } } @media (max-width: 899px) { #burger { display: block } }
    .hero { position: relative; height: 90px } .hero svg { position: absolute; right: 0; top: 0; background: teal }
    </style>
    <nav><a href=#a>Teas</a> <a href=#b>Pots</a> <a href=#c>Cups</a>
    <button id=burger onclick="sheet.className = 'open'; fetch('/log', {method: 'POST'}).catch(() => {})">Menu</button>
    <div id=sheet><span style="color:#fafafa">Opening hours</span></div></nav>
    <div class=hero><h1 style="width:300px">Fresh leaves every day</h1><svg width=150 height=80></svg></div>
    <p id=chart style="background:gold">Drawn once, for the width that it finds</p>
    <script>chart.style.width = innerWidth + 'px'; chart.style.textAlign = 'right'</script>"""

    log = crawl(site.add("/", FITTED + home), sweep=True)

    by_type = {finding.defect.type: finding for finding in log.findings}
    assert len(log.findings) == 3
    assert by_type["element-missing"].defect.description.endswith("This was seen at 900 px, and not at 901 px.")
    assert 'lies over the "Fresh leaves every day" heading' in by_type["layout-broken"].defect.description
    assert by_type["text-unreadable"].steps == ["Make the window 375 px wide, and reload", "Click “Menu”"]
    assert (log.stop_reason, writes(site)) == ("explored", [])
