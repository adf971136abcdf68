"""Pages over HTTP, and run events over WebSockets."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

import visionqa.celery  # noqa: F401 (names the settings, and the queue that views send work to)

pages = get_asgi_application()

# These import models, so Django has to be set up first.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402

from visionqa.runs.socket import RunSocket  # noqa: E402


async def http(scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: Any) -> None:
    """Sees a POST through if its sender goes, as on a double click. Django would do the work and drop the answer."""
    has_body = False

    async def receive_body() -> Any:
        nonlocal has_body
        if has_body:
            await asyncio.Future()  # Django cancels this once it has answered
        message = await receive()
        has_body = not message.get("more_body")
        return message

    await pages(scope, receive_body if scope["method"] == "POST" else receive, send)


sockets = [path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi())]

application = ProtocolTypeRouter(
    {"http": http, "websocket": AuthMiddlewareStack(URLRouter([*sockets, re_path("", WebsocketDenier.as_asgi())]))}
)
