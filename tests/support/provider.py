"""A scripted model provider on loopback, with the habits of the real ones.

with FakeProvider() as provider:
    provider.script(verdict(), error(429), {"css": "a{}", "js": ""})
    ModelClient(provider.settings(), ledger).ask(...)     # or a subprocess with provider.env()
    provider.chats[0].text, provider.chats[0].images
"""

import base64
import json
import re
from collections import deque
from dataclasses import dataclass

from tests.support.site import LocalSite, Reply
from visionqa.engine.llm import PROVIDERS, ModelSettings

KEY = "sk-scripted-0123456789"
GEMINI_FIELDS = {"model", "messages", "response_format", "temperature", "max_completion_tokens", "reasoning_effort"}


@dataclass
class ChatRequest:
    body: dict
    headers: dict

    @property
    def parts(self):
        contents = [message["content"] for message in self.body["messages"]]
        return [p for c in contents for p in ([{"type": "text", "text": c}] if isinstance(c, str) else c)]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if part["type"] == "text")

    @property
    def images(self):
        urls = [part["image_url"]["url"] for part in self.parts if part["type"] == "image_url"]
        return [base64.b64decode(url.partition(",")[2]) for url in urls]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


@dataclass
class Said:
    """A 200 whose message is not simply the JSON that was asked for."""

    content: str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None


@dataclass
class Failure:
    status: int
    message: str
    code: str | None = None
    retry_after: float | None = None
    inside_200: bool = False
    more: dict | None = None  # further fields of the error


def error(status, message="Something went wrong", **options):
    return Failure(status, message, **{"retry_after": 0, **options})


def verdict(status="PASS", defects=(), **fields):
    """A judge's reply. A defect needs only the fields that the test cares about."""
    usual = {"type": "layout-broken", "severity": "critical", "selector": "", "viewport": "", "suggested_fix": "Undo"}
    return {
        "status": status,
        "goal_accomplished": status != "GOAL_NOT_MET",
        "defects": [{**usual, "description": "It is broken", **defect} for defect in defects],
        "reasoning": "As scripted.",
        "should_continue": status != "PASS",
        **fields,
    }


class FakeProvider(LocalSite):
    """Each request takes the next answer of the script, and then `default`.

    An answer is a dict (sent as the model's JSON), a Said, a Failure, a raw Reply, or a function from a ChatRequest to
    one of those; `never_answer` is such a function.
    """

    def __init__(self, kind="openai", default=None):
        super().__init__()
        self.kind = kind
        self.default = default or Failure(400, "The script has run out")
        self.usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        self.out_of_credit = False
        self.chats = []
        self._script = deque()
        self.base_url = self.add("/v1/chat/completions", self._complete).removesuffix("/chat/completions")
        if kind == "ollama":
            self.add("/api/chat", self._complete)

    def script(self, *answers):
        self._script.extend(answers)

    def settings(self, **values):
        usual = {"base_url": self.base_url, "api_key": KEY, "preset": self.kind, "model": PROVIDERS[self.kind].model}
        return ModelSettings(**{**usual, **values})

    def env(self):
        return {
            "VISIONQA_MODEL_BASE_URL": self.base_url,
            "VISIONQA_MODEL_API_KEY": KEY,
            "VISIONQA_MODEL_PROVIDER": self.kind,
        }

    def _complete(self, request):
        chat = ChatRequest(json.loads(request.body), request.headers)
        self.chats.append(chat)
        answer = self._objection(chat) or (self._script.popleft() if self._script else self.default)
        answer = answer(chat) if callable(answer) else answer
        if isinstance(answer, dict):
            answer = Said(json.dumps(answer))
        if isinstance(answer, Failure):
            return self._fail(answer)
        if not isinstance(answer, Said):
            return answer
        message = {"role": "assistant", "content": answer.content, "refusal": answer.refusal}
        if request.path == "/api/chat":
            counts = {"prompt_eval_count": self.usage["prompt_tokens"], "eval_count": self.usage["completion_tokens"]}
            return _json({"message": message, "done": True, "done_reason": answer.finish_reason, **counts})
        usage = self.usage and self.usage | ({"cost": 0.0042} if self.kind == "openrouter" else {})
        return _json({"choices": [{"message": message, "finish_reason": answer.finish_reason}], "usage": usage})

    def _objection(self, chat):
        key = chat.headers.get("authorization", "").removeprefix("Bearer ")
        if self.kind == "ollama":
            return None
        if key != KEY:
            if self.kind == "gemini":
                return Failure(400, "API key not valid. Please pass a valid API key.")
            return Failure(401, f"Incorrect API key provided: {key}", "invalid_api_key")
        if self.out_of_credit:
            if self.kind == "openrouter":
                return Failure(402, "Insufficient credits")
            return Failure(429, "You exceeded your current quota", "insufficient_quota")
        if self.kind == "gemini" and (unknown := chat.body.keys() - GEMINI_FIELDS):
            return Failure(400, f'Invalid JSON payload received. Unknown name "{min(unknown)}"')
        if self.kind == "openai" and re.match(r"o\d|gpt-[5-9]", chat.body["model"]):
            for name in chat.body.keys() & {"temperature", "max_tokens"}:
                return Failure(400, f"Unsupported parameter: '{name}' is not supported with this model.")
        return None if _is_strict(chat.schema) else Failure(400, "Invalid schema for response_format")

    def _fail(self, failure):
        code = failure.code if self.kind == "openai" else failure.status
        body = {"error": {"message": failure.message, "code": code, **(failure.more or {})}}
        if self.kind == "ollama":
            body = {"error": failure.message}
        headers = {} if failure.retry_after is None else {"Retry-After": failure.retry_after}
        return _json([body] if self.kind == "gemini" else body, 200 if failure.inside_200 else failure.status, headers)


def _json(body, status=200, headers=None):
    return Reply(json.dumps(body), status, {"Content-Type": "application/json", **(headers or {})})


def _is_strict(node):
    if isinstance(node, list):
        return all(map(_is_strict, node))
    if not isinstance(node, dict):
        return True
    if node.get("type") == "object":
        closed = node.get("additionalProperties") is False and set(node.get("required", ())) == set(node["properties"])
        return closed and _is_strict(list(node["properties"].values()))
    return _is_strict(list(node.values()))
