"""What the control shows to belong together, and what the code may and may not do to it."""

import json

import pytest

from tests.engine.lab import add, checks, page, said

PLAN = '<div class="plan {0}"><h2>{0}</h2><p>For teams of any size</p><a class=buy href="#{0}">Buy {0}</a></div>'
PRICING = page(
    "<nav><a class=buy href=#in>Sign in</a></nav>"
    "<header><h1>Plans</h1><p class=lead>Pay as you grow, and leave when you like.</p></header>"
    f"<main>{''.join(map(PLAN.format, ['Basic', 'Pro', 'Team']))}</main>"
    "<form><input placeholder=Email><button>Join</button></form>"
    "<table><tr><th>Plan<th>Seats<th>Price<tr><td>Basic<td>One<td>$9</table>"
    "<div class=perks><ul><li>Free returns<li>Fast delivery<li>No card needed</ul></div>",
    "nav,header,form,table,.perks{margin:20px}header{text-align:center}h1+p{font-size:24px}"
    "main{display:flex;gap:20px;align-items:start;margin:20px}.plan{flex:1;padding:20px;border:1px solid #888}"
    ".buy,button{display:inline-block;padding:8px 16px;border:0;background:#1d4ed8;color:#fff;font:inherit}"
    "form{display:flex;gap:8px;align-items:start}input{box-sizing:border-box;height:40px}"
    "th,td{width:120px;text-align:left}.perks{padding:8px;background:#ddd}",
)


@pytest.mark.parametrize(
    ("css", "js", "found", "says"),
    [
        ("", add("<p>Save a fifth</p>", ".Pro p", "afterend"), {"sizes"}, "had the height"),
        ("main{align-items:stretch}", add("<p>Save a fifth</p>", ".Pro p", "afterend"), {"alignment"}, "40 px lower"),
        ("button{height:60px}", "", {"sizes"}, '"Email" field'),
        (".lead{max-width:500px}", "", {"alignment"}, "left of the middle"),
        ("li:last-child{margin-left:24px}", "", {"alignment"}, "out of line"),
        ("ul{padding:0}", "", {"spill"}, "list marker"),
        ("", add("<p>New this year</p>", "h1", "afterend"), {"reach"}, "16 px instead of 24 px"),
    ],
)
def test_a_relation_that_nothing_asked_to_break_is_a_defect(lab, css, js, found, says):
    inspection = lab.run(css, js, html=PRICING)
    assert found <= set(checks(inspection)), said(inspection)
    assert says in " ".join(said(inspection))


@pytest.mark.parametrize(
    ("css", "js"),
    [
        (".Pro{padding:36px 20px}", ""),
        ("", "document.querySelectorAll('.plan p').forEach(p => p.insertAdjacentHTML('afterend', '<p>No card</p>'))"),
        ("input,button{height:56px}", ""),
        (".lead{max-width:500px;margin-inline:auto}", ""),
        ("header{text-align:left}", ""),
    ],
)
def test_one_that_the_code_asks_to_break_is_none(lab, css, js):
    assert said(lab.run(css, js, html=PRICING)) == []


@pytest.mark.parametrize("request_", ["Give the card a drop shadow", "Hide nothing, only add a shadow", "Schatten"])
def test_the_wording_of_the_request_changes_no_measurement(lab, request_):
    inspection = lab.run(
        ".plan{height:120px;overflow:hidden;box-shadow:0 2px 8px #888}", html=PRICING, request=request_
    )
    assert checks(inspection) == ["clipped_text"]
    assert said(inspection)[0].startswith('The "Buy Basic" button')


def test_what_a_broad_rule_also_reaches_is_one_note_unless_it_is_claimed(lab):
    css, style = ".buy{background:#9a3412}", {"background-color": "#9a3412"}
    narrow = lab.run(css, html=PRICING, expect=[{"selector": ".plan .buy", "style": style}])
    assert (checks(narrow), [(note.kind, note.selector) for note in narrow.review]) == ([], [("reach", "nav .buy")])
    assert said(lab.run(css, html=PRICING, expect=[{"selector": ".buy", "style": style}])) == []


@pytest.mark.parametrize(
    ("css", "js", "fate"),
    [
        ("", "document.querySelector('.lead').remove()", "deleted"),
        (".lead{display:none}", "", "hidden"),
        (".lead{height:0;overflow:hidden}", "", "clipped away"),
        (".lead{position:absolute;clip-path:inset(50%)}", "", "kept for screen readers only"),
    ],
)
def test_a_removal_says_what_became_of_it(lab, css, js, fate):
    assert said(lab.run(css, js, html=PRICING)) == [
        f'The text (.lead) was {fate}: "Pay as you grow, and leave when you like.".'
    ]


def test_pixels_that_no_element_explains_are_a_note(lab):
    sheet = json.dumps("<style>.perks::first-line,.perks li::first-line{background:#fde047}</style>")
    inspection = lab.run("h1{color:#900}", f"document.head.insertAdjacentHTML('beforeend', {sheet})", html=PRICING)
    assert (checks(inspection), [note.kind for note in inspection.review]) == ([], ["unexplained"])


HOURS = page(
    "<ul>"
    + "".join(
        f"<li><b>{day}</b><span>9 to {hour}</span></li>" for day, hour in zip("MTWF", (5, 10, 5, 8), strict=True)
    ),
    "ul{width:400px}li{display:flex}span{margin-left:auto}",
)


def test_a_figure_stays_in_the_column_that_it_ended_in(lab):
    tag = "li:nth-child(3)"
    assert checks(lab.run(js=add("<i style=margin-left:auto>Late</i>", tag), html=HOURS)) == ["alignment"]
    assert checks(lab.run(js=add("<i style=margin-left:8px>Late</i>", f"{tag} b", "afterend"), html=HOURS)) == []


def test_a_panel_that_is_open_at_the_top_still_holds_its_content(lab):
    html = page("<div><p>Your name <input></p></div>", "div{width:400px;border:solid #555;border-width:0 1px 1px}")
    assert checks(lab.run("p{margin-left:200px;white-space:nowrap}", html=html)) == ["spill"]


def test_a_box_in_the_navigation_that_a_rule_blows_up_is_a_defect(lab):
    html = page(
        "<nav>Cart <b class=tag>0</b></nav><main><p>Teapot <b class=tag>Sale</b></p></main>",
        "nav,main{padding:16px}.tag{display:inline-block;padding:0 4px;background:#111;color:#fff}",
    )
    assert checks(lab.run(".tag{width:60px;line-height:60px;text-align:center}", html=html)) == ["reach"]


def test_stacked_tiles_may_be_set_two_by_two(lab):
    pair = "<div class=row>" + "<div class=cell><div class=tile>Teas</div></div>" * 2 + "</div>"
    html = page(
        pair * 2, ".row{display:flex;flex-wrap:wrap}.cell{width:100%}.tile{margin:8px;height:120px;background:#ddd}"
    )
    assert said(lab.run(".cell{width:50%}", html=html)) == []


@pytest.mark.parametrize(("ground", "found"), [("#123", []), ("#567", ["clearance"])])
def test_rows_may_touch_if_they_have_the_colour_of_their_list(lab, ground, found):
    html = page(
        "<nav><a href=/a>Green</a><a href=/b>Black</a></nav>",
        f"nav{{width:200px;background:{ground}}}a{{display:block;padding:8px;color:#fff}}a+a{{background:#123}}",
    )
    assert checks(lab.run("a{background:#123}nav{padding-top:8px}", html=html)) == found


def test_a_part_that_differs_in_each_load_keeps_its_relations_where_the_variation_styles_it(lab):
    script = "<script>teas.className = 'k' + crypto.randomUUID()</script>"
    html = page(f"<table id=teas><tr><td>Green</td><td>Black</td></table>{script}", "table{margin:20px}td{padding:8px}")
    assert checks(lab.run("td{padding:0}table{border-spacing:0}", html=html)) == ["clearance"]
