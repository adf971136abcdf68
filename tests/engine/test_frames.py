"""What a frame shows, from the page's own origin or another."""

import pytest

from tests.engine.lab import add, checks, page, said

FORM = page("<h3>Choose a time</h3><p style='height:180px'>Friday</p><button>Reserve</button>")
FRAMES = """<main><div id=wrap><iframe id=far title=Booking src="{}" width=400 height=340 scrolling=no></iframe></div>
<section><iframe id=near title=Notes width=300 height=60></iframe></section></main>
<script>near.contentDocument.body.textContent = 'Written by the page'</script>"""


@pytest.fixture(scope="module")
def html(lab):
    return page(FRAMES.format(lab.server.add("/widget", FORM).replace("127.0.0.1", "localhost")))


@pytest.mark.parametrize(
    ("css", "js", "says"),
    [
        ("#far{height:auto}", "", 'The "Booking" frame is cut off: "Reserve"'),
        ("#wrap{height:120px;overflow:hidden}", "", 'The "Booking" frame is cut off: "Reserve"'),
        ("", "wrap.before(near.parentNode)", 'The "Notes" frame is blank'),
    ],
)
def test_a_frame_that_has_lost_its_content_is_a_defect(lab, html, css, js, says):
    inspection = lab.run(css, js, html=html)
    assert checks(inspection) == ["frame_content"], said(inspection)
    assert says in inspection.defects[0].description


@pytest.mark.parametrize(("css", "js"), [("#far{width:100%;height:320px}", ""), ("", "near.parentNode.after(wrap)")])
def test_a_frame_may_be_resized_or_moved(lab, html, css, js):
    inspection = lab.run(css, js, html=html)
    assert checks(inspection) == [], said(inspection)
    assert sorted(inspection.coverage.frames) == ['the "Booking" frame', 'the "Notes" frame']


def test_an_empty_editor_that_is_moved_and_so_loses_its_document_is_blank(lab):
    html = page("<form><iframe></iframe></form><script>frames[0].document.designMode = 'on'</script>")
    js = "const card = document.createElement('div'); document.body.append(card); card.append(document.forms[0])"
    assert [defect.check for defect in lab.run("div{padding:24px}", js, html=html).defects] == ["frame_content"]


@pytest.mark.parametrize(("cover", "found"), [("div", ["covered_control"]), ("button", [])])
def test_clicks_must_reach_a_frame_unless_a_control_stands_in_for_it(lab, html, cover, found):
    css = "#wrap{position:relative}#over{position:absolute;inset:0;width:100%;border:0;background:none}"
    assert checks(lab.run(css, add(f"<{cover} id=over>Live</{cover}>", "#wrap"), html=html)) == found


def test_a_script_that_restyles_the_inside_of_a_frame_has_an_effect_that_is_not_checked(lab, html):
    found = lab.run(js="document.querySelector('#near').contentDocument.body.style.color = '#036'", html=html)
    assert (found.defects, [note.kind for note in found.review]) == ([], ["cut"])
