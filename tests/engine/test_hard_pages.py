"""Kinds of page on which users of other tools have reported wrong results."""

import io
import random

import pytest
from PIL import Image

from tests.engine.lab import DESKTOP, PHONE, SHOP, add, checks, page, png, said
from tests.support.site import LocalSite, Reply
from visionqa.engine.errors import BrowserError
from visionqa.engine.inspection import Control, capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment

REWORD = "document.querySelector('h1').textContent = 'New title'"
APP = page(
    "<div id=app></div><script>const render = () => app.innerHTML = '<h1>Old title</h1><p>Some text</p>';"
    "render(); setTimeout(render, 1500)</script>"
)
ROUTED_APP = page(
    "<nav><a href=/basket-less/about>x</a> <a href=/about>About</a></nav><main><h1>Home</h1></main><script>"
    "document.querySelector('nav').onclick = event => { event.preventDefault(); history.pushState(0, '', "
    "event.target.href);"
    "document.querySelector('main').innerHTML = '<h1>About</h1>' }</script>"
)
NOISY = page(
    "<h1>Shop</h1><p id=clock></p><div id=slide></div><p id=visitors></p><p class=note>Open daily</p><script>"
    "const any = n => crypto.getRandomValues(new Uint32Array(1))[0] % n;"
    "const turn = () => slide.innerHTML = `<div class=s${any(999)} style='height:${40 + any(99)}"
    "px;color:#eee'>Offer ${any(999)}</div>`;"
    "const tick = () => clock.textContent = new Date().toISOString(); visitors.textContent = any(1e9);"
    "turn(); tick(); setInterval(turn, 700); setInterval(tick, 100)</script>"
)
CONSENT = (
    "<div style='position:fixed;inset:0;background:#0008'><p style='background:#fff'>We use cookies. "
    "<button>Accept</button></div>"
)


def pixel(view, x, y):
    return Image.open(io.BytesIO(view.screenshot)).convert("RGB").getpixel((x, y))


def test_a_change_that_the_app_renders_away_was_reverted(lab):
    inspection = lab.run(js=REWORD, html=APP)
    assert checks(inspection) == ["reverted"]
    assert "applied, then reverted" in said(inspection)[0]


def test_a_change_that_is_applied_again_after_a_render_lasts(lab):
    js = (
        "const apply = () => { const h = document.querySelector('h1'); if (h.textContent != 'New') "
        "h.textContent = 'New' };"
        "apply(); new MutationObserver(apply).observe(document.body, {childList: true, subtree: true})"
    )
    inspection = lab.run(js=js, html=APP)
    assert said(inspection) == []
    assert [change.kind for change in inspection.changes] == ["text"]


def test_content_that_arrives_late_is_waited_for(lab):
    html = page(
        "<p>Loading</p><script>setTimeout(() => document.body.innerHTML += '<h1>Old title</h1>', 2000)</script>"
    )
    inspection = lab.run(js=REWORD, html=html)
    assert (said(inspection), len(inspection.changes)) == ([], 1)


def test_two_observers_that_fight_are_a_technical_error(lab):
    keep = "new MutationObserver(() => h.textContent == '%s' || (h.textContent = '%s')).observe(h, {childList: true});"
    html = page("<h1 id=h>Ours</h1><script>" + keep % ("Ours", "Ours") + "</script>")
    inspection = lab.run(js=keep % ("Yours", "Yours") + "h.textContent = 'Yours'", html=html)
    assert "runaway" in checks(inspection)
    assert inspection.broken


@pytest.mark.parametrize("js", ["while (true) {}", "setTimeout(() => { while (true) {} }, 1000)"])
def test_an_endless_loop_is_a_technical_error_and_the_browser_lives(lab, js):
    inspection = lab.run(js=js)
    assert [(defect.check, defect.severity) for defect in inspection.defects] == [("hang", "critical")]
    assert lab.run(js=REWORD).changes


def test_a_banner_that_doubles_or_outlives_its_route_is_noted(lab):
    inspection = lab.run(
        js="document.body.insertAdjacentHTML('afterbegin', '<p class=banner>Sale</p>')", html=ROUTED_APP
    )
    assert [[note.kind for note in notes] for notes in (inspection.advice, inspection.review)] == [
        ["doubles"],
        ["persists"],
    ]
    assert said(lab.run(js=add("<p>Sale</p>", "main"), html=ROUTED_APP)) == []


def test_a_strict_content_security_policy_is_no_obstacle(site):
    url = site.add(
        "/", Reply("<h1>Old title</h1><p>Text</p>", headers={"Content-Security-Policy": "default-src 'self'"})
    )
    target = Site(url=url, viewports=[DESKTOP])
    inspection = inspect_variation(
        target, capture_control(target), Treatment(code=Code(css="p{color:#eee}", js=REWORD))
    )
    assert checks(inspection) == ["contrast"]
    assert {change.kind for change in inspection.changes} == {"text", "style"}


def test_a_hero_as_high_as_the_screen_keeps_its_height(lab):
    html = page("<div style='height:100vh;background:#f00'></div><h1>Old title</h1><div style='height:2000px'></div>")
    (view,) = lab.run(js=REWORD, html=html).views
    assert (pixel(view, 800, 598), pixel(view, 800, 602)) == ((255, 0, 0), (255, 255, 255))


def test_a_change_at_the_foot_of_a_very_long_page_is_found(lab):
    inspection = lab.run("h1{color:#eee}", html=page("<p>Top</p><div style='height:20000px'></div><h1>Foot</h1>"))
    assert checks(inspection) == ["contrast"]
    assert 20000 < inspection.changes[0].box.y < inspection.views[0].height
    assert inspection.cuts == []


def test_half_an_emoji_breaks_nothing(lab):
    html = page(f"<h1>{'a' * 39}😀</h1><script>throw Error('😀'[0])</script>")
    inspection = lab.run("h1{color:#eee}", "document.querySelector('h1').append(' ' + '😀'[1])", html=html)
    assert checks(inspection) == ["content", "contrast"]  # the half shows as a broken character
    assert " ".join(said(inspection)).encode()
    assert lab.control(html)[1].dump()


def test_a_cut_is_stated_and_keeps_the_variation_from_passing(lab):
    html = page("<p>Top</p><div style='height:41000px'></div><h1>Old title</h1>")
    inspection = lab.run(js=REWORD, html=html, viewports=[PHONE])
    assert "first 40,000 px" in inspection.cuts[0]
    assert [note.kind for note in inspection.review] == ["cut"]


def test_the_whole_of_an_inner_scroller_is_checked(lab):
    html = page(
        "<header>Shop</header><main><div style='height:100%'>Hero</div><div style='height:900px'></div>"
        "<p class=foot>Foot <a href=#a>link</a></p></main>",
        "body{position:fixed;inset:0;display:flex;flex-direction:column;overflow:hidden}main{flex:1;overflow:auto}",
    )
    inspection = lab.run(".foot{background:url(/dark.png)}", html=html)
    assert checks(inspection) == ["contrast"]
    assert 1450 < inspection.defects[0].box.y < inspection.views[0].height < 1600
    assert checks(lab.run("main{overflow:hidden}", html=html)) == ["scroll_lock"]


def test_text_out_of_view_in_a_small_scroller_is_checked(lab):
    html = page(
        "<h1>List</h1><div style='height:80px;overflow:auto'>" + "<p>Row</p>" * 9 + "<p class=last>Last</p></div>"
    )
    assert checks(lab.run(".last{color:#eee}", html=html)) == ["contrast"]


def test_lazy_images_and_scroll_in_animations_are_brought_out(lab):
    html = page(
        "<h1>Old title</h1><div style='height:4000px'></div><img loading=lazy src=/dark.png><img "
        "data-src=/dark.png width=200 height=100>"
        "<img loading=lazy src=/never-was.png alt=Gone><p class=in>Revealed</p><script>"
        "const seen = new IntersectionObserver(all => all.forEach(({target, isIntersecting}) => {"
        "target.classList.toggle('on', isIntersecting); if (isIntersecting && target.dataset.src) target.src = "
        "target.dataset.src }));"
        "document.querySelectorAll('.in,[data-src]').forEach(element => seen.observe(element))</script>",
        "img{float:left}.in{clear:both;opacity:0;background:#00f;color:#fff;transition:2s}.in.on{opacity:1}",
    )
    inspection = lab.run(js=REWORD, html=html)
    (view,) = inspection.views
    assert (said(inspection), len(inspection.changes)) == ([], 1)
    assert pixel(view, 50, 4150) == pixel(view, 250, 4150) == (0x11, 0x18, 0x27)
    assert pixel(view, 800, view.height - 24) == (0, 0, 255)


def test_a_font_and_a_long_poll_that_never_answer_do_not_hold_up_the_capture(lab):
    lab.server.add("/never.woff2", lab.server.never_answer)
    lab.server.add("/poll", lab.server.never_answer)
    html = page(
        "<h1>Old title</h1><p>Text</p><script>fetch('/poll')</script>",
        "@font-face{font-family:X;src:url(/never.woff2)}h1,p{font-family:X,Arial}",
    )
    inspection = lab.run(js=REWORD, html=html, settle_seconds=1)
    assert (said(inspection), len(inspection.changes)) == ([], 1)
    assert len(Image.open(io.BytesIO(inspection.views[0].screenshot)).getcolors(1 << 24)) > 2


def test_looking_for_missing_icons_fetches_no_font_that_the_page_keeps_in_reserve(lab):
    faces = "@font-face{font-family:X;src:url(/reserve.woff2)}@font-face{font-family:X;src:local('Liberation Serif')}"
    inspection = lab.run(js=REWORD, html=page("<h1>Old title</h1><p>&#xf001;</p>", faces + "p{font-family:X}"))
    assert said(inspection) == []
    assert [request for request in lab.server.requests if "reserve" in request.path] == []


def test_an_animation_that_begins_when_another_ends_is_over_too_before_the_page_is_measured(lab):
    css = "@keyframes fade{to{opacity:0}}@keyframes wait{to{color:#001}}p{animation:wait 99s}.out{animation:fade 99s}"
    script = "note.onanimationend = () => note.className ? note.remove() : note.className = 'out'"
    _, control = lab.control(page(f"<h1>Tea</h1><p id=note>Saved</p><script>{script}</script>", css))
    assert [node.text for node in control.baselines[0].checkpoints[0].capture.page.nodes if node.text] == ["Tea"]


def test_a_picture_that_the_control_went_without_is_kept_from_the_variation_too(site):
    site.add("/slow.png", lambda request: site.never_answer(request) if len(site.requests) <= 2 else png("#000"))
    target = Site(
        url=site.add("/", page("<h1>Old title</h1><img src=/slow.png>")), viewports=[DESKTOP], settle_seconds=1
    )
    inspection = inspect_variation(target, capture_control(target), Treatment(code=Code(js=REWORD)))
    assert (said(inspection), len(inspection.changes)) == ([], 1)
    assert "slow.png had not answered" in inspection.cuts[0]


def test_noise_is_not_an_effect(lab):
    for _ in range(3):
        inspection = lab.run(js="console.log('nothing')", html=NOISY)
        assert (checks(inspection), inspection.changes, inspection.review) == (["no_effect"], [], [])


def test_noise_is_left_out_unless_the_variation_touched_it(lab):
    inspection = lab.run(".note{font-weight:700}", html=NOISY)
    assert (said(inspection), [change.selector for change in inspection.changes]) == ([], [".note"])
    assert checks(lab.run("#clock{color:#eee}", html=NOISY)) == ["contrast"]


def test_what_the_server_varies_is_replayed(site):
    url = site.add("/", lambda _: page(f"<h1>Old title</h1><p>{random.random()}</p>"))
    target = Site(url=url, viewports=[DESKTOP])
    stored = Control.load(capture_control(target).dump())
    assert len(inspect_variation(target, stored, Treatment(code=Code(js=REWORD))).changes) == 1
    assert [request.path for request in site.requests].count("/") == 1


def test_a_banner_that_pushes_everything_down_is_one_change(lab):
    inspection = lab.run(js=add("<div style='height:60px;line-height:60px'>Sale</div>", where="afterbegin"))
    assert [(change.kind, change.box) for change in inspection.changes] == [("added", (0, 0, 900, 60))]
    assert said(inspection) == []


def test_white_text_on_a_dark_pseudo_element_is_readable(lab):
    css = (
        ".story{position:relative;z-index:0;color:#fff}"
        ".story::before{content:'';position:absolute;inset:0;z-index:-1;background:linear-gradient(#111,#334)}"
    )
    assert said(lab.run(css)) == []


@pytest.mark.parametrize(
    "dialog",
    [
        CONSENT,
        (
            f'<div id=host></div><script>setTimeout(() => host.attachShadow({{mode: "open"}}).innerHTML = '
            f"`{CONSENT}`, 900)</script>"
        ),
    ],
    ids=["plain", "late, in a shadow root"],
)
def test_a_consent_dialog_is_hidden_in_both_arms(lab, dialog):
    inspection = lab.run(".tale{color:#eee}", html=SHOP + dialog)
    assert checks(inspection) == ["contrast"]
    assert pixel(inspection.views[0], 880, 10) == (255, 255, 255)


def test_a_variation_of_the_consent_dialog_can_be_checked(lab):
    css = "div > p > button{color:#ddd}"
    assert "consent: keep" in said(lab.run(css, html=page("<h1>Shop</h1>" + CONSENT)))[0]
    assert checks(lab.run(css, html=page("<h1>Shop</h1>" + CONSENT), consent="keep")) == ["contrast"]


def test_credentials_reach_their_own_site_and_no_other(site):
    def members_only(request):
        allowed = request.headers.get(
            "authorization"
        ) == "Basic YW5uOnNlY3JldA==" and "session=abc" in request.headers.get("cookie", "")
        return page(f"<h1>Old title</h1><img src=/away><img src={other.origin}/a.png>") if allowed else Reply("No", 401)

    with LocalSite("127.0.0.2") as other:
        site.add("/away", Reply("", 302, {"Location": other.add("/a.png", png("#000"))}))
        access = {"username": "ann", "password": "secret", "cookies": {"session": "abc"}, "headers": {"X-Key": "k3y"}}
        target = Site(url=site.add("/", members_only), viewports=[DESKTOP], access=access)
        inspection = inspect_variation(target, capture_control(target), Treatment(code=Code(js=REWORD)))
    assert len(inspection.changes) == 1
    assert all(request.headers["x-key"] == "k3y" for request in site.requests)
    assert other.requests
    assert not any({"authorization", "cookie", "x-key"} & request.headers.keys() for request in other.requests)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("<h1>Denied</h1>", 403), "answered HTTP 403"),
        (Reply("", 500), "answered HTTP 500"),
        (Reply("", 302, {"Location": "/account/enter"}), "redirects to a sign-in page"),
        (
            "<p>Wait</p><script>setTimeout(() => location = '/account/enter', 500)</script>",
            "redirects to a sign-in page",
        ),
        ("<div></div>", "is blank"),
    ],
)
def test_a_page_that_is_not_the_page_is_an_error(site, reply, message):
    site.add("/account/enter", "<input type=password>")
    with pytest.raises(BrowserError, match=message):
        capture_control(Site(url=site.add("/", reply), viewports=[DESKTOP]))


@pytest.mark.parametrize(
    ("access", "message"), [({}, "none were given"), ({"username": "qa", "password": "old"}, "did not accept the user")]
)
def test_a_wrong_password_is_told_from_a_missing_one(site, access, message):
    url = site.add("/", Reply("Who?", 401, {"WWW-Authenticate": "Basic"}))
    with pytest.raises(BrowserError, match=message):
        capture_control(Site(url=url, viewports=[DESKTOP], access=access))


def test_a_faint_tint_is_a_change_with_both_values(lab):
    (change,) = lab.run("body{background:#f3f4f6}").changes
    assert "background-color #ffffff → #f3f4f6" in change.description


def test_a_removal_is_a_note_that_quotes_it_unless_expect_covers_it(lab):
    inspection = lab.run(".lead{display:none}")
    assert (checks(inspection), said(inspection)) == (
        [],
        ['The text (.lead) was hidden: "Picked by growers whom we know.".'],
    )
    assert (
        said(lab.run(js="document.querySelector('.lead').remove()", expect=[{"selector": ".lead", "visible": False}]))
        == []
    )


def test_a_defect_at_one_viewport_is_reported_there(lab):
    inspection = lab.run(".story{width:500px;max-width:none}", viewports=[PHONE, DESKTOP])
    assert [(defect.check, defect.viewport) for defect in inspection.defects] == [("page_overflow", "375x600")]


def test_a_styled_scrollbar_that_a_screenshot_brings_out_shifts_no_reading(lab):
    boxes = "<pre>code</pre>" * 4
    html = page(
        f"{boxes}<h2>Sizes</h2><p style='height:900px'>Text", "::-webkit-scrollbar{height:16px}pre{overflow-x:scroll}"
    )
    assert checks(lab.run("h2{background:#000080;color:#fff}", html=html)) == []
