from tests.engine.lab import DESKTOP, SHOP, page
from visionqa.engine.audit import audit_page
from visionqa.engine.browser import engines
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.tab import open_tab


def audit(url):
    async def work():
        tab = await open_tab(BrowserOptions(), DESKTOP, [url])
        try:
            await tab.page.open(url)
            await tab.page.wait_until("load", 30)
            await tab.page.evaluate("scrollTo(0, 40)", 30)
            state = "[document.documentElement.outerHTML, scrollY, document.adoptedStyleSheets.length]"
            before = await tab.page.evaluate(state, 30)
            found = await audit_page(tab.page)
            assert await tab.page.evaluate(state, 30) == before
            return [defect.check for defect in found.defects]
        finally:
            await tab.close()

    return engines.run(work())


def test_a_healthy_page_is_quiet_and_is_left_as_it_was(lab):
    assert audit(lab.server.add("/healthy", SHOP + "<style>.faint{color:#aaa}</style>")) == []


def test_plain_faults_are_found_with_no_control(lab):
    html = page(
        "<p style='color:#fafafa'>Unseen</p><img src=/gone.png alt=Gone><button>Buy</button><div "
        "style='position:absolute;inset:0;width:2000px'></div>"
    )
    assert audit(lab.server.add("/faulty", html)) == ["broken_image", "covered_control", "contrast", "page_overflow"]


def test_text_whose_styles_look_fine_is_still_pictured_where_its_ground_is_in_doubt(lab):
    far = "<body style='background:#fff;color:#111'><p>Plain words</p><div style='height:2000px'></div>"
    grounds = [
        "<div style='height:60px;background:#111'></div><p style='margin-top:-40px'>On a neighbour</p>",
        "<div style='height:9px;background:#111;color:#fff;padding-top:9px'><p>Out of its box</p></div>",
        "<p style='box-shadow:inset 0 0 0 999px #111'>Under a shadow</p>",
    ]
    for number, ground in enumerate(grounds):
        assert audit(lab.server.add(f"/ground{number}", f"<!doctype html>{far}{ground}")) == ["contrast"], ground
