"""The tools, over the Model Context Protocol on standard input and output."""

import asyncio
import base64
import threading
from collections.abc import Callable
from importlib.metadata import version
from itertools import count
from typing import Any

from django.conf import settings
from django.db import connection
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from experiments.agent import arguments, tools
from experiments.running import controls
from experiments.spec import SpecError
from visionqa.engine.errors import BrowserError
from visionqa.projects.models import Project
from visionqa.projects.sealed import UnreadableSecret
from visionqa.runs.work import DATABASE_FAULTS, RunFailed

Tool = Callable[[tools.Call], tools.Reply]
Context = ServerRequestContext[Any]

LISTED = [types.Tool.model_validate(each) for each in (arguments.DESCRIBE_PAGE, arguments.CHECK_VARIATION)]
TOOLS: dict[str, Tool] = {"describe_page": tools.describe_page, "check_variation": tools.check_variation}


async def serve(project: Project) -> None:
    slots = asyncio.Semaphore(settings.CONCURRENCY)

    async def list_tools(_context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=LISTED)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            return _refusal(f"There is no such tool. The tools are {' and '.join(TOOLS)}.")
        loop, steps, abandoned = asyncio.get_running_loop(), count(1), threading.Event()

        def progress(message: str) -> None:
            if not abandoned.is_set():
                asyncio.run_coroutine_threadsafe(context.session.report_progress(next(steps), None, message), loop)

        call = tools.Call(project, params.arguments or {}, progress, abandoned.is_set)
        try:
            async with slots:
                return await asyncio.to_thread(_answer, TOOLS[params.name], call)
        finally:
            abandoned.set()  # stops the work of a call that was cancelled, or whose client has gone

    server = Server(
        "visionqa",
        version=version("visionqa"),
        instructions=arguments.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _answer(tool: Tool, call: tools.Call) -> types.CallToolResult:
    try:
        reply = tool(call)
        controls.load_ahead()
    except SpecError as error:
        return _refusal(f"{error}\nNext: Mend these arguments, and call again.")
    except (BrowserError, RunFailed, UnreadableSecret, OSError, *DATABASE_FAULTS) as error:
        return _refusal(f"{error}\nNext: {tools.AFTER_A_FAULT}")
    finally:
        connection.close()
    content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
    for picture in reply.pictures:
        image = types.ImageContent(data=base64.b64encode(picture.data).decode(), mime_type=picture.media_type)
        content += [types.TextContent(text=picture.caption), image]
    return types.CallToolResult(content=content, structured_content=reply.data, is_error=reply.is_error)


def _refusal(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
