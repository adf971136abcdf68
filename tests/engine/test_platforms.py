"""Code as it is pasted from each platform: a clean case, and one that would be broken on the platform too."""

import pytest

from tests.engine.lab import checks, page, said
from visionqa.engine import blocklist

# What the script adds comes after DOM ready.
PAGE = page(
    "<h1 id=title class=old>Old title</h1><p class=first><span>Some text</span></p>"
    "<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p class=late>Late</p>'), 300)</script>"
    "<p class=last>More text</p>",
    "#title{color:#111 !important}",
)


def told(inspection):
    return " | ".join(change.description for change in inspection.changes)


def test_convert_runs_the_code_again_and_changes_each_element_once(lab):
    js = """
        convert._$('head').each(() => window.passes = (window.passes ?? 0) + 1);
        convert._$('.last').text(convert._$.trim(` Head seen ${passes} time `));
        _conv_q.push(['triggerConversion', '1'], [() => convert.$(() => convert.$('h1').text('New title'))]);
    """
    inspection = lab.run(js=js, html=PAGE, platform="convert")
    assert said(inspection) == []
    assert "Head seen 1 time" in told(inspection)
    assert "New title" in told(inspection)


def test_convert_gives_up_at_dom_ready(lab):
    inspection = lab.run(js="convert._$('.late').text('New')", html=PAGE, platform="convert")
    assert "looks for .late before it exists" in said(inspection)[0]


def test_optimizely_has_its_utilities_state_and_jquery(lab):
    js = """
        const utils = window.optimizely.get('utils'), $ = optimizely.get('jquery');
        const running = optimizely.get('state').getActiveExperimentIds().length;
        utils.waitForElement('.late').then(late => $(late).text(`${running} tests`));
        const stop = utils.observeSelector('h1', title => { title.textContent = 'New title'; stop() });
        optimizely.push({type: 'event', eventName: 'seen'});
    """
    inspection = lab.run(js=js, html=PAGE, platform="optimizely")
    assert said(inspection) == []
    assert "0 tests" in told(inspection)
    assert "New title" in told(inspection)


def test_optimizely_does_not_wait_for_the_page(lab):
    inspection = lab.run(js="document.querySelector('h1').textContent = 'New'", html=PAGE, platform="optimizely")
    assert "It runs before h1 exists" in said(inspection)[0]


def test_vwo_runs_what_its_editor_writes(lab):
    js = """
        vwo_$("#title").vwoAttr({"class": {"addedClasses": ["new"], "removedClasses": ["old"]}});
        vwo_$("h1.new:not(.old)").vwoCss({"color": "#900 !important"});
        vwo_$("SPAN:tm('Some text'):nth-parent(1)").vwoElement({"position": "after", "html": "<p>Returns</p>"});
        VWO.push(['onVWOLoaded', () => vwo_$(".first + p").text("Free returns today")]);
    """
    inspection = lab.run(js=js, html=PAGE, platform="vwo")
    assert (said(inspection), inspection.views[0].flicker_ms) == ([], 0)
    assert sorted(change.kind for change in inspection.changes) == ["added", "style"]
    assert "Free returns today" in told(inspection)


def test_vwo_css_is_important_only_where_it_says_so(lab):
    inspection = lab.run(js="vwo_$('#title').vwoCss({color: '#900'})", html=PAGE, platform="vwo")
    assert inspection.changes == []
    assert inspection.defects


def test_abtasty_runs_the_code_at_dom_ready(lab):
    js = "document.querySelector('.last').textContent = 'New text'; ABTastyClickTracking('Seen', null, 1)"
    inspection = lab.run(js=js, html=PAGE, platform="abtasty")
    assert said(inspection) == []
    assert "New text" in told(inspection)


def test_abtasty_does_not_wait_for_a_late_element(lab):
    inspection = lab.run(js="document.querySelector('.late').textContent = 'New'", html=PAGE, platform="abtasty")
    assert checks(inspection)[0] == "exceptions"
    assert "It runs before .late exists" in said(inspection)[0]


@pytest.mark.parametrize(
    ("address", "snippet", "event"),
    [
        ("cdn-4.convertexperiments.com/v1/js/1-2.js", True, False),
        ("2.metrics.convertexperiments.com/v1/track/1/2", False, True),
        ("cdn-3.convertexperiments.com/uf/1/2/hero.png", False, False),
        ("cdn.optimizely.com/public/1/s/shop.js", True, False),
        ("eu.logx.optimizely.com/v1/events", False, True),
        ("cdn.optimizely.com/img/1/hero.png", False, False),
        ("dev.visualwebsiteoptimizer.com/j.php?a=1", True, False),
        ("collect.wingify.net/ee.gif?a=1", False, True),
        ("useruploads.visualwebsiteoptimizer.com/useruploads/1/images/hero.gif", False, False),
        ("try.abtasty.com/1.js", True, False),
        ("ariane.abtasty.com/", False, True),
        ("editor-assets.abtasty.com/1/hero.jpg", False, False),
    ],
)
def test_snippets_and_events_are_blocked_but_a_variations_images_are_not(address, snippet, event):
    assert blocklist.matches(address, blocklist.PLATFORM_SNIPPETS) == snippet
    assert blocklist.matches(address, blocklist.PLATFORM_EVENTS) == event
