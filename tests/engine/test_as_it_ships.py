"""Previews, platforms, early injection, steps, tracking and several pages: each with a broken and a clean case."""

import socket
import threading
import time

import pytest

from tests.engine.lab import DESKTOP, SHOP, add, checks, page, said
from tests.support.npm import package_file
from tests.support.site import Reply
from visionqa.engine.errors import BrowserError
from visionqa.engine.inspection import Control, capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment

REWORD = "document.querySelector('h1').textContent = 'New title'"
WAITING = "waitForElement('h1', h => h.textContent = 'New title')"
PLAIN = page("<h1>Old title</h1><p>Some text</p>")
STORE = page(
    "<h1>Store</h1><button id=open>Menu</button><ul id=menu hidden><li><a class=item "
    "href=/cart>Cart</a></ul><input id=q>"
    "<div style='height:900px'></div><div class=more>More<p class=tip>Free returns</p></div><script>dataLayer = [];"
    "document.querySelector('#open').addEventListener('click', () => { setTimeout(() => menu.hidden = false, 300);"
    "dataLayer.push({event: 'menu_open'}); navigator.sendBeacon('/g/collect?en=menu_open&z=' + "
    "Math.random()) })</script>",
    ".tip{display:none}.more:hover .tip{display:block}",
)
OPEN_MENU = [{"click": "#open"}, {"checkpoint": "Menu"}]


@pytest.fixture
def react_page(lab):
    """Rendered on the server, and hydrated by real React a moment after it loads."""
    files = {name: package_file(f"{name}@18.3.1", f"umd/{name}.production.min.js") for name in ("react", "react-dom")}
    scripts = "".join(f"<script src={lab.server.add(f'/{name}.js', js)}></script>" for name, js in files.items())
    hydrate = (
        "ReactDOM.hydrateRoot(app, React.createElement('main', null, React.createElement('h1', null, 'Old title')))"
    )
    return page(f"<div id=app><main><h1>Old title</h1></main></div>{scripts}<script>{hydrate}</script>")


def preview(site, variant, **treatment):
    def serve(request):
        return variant if "v=2" in request.path + request.headers.get("cookie", "") else SHOP

    site.add("/dark.png", Reply("", 404))
    target = Site(url=site.add("/", serve), viewports=[DESKTOP])
    control = Control.load(capture_control(target, injected=False, previews=True).dump())
    return inspect_variation(target, control, Treatment(**(treatment or {"url": target.url + "?v=2"})))


def test_a_preview_is_matched_with_the_control_by_likeness(site):
    inspection = preview(site, SHOP.replace("<nav>", "<p>Sale today</p><nav>").replace("$9", "$8"), cookies={"v": "2"})
    assert (said(inspection), sorted(change.kind for change in inspection.changes)) == ([], ["added", "text"])


def test_a_preview_gets_the_checks_and_its_removals_can_be_expected(site):
    variant = SHOP.replace('<p class="price">$15</p>', "") + "<style>.tale{color:#eee}</style>"
    inspection = preview(
        site, variant, url=site.origin + "/?v=2", expect=[{"selector": ".white .price", "visible": False}]
    )
    assert (checks(inspection), inspection.review, inspection.goal_confirmed) == (["contrast"], [], True)


def test_a_preview_that_differs_in_nothing_did_not_activate(site):
    assert "did not activate" in said(preview(site, SHOP))[0]


def test_the_platforms_snippet_is_blocked_for_injected_code_and_runs_for_a_preview(site):
    site.add(
        "/cdn.optimizely.com/js/1.js", "if (location.search) document.querySelector('p').textContent = 'Live test'"
    )
    url = site.add("/", PLAIN + "<script src=/cdn.optimizely.com/js/1.js></script>")
    target = Site(url=url, viewports=[DESKTOP], control_cookies={"arm": "original"})
    control = capture_control(target, previews=True)
    injected = inspect_variation(target, control, Treatment(code=Code(js=REWORD)))
    live = inspect_variation(target, control, Treatment(url=target.url + "?optimizely_x=1"))
    assert (injected.blocked, len(injected.changes)) == ([site.origin + "/cdn.optimizely.com/js/1.js"], 1)
    assert (live.blocked, [view.id for view in live.views], len(live.changes)) == ([], ["900x600-live"], 1)


@pytest.mark.parametrize(
    ("platform", "css", "js"),
    [
        ("convert", "", "convert._$('h1').text('New title')"),
        ("convert", "", "convert.$(() => convert.$('h1').text('New title'))"),
        ("optimizely", "", "optimizely.get('utils').waitForElement('h1').then(h => h.textContent = 'New title')"),
        ("optimizely", "", "optimizely.get('utils').observeSelector('h1', h => h.textContent = 'New title')"),
        ("vwo", "", "vwo_$(() => vwo_$('h1').vwoCss({fontSize: '40px'})); VWO.push(['track.goalConversion', 1])"),
        ("abtasty", "#t{color:#900}", "ABTasty.getTestsOnPage()"),
    ],
)
def test_a_platforms_code_runs_unchanged(lab, platform, css, js):
    inspection = lab.run(css, js, html=page("<h1 id=t>Old title</h1><p>Text</p>", "#t{color:#111}"), platform=platform)
    assert (said(inspection), len(inspection.changes)) == ([], 1)


def test_shared_code_comes_first(lab):
    inspection = lab.run(
        "",
        "retitle('New')\nmissing()",
        html=PLAIN,
        shared={"js": "const retitle = text => document.querySelector('h1').textContent = text"},
    )
    assert (checks(inspection), len(inspection.changes)) == (["exceptions"], 1)
    assert "at line 2: missing()" in said(inspection)[0]


@pytest.mark.parametrize("js", [REWORD, "document.querySelectorAll('h1').forEach(h => h.textContent = 'New')"])
def test_early_code_that_runs_before_its_element_exists_is_caught(lab, js):
    inspection = lab.run(js=js, html=PLAIN, inject="start")
    assert [defect.type for defect in inspection.defects] == ["technical-error"]
    assert "before" in said(inspection)[0]


def test_early_code_runs_before_the_pages_own_and_does_not_flicker(lab):
    html = PLAIN + "<script>document.querySelector('p').textContent = window.arm ?? 'Control'</script>"
    inspection = lab.run(js=f"window.arm = 'B'; {WAITING}", html=html, inject="start")
    assert (said(inspection), len(inspection.changes), inspection.views[0].flicker_ms) == ([], 2, 0)


def test_a_late_change_flickers_and_has_a_filmstrip(lab):
    inspection = lab.run(
        js=f"setTimeout(() => {{ {add('<p style=height:300px>Sale</p>', where='afterbegin')} }}, 800)",
        html=SHOP,
        inject="start",
    )
    (view,) = inspection.views
    assert checks(inspection) == ["flicker"]
    assert view.flicker_ms >= 800
    assert view.layout_shift > 0.1
    assert len({frame.jpeg for frame in view.filmstrip}) >= 2


def test_a_change_that_hydration_undoes_was_reverted(lab, react_page):
    assert "reverted" in checks(lab.run(js=WAITING, html=react_page, inject="start"))
    assert said(lab.run("h1{color:#900}", html=react_page, inject="start")) == []


def test_what_a_step_opens_is_checked(lab):
    inspection = lab.run(".item{color:#eee}", html=STORE, steps=OPEN_MENU)
    assert [(defect.check, defect.checkpoint) for defect in inspection.defects] == [("contrast", "Menu")]
    assert [view.label for view in inspection.views] == ["Desktop 900x600", "Desktop 900x600 · Menu"]
    assert (
        said(lab.run(".item{color:#900}", html=STORE, steps=OPEN_MENU, expect=[{"selector": ".item", "visible": True}]))
        == []
    )


def test_steps_hover_type_scroll_and_go_to_other_pages(lab):
    lab.server.add("/cart", page("<h1>Cart</h1><p class=total>$9</p>"))
    steps = [
        {"type": "#q", "text": "tea"},
        {"scroll": "bottom"},
        {"hover": ".more"},
        {"checkpoint": "Tip"},
        {"goto": "/cart"},
        {"wait": ".total"},
    ]
    inspection = lab.run(".tip,.total{color:#eee}", html=STORE, steps=steps)
    assert [(defect.selector, defect.checkpoint) for defect in inspection.defects] == [
        (".tip", "Tip"),
        (".total", "After the steps"),
    ]


def test_a_step_that_fails_only_in_the_variation_is_a_defect(lab):
    inspection = lab.run("#open{display:none}", html=STORE, steps=OPEN_MENU)
    assert (checks(inspection), inspection.complete) == (["failed_step"], False)


def test_a_step_that_fails_in_the_control_is_an_error(lab):
    with pytest.raises(BrowserError, match=r"Step 1 \(goto /nowhere\) fails in the control.*404"):
        lab.control(STORE, steps=[{"goto": "/nowhere"}])


def test_a_step_may_lead_to_a_document_that_has_no_element_yet(lab):
    def slowly(listener):
        with listener.accept()[0] as link:
            link.recv(65536)
            link.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\n\r\n<!--" + b" " * 2000)
            time.sleep(0.5)
            link.sendall(b"--><h1>Not found</h1>")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=slowly, args=(listener,), daemon=True).start()
        with pytest.raises(BrowserError, match="404"):
            lab.control(STORE, steps=[{"goto": f"http://127.0.0.1:{listener.getsockname()[1]}/"}])


@pytest.mark.parametrize(
    ("js", "fate"),
    [
        ("addEventListener('click', event => { event.stopPropagation(); menu.hidden = false }, true)", "lost"),
        (
            "addEventListener('click', () => { dataLayer.push({event: 'menu_open'}); "
            "fetch('/g/collect?en=menu_open') })",
            "doubled",
        ),
    ],
)
def test_tracking_that_is_lost_or_doubled_is_a_technical_error(lab, js, fate):
    inspection = lab.run("h1{color:#900}", js, html=STORE, steps=OPEN_MENU)
    assert checks(inspection) == ["tracking", "tracking"]
    assert all(f"Tracking is {fate}" in sentence for sentence in said(inspection))
    assert lab.server.origin + "/g/collect" in inspection.blocked
    assert not any("collect" in request.path for request in lab.server.requests)


def test_every_page_is_checked(site):
    urls = [site.add("/one", PLAIN), site.add("/two", page("<h1>Two</h1>", "h1{background:#900;color:#fff}"))]
    target = Site(url=urls[0], urls=urls[1:], viewports=[DESKTOP])
    inspection = inspect_variation(target, capture_control(target), Treatment(code=Code(css="h1{color:#800}")))
    assert [(defect.check, defect.page, defect.view) for defect in inspection.defects] == [
        ("contrast", urls[1], "900x600-p2")
    ]


def test_we_say_who_we_are_wait_when_asked_and_keep_to_our_share(site):
    asked_at, under_way = [], []

    def serve(_request):
        asked_at.append(time.monotonic())
        return Reply("Busy", 429, {"Retry-After": "1"}) if len(asked_at) == 1 else PLAIN + "<img src=/slow.png>"

    def slow(_request):
        under_way.append(len(asked_at))
        return ""

    site.add("/slow.png", slow)
    capture_control(Site(url=site.add("/", serve), loads_per_host=1))
    assert asked_at[1] - asked_at[0] >= 1
    assert under_way == [2, 3, 4]  # each load had finished asking before the next began
    assert all(request.headers["x-visionqa"] == "1" for request in site.requests if request.path == "/")
