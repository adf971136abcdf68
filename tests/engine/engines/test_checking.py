"""Variations checked in several engines."""

import psutil
import pytest

from tests.engine.lab import DESKTOP, page, said
from visionqa.engine.browser import engines
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.portable import PortableEngine, webkit
from visionqa.engine.browser.tab import open_tab
from visionqa.engine.errors import BrowserError, BrowserLost
from visionqa.engine.steps import Step
from visionqa.engine.trial import Claim

ALL = ["chromium", "webkit", "firefox"]
OTHERS = ALL[1:]
PLAIN = page("<h1>Tea</h1><p id=offer>Free delivery</p><p id=terms>On all orders</p>", "p{background:#eee}")


def shown_in(inspection):
    return {(defect.check, defect.browser) for defect in inspection.defects}


def test_a_script_that_needs_chromium_fails_in_the_others_alone(lab):
    found = lab.run(
        js="\noffer.textContent = navigator.userAgentData.mobile ? 'Tap' : 'Click'", html=PLAIN, browsers=ALL
    )
    assert shown_in(found) == {("exceptions", "webkit"), ("exceptions", "firefox")}
    assert all("at line 2" in words and words.startswith("Seen only in WebKit and Firefox.") for words in said(found))
    assert [view.label for view in found.views] == [
        f"Desktop 900x600{name}" for name in ("", " · WebKit", " · Firefox")
    ]


def test_css_that_one_engine_lays_out_wrongly_is_a_defect_there_and_css_that_it_only_lacks_is_advice(lab):
    css = "#offer{width:1500px;width:-moz-available;width:stretch} #terms{color:#333;interpolate-size:allow-keywords}"
    found = lab.run(css, html=PLAIN, browsers=ALL)
    assert shown_in(found) == {("page_overflow", "webkit")}
    assert {(tip.browser, tip.selector) for tip in found.advice} == {("webkit", "#terms"), ("firefox", "#terms")}
    assert found.coverage.browsers == ALL
    assert "we cannot do that in Firefox" in {untried.reason for untried in found.coverage.untried}


@pytest.mark.parametrize("browser", OTHERS)
def test_a_control_that_no_longer_works_is_found_by_using_it(lab, browser):
    html = page("<h1>Tea</h1><button id=add onclick=\"fetch('/cart', {method: 'POST'})\">Add to cart</button>")
    found = lab.run(js="add.onclick = null; add.textContent = 'Add'", html=html, browsers=[browser], only_at_rest=False)
    assert [(defect.type, defect.browser) for defect in found.defects] == [("not-clickable", browser)]
    assert not [request for request in lab.server.requests if request.path == "/cart"]


@pytest.mark.parametrize("browser", OTHERS)
def test_steps_are_taken_with_their_order_held_back_and_analytics_blocked(lab, browser):
    path = f"/{browser}"
    lab.server.add(
        f"{path}/checkout",
        page(
            f"""<h1>Checkout</h1><div id=help>Help<p id=tip>We deliver daily</p></div>
        <form method=post action={path}/order><input name=email type=email><button>Pay now</button></form>""",
            "#tip{display:none}#help:hover #tip{display:block}",
        ),
    )
    html = page(
        f"""<h1>Tea</h1><a href={path}/checkout>Go to checkout</a>
        <script>navigator.sendBeacon('{path}/seen', 'x'); fetch('{path}/stats?e=view').catch(() => {{}})</script>"""
    )
    steps = [
        Step(action="click", target="text=go to checkout"),
        Step(action="type", target="[name=email]", text="ann@example.com"),
        Step(action="click", target="button:has-text('Pay')"),
        Step(action="hover", target="#help"),
        Step(action="checkpoint", target="Help"),
    ]
    expect = [Claim(selector="#tip", visible=True, checkpoint="Help")]
    options = {"steps": steps, "analytics_urls": ["/stats"], "browsers": [browser]}
    found = lab.run("h1{color:#123456}", html=html, expect=expect, **options)
    assert (found.defects, found.goal_confirmed) == ([], True)
    assert any(
        f"POST {path}/order" in untried.what.replace(lab.server.origin, "") for untried in found.coverage.untried
    )
    assert {request.path for request in lab.server.requests if request.path.startswith(path)} == {f"{path}/checkout"}


def test_a_missing_engine_is_an_error_that_names_the_command(lab, monkeypatch, tmp_path):
    monkeypatch.setenv("VISIONQA_FIREFOX", str(tmp_path / "none"))
    monkeypatch.setitem(engines._current().engines, "firefox", PortableEngine("firefox", engines._current().loop))
    with pytest.raises(
        BrowserError, match=r"Firefox did not start: there is no program at .* Install it with `.*firefox"
    ):
        lab.run("h1{color:red}", html=page("<h1>Coffee</h1>"), browsers=["firefox"])


@pytest.mark.skipif(not webkit.is_installed(), reason="It ends the host of WebKitGTK")
def test_a_browser_that_dies_is_not_blamed_on_the_page_and_is_replaced():
    async def kill():
        tab = await open_tab(BrowserOptions(), DESKTOP, [], browser="webkit")
        try:
            for child in psutil.Process().children():
                if "gtk_host" in " ".join(child.cmdline()):
                    child.kill()
            await tab.page.evaluate("new Promise(() => {})", 30)
        finally:
            await tab.close()

    with pytest.raises(BrowserLost):
        engines.run(kill())
    assert engines.run(engines.get("webkit").describe()).startswith("WebKit")
