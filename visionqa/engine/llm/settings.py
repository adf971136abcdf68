"""Which model to ask, and where."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import parse_qs, urlsplit

from pydantic import BaseModel, Field, HttpUrl, TypeAdapter, ValidationError, field_validator

from visionqa.engine.llm.errors import ModelUnusable

_PREFIX = "VISIONQA_MODEL"
VARIABLES = {
    "base_url": f"{_PREFIX}_BASE_URL",
    "api_key": f"{_PREFIX}_API_KEY",
    "preset": f"{_PREFIX}_PROVIDER",
    "timeout_seconds": f"{_PREFIX}_TIMEOUT",
    "model": _PREFIX,
}
SDK_VARIABLES = {"base_url": "OPENAI_BASE_URL", "api_key": "OPENAI_API_KEY"}  # often set for other programs
_ON_THE_PAGE = {"base_url": "the address", "api_key": "the API key", "model": "the model's name"}


class Price(BaseModel, frozen=True):
    """Dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)


@dataclass(frozen=True)
class Provider:
    label: str
    base_url: str
    model: str
    crawl_model: str
    price_list: str | None = None  # its id in genai-prices
    local: bool = False  # needs no key and costs nothing
    token_limit_field: str = "max_completion_tokens"


PROVIDERS = {
    "openai": Provider("OpenAI", "https://api.openai.com/v1", "gpt-6.1-terra", "gpt-6-luna", "openai"),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "gemini-3.8-flash",
        "gemini-3.5-flash-lite",
        "google",
    ),
    "openrouter": Provider(
        "OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-6.1-terra", "openai/gpt-6-luna", "openrouter"
    ),
    "ollama": Provider(
        "Ollama", "http://localhost:11434/v1", "qwen2.5vl", "qwen2.5vl", local=True, token_limit_field="max_tokens"
    ),
}
OPENAI = PROVIDERS["openai"]


def provider_at(base_url: str) -> Provider:
    """The preset for an address. Any other server is taken to speak as OpenAI does, and to offer its models."""
    host = urlsplit(base_url).netloc
    if host.endswith(":11434"):
        return PROVIDERS["ollama"]
    known = (provider for provider in PROVIDERS.values() if urlsplit(provider.base_url).netloc == host)
    return next(known, Provider(host.rpartition("@")[2], base_url, OPENAI.model, OPENAI.crawl_model))


def endpoint_variables(env: Mapping[str, str]) -> list[str]:
    """Those that are set, of our own variables that choose a server."""
    names = [VARIABLES["preset"], VARIABLES["base_url"], VARIABLES["api_key"]]
    return [name for name in names if env.get(name, "").strip()]


class ModelSettings(BaseModel, frozen=True, hide_input_in_errors=True, str_strip_whitespace=True):
    base_url: str = OPENAI.base_url
    api_key: str = Field("", repr=False, pattern=r"^[!-~]*$")
    model: str = Field(OPENAI.model, min_length=1)
    preset: Literal["openai", "gemini", "openrouter", "ollama"] | None = None  # default: known by its address
    price: Price | None = None  # in place of the list price
    timeout_seconds: float = Field(120, gt=0)
    is_from_page: bool = False  # an owner chose it in the browser, so messages should not name variables
    is_from_sdk: bool = False  # the key and the address are those of the openai SDK's variables

    @field_validator("base_url")
    @classmethod
    def _api_root(cls, url: str) -> str:
        TypeAdapter(HttpUrl).validate_python(url)
        parts = urlsplit(url)
        return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), fragment="").geturl()

    def address_of(self, route: str) -> str:
        parts = urlsplit(self.base_url)
        return parts._replace(path=parts.path + route).geturl()

    @property
    def is_azure(self) -> bool:
        return "api-version" in parse_qs(urlsplit(self.base_url).query)

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.preset] if self.preset else provider_at(self.base_url)

    def place_of(self, *fields: str) -> str:
        """Where a person mends these fields."""
        if self.is_from_page:
            return f"{' and '.join(_ON_THE_PAGE[field] for field in fields)} in the project's settings"
        variables = VARIABLES | SDK_VARIABLES if self.is_from_sdk else VARIABLES
        return " and ".join(variables[field] for field in fields)

    @classmethod
    def from_env(cls, *, crawl: bool = False, env: Mapping[str, str] = os.environ) -> Self | None:
        """None if no model is configured. Raises ModelUnusable for a setting that makes no sense."""
        values = {name: value.strip() for name, value in env.items() if value.strip()}
        borrowed = _borrowed_from_sdk(values)
        if not (borrowed or endpoint_variables(values)):
            return None
        variables = VARIABLES | borrowed | {"model": "VISIONQA_CRAWL_MODEL" if crawl else _PREFIX}
        given = {field: values[name] for field, name in variables.items() if name in values}
        if "preset" in given:
            given["preset"] = given["preset"].lower()
        try:
            settings = cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "it has a space or a character that no key has" if "api_key" in problem["loc"] else problem["msg"]
            raise ModelUnusable(f"{variables[str(problem['loc'][0])]} cannot be used: {cause}.") from None
        provider = settings.provider
        model = given.get("model") or provider.model
        if crawl and "model" not in given:
            # A server of one's own may have no model but the one named.
            model = provider.crawl_model if provider.price_list else values.get(_PREFIX, provider.crawl_model)
        return settings.model_copy(
            update={
                "base_url": settings.base_url if "base_url" in given else provider.base_url,
                "model": model,
                "price": _prices(values.get(f"{_PREFIX}_PRICES", "")).get(model.casefold()),
                "is_from_sdk": bool(borrowed),
            }
        )


def _borrowed_from_sdk(values: Mapping[str, str]) -> dict[str, str]:
    """Those of the SDK's variables that apply. Its key goes to its address alone, and ours never does unasked."""
    theirs = {field: name for field, name in SDK_VARIABLES.items() if name in values}
    their_address = values.get(SDK_VARIABLES["base_url"], OPENAI.base_url)
    preset, address, key = (values.get(VARIABLES[field], "") for field in ("preset", "base_url", "api_key"))
    if key and key != values.get(SDK_VARIABLES["api_key"]):
        if not (preset or address or _is_same_server(their_address, OPENAI.base_url)):
            raise ModelUnusable(
                f"{VARIABLES['api_key']} could be for OpenAI or for the server in {SDK_VARIABLES['base_url']}. "
                f"Set {VARIABLES['preset']}=openai or {VARIABLES['base_url']} to say which."
            )
        return {}
    if not address and preset.lower() in ("", "openai"):
        return theirs
    address = address or PROVIDERS.get(preset.lower(), OPENAI).base_url
    theirs.pop("base_url", None)
    return theirs if _is_same_server(address, their_address) else {}


def _is_same_server(one: str, other: str) -> bool:
    try:
        return urlsplit(one.lower())[:2] == urlsplit(other.lower())[:2]
    except ValueError:
        return False


def _prices(text: str) -> dict[str, Price]:
    prices = {}
    for entry in filter(str.strip, text.split(",")):
        model, _, dollars = entry.rpartition("=")
        try:
            if not model.strip():
                raise ValueError
            dollars_in, dollars_out = map(float, dollars.replace("$", "").split("/"))
            prices[model.strip().casefold()] = Price(input=dollars_in, output=dollars_out)
        except ValueError:
            raise ModelUnusable(
                f"{_PREFIX}_PRICES cannot be used: write {entry.strip()!r} as MODEL=INPUT/OUTPUT in dollars for a "
                "million tokens, such as my-model=0.5/2."
            ) from None
    return prices
