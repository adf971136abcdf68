import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from pydantic import BaseModel

from tests.support.provider import KEY, FakeProvider
from visionqa.engine.llm import BudgetSpent, Prompt
from visionqa.projects import accounts, model_choice
from visionqa.runs import budget, spend
from visionqa.runs.ledger import RunLedger
from visionqa.runs.models import ModelCall, State
from visionqa.runs.work import Work


class Word(BaseModel):
    word: str


@pytest.fixture
def provider(project):
    """The project's model, chosen in the browser. It has no list price, and each call uses 1,000 and 100 tokens."""
    with FakeProvider(default={"word": "yes"}) as provider:
        empty = {"provider": "", "crawl_model": "", "remove_key": False}
        model_choice.save(project, base_url=provider.base_url, model="homemade", api_key=KEY, **empty)
        yield provider


def new_ledger(project):
    run = project.runs.create(kind="crawls", title="Shop", budget_usd=100)
    return RunLedger(Work(run.jobs.create(state=State.RUNNING, lease_until=timezone.now())), "Step")


def ask(ledger):
    return ledger.client().ask(Prompt("judge", "", "word " * 700, max_output_tokens=100), Word)


@pytest.mark.django_db(transaction=True)
def test_concurrent_runs_do_not_overshoot_the_month(project, provider):
    budget.set_price(project, "homemade", 100, 1000)  # $0.20 a call
    accounts.change_project(project, monthly_budget_usd=0.75)
    together, refusals = threading.Barrier(6), []

    def spend_all(ledger):
        together.wait()
        try:
            while True:
                ask(ledger)
        except BudgetSpent as refusal:
            refusals.append(str(refusal))
        finally:
            connection.close()

    threads = [threading.Thread(target=spend_all, args=[new_ledger(project)]) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(provider.chats), spend.this_month(project).usd) == (3, 0.6)
    assert ["monthly budget of $0.75" in refusal for refusal in refusals] == [True] * 6
    ModelCall.objects.update(created_at=timezone.now() - timedelta(days=32))
    assert ask(new_ledger(project)).word == "yes"


def test_a_budget_allows_no_call_at_an_unknown_price(project, provider):
    accounts.change_project(project, monthly_budget_usd=100)
    with pytest.raises(BudgetSpent, match="price of homemade is unknown"):
        ask(new_ledger(project))
    assert not provider.chats


def test_a_budget_waits_for_the_price_of_the_months_earlier_calls(project, provider):
    ask(new_ledger(project))
    accounts.change_project(project, monthly_budget_usd=100)
    with pytest.raises(BudgetSpent, match="price of homemade is unknown"):
        new_ledger(project).reserve("another", 0.01)


def test_a_reply_with_no_usage_counts_at_its_most(project, provider):
    provider.usage = None
    budget.set_price(project, "homemade", 100, 1000)
    accounts.change_project(project, monthly_budget_usd=0.3)
    ask(new_ledger(project))
    assert spend.this_month(project).usd is None
    with pytest.raises(BudgetSpent, match="monthly budget"):
        ask(new_ledger(project))


@pytest.mark.parametrize("says_usage", [True, False])
def test_a_runs_budget_bounds_a_model_with_no_price_by_tokens(project, provider, says_usage):
    provider.usage = provider.usage if says_usage else None
    ledger = new_ledger(project)
    project.runs.update(budget_usd=0.02)  # 4,000 tokens, and a call takes some 1,100 to 1,200
    for _ in range(3):
        ask(ledger)
    with pytest.raises(BudgetSpent, match="homemade has no price, so a dollar allows 200,000"):
        ask(ledger)
    assert (len(provider.chats), project.runs.get().cost_usd) == (3, None)


def test_the_cost_page_says_why_calls_are_refused_until_that_is_mended(signed_in, project, provider):
    def page():
        return signed_in.get("/cost/").text

    ask(new_ledger(project))
    accounts.change_project(project, monthly_budget_usd=100)
    assert ("price of homemade is unknown" in page(), "<meter" in page()) == (True, False)
    budget.set_price(project, "HOMEMADE", 1, 1)
    budget.set_price(project, "HomeMade", 100, 1000)
    assert ("refused" in page(), "<meter" in page(), project.prices.count()) == (False, True, 1)
    ask(new_ledger(project))
    assert spend.this_month(project).usd == 0.2011
    accounts.change_project(project, monthly_budget_usd=0.21)
    assert ("would not cover" in page(), "<meter" in page()) == (True, False)


def test_an_unknown_price_shows_as_unknown_until_it_is_entered(signed_in, project, provider, api_key):
    def sums(by):
        return signed_in.get(f"/api/v1/cost?by={by}", headers=api_key).json()["items"]

    ledger = new_ledger(project)
    for ledger.step in (1, 1, 2):
        ask(ledger)
    page = signed_in.get("/cost/").text
    assert ("homemade has no price" in page, "$0.00" in page) == (True, False)
    assert [(row["model"], row["cost_usd"]) for row in sums("model")] == [("homemade", None)]
    signed_in.post(f"/projects/{project.pk}/budget/", {"model": "homemade", "input": "$100", "output": "1,000.00"})
    assert project.runs.get().cost_usd == 0.6
    assert [(row["step"], row["cost_usd"]) for row in sums("iteration")] == [(1, 0.4), (2, 0.2)]
    for by in ("month", "day", "model", "experiment", "run"):
        assert [(row["input_tokens"], row["cost_usd"]) for row in sums(by)] == [(3000, 0.6)]
    assert "homemade: $0.60" in signed_in.get("/cost/").text
    assert "No model calls" in signed_in.get("/cost/?month=2001-01").text


@pytest.mark.parametrize(("typed", "saved"), [(" $12.50", 12.5), ("", None), ("0", 0), ("1,5", 7), ("nan", 7)])
def test_a_budget_is_read_as_people_type_it(signed_in, project, typed, saved):
    accounts.change_project(project, monthly_budget_usd=7)
    signed_in.post(f"/projects/{project.pk}/budget/", {"monthly_budget_usd": typed})
    project.refresh_from_db()
    assert project.monthly_budget_usd == saved
