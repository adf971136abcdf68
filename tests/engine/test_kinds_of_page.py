"""The same checks hold in any writing direction, in shadow roots, and under the visitor's options."""

import pytest

from tests.engine.lab import DESKTOP, PHONE, add, checks, page, said
from tests.support.site import LocalSite, Reply
from visionqa.engine.errors import BrowserError, Cancelled
from visionqa.engine.inspection import capture_control
from visionqa.engine.trial import Site

RTL = page(
    "<html dir=rtl><h1>مرحبا بكم</h1><p class=text>نص طويل هنا</p><input placeholder='بحث'><div class=box>صندوق</div>",
    "body{padding:16px}",
)
VERTICAL = page(
    "<div "
    "style='writing-mode:vertical-rl;height:200px'><h1>お茶の店</h1><p>毎月新しいお茶をお届けします。送料は無料です。</p></div>"
)
SHADOW = page(
    "<h1>Shop</h1><x-card><b>Slotted</b></x-card><script>document.querySelector('x-card').attachShadow({mode: "
    "'open'}).innerHTML ="
    "'<p class=inner style=\"color: var(--ink, #111)\">Inside <slot></slot></p><button>Buy</button>'</script>",
    "x-card{display:block;position:relative}",
)
ECHO = page(
    "<p id=who></p><script>who.textContent = [navigator.language, matchMedia('(prefers-color-scheme: dark)').matches,"
    "matchMedia('(pointer: coarse)').matches, /Mobile/.test(navigator.userAgent),"
    "navigator.userAgentData.mobile].join()</script>"
)


def test_a_right_to_left_page_overflows_to_the_left(lab):
    inspection = lab.run(".box{width:1200px}", html=RTL)
    assert checks(inspection) == ["page_overflow"], said(inspection)
    assert inspection.defects[0].selector == ".box"


def test_contrast_is_measured_in_the_right_place_on_a_right_to_left_page_that_overflows(lab):
    html = RTL + "<div style='width:1200px;height:9px'></div>"
    assert said(lab.run(".text{background:#111;color:#fff}", html=html)) == []
    assert checks(lab.run(".text{background:#111}", html=html)) == ["contrast"]
    assert checks(lab.run(".text{margin-right:-60px}", html=html)) == ["clipped_text"]


def test_vertical_text_is_checked(lab):
    assert said(lab.run("p{font-size:20px}", html=VERTICAL)) == []
    assert checks(lab.run("p{color:#eee}", html=VERTICAL)) == ["contrast"]


def test_text_and_controls_in_a_shadow_root_are_checked(lab):
    faint = lab.run("x-card{--ink:#eee}", html=SHADOW)
    assert (checks(faint), faint.defects[0].selector) == (["contrast"], "x-card >> .inner")
    assert checks(lab.run("x-card::after{content:'';position:absolute;inset:0}", html=SHADOW)) == ["covered_control"]


def test_the_visitor_has_the_chosen_device_locale_and_colour_scheme(lab):
    assert '"en-US,false,false,false,false"' in lab.control(ECHO)[1].outline
    assert '"de-DE,true,true,true,true"' in lab.control(ECHO, [PHONE], locale="de-DE", color_scheme="dark")[1].outline


def test_wait_for_waits_and_says_when_it_waited_in_vain(lab):
    html = page("<p>Wait</p><script>setTimeout(() => document.body.innerHTML = '<h1>Here</h1>', 9000)</script>")
    assert len(lab.run("h1{color:#900}", html=html, wait_for="h1").changes) == 1
    with pytest.raises(BrowserError, match="not a valid selector"):
        lab.control(html, wait_for="h1[")


def test_ignored_elements_are_left_out(lab):
    inspection = lab.run(".tale{color:#eee}.price{font-weight:700}", ignore=[".story"])
    assert said(inspection) == []
    assert all("font-weight" in change.description for change in inspection.changes)


def test_a_toast_is_checked_while_it_shows(lab):
    js = add("<p id=toast style='color:#eee'>Saved</p>") + "setTimeout(() => toast.remove(), 2000)"
    inspection = lab.run(js=js)
    assert (checks(inspection), [note.kind for note in inspection.review]) == (["contrast"], ["vanishes"])


def test_a_bar_that_shows_after_scrolling_is_noted(lab):
    js = (
        add("<p id=bar hidden style='position:fixed;top:0'>Buy</p>")
        + "addEventListener('scroll', () => bar.hidden = scrollY < 100)"
    )
    inspection = lab.run(js=js)
    assert (checks(inspection), [note.kind for note in inspection.review]) == ([], ["hidden"])


def test_the_controls_own_errors_are_not_blamed(lab):
    html = page(
        "<h1>Shop</h1><script>setInterval(() => { fetch('/gone?' + Date.now()); throw Error('tick ' + "
        "Date.now()) }, 900)</script>"
    )
    assert said(lab.run("h1{color:#900}", html=html)) == []


def test_what_we_block_is_listed_and_is_no_defect(lab):
    with LocalSite("127.0.0.2") as other:
        library = other.add("/jquery.js", "window.$ = () => {}")
        html = page(
            f"<h1>Shop</h1><script src={library}></script><script>new WebSocket('ws{other.origin[4:]}/live')</script>"
        )
        inspection = lab.run(js="$('h1').text('New')", html=html, third_party="block")
        assert other.requests == []
    assert (checks(inspection), inspection.blocked) == ([], [library, f"ws{other.origin[4:]}/live"])
    assert [note.kind for note in inspection.review] == ["blocked"]


def test_a_claim_that_something_is_gone_proves_nothing_if_it_never_was_there(lab):
    inspection = lab.run(".price{font-weight:700}", expect=[{"selector": ".promo", "visible": False}])
    assert (inspection.goal_confirmed, [note.kind for note in inspection.review]) == (False, ["unconfirmed"])


def test_a_session_cookie_set_by_the_page_also_holds_when_it_is_replayed(lab):
    lab.server.add(
        "/who.css", lambda request: "h1{font-size:40px}" if "id=7" in request.headers.get("cookie", "") else ""
    )
    html = Reply(
        page("<h1>Shop</h1><p>Text</p>", head="<link rel=stylesheet href=/who.css>"), headers={"Set-Cookie": "id=7"}
    )
    assert len(lab.run("p{color:#900}", html=lambda _: html).changes) == 1


@pytest.mark.parametrize("third_party", ["allow", "block"])
def test_an_unreachable_page_is_an_error_with_the_reason(third_party):
    with LocalSite() as closed:
        url = closed.origin
    with pytest.raises(BrowserError, match="the connection was refused"):
        capture_control(Site(url=url, viewports=[DESKTOP], third_party=third_party))


def test_a_capture_can_be_cancelled(site):
    with pytest.raises(Cancelled):
        capture_control(Site(url=site.add("/", site.never_answer), viewports=[DESKTOP]), lambda: bool(site.requests))
