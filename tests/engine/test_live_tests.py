"""A preview is compared with the original page, whatever a live test would give its control."""

import json

import pytest

from tests.engine.lab import DESKTOP, page, said
from tests.support.npm import package_file
from tests.support.site import Reply
from visionqa.engine.capture.live_tests import Enrolment, compare, digest
from visionqa.engine.capture.visit import Course
from visionqa.engine.errors import BrowserError
from visionqa.engine.inspection import Control, capture_control, inspect_variation
from visionqa.engine.trial import Site, Treatment

PLAIN = page("<h1>Old title</h1><p>Some text</p>")
# It gives every visitor the variation, and ignores forcing.
SNIPPET = "document.querySelector('h1').textContent = 'New title'; _vwo_exp = {42: {combination_chosen: '2'}}"
# Each platform's state for a visitor who has a variation of test 1 and the original of test 2.
STATES = """
    optimizely = {get: () => ({getActiveExperimentIds: () => ['1', '2'],
        getVariationMap: () => ({1: {id: '11', index: 1}, 2: {id: '20', index: 0}, 3: {id: '31', index: 1}})})};
    convert = {currentData: {experiences: {1: {variation: {id: '12', name: 'B'}},
        2: {variation: {id: '20', name: 'Original'}}}}};
    _vwo_exp = {1: {combination_chosen: '2'}, 2: {combination_chosen: '1'}, 3: {}};
    ABTasty = {getTestsOnPage: () => ({1: {variationID: 14}, 2: {variationID: 0}})};
"""


def preview(url, treatment, **options):
    target = Site(url=url, viewports=[DESKTOP], **options)
    control = Control.load(capture_control(target, injected=False, previews=True).dump())
    return inspect_variation(target, control, treatment)


@pytest.fixture
def live_page(site):
    return site.add("/", f"{PLAIN}<script src={site.add('/dev.visualwebsiteoptimizer.com/j.js', SNIPPET)}></script>")


def test_a_control_that_is_not_forced_goes_without_the_snippet(live_page):
    inspection = preview(live_page, Treatment(cookies={"_vis_opt_exp_42_combi": "2"}))
    assert (said(inspection), [change.kind for change in inspection.changes]) == ([], ["text"])


def test_a_control_whose_forcing_is_ignored_could_not_be_checked(live_page):
    with pytest.raises(BrowserError, match="control was given variation 2 of VWO test 42"):
        preview(live_page, Treatment(url=f"{live_page}?b"), control_cookies={"_vis_opt_exp_42_combi": "1"})


def test_a_control_that_the_server_puts_in_the_variation_could_not_be_checked(site):
    with pytest.raises(BrowserError, match="gave the control this variation's cookie, arm"):
        preview(site.add("/", Reply(PLAIN, headers={"Set-Cookie": "arm=b"})), Treatment(cookies={"arm": "b"}))


def test_each_platform_is_asked(site):
    target = Site(url=site.add("/", f"{PLAIN}<script>{STATES}</script>"), viewports=[DESKTOP])
    (baseline,) = capture_control(target, injected=False, previews=True).baselines
    given = {"Optimizely test 1": "11", "Convert test 1": "12", "VWO test 1": "2", "AB Tasty test 1": "14"}
    assert baseline.load.enrolment.variations == given


def course(query="", **cookies):
    return Course("http://shop.test/", f"http://shop.test/?{query}", DESKTOP, 0, cookies)


@pytest.mark.parametrize(
    ("control", "forcing", "previewed", "outcome"),
    [
        ({}, "", {"test 1": "10002"}, "fair"),
        ({"test 1": "10003"}, "x=10001", {"test 1": "10002"}, "refused"),
        ({"test 1": "10002"}, "", {"test 1": "10002"}, "refused"),
        ({"test 1": "10003"}, "x=10003", {"test 1": "10002"}, "fair"),
        ({"test 9": "2"}, "page=2", {"test 1": "10002"}, "refused"),
        ({"test 9": "2"}, "", {"test 1": "10002", "test 9": "2"}, "fair"),
        ({}, "", {"test 1": "10002", "test 9": "2"}, "doubted"),
    ],
)
def test_the_control_may_have_only_what_was_forced_or_what_the_preview_has_too(control, forcing, previewed, outcome):
    try:
        doubts = compare(Enrolment(variations=control), course(forcing), Enrolment(variations=previewed), course())
    except BrowserError:
        assert outcome == "refused"
    else:
        assert outcome == ("doubted" if doubts else "fair")


def test_a_cookie_that_the_site_chose_for_the_control_is_named():
    (doubt,) = compare(Enrolment(cookies={"arm": digest("a")}), course(), Enrolment(), course(arm="b"))
    assert "cookie arm" in doubt


def test_posthog_shows_its_preview_and_sends_nothing_by_way_of_the_site(site):
    variants = {"control": {"transforms": []}, "b": {"transforms": [{"selector": "h1", "html": "New title"}]}}
    site.add("/ph/api/web_experiments/", json.dumps({"experiments": [{"id": 7, "name": "A", "variants": variants}]}))
    site.add("/ph/flags/", "{}")
    site.add("/ph/array/key/config.js", "")
    site.add("/ph/array/key/config", "{}")
    library = site.add("/array.js", package_file("posthog-js@1.455.2", "dist/array.js"))
    start = f"posthog.init('key', {{api_host: '{site.origin}/ph', disable_web_experiments: false}})"
    url = site.add("/", f"{PLAIN}<script src={library}></script><script>{start}</script>")
    inspection = preview(url, Treatment(url=f"{url}?__experiment_id=7&__experiment_variant=b"))
    assert (said(inspection), [change.kind for change in inspection.changes]) == ([], ["text"])
    assert f"{site.origin}/ph/e/" in inspection.blocked
    assert {request.path.partition("?")[0] for request in site.requests if request.method == "POST"} <= {"/ph/flags/"}
