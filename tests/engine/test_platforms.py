"""Code as it is pasted from each platform: a clean case, and one that would be broken on the platform too."""

import re

import pytest

from tests.engine.lab import checks, page, said
from tests.support.npm import package_file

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


def test_convert_has_every_member_that_its_types_list(lab):
    types = package_file("@convertcom/tracking-types@1.6.1", "src/types/window.d.ts").decode()
    members = re.findall(r"^    ([\w$]+)\?:", types.partition("ConvertWindow")[0], re.M)
    assert len(members) > 50
    js = f"""
        const missing = {members}.filter(name => name !== 'worker' && convert[name] === undefined);
        convert.identify('me'); convert.executeExperienceLooped(convertContext);
        convert.T.applyChange('.last', {{insertHtml: {{beforeend: ` <b>Missing: ${{missing}}.</b>`}}, styles: '{{}}'}});
    """
    inspection = lab.run(js=js, html=PAGE, platform="convert")
    assert said(inspection) == []
    assert "Missing: ." in told(inspection)


@pytest.mark.parametrize(
    "js",
    ["convert.T.applyChange('h1', {outerHtml: '<h1>New</h1>'})", "convert.currentData.experiences[7].variation.id"],
)
def test_code_that_needs_a_real_account_is_not_checked_in_full_and_has_no_defect(lab, js):
    inspection = lab.run(js=js, html=PAGE, platform="convert")
    assert (inspection.defects, [note.kind for note in inspection.review]) == ([], ["blocked"])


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


def test_abtasty_css_that_loses_to_the_pages_is_named(lab):
    assert "losing_rule" in checks(lab.run("h1{color:#900}", html=PAGE, platform="abtasty"))
