from typing import Literal

import pytest
from pydantic import BaseModel

from visionqa.engine.llm import PROVIDERS, ModelSettings, ModelUnusable, Price, prices, total_cost
from visionqa.engine.llm.schema import strict_schema


def settings(crawl=False, **env):
    return ModelSettings.from_env(crawl=crawl, env={f"VISIONQA_{name}": value for name, value in env.items()})


def test_no_key_and_no_address_means_no_model():
    assert settings(MODEL="gpt-6-luna", MODEL_API_KEY=" ") is None


def test_the_key_falls_back_and_stays_out_of_logs():
    found = ModelSettings.from_env(env={"OPENAI_API_KEY": "sk-secret\n"})
    assert (found.api_key, found.model, found.provider.label) == ("sk-secret", "gpt-6.1-terra", "OpenAI")
    assert "sk-secret" not in repr(found)


OPENAI, GEMINI, OLLAMA = (PROVIDERS[name].base_url for name in ("openai", "gemini", "ollama"))
PROXY, OTHER = "https://proxy.test/v1", "https://other.test/v1"


@pytest.mark.parametrize(
    ("their_address", "ours", "address", "key"),
    [
        ("", {"PROVIDER": "gemini"}, GEMINI, ""),
        ("", {"PROVIDER": "ollama"}, OLLAMA, ""),
        ("", {"BASE_URL": OTHER}, OTHER, ""),
        ("", {"PROVIDER": "openai", "BASE_URL": OTHER}, OTHER, ""),
        ("", {"BASE_URL": OPENAI.replace("https", "http")}, OPENAI.replace("https", "http"), ""),
        ("", {"BASE_URL": OPENAI}, OPENAI, "theirs"),
        ("", {"API_KEY": "ours"}, OPENAI, "ours"),
        (PROXY, {}, PROXY, "theirs"),
        (PROXY, {"PROVIDER": "openai"}, PROXY, "theirs"),
        (PROXY, {"API_KEY": "theirs"}, PROXY, "theirs"),
        (PROXY, {"BASE_URL": f"{PROXY}beta"}, f"{PROXY}beta", "theirs"),
        (PROXY, {"BASE_URL": OPENAI}, OPENAI, ""),
        (PROXY, {"PROVIDER": "openai", "API_KEY": "ours"}, OPENAI, "ours"),
    ],
)
def test_the_sdks_key_goes_to_the_sdks_address_alone(their_address, ours, address, key):
    env = {f"VISIONQA_MODEL_{name}": value for name, value in ours.items()}
    found = ModelSettings.from_env(env={"OPENAI_API_KEY": "theirs", "OPENAI_BASE_URL": their_address, **env})
    assert (found.base_url, found.api_key) == (address, key)


def test_a_key_that_could_be_for_either_of_two_servers_is_sent_to_neither():
    with pytest.raises(ModelUnusable, match="say which"):
        ModelSettings.from_env(env={"VISIONQA_MODEL_API_KEY": "ours", "OPENAI_BASE_URL": PROXY})


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize("crawl", [False, True])
def test_a_preset_is_found_by_name_or_address_and_has_a_price(name, crawl):
    preset = PROVIDERS[name]
    for found in (settings(crawl, MODEL_PROVIDER=name.title()), settings(crawl, MODEL_BASE_URL=preset.base_url + "/")):
        assert (found.base_url, found.model) == (preset.base_url, preset.crawl_model if crawl else preset.model)
        assert prices.cost(found, 1000, 1000) is not None


def test_crawls_on_a_server_of_ones_own_use_its_one_model():
    found = settings(
        True, MODEL_BASE_URL="http://gpu:8080/v1/chat/completions", MODEL="a/b:7b", MODEL_PRICES="c=1/1, A/B:7b=$0.5/2"
    )
    assert (found.base_url, found.model, found.price) == ("http://gpu:8080/v1", "a/b:7b", Price(input=0.5, output=2))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MODEL_BASE_URL", "localhost:11434"),
        ("MODEL_PROVIDER", "other"),
        ("MODEL_PRICES", "1/5"),
        ("MODEL_TIMEOUT", "soon"),
        ("MODEL_API_KEY", "Bearer sk-1"),
    ],
)
def test_a_senseless_setting_is_named(name, value):
    with pytest.raises(ModelUnusable, match=f"VISIONQA_{name} "):
        settings(**{"MODEL_API_KEY": "key", name: value})


def test_a_total_is_unknown_if_any_part_is():
    assert (total_cost([1, 2]), total_cost([1, None]), total_cost([])) == (3, None, 0)


def test_a_strict_schema_requires_everything_and_refers_to_nothing():
    class Inner(BaseModel):
        title: Literal["a"] = "a"

    class Outer(BaseModel):
        items: list[Inner] | None = None

    inner = {"title": {"type": "string", "enum": ["a"]}}
    closed = {"type": "object", "properties": inner, "required": ["title"], "additionalProperties": False}
    assert strict_schema(Outer)["properties"] == {
        "items": {"anyOf": [{"type": "array", "items": closed}, {"type": "null"}]}
    }
