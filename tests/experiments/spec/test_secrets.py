"""A secret is taken out of an experiment, put back for the browser, and hidden in what the browser says."""

from urllib.parse import quote, quote_plus, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.qa.hiding import Hider
from experiments.spec import SpecError, parse_values
from experiments.spec.secrets import filled, taken_out
from tests.web.samples import SPEC


def values(*steps):
    return parse_values(SPEC | {"steps": list(steps)}).model_dump(mode="json")


@pytest.mark.parametrize(
    ("written", "stored", "secrets"),
    [
        ("http://qa:s%40cret@host/@me", "http://qa:${PASSWORD}@host/@me", ["s@cret"]),
        ("HTTPS://qa:p@ss@host", "HTTPS://qa:${PASSWORD}@host", ["p@ss"]),
        ("http://qa:a/b#c@host/", "http://qa:${PASSWORD}@host/", ["a/b#c"]),
        ("https://abc123@host/", "https://${PASSWORD}@host/", ["abc123"]),
        ("/in?pwd=a+b&access_token=12345678#x", "/in?pwd=${PASSWORD}&access_token=${TOKEN}#x", ["a b", "12345678"]),
        ("http://host:8000/@me?passengers=2&bypass=1", None, []),
        ("http://qa:${MINE}@host/?token=${MINE}", None, []),
    ],
)
def test_an_address_is_stored_without_its_secrets(written, stored, secrets):
    public, found = taken_out(values({"goto": written}), {})
    assert (public["steps"][0]["target"], list(found.values())) == (stored or written, secrets)


def test_only_text_for_a_password_is_taken_out():
    typed = {"#passengers": "2", "#new-password": "one\n", "#a": "two", "[name=pwd]": "${PASSWORD}"}
    public, found = taken_out(values(*({"type": field, "text": text} for field, text in typed.items())), {}, {"two"})
    assert [step["text"] for step in public["steps"]] == ["2", "${PASSWORD_2}\n", "${PASSWORD_3}", "${PASSWORD}"]
    assert found == {"PASSWORD_2": "one", "PASSWORD_3": "two"}


@given(st.text('aB1 @:/#?&=%+$\\"<é', min_size=1, max_size=20))
def test_any_secret_reaches_the_browser_whole_and_comes_back_hidden(secret):
    written = values({"type": "#pw", "text": secret}, {"goto": f"http://qa:{quote(secret, safe='')}@host/"})
    public, found = taken_out(written, {})
    assert taken_out(public, found) == (public, found)
    typing, going = filled(public, found)["steps"]
    assert (typing["text"], unquote(urlsplit(going["target"]).password)) == (secret, secret)
    for spelling in (secret, quote(secret), quote_plus(secret)):
        assert Hider(found).text(f"“{spelling}”") == "“${PASSWORD}”"


def test_a_password_that_is_a_word_spoils_no_selector_or_host():
    assert (
        Hider({"A": "test"}).text('#test at //test.example, latest ("test")')
        == '#test at //test.example, latest ("${A}")'
    )


@pytest.mark.parametrize(
    "given", [{"url": "${SITE}"}, {"urls": ["https://${SITE}/a"]}, {"steps": [{"goto": "http://a:b@${SITE}"}]}]
)
def test_a_host_cannot_be_a_secret(given):
    with pytest.raises(SpecError, match="Write the host out"):
        parse_values(SPEC | given)
