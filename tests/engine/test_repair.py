"""Causes and repairs, in a real browser."""

import pytest

from tests.engine.lab import DESKTOP, PHONE, add, checks, page, said
from visionqa.engine.findings import Culprit
from visionqa.engine.inspection import inspect_variation
from visionqa.engine.repair import diagnose
from visionqa.engine.repair.bench import Bench, Limit, Spot
from visionqa.engine.repair.edits.scripts import PLAIN_PRICE
from visionqa.engine.repair.script import Script
from visionqa.engine.trial import Code, Treatment

FORM = (
    "<form action=/leads method=post><input name=email required> <input name=phone required> <button>Go</button></form>"
)


def diagnosed(lab, css="", js="", *, html, viewports=(DESKTOP,), expect=(), **options):
    site, control = lab.control(html, viewports)
    treatment = Treatment(code=Code(css=css, js=js), expect=list(expect))
    found = inspect_variation(site, control, treatment)
    assert found.defects
    return diagnose(site, control, treatment, found, found.defects, **options)


def test_a_restyled_page_has_the_faults_of_a_fresh_load(lab):
    site, control = lab.control()
    bench, spot = Bench(site, control, Treatment(), None), Spot(control.baselines[0], frozenset())
    bench.allow(Limit(tries=10, seconds=600))
    sheets = [".green{background:#1e293b}", ".tale{height:30px;overflow:hidden}", ".price{font-weight:700}"]
    reused = [said(bench.try_at(Code(css=css), spot)) for css in sheets]
    bench.close()
    assert reused == [said(lab.run(css)) for css in sheets]
    assert list(map(bool, reused)) == [True, True, False]


def test_the_guilty_line_is_named_and_only_the_authors_line_is_edited(lab):
    css = ".price {\n  font-weight: 700;\n}\n.tale {\n  height: 60px;\n  font-size: 22px;\n  overflow: hidden;\n}\n"
    html = page(
        "<p class=price>$9</p><p class=tale style='width:200px'>One kettle and a market stall, and then a shop</p>"
    )
    found = diagnosed(lab, css, html=html)
    (defect,) = found.defects
    assert defect.cause == Culprit(file="css", line=7, column=3, text="overflow: hidden")
    assert found.repair.code.css == css.replace("  height", "  min-height")
    assert defect.suggested_fix.startswith("In `.tale`, replace `height: 60px` with `min-height: 60px`.")
    assert checks(found.repair.inspection) == []


def test_one_selector_of_a_list_or_one_statement_is_a_cause(lab):
    js = "const tale = document.querySelector('.tale');\ntale.id = 1;\ntale.append(` ${tale.age}`);\ntale.id = 2;"
    html = page("<h1>Tea</h1><h2>Our story</h2><p class=tale>Years:</p>", "h1{background:#111}")
    found = diagnosed(lab, "h1, h2 { color: #eee }", js, html=html, mend=False)
    assert {(one.cause.file, one.cause.line, one.cause.text) for one in found.defects} == {
        ("css", 1, "h2"),
        ("js", 3, "tale.append(` ${tale.age}`);"),
    }
    assert found.repair is None


def test_what_is_claimed_is_never_undone_and_the_fix_then_says_what_must_be_true(lab):
    claim = {"selector": "h1", "style": {"color": "#eee"}}
    found = diagnosed(lab, "h1 { color: #eee }", html=page("<h1>Shop</h1>"), expect=[claim])
    assert found.repair is None
    assert "must have a contrast of at least" in found.defects[0].suggested_fix
    assert "`expect` requires" in found.failed[0]


def test_a_size_that_harms_only_phones_is_eased_only_there(lab):
    css = "h1 { font-size: 100px; }"
    repair = diagnosed(lab, css, html=page("<h1>Fresh harvests</h1>"), viewports=[PHONE, DESKTOP]).repair
    assert repair.code.css == css + "\n@media (max-width: 459px) { h1 { font-size: 21.2vw; } }"
    assert checks(repair.inspection) == []


def test_a_hidden_field_stops_being_required_and_a_note_warns_of_the_server(lab):
    repair = diagnosed(lab, "[name=phone] { display: none }", html=page(FORM)).repair
    assert repair.code.js.endswith(".required = false;")
    assert checks(repair.inspection) == []
    assert "The server may still refuse" in repair.notes[0].description


def test_no_try_is_made_past_the_limit(lab):
    found = diagnosed(
        lab, "h1 { color: #eee; margin: 0 }", html=page("<h1>Shop</h1>"), limits=(Limit(0, 9), Limit(9, 0))
    )
    assert (found.tries, found.repair, found.defects[0].cause) == (0, None, None)


YARD = page(
    """<div class=hero><h1>Tea</h1></div><img class=face src=/photo.png alt=Ann>
    <div class=row><div class=cell>Green</div><div class=cell>Black</div><div class=cell>White</div>
    <div class=cell>Red</div></div>
    <p class=price>$48</p><nav><ul class=menu><li>Home</li></ul></nav>
    <form id=join action=/join method=post><input class=field name=email><button>Go</button></form>""",
    """.hero{height:200px;color:#fff;background:#111 url(/photo.png) center/cover}h1{margin:0;padding:24px}
    .face{width:60px;height:60px;border-radius:50%;object-fit:cover}.menu{width:46px;overflow:hidden;padding:0}
    .row{display:flex;flex-wrap:wrap}.cell{box-sizing:border-box;width:33.3%;height:120px;padding:20px;background:#ddd}
    .field{margin:4px;border:1px solid #555;border-radius:6px}""",
)
CHIPS = """for (var name of ['Green', 'Black']) {
  const chip = Object.assign(document.createElement('button'), {textContent: name + ' tea', className: 'chip'});
  chip.onclick = () => (document.querySelector('.price').textContent = name + ' tea');
  document.body.append(chip);
}"""


@pytest.mark.parametrize(
    ("css", "js", "mended"),
    [
        (".hero{background:linear-gradient(#000a,#000a),url(/photo.png)}", "", ".hero{background-image:"),
        (".face{width:90px}", "", ".face{width:90px;height:90px}"),
        (".cell{margin:0 10px}", "", "max-width:calc(100% / 3 - 20px)"),
        (".cell{padding:0}", "", ".cell{padding:10px}"),
        ("ul li{padding-left:24px}", add("<ul class=perks><li>Free post</li></ul>"), ".perks li{padding-left:24px}"),
        ("", add('<input name="town">', "form"), '<input class="field" name="town">'),
        ("", add('<button type="submit">Join</button>'), '<button form="join" type="submit">'),
        (
            "",
            "const p = document.querySelector('.price'); p.append(' or $' + p.textContent / 4)",
            "p.textContent.replace(",
        ),
        (".chip{margin:4px}", CHIPS, "for (let name of"),
    ],
)
def test_one_small_edit_mends_it(lab, css, js, mended):
    found = diagnosed(lab, css, js, html=YARD)
    assert (repair := found.repair), found.failed
    assert mended in repair.code.css + repair.code.js
    assert checks(repair.inspection) == []


def test_part_of_a_request_is_not_given_up_for_a_repair_that_leaves_a_defect(lab):
    html = page("<h1>Fresh harvests</h1><p>Since</p>")
    js = "document.querySelector('p').append(` ${window.year}`)"
    found = diagnosed(lab, "h1 { margin-left: 800px; width: 300px }", js, html=html)
    assert found.repair is None
    assert any("gives up some of what was asked for" in one for one in found.failed)


def test_an_edit_of_a_few_characters_says_where_they_are():
    js = "const p = price(); show(p, p * 2);"
    at = js.index("p * 2")
    assert Script(js).span(at, at + 1).replaced("+p").words == "replace `show(p, p * 2` with `show(p, +p * 2`"


@pytest.mark.parametrize(
    ("js", "count"),
    [
        ("for (var i = 0; i < 3; i++) { var tea = teas[i]; chips[i].onclick = () => pick(tea) }", 1),
        ("for (var tea of teas) chip(() => pick(tea))", 1),
        ("for (const one of teas) { if (one.on) { var chosen = one; wait(() => chosen) } } show(chosen)", 0),
        ("var tea; chip(() => pick(tea))", 0),
    ],
)
def test_only_a_var_that_a_loops_handlers_share_may_become_let(js, count):
    assert len(Script(js).loop_vars) == count


@pytest.mark.parametrize("text", ["3 for $10", "Was $59, now $49", "1.299,00 €", "12,50 €", "$1.299", "$5k", "-$4"])
def test_a_price_that_its_digits_would_not_tell_is_not_read(text):
    assert not PLAIN_PRICE.fullmatch(text)
    assert PLAIN_PRICE.fullmatch("From $1,299.50 a year")
