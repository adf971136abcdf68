"""What a check promises of the site and the network holds in Firefox and WebKit too."""

import asyncio
import ssl
from contextlib import asynccontextmanager

import pytest
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, Request, TextMessage

from tests.engine.lab import DESKTOP, page
from tests.support.site import LocalSite, Reply
from visionqa.engine import guard
from visionqa.engine.browser import engines, gate
from visionqa.engine.browser.chromium.launching import FLAGS, find_binary
from visionqa.engine.browser.options import Access, BrowserOptions
from visionqa.engine.browser.portable import PortableEngine, builds
from visionqa.engine.browser.proxy import listening, upstream
from visionqa.engine.browser.tab import open_tab
from visionqa.engine.capture.tries.holding import Holder
from visionqa.engine.errors import Declined

WORKER = "onmessage = ({data}) => fetch(data, {method: 'POST'}).catch(() => {}).then(() => postMessage(0))"
SERVICE_WORKER = (
    "onmessage = (e) => fetch(e.data, {method: 'POST'}).catch(() => {}).then(() => e.source.postMessage(0))"
)
WAYS_TO_WRITE = page(
    """<form method=post action=/form><input name=a value=1><button id=form>Send</button></form>
    <form method=post action=/new-tab target=_blank><button id=tab>Send</button></form>
    <iframe name=frame></iframe><form method=post action=/framed target=frame><button id=framed>Send</button></form>
    <a id=link href=/link>Go</a>
    <script>
    const answered = (to, hearer, data) => new Promise((done) => { hearer.onmessage = done; to.postMessage(data) })
    async function start(address) {
      window.socket = new WebSocket(address)
      await new Promise((open) => socket.onopen = open)
      await new Promise((echoed) => { socket.onmessage = echoed; socket.send('hello') })
      window.worker = new Worker('/worker.js')
      await answered(worker, worker, '/before')
      navigator.serviceWorker.register('/service.js')
      window.service = (await navigator.serviceWorker.ready).active
    }
    async function writeAll(elsewhere) {
      socket.send('order')
      navigator.sendBeacon('/beacon', 'x')
      const request = new XMLHttpRequest()
      request.open('PUT', '/xhr')
      await new Promise((done) => { request.onloadend = done; request.send('x') })
      await fetch(elsewhere, {method: 'DELETE'}).catch(() => {})
      await answered(worker, worker, '/worker')
      await answered(service, navigator.serviceWorker, '/service')
      return fetch('/fetch', {method: 'POST', body: 'x'}).then(() => 'sent', () => 'failed')
    }
    addEventListener('pagehide', () => navigator.sendBeacon('/parting', 'x'))
    </script>"""
)


@pytest.fixture(params=["firefox", "webkit", "build"])
def browser(request, monkeypatch):
    """Playwright's own builds cannot be had everywhere, so their driver is tried with the Chromium that is here."""
    if request.param != "build":
        yield request.param
        return
    engine = PortableEngine("firefox", engines._current().loop)

    async def launch(*, dark):
        dead_end = int((await engine._nowhere()).rpartition(":")[2])
        return await builds.launch("chromium", dead_end, dark=dark, executable_path=find_binary(), args=FLAGS)

    engine._launch = launch
    monkeypatch.setitem(engines._current().engines, "firefox", engine)
    yield "firefox"
    engines.run(engine.close())


@asynccontextmanager
async def visiting(browser, url, **options):
    tab = await open_tab(BrowserOptions(**options), DESKTOP, [url], browser=browser)
    try:
        await tab.page.open(url, 30)
        await tab.page.wait_until("load", 30)
        yield tab
    finally:
        await tab.close()


@asynccontextmanager
async def echoing(heard):
    async def serve(reader, writer):
        connection = WSConnection(ConnectionType.SERVER)
        while data := await reader.read(4096):
            connection.receive_data(data)
            for event in connection.events():
                if isinstance(event, Request):
                    writer.write(connection.send(AcceptConnection()))
                elif isinstance(event, TextMessage):
                    heard.append(event.data)
                    writer.write(connection.send(event))
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/socket"


def test_no_way_of_writing_reaches_the_site_while_requests_are_held(browser, site):
    url, heard, holder = site.add("/", WAYS_TO_WRITE), [], Holder()
    site.pages |= {"/worker.js": WORKER, "/service.js": SERVICE_WORKER}

    async def visit(other):
        async with echoing(heard) as address, visiting(browser, url) as tab:
            await tab.page.evaluate(f"start('{address}')", 30)
            assert [request.path for request in site.requests if request.method == "POST"] == ["/before"]
            site.requests.clear()
            tab.page.listeners.append(holder)
            tab.interceptor.rules.append(holder.rule)
            assert await tab.page.evaluate(f"writeAll('{other.origin}/elsewhere')", 30) == "failed"
            for button in ("#framed", "#form", "#link", "#tab"):
                holder.forget()
                await tab.page.find(button, 5).click()
                if button != "#framed":
                    await holder.departure()
            assert await tab.page.evaluate("location.href", 30) == url

    with LocalSite() as other:
        engines.run(visit(other))
    held = {request.url.rpartition("/")[2]: request for request in holder.ever_held}
    assert set(held) >= {"socket", "beacon", "xhr", "elsewhere", "worker", "service", "fetch", "framed", "link"}
    assert (held["form"].navigates, held["form"].body, held["new-tab"].opens_tab) == (True, b"a=1", True)
    assert (held["beacon"].kind, held["elsewhere"].method, held["framed"].navigates) == ("Ping", "DELETE", False)
    assert ([one.path for one in site.requests if one.path != "/service.js"], other.requests, heard) == (
        [],
        [],
        ["hello"],
    )


def test_credentials_stay_with_their_site_and_the_guard_sees_every_address(browser, site, monkeypatch):
    access = Access(username="ann", password="secret", headers={"X-Key": "k"}, cookies={"sid": "1"})

    async def visit(other, inner):
        url = site.add("/", page(f"<img src=/out><img src=/in><iframe src={inner.origin}></iframe>"))
        async with visiting(browser, url, access=access) as tab:
            socket = f"new WebSocket('{inner.origin.replace('http', 'ws')}')"
            await tab.page.evaluate(f"new Promise((done) => {socket}.onclose = () => done())", 30)
            await tab.page.evaluate(f"fetch('{other.origin}/unasked', {{method: 'DELETE'}}).catch(() => {{}})", 30)
            with pytest.raises(Declined):
                await tab.page.open(f"{site.origin}/in", 30)
            return tab.refusal(tab.lost_page)

    with LocalSite("127.0.0.2") as other, LocalSite() as inner:
        site.add("/out", Reply(status=302, headers={"Location": f"{other.origin}/picture"}))
        site.add("/in", Reply(status=302, headers={"Location": f"{inner.origin}/admin"}))
        allowed = tuple(guard.install.target_of(one.origin) for one in (site, other))
        monkeypatch.setattr(guard, "for_runs", lambda: guard.Policy(is_team=True, allowed=allowed))
        assert "which a team server refuses" in engines.run(visit(other, inner))
    secrets = {"authorization": "Basic YW5uOnNlY3JldA==", "x-key": "k", "cookie": "sid=1"}
    assert all(secrets.items() <= request.headers.items() for request in site.requests)
    assert [(one.method, one.path) for one in other.requests] == [("GET", "/picture"), ("OPTIONS", "/unasked")]
    assert not any(secrets.keys() & request.headers.keys() for request in other.requests)
    assert inner.requests == []


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_named_site_is_read_over_http_and_over_https_if_its_certificate_is_trusted(name, site, monkeypatch):
    async def dial(policy, host, port):
        server = secure if port == 443 else site
        return await asyncio.open_connection("127.0.0.1", int(server.origin.rpartition(":")[2]))

    async def kinds(url):
        async with visiting(name, url) as tab:
            await tab.page.evaluate("fetch('/data').then(() => {})", 30)
            return {exchange.url.removeprefix(url): exchange.kind for exchange in tab.traffic.exchanges}

    secure = LocalSite()
    secure._server.socket = listening._tls().wrap_socket(secure._server.socket, server_side=True)
    monkeypatch.setattr(gate, "dial", dial)
    site.add("/", page("<link rel=stylesheet href=/look><img src=/photo><script src=/app.js></script>"))
    secure.pages = site.pages
    wanted = {"": "Document", "look": "Stylesheet", "photo": "Image", "app.js": "Script", "data": "Fetch"}
    with secure:
        assert engines.run(kinds("http://shop.test/")) == wanted
        with pytest.raises(Declined, match="ERR_CERT"):
            engines.run(kinds("https://shop.test/"))
        assert secure.requests == []
        monkeypatch.setattr(upstream, "_trust", ssl._create_unverified_context)
        assert engines.run(kinds("https://shop.test/")) == wanted
