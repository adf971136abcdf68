"""Claims, a variation's own steps and suggested claims, on briefs such as an agency gets."""

from tests.engine.lab import DESKTOP, PHONE, add, page, said
from visionqa.engine.inspection import inspect_variation
from visionqa.engine.trial import Code, Treatment

BUTTON = "button{font:inherit;padding:10px 16px;border:0;background:#14532d;color:#fff}main{padding:16px}"
PRODUCT = page(
    "<main><h1>Teapot</h1><button id=add>Add to cart</button><p style='height:1500px'>Holds a litre.</p></main>"
    "<script>dataLayer = []; add.onclick = () => dataLayer.push({event: 'add_to_cart'})</script>",
    BUTTON,
)
PRICING = page(
    "<main><h1>Plans</h1><div class=plans>"
    + "".join(
        f"<div class='plan {name.lower()}'><h2>{name}</h2><a href=/{name.lower()}>Choose</a></div>"
        for name in ("Starter", "Pro", "Enterprise")
    )
    + "</div><ul><li>Monthly</li><li>No refunds</li><li>Cancel any time</li></ul></main>",
    BUTTON + ".plans{display:flex;gap:16px}.plan{flex:1;padding:16px;border:1px solid #888}a{color:#14532d}",
)
LEAD = page(
    "<main><h1>Talk to us</h1><form><p><label>Topic <input name=topic></label></p>"
    "<p class=extra><label>Size <input name=size></label></p><button>Next</button></form></main><script>dataLayer = [];"
    "document.forms[0].onsubmit = e => { e.preventDefault(); dataLayer.push({event: 'generate_lead'}) }</script>",
    BUTTON,
)


def run(lab, html, css="", js="", *, viewports=(DESKTOP,), shared=(), **treatment):
    site, control = lab.control(html, viewports, **({"steps": list(shared)} if shared else {}))
    return inspect_variation(site, control, Treatment(code=Code(css=css, js=js), **treatment), only_at_rest=True)


def verdict(inspection):
    return said(inspection), inspection.goal_confirmed


def sticky_bar(lab):
    css = (
        ".bar{display:none}@media(max-width:600px){body{padding-bottom:70px}"
        ".bar{display:block;position:fixed;inset:auto 0 0;padding:8px;background:#fff}}"
    )
    js = add("<div class=bar><button>Add</button></div>") + (
        "document.querySelector('.bar button').onclick = () => "
        "(window.optimizely ||= []).push({type: 'event', eventName: 'bar_click'})"
    )
    expect = [
        {"selector": ".bar", "visible": True, "viewports": ["phone"]},
        {"selector": ".bar", "visible": False, "viewports": ["desktop"]},
        {"selector": ".bar", "in_view": True, "checkpoint": "Scrolled"},
        {"selector": "#add", "in_view": False, "checkpoint": "Scrolled"},
        {"event": "bar_click", "times": 1},
    ]
    steps = [{"scroll": "800"}, {"checkpoint": "Scrolled"}, {"click": ".bar button"}]
    return run(lab, PRODUCT, css, js, viewports=(PHONE, DESKTOP), expect=expect, steps=steps)


def test_a_bar_for_phones_passes_and_its_goal_is_counted(lab):
    inspection = sticky_bar(lab)
    assert verdict(inspection) == ([], True)
    counts = [(one.event, one.viewport, one.control, one.variation) for one in inspection.events]
    assert counts == [("bar_click", "375x600", 0, 1), ("bar_click", "900x600", 0, 0)]


def test_order_goes_by_position_and_counts_and_attributes_are_measured(lab):
    css = ".enterprise{order:-2}.pro{order:-1}.pro h2{margin-top:80px}"
    right = [
        {"selector": ".plan h2", "order": ["Enterprise", "Pro", "Starter"]},
        {"selector": ".plan", "count": 3},
        {"selector": ".pro a", "attribute": {"href": "/pro"}},
    ]
    wrong = [
        {"selector": ".plan h2", "order": ["Starter", "Pro", "Enterprise"]},
        {"selector": ".plan", "count": 2},
        {"selector": ".pro a", "attribute": {"href": "/signup"}},
    ]
    defects = run(lab, PRICING, css, expect=right + wrong).defects
    assert [defect.description for defect in defects if defect.check == "claims"] == [
        ".plan h2 is seen in the order Enterprise, Pro, Starter; `expect` requires Starter, Pro, Enterprise.",
        ".plan matches 3 visible elements; `expect` requires 2.",
        '.pro a has href="/pro"; `expect` requires href="/signup".',
    ]


def test_a_shared_step_is_skipped_only_where_a_claim_says_that_its_element_is_gone(lab):
    shared = [{"type": "[name=size]", "text": "9"}, {"type": "[name=topic]", "text": "Tea"}, {"press": "enter"}]
    js, sent = "document.querySelector('.extra')?.remove()", {"event": "generate_lead", "times": 1}
    gone = {"selector": ".extra", "visible": False}
    assert verdict(run(lab, LEAD, js=js, shared=shared, expect=[gone, sent])) == ([], True)
    assert "failed_step" in [one.check for one in run(lab, LEAD, js=js, shared=shared, expect=[sent]).defects]


def test_the_suggested_claims_pass_the_code_and_list_its_removals(lab):
    css = ".enterprise{order:-1}h1{color:#7c2d12}.plan h2{font-size:20px}@media(min-width:600px){.note{display:none}}"
    js = add("<p class=note>Free for a month</p>", "h1", "afterend") + (
        "[...document.querySelectorAll('li')].find(one => one.textContent == 'No refunds')?.remove()"
    )
    html, both = PRICING.replace("display:flex", "display:flex;flex-wrap:wrap"), (PHONE, DESKTOP)
    first = run(lab, html, css, js, viewports=both)
    for claim in (
        {"selector": "h1", "style": {"color": "#7c2d12"}},
        {"selector": ".plan h2", "style": {"font-size": "20px"}},
        {"selector": ".plans > .plan", "order": ["Enterprise", "Starter", "Pro"]},
        {"selector": ".note", "visible": False, "viewports": ["900x600"]},
    ):
        assert claim in first.suggested_expect
    assert ['"No refunds"' in removal.description for removal in first.suggested_removals] == [True]
    assert verdict(run(lab, html, css, js, viewports=both, expect=first.suggested_expect)) == ([], True)


def test_no_claim_is_suggested_for_what_a_selector_reaches_by_accident(lab):
    html = page("<nav><a class=go href=/>Home</a></nav><main><a class=go href=/buy>Buy</a></main>", "a{color:#111}")
    inspection = run(lab, html, ".go{color:#7c2d12}")
    assert inspection.suggested_expect == [{"selector": "main .go", "style": {"color": "#7c2d12"}}]
