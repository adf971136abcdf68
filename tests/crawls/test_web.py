"""Crawls of small web apps in a real browser: screens, defects and safety."""

import asyncio
import base64
import hashlib
import http.client
import json
import socketserver
import threading
from contextlib import closing

import pytest

from crawls import launch
from crawls.drivers.web.driver import WebDriver
from crawls.spec import CrawlSpec
from tests.crawls.support import ACCOUNT, crawl, page, redirect, requested, writes
from tests.crawls.test_hard_pages import SIGN_IN
from tests.support.site import Reply
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.addresses import Scope

FORMS = """<form method=post action=/contact><input name=email type=email required><textarea name=body></textarea>
<label><input type=checkbox name=agree required> I agree</label><button>Send message</button></form>
<form method=post action=/account><button>Delete account</button></form>
<form method=post action=/billing><input name=card-number><button>Continue</button></form>"""


def test_hundreds_of_products_are_one_screen_and_a_dialog_is_another(site):
    names = [f"{a}{b}-shirt" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmno"]
    sizes = """<button onclick='sizes.showModal()'>Size guide</button>
    <dialog id=sizes><h2>Sizes</h2><button onclick='sizes.close()'>Close</button></dialog>"""
    for name in names:
        site.add(f"/products/{name}", page("Product", f"<p>{name}</p>{sizes}"))
    site.add("/help", page("Help", "<p>Ask us</p>"))
    menu = "<nav><ul hidden><li><a href=/help>Help</a></ul></nav>"
    log = crawl(site.add("/", page("Shop", menu + "".join(f"<li><a href=/products/{n}>{n}</a>" for n in names))))

    assert log.titles == ["Help", "Product", "Shop", "Sizes"]
    assert len({step.url for step in log.steps if "/products/" in step.url}) == 3
    assert [*map(str, log.ending.samples)] == [
        "300 pages like /products/*: 3 opened and checked; 297 only requested, of which none failed."
    ]
    assert (log.stop_reason, log.defects) == ("explored", [])
    assert log.ending.routes[4] == [f"Open {site.origin}/", "Click “aa-shirt”", "Click “Size guide”"]


def test_technical_errors_are_found_once_with_a_screenshot_and_steps(site):
    header = (
        "<nav><a href=/gone>Gone</a> <a href=/blank>Blank</a> <a href=/crash>Crash</a> <a href=/tools>Tools</a></nav>"
    )
    site.add("/crash", Reply("Oops", 500))
    site.add("/blank", "<!doctype html><title>Blank</title><div id=app></div>")
    site.add("/tools", page("Tools", header + "<button onclick='missing()'>Calculate</button>"))
    log = crawl(site.add("/", page("Home", header)))

    assert log.defects == [
        "Dead link: /gone answered HTTP 404.",
        "Server error: GET /crash answered HTTP 500.",
        f"The screen at {site.origin}/blank is blank.",
        "Uncaught ReferenceError: missing is not defined (at /tools:1)",
    ]
    assert all(finding.defect.type == "technical-error" and finding.screenshot for finding in log.findings)
    assert log.findings[-1].steps == ["Click “Calculate”"]


def test_a_measured_defect_in_a_shared_header_is_one_defect(site):
    header = (
        "<header><a href=/>Home</a> <a href=/other>Other</a> <p style='color:#fdfdfd'>Free delivery today</p></header>"
    )
    site.add("/other", page("Other", header + "<p>More</p>"))
    log = crawl(site.add("/", page("Home", header)))

    assert [finding.defect.type for finding in log.findings] == ["text-unreadable"]


def test_forms_that_write_are_withheld_and_a_search_is_sent(site):
    site.add("/find", page("Results", "<p>None</p>"))
    log = crawl(site.add("/", page("Home", FORMS + "<form action=/find><input type=search name=q></form>")))

    assert log.withheld == {"Send message": "sending", "Delete account": "destructive", "Continue": "payment"}
    assert writes(site) == []
    assert requested(site, "/find?q=test")


def test_submit_forms_sends_ordinary_forms_and_never_destructive_ones(site):
    site.add("/contact", page("Thanks", "<p>Sent</p>"))
    log = crawl(site.add("/", page("Home", FORMS)), submit_forms=True)

    assert writes(site) == ["POST /contact"]
    assert b"email=qa%40example.com" in requested(site, "/contact")[0].body
    assert log.withheld == {"Delete account": "destructive", "Continue": "payment"}


def test_writes_by_unknown_controls_are_held_back_and_reads_go_through(site):
    def button(label, path, body=""):
        options = json.dumps({"method": "POST", "body": json.dumps(body)})
        return f"<button onclick='fetch(`{path}`, {options})'>{label}</button>"

    buttons = [
        button("Star", "/star"),
        button("More", "/graphql", {"query": "query Items { items { id } }"}),
        button("Like", "/graphql?like", {"query": "mutation { like }"}),
        button("Look up", "/api/lookup"),
    ]
    home = page("Home", "".join(buttons) + "<script>fetch('/boot', {method: 'POST'})</script>")
    log = crawl(site.add("/", home), allow_requests=["/api/lookup"])

    assert writes(site) == ["POST /boot", "POST /graphql", "POST /api/lookup"]
    assert log.withheld == {"Star": "writes", "Like": "writes"}
    assert log.defects == []  # the rejected promises are our doing


def test_signing_up_needs_permission_and_uses_the_given_identity(site):
    form = """<form method=post action=/join><input name=name><input name=email type=email>
    <input name=password type=password><button>Create account</button></form>"""
    site.add("/join", page("Welcome", "<p>Hello</p>"))
    url = site.add("/", page("Join", form))

    assert crawl(url, submit_forms=True).withheld == {"Create account": "sign_up"}
    assert writes(site) == []
    crawl(url, allow_signup=True, signup_email="qa@shop.test", signup_name="Ada Test")
    assert requested(site, "/join")[0].body.startswith(b"name=Ada+Test&email=qa%40shop.test&password=Vq1")


def test_a_consent_dialog_is_dismissed_and_scope_is_kept(site):
    consent = """<div style='position:fixed;inset:0;background:#0008'>
    <div style='background:#fff;margin:20vh'>We use cookies
    <button onclick='this.parentNode.parentNode.remove()'>Accept all</button></div></div>"""
    site.add("/app/a", page("A", consent + "<button onclick=\"fetch('/hit')\">Count</button>"))
    links = "<a href=/app/a>A</a> <a href=/app/private/b>B</a> <a href=/blog>Blog</a>"
    log = crawl(site.add("/", page("Home", links + consent)), include=["/app/"], exclude=["*/private/*"])

    assert log.titles == ["A", "Dialog", "Home"]
    assert requested(site, "/hit")
    assert not requested(site, "/blog") + requested(site, "/app/private")
    assert (log.stop_reason, {left.target for left in log.ending.unreached}) == ("explored", {"B", "Blog"})


def test_an_app_that_keeps_its_routes_and_session_in_memory_is_explored_by_clicking(site):
    app = """<div id=app></div><script>
    const link = (name) => `<a href=/${name} onclick="go('${name}'); return false">${name}</a> `;
    const go = (name) => {
      history.pushState(0, '', '/' + (document.title = name));
      app.innerHTML = `<nav>${['home', 'orders', 'stock'].map(link).join('')}</nav><h1>${name}</h1>`;
      if (name == 'orders') app.innerHTML += link('invoices');
    };
    document.title = 'login';
    app.innerHTML = '<input placeholder=Email><input type=password><button onclick="go(`home`)">Log in</button>'
    </script>"""
    log = crawl(site.add("/", app), **ACCOUNT)

    assert log.titles == ["home", "invoices", "login", "orders", "stock"]
    assert (log.stop_reason, log.defects) == ("explored", [])


def test_signing_in_comes_before_the_pages_that_refuse_a_visitor(site):
    links = "<a href=/staff>Staff</a> <a href=/account>Log in</a>"
    site.add("/account", page("Sign in", SIGN_IN))
    site.add("/login", redirect("/", **{"Set-Cookie": "in=1"}))
    site.add("/staff", lambda request: page("Staff") if "cookie" in request.headers else Reply("No", 403))

    assert "Staff" in crawl(site.add("/", page("Home", links)), **ACCOUNT).titles


def test_a_wrong_password_is_tried_once_and_is_an_error(site):
    site.add("/login", page("Sign in", "<p role=alert>Wrong password</p>" + SIGN_IN))
    log = crawl(site.add("/", redirect("/login")), **ACCOUNT)

    assert writes(site) == ["POST /login"]
    assert log.stop_reason == "stuck"
    assert "refused the test account" in log.ending.error


def test_an_error_that_follows_from_a_blocked_script_is_no_defect(site):
    library = site.origin.replace("127.0.0.1", "localhost") + "/library.js"
    log = crawl(
        site.add("/", page("Home", f"<script src={library}></script><script>library()</script>")), third_party="block"
    )

    assert log.defects == []
    assert any("library is not defined" in remark for remark in log.remarks)


def test_a_hung_page_is_a_defect_and_the_crawl_goes_on(site, monkeypatch):
    def impatient(spec, *_):
        return WebDriver(spec.target, Scope(spec.target), spec, spec.viewport, hang_seconds=5)

    monkeypatch.setitem(launch.DRIVERS, "web", impatient)
    log = crawl(
        site.add(
            "/",
            page(
                "Home", "<button onclick='while (true) {}'>Spin</button><button onclick=\"fetch('/hit')\">Fine</button>"
            ),
        )
    )

    assert log.defects == [f"The page at {site.origin}/ did not respond for 5 s."]
    assert requested(site, "/hit")


def test_a_page_that_responds_is_not_called_hung_when_the_crawl_is_slow(site, monkeypatch):
    spec = CrawlSpec(target=site.add("/", page("Home")))
    driver = WebDriver(spec.target, Scope(spec.target), spec, spec.viewport, hang_seconds=4)
    monkeypatch.setattr(driver, "_act", lambda _: asyncio.Event().wait())
    with closing(driver):
        effect = driver.perform(Action(Verb.RESTART))

    assert (effect.outcome, effect.faults) == ("failed", [])


@pytest.mark.parametrize(
    ("reply", "cause"), [(Reply("No", 403), "HTTP 403"), (redirect("/"), "ERR_TOO_MANY_REDIRECTS")]
)
def test_an_app_that_does_not_open_is_an_error(site, reply, cause):
    log = crawl(site.add("/", reply))

    assert log.stop_reason == "error"
    assert cause in log.ending.error


def test_views_at_one_address_are_screens_of_their_own(site):
    app = """<div id=bar><button>Start</button><button>Inbox</button><button>Team</button></div><div id=view></div>
    <script>const views = {Start: '<h1>Welcome</h1><p>Hi</p>', Inbox: '<h1>Your mail</h1><ul><li>One</ul>',
      Team: '<h1>Team</h1><p>Us</p>'};
    bar.onclick = (event) => view.innerHTML = views[event.target.textContent];
    view.innerHTML = views.Start</script>"""

    assert crawl(site.add("/", app)).titles == ["Team", "Welcome", "Your mail"]


def test_like_views_under_bare_fragments_differ_and_a_made_up_lookup_is_no_dead_link(site):
    app = """<nav><a href=#orders>Mine</a> <a href=#stock>Warehouse</a></nav><h1 id=view>Recent</h1>
    <form action=/lookup><input name=badge><button>Look up</button></form>
    <script>onhashchange = () => view.textContent = location.hash == '#stock' ? 'Levels' : 'Recent'</script>"""
    log = crawl(site.add("/", app))

    assert (log.titles, log.defects) == (["Levels", "Recent"], [])
    assert requested(site, "/lookup?badge=test")


def test_writes_are_held_back_however_they_are_sent(site):
    home = """<form id=unseen method=post action=/a target=_blank></form>
    <div style="cursor: pointer" onclick="unseen.submit()">New tab</div>
    <button onclick="navigator.sendBeacon('/b', 'x')">Beacon</button>
    <button onclick="fetch('/items/1.png', {method: 'DELETE'})">Bin</button>
    <button onclick="fetch('/analytics', {method: 'POST'}).catch(() => {}); missing()">Counted</button>
    <form action=/c><input name=nickname><button>Save</button></form>"""
    log = crawl(site.add("/", page("Home", home)))

    assert writes(site) + requested(site, "/c") == []
    assert log.withheld == {"New tab": "writes", "Beacon": "writes", "Bin": "destructive", "Save": "writes"}
    assert log.defects == ["Uncaught ReferenceError: missing is not defined (at /:5)"]


def test_a_sign_in_may_ask_for_the_name_first(site):
    password = "<form method=post action=/app><input type=password name=p><button>Continue</button></form>"
    site.add("/password", page("Sign in", password))
    site.add("/app", page("App", "<p>Hello</p>"))
    name = "<form method=post action=/password><input name=email><button>Next</button></form>"

    log = crawl(site.add("/", page("Sign in", name)), **ACCOUNT)

    assert (log.screens[-1].title, log.stop_reason) == ("App", "explored")


def test_a_socket_message_that_a_control_sends_is_held_back(site):
    frames = []

    class Socket(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.readline()
            key = http.client.parse_headers(self.rfile)["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
            accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
            self.wfile.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
            self.wfile.write(b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n")
            while (head := self.rfile.read(2))[:1] == b"\x81":
                frames.append(self.rfile.read(4 + (head[1] & 127)))
                self.wfile.write(b"\x81\x02hi")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socket) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        app = f"""<body><script>const socket = new WebSocket('ws://127.0.0.1:{server.server_address[1]}/live');
        socket.onopen = () => socket.send('hello');
        socket.onmessage = () => document.body.innerHTML = '<button onclick="socket.send(1)">Star</button>'</script>"""
        log = crawl(site.add("/", app))

    assert (len(frames), log.withheld) == (1, {"Star": "writes"})


def test_odd_markup_and_odd_text_do_not_stop_a_crawl(site):
    home = r"""<form action="http://["><input name=action><input name=method><input name=children></form>
    <a href="http://[">Odd</a> <a href="mailto:qa@shop.test">Mail</a>
    <button onclick="throw Error('a\0b\ud800')">Throw</button>"""
    log = crawl(site.add("/", page("Home", home)))

    assert log.stop_reason == "explored"
    assert any(defect.encode().startswith(b"Uncaught Error: ab") for defect in log.defects)
