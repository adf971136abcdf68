"""One HTTP request to a provider, which neither a cancel nor the time limit has to wait for."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any

from visionqa.engine import guard
from visionqa.engine.errors import Cancelled
from visionqa.engine.llm.errors import ModelUnusable
from visionqa.engine.llm.replies import Response, Transient, Unanswered
from visionqa.engine.llm.settings import ModelSettings

if TYPE_CHECKING:
    import openai

CANCEL_POLL_SECONDS = 0.25
MIN_SECRET_LENGTH = 8  # local servers take any word for a key


def post(settings: ModelSettings, url: str, request: dict[str, Any], cancelled: Callable[[], bool]) -> Response:
    """`cancelled` is polled on the caller's thread."""
    future: Future[Response] = Future()

    def work() -> None:
        try:
            future.set_result(_post(client, settings, url, request))
        except Exception as error:
            future.set_exception(error)

    with _client(settings) as client:  # closing it hangs up on a reply that is still coming
        # The SDK's time limit is for each read, which a reply that drips never reaches.
        deadline = time.monotonic() + settings.timeout_seconds
        # Not an executor: Python joins those at exit, so Ctrl-C would wait for the provider.
        threading.Thread(target=work, name="model-call", daemon=True).start()
        while not wait([future], CANCEL_POLL_SECONDS).done:
            if cancelled():
                raise Cancelled
            if time.monotonic() > deadline:
                raise Unanswered(_too_slow(settings))
    return future.result()


def _client(settings: ModelSettings) -> "openai.OpenAI":
    import openai  # slow to import

    from visionqa.engine.llm.guarded import client_for

    key = settings.api_key or "none"
    headers: dict[str, Any] = {}
    if not settings.is_from_sdk:  # the SDK takes these from the environment, whoever it is talking to
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")]
        headers = dict.fromkeys(filter(None, ["OpenAI-Organization", "OpenAI-Project", *custom]), openai.omit)
        headers["Authorization"] = f"Bearer {key}"
    if settings.is_azure:
        headers["api-key"] = key
    return openai.OpenAI(
        base_url=settings.base_url,
        api_key=key,
        default_headers=headers,
        timeout=settings.timeout_seconds,
        max_retries=0,  # its own retries would repeat a spent quota, and hide attempts from the ledger
        http_client=client_for(settings),
    )


def _post(client: "openai.OpenAI", settings: ModelSettings, url: str, request: dict[str, Any]) -> Response:
    import httpx2
    import openai

    try:
        # A redirect to another host drops `Authorization`, but would take Azure's header along.
        options: openai.RequestOptions = {"follow_redirects": not settings.is_azure}
        answer = client.post(url, body=request, cast_to=httpx2.Response, options=options)
    except openai.APIStatusError as error:
        answer = error.response
    except (openai.APIConnectionError, guard.Refused) as error:
        cause = error.__cause__ or error
        if isinstance(cause, guard.Refused):
            raise ModelUnusable(f"The model was not asked: {cause}.") from None
        if isinstance(cause, httpx2.ReadTimeout):
            raise Unanswered(_too_slow(settings)) from None
        if isinstance(cause, httpx2.ReadError | httpx2.RemoteProtocolError):
            raise Unanswered(f"{settings.provider.label} hung up before it had answered: {cause}") from None
        raise Transient(
            f"{settings.provider.label} could not be reached: {cause}. Check {settings.place_of('base_url')}."
        ) from None
    text = answer.text
    if len(settings.api_key) >= MIN_SECRET_LENGTH:  # an error may quote it
        text = text.replace(settings.api_key, "[key]")
    return Response(answer.status_code, text, answer.headers.get("retry-after", ""))


def _too_slow(settings: ModelSettings) -> str:
    return (
        f"{settings.provider.label} did not answer within {settings.timeout_seconds:g} s. "
        "VISIONQA_MODEL_TIMEOUT sets this limit."
    )
