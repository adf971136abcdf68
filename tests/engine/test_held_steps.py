"""Written steps on a shop that would really take their orders."""

import pytest

from tests.engine.lab import Lab, checks, page, said
from tests.support.site import Reply

SHOP = page(
    """<h1>Tea</h1><div id=wrap><button id=add><b>Add to cart</b></button></div>
    <form id=order method=post action=/next><input name=ref value=7><button id=pay>Place order</button></form>
    <input id=mail type=email aria-label=Email><span id=join onclick="join()">Go on</span><p id=out></p>
    <script>add.onclick = () => fetch('/basket', {method: 'POST'});
    const join = () => fetch('/api/leads', {method: 'POST', body: JSON.stringify({to: mail.value})})
      .then(() => out.innerHTML = '<b id=thanks>Thanks</b>');</script>"""
)
TINT = "h1{color:#14532d}"
PAY = [{"click": "#add b"}, {"click": "#pay"}]
JOIN = [{"type": "#mail", "text": "ann@shop.example"}, {"click": "#join"}]


@pytest.fixture
def shop(lab):
    for path in ("/basket", "/next", "/other", "/api/leads"):
        lab.server.add(path, Reply("<h1>Done</h1>"))
    lab.server.requests.clear()
    return lab


def written(shop: Lab):
    return {request.path for request in shop.server.requests if request.method == "POST"}


def test_an_order_is_held_in_both_arms_and_a_cart_is_filled(shop):
    inspection = shop.run(TINT, html=SHOP, steps=PAY)
    assert (said(inspection), written(shop)) == ([], {"/basket"})
    assert f"what follows POST {shop.server.origin}/next in step 2" in [one.what for one in inspection.coverage.untried]


@pytest.mark.parametrize(
    ("js", "says"),
    [
        ("pay.textContent = 'Onwards'; order.action = '/other'", "/other; in the control it sends POST"),
        ("pay.type = 'button'", "no longer sends POST"),
        ("pay.onclick = () => fetch('/next', {method: 'POST'})", "/next 2 times"),
    ],
)
def test_a_held_request_is_compared_and_never_sent(shop, js, says):
    inspection = shop.run(TINT, js, html=SHOP, steps=PAY)
    assert (checks(inspection), written(shop)) == (["held_request"], {"/basket"})
    assert says in inspection.defects[0].description


def test_steps_that_need_a_held_answer_end_with_a_note_until_it_is_allowed(shop):
    steps, claims = [*JOIN, {"click": "#thanks"}], [{"selector": "#thanks", "text": "Thanks"}]
    held = shop.run("#thanks{color:#14532d}", html=SHOP, steps=steps, expect=claims)
    assert (checks(held), written(shop), held.goal_confirmed) == ([], set(), False)
    assert any("list /api/leads under `allow_requests`" in note.description for note in held.review)
    assert {note.kind for note in held.review} == {"cut"}
    sent = shop.run("#thanks{color:#14532d}", html=SHOP, steps=steps, expect=claims, allow_requests=["/api/leads"])
    assert (said(sent), written(shop), sent.goal_confirmed) == ([], {"/api/leads"}, True)
