import pytest

from tests.engine.lab import add

SWAP = "document.querySelector('.cards').before(document.querySelector('#order'))"


@pytest.mark.parametrize(
    ("css", "js", "kind", "description"),
    [
        ("", "document.querySelector('h1').textContent = 'Tea'", "text", '(h1): "Fresh tea, every month" → "Tea"'),
        (".hero{color:#fde68a}", "", "style", "color #ffffff → #fde68a"),
        (".price{font-size:24px}", "", "style", "and 2 more: font-size 16px → 24px"),
        (".email{width:300px}", "", "size", "→ 308x"),
        ("", add("<p>Free <b>delivery</b> today</p>", ".hero"), "added", '"Free delivery today"'),
        (".green{display:none}", "", "removed", "The block (.green) was removed"),
        ("", SWAP, "moved", "now before"),
        ("", "document.querySelector('.cta').href = '#order'", "style", "link #teas → #order"),
        ("", "document.querySelector('.cards').innerHTML += '<p>Sold out</p>'", "added", "Sold out"),
    ],
)
def test_one_edit_is_one_change(lab, css, js, kind, description):
    (change,) = lab.run(css, js).changes
    assert change.kind == kind
    assert description in change.description
    assert (change.box is None, change.before is None) == (kind == "removed", kind == "added")


def test_the_outline_names_real_elements(lab):
    outline = lab.control()[1].outline
    assert '.primary <button.button.primary> "Order now"' in outline
    assert "Help" not in outline
