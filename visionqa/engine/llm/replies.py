"""Reads what providers answer, each in its own way."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from visionqa.engine.llm.errors import ModelError, ModelUnusable
from visionqa.engine.llm.settings import PROVIDERS, ModelSettings

Answer = TypeVar("Answer", bound=BaseModel)

_FENCED = re.compile(r"\s*```(?:json)?(.*)```\s*", re.DOTALL)
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|valid api key", re.IGNORECASE)
_NO_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|PerDay|credit balance is too low|Key limit exceeded")
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')  # Gemini's, in the error's RetryInfo
MAX_ERROR_LENGTH = 300


class Transient(ModelError):
    """Worth sending again after a wait."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unanswered(Transient):
    """The request was sent, so the provider may charge for it."""


class Rejected(ModelError):
    """The provider does not take the request as it is."""


class BadReply(ModelError):
    """Malformed, cut off or refused."""


class CutOff(BadReply):
    """The reply reached the limit on output tokens."""


@dataclass
class Response:
    status: int
    text: str
    retry_after: str = ""


class _CacheUse(BaseModel):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0
    prompt_tokens_details: _CacheUse | None = None
    cost: float | None = None  # OpenRouter says what it charged

    @property
    def output_tokens(self) -> int:
        # Gemini charges for thinking, but counts it only in the total.
        return max(self.completion_tokens, self.total_tokens - self.prompt_tokens)

    @property
    def cache_reads_and_writes(self) -> tuple[int, int]:
        use = self.prompt_tokens_details or _CacheUse()
        return use.cached_tokens or 0, use.cache_write_tokens or 0


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None
    error: dict[str, Any] | None = None


class Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: Usage | None = None
    error: dict[str, Any] | str | None = None

    @property
    def choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()

    @property
    def text(self) -> str:
        return self.choice.message.content or self.choice.message.refusal or ""

    def answer(self, schema: type[Answer], settings: ModelSettings) -> Answer:
        if error := self.error or self.choice.error:  # OpenRouter puts errors inside a 200
            code = error.get("code") if isinstance(error, dict) else None
            raise _failure(Response(code if isinstance(code, int) else 502, json.dumps({"error": error})), settings)
        if self.choice.message.refusal or self.choice.finish_reason == "content_filter":
            raise BadReply(f"The model refused to answer. {self.text[:MAX_ERROR_LENGTH]}".strip())
        if self.choice.finish_reason == "length":
            raise CutOff("The model's reply was cut off at its limit on output tokens.")
        if not self.text.strip():
            raise BadReply("The model's reply was empty.")
        return parse(self.text, schema)


def parse(text: str, schema: type[Answer]) -> Answer:
    fenced = _FENCED.fullmatch(text)
    try:
        return schema.model_validate_json(fenced[1] if fenced else text)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise BadReply(f"The model's reply was malformed: {where}{where and ': '}{problem['msg']}.") from None


def read(response: Response, settings: ModelSettings) -> Completion:
    if response.status != 200:
        raise _failure(response, settings)
    try:
        return Completion.model_validate_json(response.text)
    except ValidationError:
        raise BadReply(
            f"{settings.provider.label} did not answer with a chat completion. Check {settings.place_of('base_url')}."
        ) from None


def _failure(response: Response, settings: ModelSettings) -> ModelError:
    status, who = response.status, settings.provider.label
    said = f"{who} answered {status}: {_message(response.text).rstrip('.')}."
    key = settings.place_of("api_key")
    is_openrouter = settings.provider is PROVIDERS["openrouter"]
    # Before the others, since this error quotes the prompt, which may say anything.
    if status == 403 and ("flagged_input" in response.text or (is_openrouter and not _NO_QUOTA.search(said))):
        return ModelError(f"The provider's moderation refused this prompt. Another model may take it. {said}")
    if status == 401 or _BAD_KEY.search(response.text):
        return ModelUnusable(f"The API key was not accepted. Set {key} to a valid key. {said}")
    if status == 402 or _NO_QUOTA.search(response.text):
        return ModelUnusable(
            f"The account's quota or credit is spent. Add credit at {who}, or set {key} to another key. {said}"
        )
    if status == 403:
        return ModelUnusable(
            f"The API key may not use {settings.model}. Check {settings.place_of('api_key', 'model')}. {said}"
        )
    if status == 404:
        return ModelUnusable(
            f"The model {settings.model} was not found. Check {settings.place_of('model', 'base_url')}. {said}"
        )
    if status in (408, 409, 429) or status >= 500:
        seconds = re.fullmatch(r"(\d+(?:\.\d+)?)", response.retry_after) or _RETRY_DELAY.search(response.text)
        return Transient(said, float(seconds[1]) if seconds else None)
    return Rejected(said)


def _message(body: str) -> str:
    try:
        error = json.loads(body)
    except ValueError:
        error = body
    if isinstance(error, list) and error:  # Gemini
        error = error[0]
    for key in ("error", "message"):
        if isinstance(error, dict):
            error = error.get(key, error)
    return " ".join(str(error).split())[:MAX_ERROR_LENGTH] or "no reason given"
