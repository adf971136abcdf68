"""The demo's promise, in a real browser."""

import pytest

from experiments.demo import demo_experiment, serve_shop
from experiments.qa.browser_page import browser_page
from experiments.qa.loop import check_variation
from tests.experiments.qa.fakes import Store
from tests.support.provider import FakeProvider, verdict
from visionqa.engine.inspection import capture_control
from visionqa.engine.llm import MemoryLedger, ModelClient


@pytest.fixture(scope="module")
def demo():
    with serve_shop() as shop:
        spec = demo_experiment(shop.url)
        site = spec.site().model_copy(update={"viewports": spec.viewports[:1]})
        yield spec.variations, browser_page(site, capture_control(site))


def test_it_shows_a_pass_a_repair_and_a_missed_goal_with_no_model(demo):
    variations, page = demo
    outcomes = [check_variation(variation, page, None, Store()) for variation in variations]
    assert [(outcome.submitted_status, outcome.status) for outcome in outcomes] == [
        ("PASS", "PASS"),
        ("CRITICAL_DEFECT", "PASS"),
        ("GOAL_NOT_MET", "GOAL_NOT_MET"),
    ]


def test_a_model_mends_the_missed_goal(demo):
    variations, page = demo
    with FakeProvider() as provider:
        provider.script(verdict(), {"css": ".product .price { color: #15803d }", "js": ""}, verdict())
        outcome = check_variation(variations[2], page, ModelClient(provider.settings(), MemoryLedger()), Store())
    _, fixer, judge = provider.chats
    assert (outcome.status, outcome.best.author) == ("PASS", "fixer")
    assert "`expect` requires" in fixer.text
    assert "#15803d" in judge.text
    assert judge.images


def test_a_taken_port_does_not_stop_the_shop():
    with serve_shop() as first, serve_shop(int(first.url.split(":")[2].strip("/"))) as second:
        assert first.url != second.url
