"""A new install's demo run, reviewed in a real browser."""

import io

from PIL import Image
from playwright.sync_api import expect

RED = (224, 28, 71)


def colour_at(page, box, across):
    """Of the screen, in the middle of the box's height."""
    spot = {"x": box["x"] + box["width"] * across, "y": box["y"] + box["height"] / 2, "width": 1, "height": 1}
    return Image.open(io.BytesIO(page.screenshot(clip=spot))).convert("RGB").getpixel((0, 0))


def follow(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_the_demo_is_reviewed_by_keyboard(install):
    with install.serve().page() as page:
        home = page.url
        page.get_by_role("link", name="Demo shop").click()
        expect(page.locator("#verdict")).to_contain_text("Goal not met")
        expect(page.locator("#overview .result")).to_have_text(["Pass", "Pass after repair", "Goal not met"])
        expect(page.locator(".headline")).to_have_text(["Can ship", "Ship only the repaired code", "Do not ship"])
        with page.expect_navigation():
            page.get_by_role("link", name="Green prices, Phone").click()

        before, after = page.locator(".pane.before"), page.locator(".pane.after")
        spotlight = after.locator(".spotlight")
        for key in "0++":
            page.keyboard.press(key)
        expect(page.locator("#zoom")).to_have_text("196%")
        after.evaluate("pane => pane.scrollTo(40, 7)")
        expect(before).to_have_js_property("scrollLeft", 40)
        expect(before).to_have_js_property("scrollTop", 7)
        page.keyboard.press("j")
        expect(spotlight).to_be_in_viewport(ratio=1)

        follow(page, "p")
        expect(page.locator(".diff .added").last).to_contain_text("color")
        follow(page, "[")
        viewer = page.url
        page.keyboard.press("j")
        expect(page.locator(".jump[aria-current]")).to_contain_text("text-unreadable")
        banner = spotlight.bounding_box()
        dark = colour_at(page, banner, 0.05)
        page.keyboard.press("2")
        banner = spotlight.bounding_box()
        assert colour_at(page, banner, 0.05) != dark == colour_at(page, banner, 0.95)
        page.keyboard.press("3")
        assert colour_at(page, banner, 0.05) == RED != colour_at(page, banner | {"y": banner["y"] + 100}, 0.05)

        page.keyboard.press("?")
        expect(page.get_by_role("dialog")).to_contain_text("Next variation")
        page.keyboard.press("Escape")
        follow(page, "]")
        expect(page.get_by_role("button", name="Difference")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("c")
        page.keyboard.type("a fair repair")
        page.keyboard.press("Escape")
        follow(page, "a")
        expect(page.locator("#discussion .said")).to_have_text("a fair repair")
        follow(page, "u")
        expect(page.locator(".summary .decision")).to_have_text("Approved by admin")

        page.goto(home)
        expect(page.locator("#undecided h3")).to_have_text(["Green prices Goal not met"])

        page.goto(viewer)
        expect(page.locator("mark.cause")).to_have_text("background: #1d3a2f")
        expect(page.locator(".caused > p")).to_have_text("Cause: background: #1d3a2f at line 1 of the CSS")
        with page.expect_navigation():
            page.get_by_role("button", name="Restore your own code").click()
        page.goto(f"{home}experiments/1/")
        page.get_by_role("link", name="Edit", exact=True).click()
        expect(page.locator(".blamed")).to_contain_text("In the last run, background: #1d3a2f at line 1")
        page.locator(".blamed").scroll_into_view_if_needed()
        expect(page.locator(".cause-mark").first).to_be_visible()
        page.get_by_role("group", name="Variation").nth(1).get_by_role("textbox", name="CSS").focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text("a { color: red }")
        expect(page.locator(".cause-mark, .blamed")).to_have_count(0)
