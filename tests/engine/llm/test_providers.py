"""Where a provider differs from OpenAI, as its documentation or its source has it."""

import base64
import socket
import threading
from contextlib import suppress
from dataclasses import replace

import pytest

from tests.engine.llm.test_client import GOOD, PICTURE, PROMPT, Answer, ask, ledger, provider  # noqa: F401
from tests.support.provider import KEY, Said, error
from visionqa.engine.llm import ModelClient, ModelError, ModelSettings, ModelUnusable, prices

# ruff: noqa: F811

LONG = replace(PROMPT, text="word " * 9000)
on_ollama = pytest.mark.parametrize("provider", ["ollama"], indirect=True)


def test_the_sdks_headers_go_with_the_sdks_key_alone(provider, ledger, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "ambient-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "ambient-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: ambient-key\nauthorization: Bearer ambient-token")
    provider.default = GOOD
    ask(provider, ledger)
    assert "ambient" not in str(provider.chats[0].headers)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: ambient-key")
    settings = ModelSettings.from_env(env={"OPENAI_BASE_URL": provider.base_url, "OPENAI_API_KEY": KEY})
    ModelClient(settings, ledger).ask(PROMPT, Answer)
    assert provider.chats[1].headers["x-gateway-key"] == "ambient-key"


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azures_version_survives_and_its_key_is_where_it_looks(provider, ledger, ending):
    provider.script(GOOD)
    ask(provider, ledger, base_url=f"{provider.base_url}{ending}?api-version=2024-10-21")
    [request] = provider.requests
    assert (request.path, request.headers["api-key"]) == ("/v1/chat/completions?api-version=2024-10-21", KEY)


@pytest.mark.parametrize("provider", ["gemini"], indirect=True)
def test_geminis_own_delay_is_waited_and_its_pictures_are_reserved_for(provider, ledger, monkeypatch):
    waits = []
    monkeypatch.setattr(ModelClient, "_pause", lambda self, seconds: waits.append(seconds))
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37.5s"}]
    provider.script(error(429, retry_after=None, more={"details": details}), GOOD)
    assert (ask(provider, ledger), waits) == ("yes", [37.5])
    assert ledger.calls[1].reserved_usd > prices.cost(provider.settings(), 1120, PROMPT.max_output_tokens)


@pytest.mark.parametrize("provider", ["openrouter"], indirect=True)
def test_moderation_refuses_one_prompt_and_does_not_blame_the_key(provider, ledger):
    metadata = {"reasons": ["violence"], "flagged_input": "Knives. API key invalid"}
    provider.script(error(403, "Your input was flagged", more={"metadata": metadata}), error(403, "Key limit exceeded"))
    with pytest.raises(ModelError, match="moderation") as raised:
        ask(provider, ledger)
    assert not isinstance(raised.value, ModelUnusable)
    with pytest.raises(ModelUnusable, match="Add credit"):
        ask(provider, ledger)


def test_anthropics_spent_credit_stops_the_run(provider, ledger):
    provider.script(error(400, "Your credit balance is too low to access the Anthropic API."))
    with pytest.raises(ModelUnusable, match="Add credit"):
        ask(provider, ledger)


def test_tokens_written_to_a_cache_are_billed(provider, ledger):
    provider.script(GOOD)
    provider.usage["prompt_tokens_details"] = {"cache_write_tokens": 1000}
    ask(provider, ledger)
    assert ledger.calls[0].cost_usd == pytest.approx(0.00175)


@on_ollama
def test_ollama_is_given_room_for_the_whole_prompt_and_may_not_cut_it(provider, ledger):
    provider.script(Said('{"wo', finish_reason="length"), GOOD)
    assert ModelClient(provider.settings(), ledger).ask(LONG, Answer).word == "yes"
    body = provider.chats[1].body
    assert body["options"]["num_ctx"] > LONG.tokens + body["options"]["num_predict"] > LONG.tokens + 4000
    assert (body["truncate"], body["shift"], body["stream"], body["format"]["required"]) == (*[False] * 3, ["word"])
    assert [message["content"] for message in body["messages"]] == ["Instructions", LONG.text, "Caption"]
    assert base64.b64decode(body["messages"][2]["images"][0]) == PICTURE
    assert (ledger.calls[1].input_tokens, ledger.calls[1].output_tokens) == (1000, 100)


@on_ollama
def test_a_model_that_ollama_lacks_is_named(provider, ledger):
    provider.script(error(404, "model 'qwen2.5vl' not found"))
    with pytest.raises(ModelUnusable, match="was not found"):
        ask(provider, ledger)


@on_ollama
def test_ollama_behind_a_gateway_keeps_the_request_and_a_cut_prompt_is_an_error(provider, ledger):
    del provider.pages["/api/chat"]
    provider.default = GOOD
    assert ask(provider, ledger) == "yes"
    assert (provider.chats[0].parts[-1]["text"], provider.chats[0].body["max_tokens"]) == ("Question", 4000)
    with pytest.raises(ModelUnusable, match="read only 1,000 tokens"):
        ModelClient(provider.settings(), ledger).ask(LONG, Answer)


def test_a_reply_that_drips_is_hung_up_on_and_counts_against_the_budget(ledger):
    hung_up = threading.Event()

    def drip():
        with suppress(OSError), listener.accept()[0] as link:
            link.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n")
            while not hung_up.wait(0.01):
                link.sendall(b" ")
        hung_up.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        settings = ModelSettings(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}/v1", timeout_seconds=1)
        with pytest.raises(ModelError, match="did not answer within 1 s"):
            ModelClient(settings, ledger, back_off=()).ask(PROMPT, Answer)
        assert hung_up.wait(30)
    [call] = ledger.calls
    assert (call.cost_usd, call.counted_usd) == (None, call.reserved_usd)
