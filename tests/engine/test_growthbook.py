"""`platform: growthbook` beside GrowthBook's real SDK, which a loopback server gives its experiments."""

import json

import pytest
from PIL import ImageChops

from tests.engine.lab import DESKTOP, page, said
from tests.engine.test_handover import picture
from tests.engine.test_live_tests import preview
from tests.support.npm import package_file
from visionqa.engine.capture.live_tests import Enrolment, compare
from visionqa.engine.capture.visit import Course
from visionqa.engine.errors import BrowserError
from visionqa.engine.handover import ready_to_paste
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment

BODY = "<h1>Old title</h1><p>Some text</p>"
PAYLOAD = "/api/features/sdk-key"
CODE = Code(
    css="h1 { color: #900 }",
    js="""
    function retitle(title) { title.textContent = `New ${_growthbook.getFeatureValue('word', 'title')}` } // </script>
    const title = document.querySelector('h1');
    title.setAttribute('onclick', 'retitle(this)'); title.click(); title.removeAttribute('onclick');
    growthbook_queue.push((gb) => { document.querySelector('p').textContent = `Off: ${gb.isOff('a')}` });""",
)
VISUAL_EDIT = {"domMutations": [{"selector": "h1", "action": "set", "attribute": "html", "value": "Live title"}]}


def with_sdk(site, variation):
    """Every visitor who is not forced gets the variation."""
    test = {"key": "new-title", "variations": [{"domMutations": []}, variation], "weights": [0, 1]}
    test["urlPatterns"] = [{"type": "regex", "pattern": ".*", "include": True}]
    site.add(PAYLOAD, json.dumps({"features": {}, "experiments": [test]}))
    sdk = site.add("/auto.min.js", package_file("@growthbook/growthbook@2.2.0", "dist/bundles/auto.min.js"))
    tag = f"<script src={sdk} data-api-host={site.origin} data-client-key=sdk-key></script>"
    return site.add("/", page(BODY, head=tag))


def injected(url):
    target = Site(url=url, viewports=[DESKTOP], platform="growthbook")
    return target, inspect_variation(target, capture_control(target), Treatment(code=CODE))


def test_the_real_sdk_makes_of_the_handed_over_code_what_was_checked(site):
    target, checked = injected(site.add("/plain", page(BODY)))
    url = with_sdk(site, ready_to_paste(target, CODE, checked.awaited).model_dump() | {"domMutations": []})
    live = preview(url, Treatment(url=f"{url}?new-title=1"), platform="growthbook", control_url=f"{url}?new-title=0")
    assert ImageChops.difference(picture(checked), picture(live)).getbbox() is None
    assert all(words in str(checked.changes) for words in ("New title", "Off: true"))
    assert (said(checked), said(live)) == ([], [])


def test_a_live_test_stays_out_of_injected_code(site):
    _, checked = injected(with_sdk(site, VISUAL_EDIT))
    assert site.origin + PAYLOAD in checked.blocked
    assert ("Old title" in str(checked.changes), "Live title" in str(checked.changes)) == (True, False)


def test_a_control_that_the_sdk_puts_in_the_variation_could_not_be_checked(site):
    url = with_sdk(site, VISUAL_EDIT)
    with pytest.raises(BrowserError, match="control was given variation 1 of GrowthBook test new-title"):
        preview(url, Treatment(url=f"{url}?new-title=1"), platform="growthbook", control_url=f"{url}?misspelt=0")


def test_any_variation_may_be_forced_as_the_control():
    def arm(index):
        course = Course("http://shop.test/", f"http://shop.test/?new-title={index}", DESKTOP, 0, {})
        return Enrolment(variations={"GrowthBook test new-title": index}), course

    assert compare(*arm("1"), *arm("2")) == []
