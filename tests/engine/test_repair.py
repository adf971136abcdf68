"""Causes and repairs, in a real browser."""

from tests.engine.lab import DESKTOP, PHONE, checks, page, said
from visionqa.engine.findings import Culprit
from visionqa.engine.inspection import inspect_variation
from visionqa.engine.repair import diagnose
from visionqa.engine.repair.bench import Bench, Limit, Spot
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
    assert repair.code.css == css + "\n@media (max-width: 636px) { h1 { font-size: 83px; } }"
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
