"""Which requests of a written step are held back, on plain data."""

import pytest

from visionqa.engine.controls.commitments import carries, commitment, meaning_of
from visionqa.engine.controls.forms import Form
from visionqa.engine.controls.tree import Element, Role
from visionqa.engine.geometry import Box

BOX = Box(0, 0, 10, 10)
BODIES = {"place": b'{"query": "mutation M { placeOrder { id } }"}', "read": b'{"query": "query { orders { id } }"}'}


def is_held(label, fields, request):
    """A label with `>` is a link's. A request that starts with `GO` is a GET for the next page."""
    method, path, *body = request.split()
    url, is_link = f"https://shop.example{path}", label.startswith(">")
    pressed = Element("", Role.LINK if is_link else Role.BUTTON, BOX, text=label.lstrip(">"), href=url * is_link)
    inputs = [Element("", Role.FIELD, BOX, description=name, value="x", password="Pass" in name) for name in fields]
    press = meaning_of(pressed, Form(inputs, [pressed]) if fields else None)
    sent = method.replace("GO", "GET"), url, BODIES[body[0]] if body else b""
    return bool(commitment(*sent, navigates=method == "GO", press=press, has_details=False))


@pytest.mark.parametrize(
    ("label", "fields", "sent"),
    [
        ("Place order", [], "POST /cart"),
        ("Place order", [], "GO /done?item=1"),
        ("Place order", [], "GET /api/order"),
        ("Jetzt kaufen", [], "POST /x"),
        ("Buy now", [], "GET /api/buy?id=1"),
        ("Continue", [], "POST /api/orders"),
        ("Continue", [], "POST /checkout/4711/complete"),
        ("Continue", [], "POST /graphql place"),
        ("Continue", ["Card number"], "POST /next"),
        ("Go", ["Email"], "GO /thanks?e=x"),
        ("Save", ["Street address"], "PUT /me"),
        ("Sign up", ["Email", "Password"], "POST /wp-login.php"),
        ("Change", ["Password", "New Password"], "POST /me"),
        ("Send", ["Message"], "SEND /socket"),
        ("", [], "DELETE /items/7"),
        ("", [], "GET /cart?remove_item=7"),
        ("Remove", [], "POST /cart/change"),
        (">Delete", [], "GO /items/7/delete"),
        (">Cancel order", [], "GO /orders/17/cancel"),
    ],
)
def test_what_commits_the_visitor_is_held(label, fields, sent):
    assert is_held(label, fields, sent)


@pytest.mark.parametrize(
    ("label", "fields", "sent"),
    [
        ("Add to cart", ["Name to engrave"], "POST /api/orders/current"),
        ("Buy now", [], "POST /cart/add.js"),
        ("Buy now", [], "GO /checkout?plan=pro"),
        ("Checkout", [], "GO /checkout"),
        ("Proceed to checkout", [], "POST /checkout"),
        ("Sign in", ["Email", "Password"], "POST /session"),
        ("Continue", ["Email"], "POST /u/login"),
        ("Enter", ["Password"], "POST /password"),
        ("Search", ["Name"], "GO /find?name=remove"),
        ("Apply", ["Coupon"], "POST /cart/coupon"),
        ("Next", ["Email"], "GO /checkout/shipping"),
        ("Reset filters", [], "GET /api/products?page=1"),
        ("Remove filter", [], "POST /api/search"),
        ("Pay yearly", [], "GET /prices?period=year"),
        ("More", [], "POST /graphql read"),
        ("More", [], "POST /api/orders/search"),
        (">Trash can", [], "GO /products/trash-can"),
        (">Ray-Ban Aviator", [], "GO /products/ray-ban?variant=7"),
        (">My orders", [], "GO /orders?page=2"),
    ],
)
def test_looking_around_signing_in_and_filling_a_cart_go_through(label, fields, sent):
    assert not is_held(label, fields, sent)


def test_typed_details_are_known_however_they_are_spaced():
    assert carries(["+1 (202) 555-0123"], ["2025550123"])
    assert carries(["From: ann@shop.example"], ["Ann@Shop.example"])
    assert carries(["al"], ["Al"])
    assert not carries(["all", ""], ["Al", ""])
