"""The rules by which two arms' conduct is compared, on plain data."""

import json
import random
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from visionqa.engine.browser.network import Request
from visionqa.engine.capture.tries.holding import as_sent, is_needed
from visionqa.engine.capture.tries.views import breakpoint_sides, widths_between
from visionqa.engine.measure.conduct import Conduct, Field, Sent
from visionqa.engine.measure.lapses import Pair
from visionqa.engine.measure.sending import lapse_in_sending

LEAD = {"email": "qa@example.com", "phone": "2025550123", "token": "abc"}
TYPED = [Field(key=key, name=name, value=LEAD[name], shows=True) for key, name in enumerate(["email", "phone"])]


def post(place="http://shop/leads", **fields):
    return Sent(method="POST", place=place, fields={name: one for name, one in (LEAD | fields).items() if one != "-"})


def kind_of(*sent, gone=(), code="", control=None):
    old = Conduct(sent=[control or post()], fields=TYPED)
    new = Conduct(sent=list(sent), fields=[field for field in TYPED if field.key not in gone])
    pair = SimpleNamespace(old=old, new=new, verb="submit", gone=set(gone), code=code, others=[])
    pair.is_direct, pair.is_preview, pair.instead = bool(code), False, lambda kind: Pair.instead(pair, kind)
    return (lapse := lapse_in_sending(pair)) and lapse.kind


def test_a_form_is_sent_once_to_the_same_place_with_all_that_it_had():
    assert kind_of(post()) is None
    assert kind_of(post(extra="1")) is None
    assert kind_of(post(phone="-"), gone=[1]) is None
    assert kind_of() == "dead"
    assert kind_of(post(), post()) == "twice"
    assert kind_of(post("http://shop/")) == "request"
    assert [kind_of(post(phone="-")), kind_of(post(token="")), kind_of(post(token="-"), gone=[1])] == ["request"] * 3


def test_what_the_code_writes_out_is_a_new_job_and_no_accident():
    assert kind_of(post("http://shop/v2/quotes"), code="form.action = '/v2/quotes'") == "new"
    assert [kind_of(post(token="xyz"), code="field.value = 'xyz'"), kind_of(post(token="xyz"))] == ["new", "request"]


def test_a_value_that_differs_on_each_load_need_only_be_there():
    (steady,) = Conduct(sent=[post(token="1")]).steady_with(Conduct(sent=[post(token="2")])).sent
    assert [kind_of(post(token="3"), control=steady), kind_of(post(token="-"), control=steady)] == [None, "request"]


@pytest.mark.parametrize("seed", range(20))
def test_fields_read_the_same_in_any_encoding(seed):
    chance = random.Random(seed)
    fields = {f"f{number}": "".join(chance.choices("aé&=+ 茶%", k=4)).strip() + "x" for number in range(3)}
    parts = "".join(f'--B\r\nContent-Disposition: form-data; name="{k}"\r\n\r\n{v}\r\n' for k, v in fields.items())
    requests = [
        Request(f"http://shop/a?{urlencode(fields)}"),
        Request("http://shop/a", "POST", body=urlencode(fields).encode()),
        Request("http://shop/a", "POST", body=json.dumps(fields).encode()),
        Request(
            "http://shop/a", body=f"{parts}--B--".encode(), headers={"content-type": "multipart/form-data; boundary=B"}
        ),
    ]
    assert [as_sent(request).fields for request in requests] == [fields] * 4


@pytest.mark.parametrize(
    ("kind", "path", "passes"),
    [
        ("Image", "/tea.jpg?v=3", True),
        ("Script", "/chunks/menu", True),
        ("Image", "/pixel.gif?add=7", False),
        ("Script", "/cart?callback=added", False),
        ("Image", "/orders/17/cancel", False),
        ("Fetch", "/teas.json", False),
    ],
)
def test_only_the_files_that_draw_a_state_may_load(kind, path, passes):
    assert is_needed(Request(f"http://shop{path}", kind=kind)) == passes


@pytest.mark.parametrize(
    "query",
    [
        "(max-width: 767px)",
        "(min-width:768px)",
        "(max-width: 767.98px)",
        "(width >= 48rem)",
        "(768px <= width)",
        "(width < 768px)",
    ],
)
def test_a_breakpoint_has_the_same_two_sides_however_it_is_written(query):
    assert breakpoint_sides([f"screen and {query} and (min-height: 300px)"]) == {767, 768}


def test_a_stretch_with_no_breakpoint_is_tried_halfway():
    assert widths_between([375, 768, 1280], ["(min-width: 992px)", "(min-width: 1400px)"]) == [571, 991, 992]
    assert widths_between([1280], ["(min-width: 992px)"]) == []
