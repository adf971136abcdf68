"""What is handed over is pasted into the page, which must then look as it did when it was checked."""

import io

import pytest
import tinycss2
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

from tests.engine.lab import DESKTOP, page
from visionqa.engine.capture import platforms
from visionqa.engine.handover import Script, Styles, ready_to_paste
from visionqa.engine.handover.declarations import globals_of
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment

LATE = "setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p id=late>Late</p>'), 300)"
BODY = f"<h1>Old title</h1><p class=text>Some text</p><script>dataLayer = ['Own']; {LATE}</script>"
AWKWARD = """
    const top = await Promise.resolve('</script>'.replace(/.*/, 'New <!-- <script> title'));
    waitForElement('h1', (title) => { title.textContent = top });
    if (top) return;
    document.body.remove() // never"""
GLOBALS = """
    var dataLayer = dataLayer || [], count = 1;
    function show(element) { element.textContent = `${dataLayer[0]} ${count}` }
    const late = document.getElementById('late');
    late.setAttribute('onclick', 'count++; show(this)'); late.click();
    late.classList.add('mine'); document.querySelector('.mine').title = 'Ours'"""
IMPORTING = """.text { font-family: "</style>", serif }
    @import url(/red.css); @import "/big.css" print;"""


def picture(inspection):
    return Image.open(io.BytesIO(inspection.views[0].screenshot)).convert("RGB")


@pytest.mark.parametrize(
    ("code", "options", "words", "awaited"),
    [
        (Code(css=IMPORTING, js=AWKWARD), {"css": "h1 { margin: 40px }"}, "<script> title", ["h1"]),
        (Code(js=GLOBALS), {}, "Own 2", ["#late"]),
        (Code(js=AWKWARD), {"inject": "start", "js": "const parent = 1 // shared"}, "<script> title", []),
        (Code(js="convert._$('h1').text('New'); return"), {"platform": "convert"}, "New", []),
        (Code(js=AWKWARD), {"platform": "optimizely"}, "<script> title", []),
        (
            Code(js="vwo_$('#late').text('New'); return"),
            {"platform": "vwo", "inject": "settled"},
            "New",
            ["#late"],
        ),
        (Code(js="const top = document.querySelector('h1'); top.append('New')"), {"platform": "abtasty"}, "New", []),
    ],
)
def test_the_pasted_page_is_the_checked_one(lab, code, options, words, awaited):
    lab.server.add("/red.css", "h1 { color: #900 }")
    lab.server.add("/big.css", "h1 { font-size: 90px }")
    site, control = lab.control(page(BODY), **options)
    checked = inspect_variation(site, control, Treatment(code=code))
    assert (checked.defects, checked.awaited) == ([], awaited)
    assert any(words in change.description for change in checked.changes)

    css, js = (text for _, text in ready_to_paste(site, code, checked.awaited))

    helpers = platforms.helpers(site.platform)
    if site.platform == "convert":  # whose snippet runs the script again until its elements are there
        js = f"addEventListener('DOMContentLoaded', () => {{ {js} }})"
    scripts = f"<script src={lab.server.add('/helpers.js', helpers)}></script><script>{js}</script>"
    url = lab.server.add("/pasted", page(BODY, head=scripts).replace("<body>", f"<style>{css}</style><body>"))
    pasted = capture_control(Site(url=url, viewports=[DESKTOP]))
    assert pasted.baselines[0].load.errors == set()
    assert ImageChops.difference(picture(checked), picture(pasted)).getbbox() is None


PIECES = ["@import 'a.css';", "@IMPORT url(b.css) print;", "a { b: '@import;' }", "/* @import 'c'; */", "@layer é;"]


@given(st.lists(st.sampled_from([*PIECES, "@media print { @import 'd'; }"])), st.sampled_from(["", " ", "\r\n", "\f"]))
def test_imports_come_first_and_nothing_is_lost(pieces, space):
    def rules(css):
        return [rule.serialize() for rule in tinycss2.parse_stylesheet(css, skip_whitespace=True)]

    css = space.join(pieces)
    styles = Styles.of(css)
    assert sorted(rules(styles.text)) == sorted(rules(css))
    assert not any(rule.lower().startswith("@import") for rule in rules(styles.rules))


def test_only_what_a_plain_script_would_share_becomes_global():
    js = """async function a() { var inner; function nested() {} }
        if (!window.done) { var done = true; function b() {} }
        for (var i = 0; i < 2; i++) var card = make('<a class="card" onclick="b(); inner++; nested()">');"""
    assert globals_of(js) == (["a"], ["done", "b"])


@pytest.mark.parametrize(
    ("js", "is_needed"), [("self.waitForElement('a')", True), ("utils.waitForElement('a')", False), ("go()", False)]
)
def test_the_helper_goes_only_with_code_that_calls_it(js, is_needed):
    assert bool(Script(js, Site(url="")).helper) is is_needed
