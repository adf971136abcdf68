"""`visionqa mcp`, through the SDK's own client."""

import asyncio
import base64
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from experiments.agent import arguments
from experiments.spec import SpecError
from tests.gate.test_server import PAGE
from tests.support.command import PROGRAM, wait_for
from tests.support.provider import FakeProvider
from visionqa.engine import images


def connect(install):
    return Client(StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=install.env))


def rows(install, query):
    with closing(sqlite3.connect(Path(install.env["VISIONQA_DATA_DIR"], "visionqa.sqlite3"))) as database:
        return database.execute(query).fetchall()


def pictures(reply):
    return [images.decode(base64.b64decode(part.data)) for part in reply.content if part.type == "image"]


def test_an_agent_outlines_checks_and_repairs_with_no_model(install, site):
    page = {"url": site.add("/", PAGE), "viewports": ["phone"], "third_party": "block"}
    asked = page | {"request": "Make the headline green"}
    progress = []

    async def note(_done, _total, message):
        progress.append(message)

    async def session():
        async with connect(install) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["describe_page", "check_variation"]
            described = await client.call_tool("describe_page", page)
            assert '<h1> "Teapots"' in described.content[0].text
            assert [picture.width for picture in pictures(described)] == [375]

            pale = await client.call_tool("check_variation", asked | {"css": "h1 { color: #f0fdf4 }"}, None, note)
            assert (pale.is_error, pale.structured_content["status"]) == (False, "CRITICAL_DEFECT")
            assert pale.structured_content["defects"][0]["type"] == "text-unreadable"
            assert "Next: Mend each defect" in pale.content[0].text
            assert len(pale.content[0].text) < 1500
            assert "Captured the page" in progress

            green = {"css": "h1 { color: #14532d }", "expect": [{"selector": "h1", "style": {"color": "#14532d"}}]}
            passed = await client.call_tool("check_variation", asked | green)
            assert passed.structured_content["status"] == "PASS"
            colours = {colour for _, colour in pictures(passed)[-1].getcolors(1 << 24)}
            assert {(0, 0, 0), (0x14, 0x53, 0x2D)} <= colours

            stuck = {"url": site.add("/stuck", site.never_answer)}
            call = asyncio.create_task(client.call_tool("check_variation", asked | green | stuck))
            await asyncio.to_thread(wait_for, lambda: site.requests[-1].path == "/stuck")
            call.cancel()
            await asyncio.to_thread(wait_for, lambda: ("cancelled",) in rows(install, "SELECT state FROM runs_run"))

    with FakeProvider() as provider:
        install.env |= provider.env()
        asyncio.run(session())
    assert not rows(install, "SELECT id FROM runs_modelcall UNION SELECT id FROM defects_trackeddefect")
    assert not rows(install, "SELECT id FROM experiments_experiment WHERE draft = ''")


def test_on_a_team_server_an_agent_is_refused_private_addresses(install, site):
    # Nothing is queued, so the broker is never called.
    install.env["REDIS_URL"] = site.origin.replace("http", "redis")
    page = {"url": site.add("/", PAGE), "viewports": ["phone"]}

    async def session():
        async with connect(install) as client:
            code = {"request": "Recolour", "css": "h1 { color: red }"}
            return [
                await client.call_tool("describe_page", page),
                await client.call_tool("check_variation", page | code),
            ]

    for reply in asyncio.run(session()):
        assert reply.is_error
        assert "VISIONQA_ALLOWED_TARGETS" in reply.content[0].text
    assert not site.requests


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"url": "file:///tmp/page.html"}, "^url: "),
        ({"css": ""}, "no code to check"),
        ({"css": "a" * 200_001}, "^css: is longer than the limit"),
        ({"css_file": "a.css"}, "^css_file: works only in a file"),
        ({"expect": [{"selector": "h1"}]}, r"^expect\[0\]: says nothing to check"),
        ({"viewport": "phone"}, "Did you mean viewports"),
        ({"variations": []}, "one in each call"),
        ({"variation": "B"}, "must be an object"),
    ],
)
def test_bad_arguments_are_named_as_the_agent_wrote_them(given, message):
    with pytest.raises(SpecError, match=message):
        arguments.variation({"url": "https://shop.example/", "request": "Tint", "css": "a { color: red }"} | given)
