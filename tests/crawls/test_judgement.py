"""The pure functions that decide what is safe, in scope and alike."""

from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawls.explore.secrets import Secrets
from visionqa.engine.controls.addresses import Scope, template
from visionqa.engine.controls.safety import address_hazard, label_hazard
from visionqa.engine.controls.writes import is_graphql_query


@pytest.mark.parametrize(
    ("label", "hazard"),
    [
        ("LOG OUT (ada)", "sign_out"),
        ("Wyloguj się", "sign_out"),
        ("로그아웃", "sign_out"),
        ("Konto löschen", "destructive"),
        ("Cancel subscription", "destructive"),
        ("Place order", "payment"),
        ("Cancel", None),
        ("Payments", None),
        ("Deleted items", None),
        ("Purchase orders", None),
        ("🗑️", "destructive"),
        ("Blog outline", None),
        ("How to remove a stain from wool", None),
    ],
)
def test_a_links_label_is_read_by_whole_words(label, hazard):
    assert label_hazard(label, link=True) == hazard


@pytest.mark.parametrize(
    ("path", "hazard"),
    [
        ("/users/sign_out", "sign_out"),
        ("/index.php?action=logout", "sign_out"),
        ("/items/3/deleteItem", "destructive"),
        ("/#/logout", "sign_out"),
        ("/orders/17/cancel", "writes"),
        ("/todos/toggle/4", "writes"),
        ("/approve.php?order_id=4", "writes"),
        ("/index.php?do=publish", "writes"),
        ("/shop?add-to-cart=12", "writes"),
        ("/plugins?x=1&_wpnonce=ab12", "writes"),
        ("/orders/17/edit", None),
        ("/archive/2024", None),
        ("/blog/2024/05/stop-motion-for-beginners", None),
        ("/tasks?status=done", None),
        ("/login?next=/logout", None),
        ("/blog/how-to-delete-a-branch", None),
    ],
)
def test_an_address_can_give_a_hazard_away(path, hazard):
    assert address_hazard(f"https://shop.test{path}") == hazard


@given(st.integers(0, 10**6), st.uuids(), st.integers(1, 20))
def test_numbers_ids_and_repeats_do_not_change_a_template(number, uuid, repeats):
    assert (
        template(f"https://shop.test/orders/{number}/items/{uuid}{'/a/b' * repeats}/?page=2") == "/orders/#/items/#/a/b"
    )


def test_scope_is_the_origin_less_what_is_excluded():
    scope = Scope("http://shop.test/", exclude=["/admin", "*?print=*"])

    assert all(url in scope for url in ("https://www.shop.test/cart", "http://shop.test/a/admin"))
    outside = (
        "http://shop.test:81/",
        "http://shop.test.example/",
        "http://shop.test/admin/x",
        "http://shop.test/a?print=1",
    )
    assert not any(url in scope for url in outside)


@given(st.text(st.characters(categories=["L", "N", "P", "Zs"], exclude_characters="{}"), min_size=9))
def test_a_secret_is_removed_however_it_is_spelt(password):
    redacted = Secrets(password=password).redact([password, quote(password), quote_plus(password)])

    assert redacted == ["{{password}}"] * 3


@pytest.mark.parametrize(
    ("body", "reads"),
    [
        (b'{"query": "{ me { mutation } }"}', True),
        (b'[{"query": "# first\\nquery A($x: ID) { a }"}]', True),
        (b'{"query": "query A { a } mutation B { b }", "operationName": "B"}', False),
        (b'[{"query": "{ a }"}, {"query": "mutation { b }"}]', False),
        (b'{"query": "DROP TABLE users"}', False),
        (b"\xff", False),
    ],
)
def test_only_graphql_that_cannot_write_counts_as_a_query(body, reads):
    assert is_graphql_query(body) is reads
