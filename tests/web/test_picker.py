"""A click on the form's preview gives a selector."""

import pytest
from playwright.sync_api import expect

from tests.web.test_drafts import page  # noqa: F401
from visionqa.runs import tasks

pytestmark = pytest.mark.django_db(transaction=True)

SHOP = """<!doctype html><title>Shop</title><style>body { margin: 0; font: 24px sans-serif }
.plan { height: 200px } .plan h2 { margin: 0; height: 100px } .closed { position: absolute; top: 0; visibility: hidden }
#bar { position: fixed; top: 400px; width: 100%; height: 150px; background: #fde68a }</style>
<div class="plan starter"><h2>Starter</h2></div><div class=plan id='pro"<b>'><h2>Pro</h2></div>
<p class=covered>Behind the bar</p>
<div class=closed>A menu that is closed</div><div id=bar>Free delivery</div>"""


def test_a_click_names_what_is_seen_there(page, site):  # noqa: F811
    page.goto("/experiments/new/")
    page.get_by_label("Page address").fill(site.add("/", SHOP))
    page.get_by_role("button", name="Preview the page").click()
    expect(page.locator("#preview")).to_contain_text("Waiting for a worker")
    tasks.take_jobs()
    shot, picked = page.locator("#preview .shot"), page.locator("#picked-selector")

    def click(y):
        scale = shot.bounding_box()["width"] / 1280
        shot.click(position={"x": 40 * scale, "y": y * scale})
        return picked.text_content()

    assert [click(y) for y in (15, 440, 250)] == [".starter h2", "#bar", r"#pro\"\<b\> h2"]
    page.get_by_role("button", name="Its parent").click()
    expect(picked).to_have_text(r"#pro\"\<b\>")
