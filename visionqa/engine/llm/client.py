"""Asks a model one question, with retries, and accounts for every attempt."""

import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from pydantic import BaseModel

from visionqa.engine.errors import Cancelled
from visionqa.engine.images import encode, swatch
from visionqa.engine.llm import ollama, prices, replies, transport
from visionqa.engine.llm.errors import BudgetSpent, ModelError
from visionqa.engine.llm.ledger import TOKENS_PER_DOLLAR, Call, Ledger, MemoryLedger
from visionqa.engine.llm.prompt import Picture, Prompt
from visionqa.engine.llm.replies import Answer, BadReply, CutOff, Rejected, Response, Transient, Unanswered
from visionqa.engine.llm.schema import schema_tokens, strict_schema
from visionqa.engine.llm.settings import PROVIDERS, ModelSettings

BACK_OFF_SECONDS = (1.0, 3.0, 9.0)
MAX_RETRY_AFTER_SECONDS = 60
MAX_KEPT_ERROR_BODY = 4000
_REASONING_MODEL = re.compile(r"(^|/)(o\d|gpt-([5-9]|[1-9]\d(?!-turbo))|gemini-(2\.5|[3-9]))")


class Model(Protocol):
    def ask(self, prompt: Prompt, schema: type[Answer]) -> Answer:
        """Raises ModelError (ModelUnusable is one), BudgetSpent or Cancelled."""


class ModelClient:
    def __init__(
        self,
        settings: ModelSettings,
        ledger: Ledger,
        cancelled: Callable[[], bool] | None = None,
        back_off: Sequence[float] = BACK_OFF_SECONDS,
    ) -> None:
        self._settings = settings
        self._ledger = ledger
        self._cancelled = cancelled or (lambda: False)
        self._back_off = back_off
        self._refused: set[str] = set()  # optional parameters that this model has turned down
        self._is_ollama = settings.provider is PROVIDERS["ollama"]
        self._has_own_route = self._is_ollama

    def ask(self, prompt: Prompt, schema: type[Answer]) -> Answer:
        if saved := self._ledger.recall(prompt):
            return replies.parse(saved, schema)
        waits = list(self._back_off)
        second_try = False
        while True:
            options = self._options(prompt)
            try:
                return self._attempt(prompt, options, schema)
            except Transient as error:
                if not waits or (error.retry_after or 0) > MAX_RETRY_AFTER_SECONDS:
                    raise
                usual = waits.pop(0) * random.uniform(0.75, 1.25)
                self._pause(usual if error.retry_after is None else error.retry_after)
            except Rejected as error:
                named = {option for option in options if option in str(error)} - self._refused
                if not named:
                    raise
                self._refused |= named
            except BadReply as error:
                if second_try:
                    raise
                second_try = True
                if isinstance(error, CutOff):
                    prompt = replace(prompt, max_output_tokens=2 * prompt.max_output_tokens)

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        limit = self._settings.provider.token_limit_field
        if limit in self._refused:
            limit = "max_tokens" if limit == "max_completion_tokens" else "max_completion_tokens"
        reasons = _REASONING_MODEL.search(self._settings.model)
        name, value = ("reasoning_effort", "low") if reasons else ("temperature", prompt.temperature)
        return {limit: prompt.max_output_tokens} | ({} if name in self._refused else {name: value})

    def _attempt(self, prompt: Prompt, options: dict[str, Any], schema: type[Answer]) -> Answer:
        if self._cancelled():
            raise Cancelled
        call = self._reserve(prompt, schema)
        started = time.monotonic()
        try:
            response = self._send(prompt, options, schema)
            call.reply = response.text[:MAX_KEPT_ERROR_BODY]
            completion = replies.read(response, self._settings)
            call.reply = completion.text or call.reply
            self._charge(call, completion)
            if self._is_ollama and not self._has_own_route:
                ollama.require_whole(prompt, completion.usage)
            return completion.answer(schema, self._settings)
        except BaseException as error:
            call.error = str(error) or type(error).__name__
            if isinstance(error, Unanswered) or not isinstance(error, ModelError):  # such as a cancel
                self._charge_unknown(call)
            raise
        finally:
            call.seconds = time.monotonic() - started
            self._ledger.record(call)

    def _reserve(self, prompt: Prompt, schema: type[BaseModel]) -> Call:
        model = self._settings.model
        tokens = (prompt.tokens_for(model) + schema_tokens(schema), prompt.max_output_tokens)
        most = prices.most(self._settings, *tokens)
        call = Call(prompt, model, reserved_usd=sum(tokens) / TOKENS_PER_DOLLAR if most is None else most)
        if self._ledger.reserve(model, call.reserved_usd, is_priced=most is not None):
            return call
        size = f"up to ${call.reserved_usd:.3f}"
        if most is None:
            size = f"up to {sum(tokens):,} tokens; {model} has no price, so a dollar allows {TOKENS_PER_DOLLAR:,}"
        raise BudgetSpent(
            f"What is left of the run's budget would not cover a {prompt.purpose} call ({size}). "
            "Raise its budget_usd to go on."
        )

    def _send(self, prompt: Prompt, options: dict[str, Any], schema: type[BaseModel]) -> Response:
        settings = self._settings
        if self._has_own_route:
            request = ollama.request(settings.model, prompt, strict_schema(schema))
            response = transport.post(settings, ollama.address(settings), request, self._cancelled)
            if not ollama.lacks_route(response):
                return ollama.as_completion(response)
            self._has_own_route = False
        shape = {"name": schema.__name__.strip("_"), "strict": True, "schema": strict_schema(schema)}
        request = {
            "model": settings.model,
            "messages": prompt.messages(text_last=self._is_ollama),  # Ollama drops the earliest parts first
            "response_format": {"type": "json_schema", "json_schema": shape},
            **options,
        }
        return transport.post(settings, settings.address_of("/chat/completions"), request, self._cancelled)

    def _charge(self, call: Call, completion: replies.Completion) -> None:
        if (usage := completion.usage) and (usage.prompt_tokens or usage.cost is not None):
            tokens = call.input_tokens, call.output_tokens = usage.prompt_tokens, usage.output_tokens
            call.cost_usd = usage.cost
            if usage.cost is None:
                call.cost_usd = prices.cost(self._settings, *tokens, *usage.cache_reads_and_writes)
        elif completion.choices and not completion.choice.error:
            self._charge_unknown(call)

    @staticmethod
    def _charge_unknown(call: Call) -> None:
        if call.reserved_usd:  # otherwise the model is free
            call.cost_usd = None

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if self._cancelled():
                raise Cancelled
            time.sleep(min(left, transport.CANCEL_POLL_SECONDS))


class _Pong(BaseModel):
    colour: str


def ping(settings: ModelSettings) -> Call:
    """Try the key, the model, an image and a schema in one small call. Raises ModelError, saying what to mend."""
    ledger = MemoryLedger()
    picture = Picture(encode(swatch("red")))
    prompt = Prompt("ping", "Answer in JSON, in one word.", "What colour is this?", [picture], max_output_tokens=500)
    try:
        ModelClient(settings, ledger, back_off=()).ask(prompt, _Pong)
    except Rejected as error:
        raise ModelError(f"{error} The model must take images and a JSON schema.") from None
    return ledger.calls[-1]
