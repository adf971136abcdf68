"""What a crawl says of errors, of pages that it did not open, and of bad input."""

import random
import socket
import string
from types import SimpleNamespace

import pytest

from crawls.drivers.web.errors import Errors, Frame, frames_of
from crawls.explore import sampling
from crawls.explore.atlas import Atlas, Screen
from crawls.explore.casebook import Casebook
from crawls.explore.ports import Answer
from crawls.explore.secrets import Secrets
from tests.crawls.support import Log, crawl, page, redirect, requested
from tests.support.site import Reply
from visionqa.engine.browser.interface import Thrown

NULL = "TypeError: Cannot read properties of null"


def cause(source, line, column, url="http://shop.test/app.js", message=NULL):
    return Errors().defect(message, [Frame(url, line, column)], {url: source}, "http://shop.test/").element


def test_an_error_stays_the_same_whatever_its_message_line_and_build():
    chance, causes = random.Random(18), set()
    for _ in range(50):
        word, above = "".join(chance.choices(string.ascii_lowercase + string.digits, k=6)), chance.randrange(40)
        url = f"http://shop.test/app.{chance.getrandbits(40):010x}7.js?v={word}"
        source = "other();\n" * above + " " * above + f"throw new Error('Request 1{word} failed');"
        causes.add(cause(source, above + 1, above + 7, url, f"Error: Request {word} failed"))
    assert len(causes) == 1


def test_one_message_from_other_code_or_another_file_is_another_error():
    source = "cart.total = 1; user.name = 2;"
    assert len({cause(source, 1, 12), cause(source, 1, 27), cause(source, 1, 12, "http://shop.test/admin.js")}) == 3


def test_an_error_in_a_library_is_placed_at_the_sites_own_call():
    stack = "find (http://shop.test/vendor/dom.js:2:900)\n    at show (http://shop.test/cart.js:14:3)"
    assert frames_of(Thrown(NULL, stack), lambda _: True) == [Frame("http://shop.test/cart.js", 14, 3)]


def test_errors_are_told_apart_by_place_and_excused_only_by_their_cause(site):
    post = "fetch('/star', {method: 'POST'})"
    script = f"""<script>
    function early() {{ {post}.catch(() => {{}}); nothing.early; }}
    function late() {{ {post}.catch(() => {{}}); setTimeout(() => absent.late, 5); }}
    async function uses() {{ const reply = await {post}.catch(() => null); setTimeout(() => reply.status, 100); }}
    function old() {{
      const call = new XMLHttpRequest();
      call.open('POST', '/like');
      call.onloadend = () => JSON.parse(call.responseText);
      call.send();
    }}</script>"""
    buttons = "".join(f"<button onclick='{name}()'>{name}</button>" for name in ("early", "late", "uses", "old"))
    for name in ("cart", "help"):
        site.add(f"/{name}", page(name, "<p>Here</p>\n<script>document.querySelector('#total').remove()</script>"))
    site.add("/app", "<!doctype html><title>App</title><script src=/lost.js></script><script>start()</script>")
    links = "<a href=/cart>Cart</a> <a href=/help>Help</a> <a href=/app>App</a>"

    log = crawl(site.add("/", page("Home", links + buttons + script)))

    assert log.defects == [
        "The script /lost.js is missing: HTTP 404.",
        "Uncaught ReferenceError: absent is not defined (at /:3)",
        "Uncaught ReferenceError: nothing is not defined (at /:2)",
        f"Uncaught {NULL} (reading 'remove') (at /cart:2)",
        f"Uncaught {NULL} (reading 'remove') (at /help:2)",
    ]
    assert sum(remark.startswith("Not counted") for remark in log.remarks) == 3


def shop(site, count, **pages):
    for number in range(1, count + 1):
        site.add(f"/item/{number}", pages.get(f"item{number}", page("Item", "<p>For sale</p>")))
    rows = (f"<li><a href=/item/{n}>Item {n}</a> <a href=/item/{n}/delete>Out</a>" for n in range(1, count + 1))
    return site.add("/", page("Shop", "".join(rows)))


def test_like_pages_that_are_not_opened_are_requested_under_the_same_rules(site):
    odd = {"item20": Reply("", 404), "item21": Reply("", 404), "item30": Reply("", 500)}
    odd |= {"item40": redirect("/logout"), "item41": redirect("/private/41"), "item42": redirect("/item/1")}

    log = crawl(shop(site, 60, **odd), exclude=["/private", "/item/59"])

    assert log.defects == [
        "Dead link: /item/20 answered HTTP 404.",
        "Dead link: /item/21 answered HTTP 404.",
        "Server error: GET /item/30 answered HTTP 500.",
    ]
    assert [*map(str, log.ending.samples)] == [
        "59 pages like /item/#: 3 opened and checked; 54 only requested, of which 3 failed; 2 not checked at all."
    ]
    assert not [each.path for each in site.requests if "delete" in each.path or "visionqa" in each.path]
    assert log.stop_reason == "explored"
    assert not requested(site, "/logout") + requested(site, "/private") + requested(site, "/item/59")


def test_a_dead_address_is_explained():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        error = crawl(f"http://127.0.0.1:{unanswered.getsockname()[1]}/").ending.error

    assert "the connection was refused" in error
    assert error.endswith("Check the address, and that the app is running.")


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("target", "", "Must not be empty"),
        ("locale", "english please", "Must be a language tag, such as en-US or de"),
        ("max_steps", "many", "Must be a whole number"),
        ("max_steps", "30000", "Must be at most 20,000"),
        ("max_seconds", "0", "Must be more than 0"),
        ("username", "a\tb", "Must be one line of plain text"),
    ],
)
def test_the_form_says_in_plain_words_what_is_wrong(signed_in, field, typed, message):
    reply = signed_in.post("/crawls/new/", {"target": "shop.test", field: typed})

    assert reply.context["form"].errors == {field: [message]}


def test_requests_end_when_the_server_asks_for_a_rest_and_leave_a_gap():
    atlas, casebook, asked = Atlas(), Casebook(Log(), Secrets()), []
    atlas.linked = {f"http://shop.test/item/{number}": (Screen(1, "home", []), "Item") for number in range(500)}
    browser = SimpleNamespace(request=lambda urls: asked.extend(urls) or [Answer(429, url) for url in urls])

    sampling.request_the_rest(atlas, browser, casebook, lambda: None)

    assert (len(asked), len(casebook.gaps)) == (sampling.BATCH, 1)
    assert str(sampling.samples(atlas)[0]).endswith("500 not checked at all.")
