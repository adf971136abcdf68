"""Log lines, as text or JSON, with the id of the run that they are about and without secrets."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any
from urllib.parse import unquote
from uuid import UUID

from pythonjsonlogger.json import JsonFormatter

HIDDEN = "[hidden]"
SHORTEST_SECRET = 6  # hiding a value such as "true" would ruin every line
SECRET_SETTING = re.compile(r"^(VISIONQA|OPENAI|AWS)_.*(KEY|PASSWORD|TOKEN)$")
SECRET_CAPABILITY = re.compile(r'(?:key|password|token|secret)"\s*:\s*"([^"]+)"', re.IGNORECASE)
URL_PASSWORD = re.compile(r"(?<=://)([^\s/:@]*:)([^\s/@]+)(?=@)")
URL_QUERY = re.compile(r"""(://[^\s?"'\\]+\?)[^\s"'\\]+""")
LINK_TOKEN = re.compile(r"""(/(?:sign-in|join|reset|shared)/)[^\s"'\\]+""")

_run_id: ContextVar[str | None] = ContextVar("run_id", default=None)
_run_secrets: ContextVar[tuple[str, ...]] = ContextVar("run_secrets", default=())


@contextmanager
def about(run_id: UUID, secrets: object) -> Iterator[None]:
    """Marks what this thread logs, and hides each text within `secrets`."""
    id_token, secrets_token = _run_id.set(str(run_id)), _run_secrets.set(tuple(_texts_in(secrets)))
    try:
        yield
    finally:
        _run_id.reset(id_token)
        _run_secrets.reset(secrets_token)


def scrub(line: str) -> str:
    for secret in sorted({*_run_secrets.get(), *_settings_secrets()}, key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            line = line.replace(secret, HIDDEN)
    for pattern in (URL_PASSWORD, URL_QUERY, LINK_TOKEN):
        line = pattern.sub(rf"\1{HIDDEN}", line)
    return line


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        run_id = getattr(record, "run_id", None) or _run_id.get()
        source = f"{record.name} run={run_id}" if run_id else record.name
        return scrub(f"{self.formatTime(record)} {record.levelname} {source} {super().format(record)}")


class Json(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        fields = {"run_id": _run_id.get(), **log_data}
        # Libraries attach whole requests and task arguments.
        kept = {name: value for name, value in fields.items() if isinstance(value, str | int | float | datetime)}
        return {name: scrub(value) if isinstance(value, str) else value for name, value in kept.items()}


def _settings_secrets() -> Iterator[str]:
    for name, value in os.environ.items():
        if SECRET_SETTING.match(name):
            yield value
        elif name == "VISIONQA_APPIUM_CAPABILITIES":
            yield from SECRET_CAPABILITY.findall(value)
        elif name.endswith("_URL") and (login := URL_PASSWORD.search(value)):
            yield unquote(login[2])


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
