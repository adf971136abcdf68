"""The guard in a real browser. 127.0.0.2 stands for the inside of a network."""

import json
import socket

import pytest

from crawls.explore.ports import CrawlError
from tests.crawls.support import crawl
from tests.engine.lab import DESKTOP, Lab, add, checks, page, said
from tests.support.site import Reply
from visionqa.engine import guard
from visionqa.engine.browser import engines
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.tab import open_tab
from visionqa.engine.errors import BrowserError
from visionqa.engine.inspection import capture_control
from visionqa.engine.trial import Site


def redirect(url):
    return Reply(status=302, headers={"Location": url})


def error_of(url, **options):
    with pytest.raises(BrowserError) as error:
        capture_control(Site(url=url, viewports=[DESKTOP], **options))
    return str(error.value)


def test_a_refused_page_is_an_error_however_it_is_reached(site, inside):
    port = inside.place.partition(":")[2]
    errors = [
        error_of(f"http://0x7f.2:{port}/"),
        error_of(site.add("/moved", redirect(inside.origin))),
        error_of(site.add("/script", page(f"<p>Hello<script>location = '{inside.origin}'</script>"))),
    ]
    with pytest.raises(BrowserError) as by_variation:
        Lab(site).run(js=f"location = '{inside.origin}'", html=page("<p>Hello"))
    for error in [*errors, str(by_variation.value)]:
        assert f"{inside.place} is a loopback address" in error
        assert "VISIONQA_ALLOWED_TARGETS" in error
    assert not inside.connections


def test_refused_requests_are_listed_and_are_no_defect(site, inside):
    url = inside.origin
    site.add("/moved.png", redirect(f"{url}/moved-here.png"))
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        udp.setblocking(False)
        html = page(f"""<h1>Shop</h1><iframe src={url}/frame></iframe><link rel=preconnect href={url}>
            <script>
            new WebSocket('ws://{inside.place}/socket');
            new Worker(URL.createObjectURL(new Blob(["fetch('{url}/worker').catch(() => 0)"])));
            open('{url}/popup');
            const peer = new RTCPeerConnection({{iceServers: [
                {{urls: 'stun:127.0.0.2:{udp.getsockname()[1]}'}},
                {{urls: 'turn:{inside.place}?transport=tcp', username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription();
            </script>""")
        pictures = f"<p>New</p><img src={url}/a.png width=50 height=50><img src=/moved.png width=50 height=50>"
        inspection = Lab(site).run(js=add(pictures) + f"fetch('{url}/data')", html=html)
        with pytest.raises(BlockingIOError):
            udp.recv(100)
    assert not inside.connections
    assert checks(inspection) == [], said(inspection)
    wanted = {f"{url}/{path}" for path in ("frame", "a.png", "moved-here.png", "data")}
    assert wanted | {f"ws://{inside.place}/socket"} <= set(inspection.blocked)
    assert "VISIONQA_ALLOWED_TARGETS" in inspection.cuts[0]
    assert {note.kind for note in inspection.review} == {"blocked"}


def test_crawls_and_games_are_guarded_and_say_so(site, inside):
    moved, refusal = site.add("/moved", redirect(inside.origin)), f"{inside.place} is a loopback address"
    assert refusal in crawl(moved).ending.error
    with pytest.raises(CrawlError, match=refusal):
        crawl(moved, kind="game")
    script = f"<script>fetch('{inside.origin}/data'); new WebSocket('ws://{inside.place}/')</script>"
    log = crawl(site.add("/", page(f"<h1>Shop</h1>{script}")))
    assert log.defects == []
    assert any("VISIONQA_ALLOWED_TARGETS" in remark for remark in log.remarks)
    assert not inside.connections


def test_the_real_dashboard_is_refused_to_its_own_runs_and_to_commands(install):
    install.env["VISIONQA_ALLOWED_TARGETS"] = "127.0.0.1"
    server = install.serve("--no-demo")
    run = server.api("/crawls", {"target": f"http://localhost:{server.port}/sign-in/"})["id"]
    by_command = json.loads(install.run("crawl", server.url, "--json").stdout)
    for result in (by_command, server.result(run)):
        assert "is VisionQA's own dashboard" in result["error"]


def test_an_allowed_site_that_is_down_is_told_as_without_the_guard(inside):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "the connection was refused" in error_of(f"http://shop.localhost:{closed.getsockname()[1]}/")


def test_the_gate_is_used_only_when_there_is_something_to_refuse(own_guard):
    async def has_gate():
        tab = await open_tab(BrowserOptions(), DESKTOP, ["http://127.0.0.1/"])
        await tab.close()
        return tab.gate is not None

    guard.configure(is_team=True, is_command=True)
    assert not engines.run(has_gate())
    guard.configure(is_command=False)
    assert engines.run(has_gate())
