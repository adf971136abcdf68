"""Ollama's own chat route. Its OpenAI route cannot be given a context size, and drops in silence what does not fit."""

import base64
from typing import Any

from pydantic import BaseModel, ValidationError

from visionqa.engine.llm.errors import ModelUnusable
from visionqa.engine.llm.prompt import Prompt
from visionqa.engine.llm.replies import Completion, Response, Usage
from visionqa.engine.llm.settings import ModelSettings

DEFAULT_CONTEXT = 4096
LEAST_CONTEXT = 16384  # Ollama loads the model again for each new size, so most calls should ask for the same
ESTIMATE_MARGIN = 2  # our count of tokens is not the model's


class _Chat(BaseModel):
    message: dict[str, Any]
    done_reason: str | None = None
    prompt_eval_count: int = 0
    eval_count: int = 0


def address(settings: ModelSettings) -> str:
    return settings.address_of("/api/chat").replace("/v1/api/chat", "/api/chat")


def request(model: str, prompt: Prompt, schema: dict[str, Any]) -> dict[str, Any]:
    needed = ESTIMATE_MARGIN * prompt.tokens + prompt.max_output_tokens
    pictures = [
        {"role": "user", "content": picture.caption, "images": [base64.b64encode(picture.data).decode()]}
        for picture in prompt.pictures
    ]
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.text},
            *pictures,
        ],
        "format": schema,
        "stream": False,
        "truncate": False,
        "shift": False,
        "options": {
            "num_ctx": max(LEAST_CONTEXT, 1 << (needed - 1).bit_length()),
            "num_predict": prompt.max_output_tokens,
            "temperature": prompt.temperature,
        },
    }


def lacks_route(response: Response) -> bool:
    """As behind a gateway that passes on /v1 alone. A missing model is a 404 too, but is named."""
    return response.status in (404, 405) and "model" not in response.text


def as_completion(response: Response) -> Response:
    try:
        chat = _Chat.model_validate_json(response.text)
    except ValidationError:
        return response
    usage = Usage(prompt_tokens=chat.prompt_eval_count, completion_tokens=chat.eval_count)
    choice = {"message": chat.message, "finish_reason": chat.done_reason}
    return Response(response.status, Completion.model_validate({"choices": [choice], "usage": usage}).model_dump_json())


def require_whole(prompt: Prompt, usage: Usage | None) -> None:
    """For a reply from the OpenAI route, where only the count of tokens shows that the prompt was cut."""
    if usage and usage.prompt_tokens <= DEFAULT_CONTEXT < prompt.tokens:
        raise ModelUnusable(
            f"Ollama read only {usage.prompt_tokens:,} tokens of a prompt of about {prompt.tokens:,}. "
            f"Let VisionQA reach its /api/chat, or start it with OLLAMA_CONTEXT_LENGTH={LEAST_CONTEXT}."
        )
