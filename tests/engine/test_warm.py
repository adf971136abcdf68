"""A page that was loaded ahead, or that is gone on with, gives what a fresh load gives."""

import time

import pytest

from benchmarks.agreement import findings
from tests.engine.lab import DESKTOP, Lab, checks, page, png
from tests.support.command import wait_for
from visionqa.engine import warm
from visionqa.engine.browser import engines
from visionqa.engine.capture import spares
from visionqa.engine.capture.control_arm import visiting_at_rest
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment

MARK = "<img src=/mark.png alt=Mark>"  # each load asks the site for it
COUNTER = page(
    "<p id=counter><button id=more>One more</button></p><p id=count>0</p>"
    "<script>more.onclick = () => count.textContent++</script>",
    "button{background:#eee;color:#000}button:hover{color:#fff;background:#036}",
)


@pytest.fixture
def kept(site):
    site.add("/mark.png", png("#036"))
    yield (keeper := warm.Warm())
    keeper.close()


def loads(site):
    return sum(request.path == "/mark.png" for request in site.requests)


def test_the_warm_path_finds_what_fresh_loads_find(site, kept, monkeypatch):
    shop = Site(url=site.add("/", COUNTER), viewports=[DESKTOP])
    for code, check in [
        (Code(css="#more{background:#fde68a}"), "contrast"),
        (Code(js="counter.innerHTML = '<button id=more>Add one</button>'"), "behaviour"),
    ]:
        control = kept.control(shop)
        kept.load_ahead()
        quick = inspect_variation(shop, control, Treatment(code=code))
        with monkeypatch.context() as patch:
            patch.setattr(spares, "MOST_WAITING", 0)
            fresh = inspect_variation(shop, capture_control(shop), Treatment(code=code))
        assert (checks(quick), findings(quick)) == ([check], findings(fresh))


def test_a_round_loads_nothing_and_its_page_has_seen_no_time_pass(site, kept):
    clock = "<script>const born = Date.now()</script>"
    shop = Site(url=site.add("/", page(f"<h1>Tea</h1><a href=/teas>Teas</a>{MARK}{clock}")), viewports=[DESKTOP])
    control = kept.control(shop)
    kept.load_ahead()
    wait_for(lambda: all(spare.done() for spare in control.baselines[0].spares._pages))
    before, started = loads(site), time.monotonic()
    time.sleep(2)
    code = Code(css="a{color:#036}", js="document.querySelector('h1').textContent = Date.now() - born")
    found = inspect_variation(shop, kept.control(shop), Treatment(code=code))
    assert (loads(site), [used.name for used in found.coverage.controls]) == (before, ['the "Teas" link'])
    age_ms = next(int(change.description.split('"')[-2]) for change in found.changes if change.kind == "text")
    loading_ms = 1000 * (started - (kept._kept.until - warm.KEPT_SECONDS))
    assert age_ms < loading_ms + 2000


def test_the_tries_go_on_in_the_pages_that_were_measured_even_after_a_scroll(site, kept):
    html = page(f"<a href=/teas>Teas</a>{MARK}", "a{position:fixed;right:0}body{height:2000px}")
    found = Lab(site).run("a{color:#036}", html=html, only_at_rest=False)
    assert ("after scrolling" in found.coverage.states, len(found.coverage.controls), loads(site)) == (True, 1, 2)


def test_a_box_that_was_scrolled_while_the_page_was_pictured_is_put_back(site):
    html = page("<p id=box style='height:50px;overflow:auto'><b style='display:block;height:200px'>Tea</b>")

    async def offset_afterwards():
        async with visiting_at_rest(
            Site(url=site.add("/", f"{html}<script>box.scrollTop = 40</script>")), DESKTOP
        ) as at:
            await at.run_script("box.scrollTop = 0")
            await at.release()
            return await at.tab.page.evaluate("box.scrollTop", 5)

    assert engines.run(offset_afterwards()) == 40


def test_a_control_is_kept_until_the_site_changes_or_it_is_old(site, kept):
    site.add("/look.css", "h1{color:#036}")

    def with_a_token(_request):
        return page(f"<h1 id=t{time.monotonic_ns()}>Tea</h1>", head="<link rel=stylesheet href=/look.css>")

    shop = Site(url=site.add("/", with_a_token), viewports=[DESKTOP])
    first = kept.control(shop)
    assert kept.control(shop.model_copy(update={"css": "p{margin:0}"})) is first
    site.add("/look.css", "h1{color:#630}")
    second = kept.control(shop)
    assert second.views[0].screenshot != first.views[0].screenshot
    kept._kept.until = time.monotonic()
    assert (third := kept.control(shop)) is not second
    assert kept.control(shop.model_copy(update={"locale": "de-DE"})) is not third
