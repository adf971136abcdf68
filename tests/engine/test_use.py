"""With no steps, the page is used as a visitor would use it."""

from pathlib import Path

import pytest

from tests.engine.lab import DESKTOP, PHONE, Lab, add, checks, page, said
from tests.support.site import LocalSite
from visionqa.engine.capture.tries import explore

STORE = (Path(__file__).parent / "store.html").read_text()
POP_UP = """<div id=offer style='position:fixed;inset:0;z-index:9;background:#0008'>
<p style='margin:200px;padding:20px;background:#fff'>Ten per cent off <button id=shut>Close</button></p></div>"""
SHUTS = "shut.onclick = () => offer.remove();"


@pytest.fixture
def use(lab):
    return lambda css="", js="", html=STORE, **options: lab.run(css, js, html=html, only_at_rest=False, **options)


def found_once(inspection):
    (defect,) = inspection.defects
    view = next(view for view in inspection.views if view.id == defect.view)
    assert (view.screenshot[:4], view.control.screenshot[:4], view.state) == (b"\x89PNG", b"\x89PNG", defect.state)
    return defect.type, defect.state, defect.description


def test_a_recoloured_headline_has_nothing_tried(use):
    found = use("h1{color:#036}")
    assert (said(found), found.coverage.controls, found.coverage.states) == ([], [], [])


def test_a_variable_of_its_own_reaches_only_what_uses_it_and_one_of_the_pages_reaches_all(use):
    html = page(f"<h1>Tea</h1>{'<a href=/teas>Teas</a> ' * 9}", ":root{--near:#036}a:hover{color:var(--near)}")
    assert use(":root{--ink:#036}h1{color:var(--ink)}", html=html).coverage.controls == []
    assert checks(use(":root{--near:#eee}", html=html)) == ["contrast"]


def test_a_button_that_was_rebuilt_without_its_handler_is_dead(use):
    found = use(js="counter.innerHTML = '<button id=more>Add one</button>'")
    assert found_once(found) == (
        "not-clickable",
        'after clicking "Add one"',
        'The "Add one" button now does nothing; in the control it changes the text to "1".',
    )
    assert found.defects[0].steps == ['Click the "Add one" button']


def test_a_field_that_comes_filled_in_is_amended_and_the_page_must_hear_of_it(use):
    html = page("""<form id=order><input id=amount value=2> <button>Order</button></form><script>let wanted = 2;
    amount.oninput = (event) => wanted = event.target.value;
    order.onsubmit = (event) => { event.preventDefault(); fetch('/order?n=' + wanted) }</script>""")
    (defect,) = use(js="order.innerHTML = 'Tins ' + order.innerHTML", html=html).defects
    assert 'with n="2"; in the control it is "1"' in defect.description
    assert said(use(js="order.prepend('Tins ')", html=html)) == []


@pytest.mark.parametrize("field", ["type=number step=5 value=10", "type=date value=2030-01-31"])
def test_a_field_that_takes_no_amended_value_keeps_its_own_and_its_form_is_sent(use, field):
    html = page(f"<form action=/order><input {field} required><input type=hidden name=shop id=shop value=7><button>Go")
    (defect,) = use(js="shop.remove()", html=html).defects
    assert 'without the field "shop"' in defect.description


def test_what_the_page_draws_for_a_new_button_is_the_pages_own_unless_the_variation_styles_it(use):
    html = page("""<h1>Tea</h1><main id=more></main><script>onhashchange = () =>
    more.innerHTML = '<p style=color:#bbb>Loose leaves <button>This tab</button></p>'</script>""")
    js = add("<a href=#more>More</a>", "h1", "afterend")
    found = use(js=js, html=html)
    assert (checks(found), len(found.coverage.controls)) == ([], 1)
    assert checks(use("#more p{background:#aaa}", js, html=html)) == ["contrast"]


def test_a_link_that_lost_its_address_is_a_defect_and_one_that_was_given_another_is_a_note(use):
    html = page("<a href=/teas>Teas</a>")
    assert checks(use(js="document.links[0].href = window.target", html=html)) == ["behaviour"]
    found = use(js="document.links[0].href = '/sale'", html=html)
    assert (checks(found), said(found)) == ([], ['The "Teas" link now goes to /sale; in the control it goes to /teas.'])


def test_a_handler_that_was_replaced_by_one_that_works_is_no_defect(use):
    found = use(js="counter.innerHTML = '<button id=more>Add one</button>'; more.onclick = () => count.textContent++")
    assert said(found) == []
    assert found.coverage.controls[0].outcome == 'changes the text to "1", as in the control'


@pytest.mark.parametrize(
    ("js", "words"),
    [
        ("more.textContent = 'Add one'; more.onclick = () => count.textContent++", 'acts twice: "0" becomes "2"'),
        ("for (const one of teas.querySelectorAll('.buy')) { one.dataset.id = 7; one.append('!') }", 'it is "8"'),
        ("find('[name=source]').remove(); send.textContent = 'Go'", 'without the field "source"'),
    ],
)
def test_a_doubled_or_wrong_effect_is_a_technical_error(use, js, words):
    kind, _, description = found_once(use(js=js))
    assert (kind, words in description) == ("technical-error", True), description


def test_a_new_button_that_acts_twice_is_a_technical_error(use):
    js = (
        add("<button id=quick>Quick quote</button>", "h1", "afterend")
        + "quick.onclick = () => [1, 2].map(() => fetch('/quote'))"
    )
    assert found_once(use(js=js))[::2] == (
        "technical-error",
        'The "Quick quote" button is new, and sends GET /quote twice.',
    )


@pytest.mark.parametrize(("scope", "found"), [("var", ["behaviour"]), ("let", [])])
def test_new_buttons_that_share_one_loop_variable_do_the_last_ones_job(use, scope, found):
    js = f"""for ({scope} tea of ['Green', 'Black']) document.body.appendChild(Object.assign(
        document.createElement('button'), {{textContent: tea, onclick: () => wish.value = tea}}))"""
    assert checks(use(js=js, html=page("<p><input id=wish aria-label=Wish></p>"))) == found


def test_a_tab_whose_target_is_not_found_is_tried_in_case_it_opens_what_the_change_reaches(use):
    html = page("<a href=#second onclick='two.hidden = false'>Second</a><div><p>One</p><p id=two hidden>Two</p></div>")
    assert checks(use("div{background:#123}p:first-child{color:#fff}", html=html)) == ["contrast"]


def test_css_for_what_the_page_builds_on_demand_is_untried_and_a_name_that_no_script_has_is_a_defect(use):
    script = """<script>onkeyup = () => document.body.insertAdjacentHTML('beforeend', '<p class="big toast">Saved')
    const words = ['banner']</script>"""
    html = page(f"<h1>Tea and card</h1>{script}", ".toast{color:#036}.card{color:#036}")
    found = use(".toast{color:#000}", html=html)
    assert (found.defects, [note.kind for note in found.review]) == ([], ["cut"])
    found = use(".tost{color:#000}.card{color:#000}.banner{color:#000}#banner{color:#000}", html=html)
    assert [defect.selector for defect in found.defects] == [".tost", ".card", ".banner", "#banner"]


def test_a_toggle_that_now_only_follows_its_link_is_dead(use):
    html = page(
        "<a href=/ class=opener>Sizes</a><p id=sizes hidden>Small</p>"
        "<script>onclick = event => { if (event.target.className == 'opener') return sizes.hidden = false }</script>"
    )
    assert (
        found_once(use(".bold{font-weight:700}", "document.links[0].className = 'bold'", html=html))[0]
        == "not-clickable"
    )


def test_a_hidden_field_that_is_required_stops_the_form(use):
    kind, state, description = found_once(use("#phone{display:none}"))
    assert (kind, state, "must be filled in" in description) == ("not-clickable", "after sending the form", True)
    assert checks(use("#phone{display:none}", "phone.querySelector('input').required = false")) == []


@pytest.mark.parametrize(
    ("css", "check", "state"),
    [
        ("#menu a{color:#fff}", "contrast", 'after clicking "Menu"'),
        (
            ".buy{background:#fff!important;color:#14532d;border:2px solid #14532d}",
            "contrast",
            'on hover over "Add to cart"',
        ),
        ("#more{outline:none;background:#036}", "behaviour", 'on keyboard focus of "One more"'),
        ("input:user-invalid{color:#fff}", "contrast", "after sending the form with mistakes"),
        ("#page{overflow:hidden} h1{color:#036}", "pinned", "after scrolling"),
    ],
)
def test_a_fault_that_shows_only_in_a_state_is_found(use, css, check, state):
    found = use(css)
    assert (checks(found), found_once(found)[1]) == ([check], state)


def test_a_box_must_show_that_it_is_ticked_by_itself_or_by_its_label(use):
    html = page("<form><input type=checkbox id=gift> <label for=gift>Gift wrap</label></form>")
    plain = "input{appearance:none;width:16px;height:16px;border:2px solid}"
    assert "looks the same whether it is chosen or not" in found_once(use(plain, html=html))[2]
    assert checks(use(plain + "input:checked+label{color:#060}", html=html)) == []


def test_a_new_button_that_uncovers_a_password_does_something(use):
    js = add("<button onclick=word.type='text'>Show</button>")
    assert checks(use(js=js, html=page("<input type=password id=word>"))) == []


DRAWERS = page(
    """<button id=left onclick="a.hidden = false">Menu</button>
    <p><button id=right onclick="b.hidden = false; this.style.color = '#036'">Basket</button></p>
    <aside id=a hidden><b>Basket</b><h2>Teas</h2><p>Pots</p></aside>
    <aside id=b hidden><b>Basket</b><h2>Nothing in it yet</h2><p>Pay</p></aside>""",
    "aside{position:absolute;top:0;right:0;width:200px;height:300px;background:#fff}"
    "#right,b{position:absolute;top:0;left:0;padding:0;border:0;background:#fff;font:16px Arial}#right{left:700px}",
)


def test_a_button_that_opens_another_panel_with_the_same_title_does_the_wrong_job(use):
    js = add("<button onclick=left.click()>Open the basket</button>", "#right", "afterend")
    assert checks(use("#right{display:none}", js, html=DRAWERS)) == ["behaviour"]


def test_a_drawer_may_cover_what_it_covered_in_the_control(use):
    assert checks(use("aside{width:300px}", html=DRAWERS)) == []


def test_a_link_to_the_top_may_be_moved_to_the_top(use):
    html = page("<h1>Tea</h1><div style=height:1200px></div><a href=# id=up>Top</a>")
    html += "<script>onscroll = () => document.querySelector('h1').style.color = scrollY ? '#036' : ''</script>"
    assert checks(use(js="document.body.prepend(up)", html=html)) == []


def test_a_link_with_no_address_that_has_lost_its_handler_is_dead(use):
    html = page("<a href=# id=copy>Print</a><div style=height:1200px></div>")
    html += "<script>copy.onclick = () => !!print()</script>"
    assert checks(use(js="copy.replaceWith(copy.cloneNode(true))", html=html)) == ["behaviour"]


def test_an_option_that_the_variation_has_chosen_is_not_blamed_for_staying_so(use):
    html = page("<form><input type=radio name=plan checked> Month <input type=radio name=plan id=year> Year</form>")
    assert checks(use("input{accent-color:#060}", "year.checked = true", html=html)) == []


def test_a_script_that_insists_on_a_hidden_field_stops_a_form_though_it_refuses_our_values_too(use):
    html = page("""<form novalidate><p><input id=code></p><p id=row><input id=town></p><button>Go</button></form>
    <script>document.forms[0].onsubmit = () => { code.ariaInvalid = true; town.ariaInvalid = !town.value; return false }
    </script>""")
    assert "must be filled in, and cannot be seen" in found_once(use("#row{display:none}", html=html))[2]


def test_a_field_with_a_pattern_is_given_the_example_in_its_label(use):
    html = page("""<form action=/call><label>Phone (555-010-0199) <input pattern='\\d{3}-\\d{3}-\\d{4}'
    required></label>    <input type=hidden name=shop id=shop value=7><button>Go""")
    assert 'without the field "shop"' in found_once(use(js="shop.remove()", html=html))[2]


def test_a_search_field_that_empties_when_it_is_left_is_checked_while_one_types(use):
    html = page("<form><p><input style=background:none oninput=0 onblur=value=''></p></form>")
    assert found_once(use("p{background:#012}", html=html))[0] == "text-unreadable"


def test_a_new_button_that_presses_a_dead_one_of_the_pages_is_in_doubt(use):
    html = page("<h1>Tea</h1><p><button id=own>Buy</button></p>")
    found = use(js=add("<button onclick=own.click()>Order</button>"), html=html)
    assert (found.defects, [note.kind for note in found.review]) == ([], ["cut"])
    assert checks(use(js=add("<button onclick=document.body.click()>Order</button>"), html=html)) == ["behaviour"]


def test_a_pop_up_is_checked_though_its_trigger_changes_something_else_in_the_control(use):
    html = page("<h1>Tea</h1><script>document.onmouseleave = () => document.body.style.color = '#036'</script>")
    js = add(POP_UP) + "offer.hidden = true; document.addEventListener('mouseleave', () => offer.hidden = false)"
    assert checks(use(js=js, html=html)) == ["dialogs", "behaviour"]


def test_what_a_link_opens_now_that_it_fills_its_row_is_the_pages_own(use):
    html = page("""<div role=tab><a href=# onclick="more.hidden = false; return false">More</a></div>
    <p id=more hidden style=color:#ccc>Loose leaves by post</p>""")
    assert checks(use("a{display:block}", html=html)) == []


def test_a_form_that_needs_a_file_is_still_found_to_need_a_field_that_is_now_hidden(use):
    html = page("<form><p id=row><input name=town required></p><input type=file required><p><button>Go</button></form>")
    assert "must be filled in, and cannot be seen" in found_once(use("#row{display:none}", html=html))[2]
    found = use(js="row.prepend('Town ')", html=html)
    assert (found.defects, [note.kind for note in found.review]) == ([], ["cut"])


def strict_form(rule):
    """Its script wants a number that meets the rule, and says so in an element that it makes."""
    return page(
        "<form method=post action=/join><p><input name=age type=number aria-label=Age></p>"
        "<p><input id=town name=town aria-label=Town></p><button>Join</button></form><script>"
        "document.forms[0].onsubmit = ({target: {age}}) => { age.nextSibling?.remove();"
        f"if ({rule}) return true; age.insertAdjacentHTML('afterend', '<b class=error>Too young</b>'); return false }}"
        "</script>"
    )


def test_a_form_is_corrected_until_its_script_takes_it(use):
    html = strict_form("age.value > 17")
    found = use(js="addEventListener('submit', e => e.preventDefault()); town.title = 'Town'", html=html)
    assert "in the control it sends POST /join" in found_once(found)[2]
    assert found_once(use(".error{color:#eee}", html=html))[:2] == (
        "text-unreadable",
        "after sending the form with mistakes",
    )


def test_a_form_that_takes_none_of_our_values_does_not_pass_unseen(use):
    html = strict_form("false")
    assert 'without the field "town"' in found_once(use(js="town.removeAttribute('name')", html=html))[2]
    found = use(js="town.placeholder = 'Leeds'", html=html)
    assert (checks(found), [note.kind for note in found.review]) == ([], ["cut"])


def test_a_hover_style_is_checked_though_only_a_phone_is_listed(use):
    found = use("#more:hover{color:#14532d}", viewports=(PHONE,))
    assert [(defect.check, defect.state) for defect in found.defects] == [("contrast", 'on hover over "One more"')]


def test_a_band_that_scrolls_in_under_the_resting_pointer_is_still_pointed_at(use):
    bands = "a{display:block;height:300px;margin-bottom:900px;color:#111}.second{background:#eee}"
    html = page("<a class=first href=/green>Green</a><a class=second href=/black>Black</a>", bands)
    found = use(".first:hover{color:#14532d}.second:hover{color:#ddd}", html=html)
    assert [(defect.check, defect.state) for defect in found.defects] == [("contrast", 'on hover over "Black"')]


def test_what_is_typed_must_be_readable_while_its_field_has_the_focus(use):
    html = page("<form action=/leads method=post><input name=town> <button>Go</button></form>")
    found = use("input:focus{background:#1d3557}", html=html)
    assert [defect.check for defect in found.defects] == ["contrast"]


def test_cards_that_turn_over_under_the_pointer_are_sound_and_one_stands_for_all(use):
    html = page(
        "<main>" + "<div class=card><div class=front>Assam</div></div>" * 3 + "</main>",
        "main{display:flex;gap:16px}.front{width:200px;height:200px;background:#eee}",
    )
    css = (
        ".card{position:relative}.front,.back{backface-visibility:hidden}.card:hover .back{transform:none}"
        ".back{position:absolute;inset:0;background:#ddd}.back,.card:hover .front{transform:rotateY(180deg)}"
    )
    js = "const back = Object.assign(document.createElement('div'), {className: 'back', innerText: 'Malty'});"
    js += "for (const card of document.querySelectorAll('.card')) card.append(back.cloneNode(true))"
    found = use(css, js, html=html)
    assert (said(found), found.coverage.untried, len(found.coverage.states)) == ([], [], 1)


def test_a_pop_up_needs_a_way_out_and_then_passes(use):
    assert checks(use(js=add(POP_UP))) == ["dialogs", "behaviour"]
    good = use(js=add(POP_UP) + SHUTS)
    assert (said(good), 'after clicking "Close"' in good.coverage.states) == ([], True)


def test_a_pop_up_that_waits_for_the_pointer_to_leave_is_brought_out(use):
    found = use(js=f"document.documentElement.addEventListener('mouseleave', () => {{ {add(POP_UP)} {SHUTS} }})")
    assert said(found) == []
    assert [(change.kind, change.state) for change in found.changes] == [
        ("added", "after the pointer leaves the window")
    ]


def test_links_that_are_gone_between_two_breakpoints_are_missing(use):
    html = page(
        "<header><nav><a href=/a>Teas</a></nav><button>Menu</button></header><h1>Tea</h1>",
        "button{display:none}@media(max-width:500px){nav{display:none}button{display:block}}",
    )
    found = use("h1{margin:0}@media(max-width:700px){nav{display:none}}", html=html, viewports=(PHONE, DESKTOP))
    assert [(defect.check, defect.viewport) for defect in found.defects] == [
        ("width_gap", "501x600"),
        ("width_gap", "700x600"),
    ]
    assert found.coverage.widths == [375, 500, 501, 700, 701, 900]


def test_dark_mode_is_checked_where_the_page_has_one(use):
    html = page("<h1>Tea</h1>", "@media(prefers-color-scheme:dark){body{background:#111;color:#eee}}")
    assert found_once(use("h1{color:#123}", html=html))[:2] == ("text-unreadable", "in dark mode")
    assert checks(use("h1{color:#123}", html=html, color_scheme="light")) == []


def test_nothing_that_a_try_starts_reaches_any_site(site):
    with LocalSite("localhost") as other:
        framed = other.add("/frame", "<script>onmessage = () => fetch('/from-frame', {method: 'POST'})</script>")
        ways = """fetch('/get?add=7'); navigator.sendBeacon('/beacon'); new Image().src = '/pixel.gif?add=7';
        new WebSocket('ws://' + location.host + '/socket'); new EventSource('/events'); frames[0].postMessage(1, '*');
        fetch('/kept', {method: 'POST', keepalive: true}); window.open('/tab'); location = '/away'"""
        html = page(f'<button onclick="{ways}">Delete all</button><iframe src={framed}></iframe>')
        lab = Lab(site)
        found = lab.run("button{font-size:20px}", html=html, only_at_rest=False, analytics="allow")
        own = lab.control(html, analytics="allow")[0].url.removeprefix(site.origin)
        assert {request.path for request in (*site.requests, *other.requests)} <= {own, "/frame", "/favicon.ico"}
    assert (checks(found), len(found.coverage.controls)) == ([], 1)
    assert "held back" in found.coverage.untried[0].reason


def test_what_a_limit_leaves_untried_bars_a_pass(use, monkeypatch):
    monkeypatch.setattr(explore, "MOST_TRIES", 1)
    assert [note.kind for note in use("#more{background:#036}").review] == ["cut"]


def test_a_column_that_sticks_to_the_left_may_scroll_up(use):
    js = add("<table><tr><th>Plan</th><td>Starter</td></tr></table>", "h1", "afterend")
    assert use("th{position:sticky;left:0}", js).defects == []


def test_what_our_scrolling_moves_is_not_blamed_on_the_keyboards_focus(use):
    html = page(
        "<header><h1>Loose tea by post</h1></header><main><div><p><a href=/teas>Teas</a></p></div></main><script>"
        "onscroll = () => document.querySelector('header').style.transform = `translateY(${scrollY / 14}px)`</script>",
        "header{height:100px}h1{margin:0}main{position:relative;padding:1200px 0;background:#fff}a{color:#111}",
    )
    found = use("p{margin-top:200px}a{font-weight:700}", html=html)
    assert (found.defects, 'on keyboard focus of "Teas"' in found.coverage.states) == ([], True)
