import socket

import pytest
from pydantic import BaseModel

from tests.support.provider import KEY, FakeProvider, Said, error
from tests.support.site import Reply
from visionqa.engine import images
from visionqa.engine.errors import Cancelled
from visionqa.engine.llm import (
    PROVIDERS,
    BudgetSpent,
    MemoryLedger,
    ModelClient,
    ModelError,
    ModelUnusable,
    Picture,
    Price,
    Prompt,
    ping,
)

PICTURE = images.encode(images.swatch("blue"))
PROMPT = Prompt("judge", "Instructions", "Question", [Picture(PICTURE, "Caption")])
GOOD = {"word": "yes"}


class Answer(BaseModel):
    word: str


@pytest.fixture
def provider(request):
    with FakeProvider(getattr(request, "param", "openai")) as provider:
        yield provider


@pytest.fixture
def ledger():
    return MemoryLedger()


def ask(provider, ledger, cancelled=None, **settings):
    return ModelClient(provider.settings(**settings), ledger, cancelled, back_off=(0, 0)).ask(PROMPT, Answer).word


@pytest.mark.parametrize(
    ("provider", "options"),
    [
        ("openai", {"max_completion_tokens": 4000, "reasoning_effort": "low"}),
        ("gemini", {"max_completion_tokens": 4000, "reasoning_effort": "low"}),
        ("openrouter", {"max_completion_tokens": 4000, "reasoning_effort": "low"}),
    ],
    indirect=["provider"],
)
def test_each_provider_is_sent_what_it_takes(provider, ledger, options):
    provider.script(GOOD)
    assert ask(provider, ledger) == "yes"
    [chat] = provider.chats
    assert {k: v for k, v in chat.body.items() if k not in ("model", "messages", "response_format")} == options
    assert (chat.text, chat.images) == ("Instructions\nQuestion\nCaption", [PICTURE])
    [call] = ledger.calls
    assert (call.prompt, call.reply, call.input_tokens, call.output_tokens) == (PROMPT, '{"word": "yes"}', 1000, 100)
    assert call.cost_usd is not None
    assert call.seconds > 0


@pytest.mark.parametrize(
    ("provider", "settings", "cost"),
    [
        ("openai", {}, pytest.approx(0.0015)),
        ("openai", {"model": "home-made"}, None),
        ("openai", {"model": "home-made", "price": Price(input=2, output=10)}, pytest.approx(0.003)),
        ("openrouter", {}, 0.0042),
        ("ollama", {}, 0),
    ],
    indirect=["provider"],
)
def test_cost(provider, ledger, settings, cost):
    provider.script(GOOD)
    ask(provider, ledger, **settings)
    assert ledger.calls[0].cost_usd == cost


def test_cached_tokens_are_cheaper_and_missing_usage_is_unknown(provider, ledger):
    provider.default = GOOD
    provider.usage["prompt_tokens_details"] = {"cached_tokens": 1000}
    ask(provider, ledger)
    provider.usage = None
    ask(provider, ledger)
    assert [call.cost_usd for call in ledger.calls] == [pytest.approx(0.00055), None]


@pytest.mark.parametrize("provider", ["openai", "gemini", "openrouter"], indirect=True)
def test_a_bad_key_is_not_retried_or_quoted(provider, ledger):
    with pytest.raises(ModelUnusable, match="VISIONQA_MODEL_API_KEY") as raised:
        ask(provider, ledger, api_key="sk-wrong-secret")
    [call] = ledger.calls
    assert "sk-wrong-secret" not in f"{raised.value} {call}"
    assert call.error


@pytest.mark.parametrize("provider", ["openai", "openrouter"], indirect=True)
def test_a_spent_quota_is_not_retried(provider, ledger):
    provider.out_of_credit = True
    with pytest.raises(ModelUnusable, match="Add credit"):
        ask(provider, ledger)
    assert len(provider.chats) == 1


def test_an_unknown_model_names_its_setting(provider, ledger):
    provider.script(error(404, "No such model"))
    with pytest.raises(ModelUnusable, match="VISIONQA_MODEL "):
        ask(provider, ledger)


@pytest.mark.parametrize("provider", ["gemini", "openrouter"], indirect=True)
def test_rate_limits_and_server_errors_are_retried(provider, ledger):
    provider.script(error(429, "Slow down"), error(502, inside_200=provider.kind == "openrouter"), GOOD)
    assert ask(provider, ledger) == "yes"
    assert [bool(call.error) for call in ledger.calls] == [True, True, False]
    assert ledger.calls[0].error.endswith("answered 429: Slow down.")


def test_retries_end(provider, ledger):
    provider.default = error(500)
    with pytest.raises(ModelError, match="answered 500"):
        ask(provider, ledger)
    assert len(provider.chats) == 3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Said("Looks fine to me"), "malformed"),
        ({"other": 1}, "malformed: word"),
        (Said('{"word": "yes"}', finish_reason="length"), "cut off"),
        (Said(refusal="I cannot"), "refused"),
        (Said(""), "empty"),
        (Reply("<html>Sign in</html>"), "chat completion"),
    ],
)
def test_a_bad_reply_gets_one_more_try(provider, ledger, reply, cause):
    provider.script(reply, reply, GOOD)
    with pytest.raises(ModelError, match=cause):
        ask(provider, ledger)
    assert len(ledger.calls) == 2


def test_a_cut_off_reply_is_paid_for_and_then_given_more_room(provider, ledger):
    provider.script(Said('{"wo', finish_reason="length"), Said('```json\n{"word": "yes"}\n```'))
    assert ask(provider, ledger) == "yes"
    assert [chat.body["max_completion_tokens"] for chat in provider.chats] == [4000, 8000]
    assert ledger.calls[0].cost_usd == pytest.approx(0.0015)


def test_a_parameter_that_a_model_turns_down_is_dropped(provider, ledger):
    provider.script(error(400, "temperature is fixed"), error(400, "Unknown field max_completion_tokens"), GOOD)
    assert ask(provider, ledger, model="new-thinker") == "yes"
    assert provider.chats[-1].body.keys() == {"model", "messages", "response_format", "max_tokens"}


def test_no_call_is_made_that_the_budget_would_not_cover(provider):
    with pytest.raises(BudgetSpent):
        ask(provider, MemoryLedger(budget_usd=0.001))
    assert not provider.chats


def test_cancel_does_not_wait_for_the_answer(provider, ledger):
    provider.script(provider.never_answer)
    with pytest.raises(Cancelled):
        ask(provider, ledger, cancelled=lambda: bool(provider.chats))
    assert [call.error for call in ledger.calls] == ["Cancelled"]
    assert (ledger.calls[0].cost_usd, ledger.calls[0].counted_usd > 0) == (None, True)


def test_cancel_does_not_wait_for_the_back_off(provider, ledger):
    provider.script(error(429, retry_after=59), GOOD)
    with pytest.raises(Cancelled):
        ask(provider, ledger, cancelled=lambda: bool(ledger.calls))
    assert len(provider.chats) == 1


def test_a_silent_or_absent_server_is_an_error(provider, ledger):
    provider.default = provider.never_answer
    with pytest.raises(ModelError, match="did not answer"):
        ask(provider, ledger, timeout_seconds=0.05)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="could not be reached"):
            ask(provider, ledger, base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")


def test_ping_tries_an_image_and_a_schema(provider):
    provider.script({"colour": "red"}, error(400, "This model takes no images"))
    assert ping(provider.settings()).model == PROVIDERS["openai"].model
    assert provider.chats[0].images
    assert provider.chats[0].headers["authorization"] == f"Bearer {KEY}"
    with pytest.raises(ModelError, match="must take images"):
        ping(provider.settings())
