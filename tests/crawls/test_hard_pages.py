"""Kinds of page that have defeated other crawlers."""

import time
from urllib.parse import parse_qs, urlsplit

from tests.crawls.support import ACCOUNT, PASSWORD, crawl, page, redirect, requested, writes
from tests.support.site import Reply

SIGN_IN = """<form method=post action=/login><label>User <input name=user></label>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""


def test_an_endless_calendar_and_an_ever_longer_address_are_one_screen_each(site):
    def calendar(request):
        month = int(parse_qs(urlsplit(request.path).query).get("month", [0])[0])
        return page("Calendar", f"<p>Month {month}</p><a href='?month={month + 1}'>Next</a>")

    site.add("/calendar", calendar)
    for depth in range(30):
        site.add("/maze/" + "more/" * depth, page("Maze", f"<p>Depth {depth}</p><a href='more/'>Deeper</a>"))
    site.add("/about", page("About", "<p>Us</p>"))
    log = crawl(
        site.add("/", page("Home", "<a href=/calendar>Calendar</a> <a href=/maze/>Maze</a> <a href=/about>About</a>"))
    )

    assert log.titles == ["About", "Calendar", "Home", "Maze"]
    assert log.stop_reason == "explored"
    assert len(log.steps) < 12


def test_sign_out_is_withheld_as_a_link_or_a_button_in_any_language(site):
    labels = ["Sign out", "Abmelden", "Se déconnecter", "Cerrar sesión", "ログアウト", "退出登录", "Выйти"]
    buttons = "".join(f"<button onclick='location=\"/bye\"'>{label}</button>" for label in labels)
    disguised = "<a href=/auth/logout>Leave</a> <button onclick='location=\"/logout\"'>⏻</button>"
    log = crawl(site.add("/", page("Home", f"<a href=/bye>Log off</a>{buttons}{disguised}")))

    assert log.withheld == dict.fromkeys([*labels, "Log off", "Leave", "⏻"], "sign_out")
    assert {request.path for request in site.requests} <= {"/", "/favicon.ico"}


def test_an_expired_session_is_renewed_and_the_interrupted_action_repeated(site):
    sessions = []

    def login(request):
        if request.method == "GET":
            return page("Sign in", SIGN_IN)
        assert parse_qs(request.body.decode()) == {"user": ["tester"], "password": [PASSWORD]}
        sessions.append(2 if not sessions else 100)  # the first lasts for two pages
        return redirect("/")

    def guarded(content):
        def view(request):
            if not sessions or not sessions[-1]:
                return redirect("/login")
            sessions[-1] -= 1
            return content

        return view

    site.add("/login", login)
    for name in ("orders", "reports", "team"):
        site.add(f"/{name}", guarded(page(name.title(), f"<p>All {name}</p>")))
    home = page("Home", "<a href=/orders>Orders</a> <a href=/reports>Reports</a> <a href=/team>Team</a>")
    log = crawl(site.add("/", guarded(home)), **ACCOUNT)

    assert log.titles == ["Home", "Orders", "Reports", "Sign in", "Team"]
    assert len(sessions) == 2
    assert log.stop_reason == "explored"


def test_new_tabs_are_followed_if_in_scope(site):
    site.add("/blank", page("Blank target", "<p>One</p>"))
    site.add("/late", page("Late", "<p>Two</p>"))
    elsewhere = site.origin.replace("127.0.0.1", "localhost") + "/elsewhere"
    home = f"""<a href=/blank target=_blank>Help</a>
    <button onclick="setTimeout(() => window.open('/late'), 900)">Later</button>
    <button onclick="window.open('{elsewhere}')">Partner</button>"""
    log = crawl(site.add("/", page("Home", home)))

    assert log.titles == ["Blank target", "Home", "Late"]
    assert not requested(site, "/elsewhere")


def test_a_download_is_recorded_and_is_no_defect(site):
    site.add("/export", Reply("a,b", headers={"Content-Disposition": "attachment; filename=orders.csv"}))
    site.add("/manual.pdf", b"%PDF-1.4")
    site.add("/notes.txt", "Plain text")
    log = crawl(
        site.add(
            "/", page("Home", "<a href=/export>Export</a> <a href=/notes.txt>Notes</a> <a href=/manual.pdf>Manual</a>")
        )
    )

    assert [step.outcome for step in log.steps] == ["download"] * 3
    assert (log.defects, log.titles, log.stop_reason) == ([], ["Home"], "explored")


def test_confirm_and_beforeunload_neither_hang_nor_post(site):
    site.add("/next", page("Next", "<button>Stay</button>"))
    home = """<button onclick="if (confirm('Really?')) fetch('/act', {method: 'POST'})">Go ahead</button>
    <button onclick="location = '/next'">Onward</button>
    <script>addEventListener('beforeunload', event => { event.preventDefault(); event.returnValue = 'x' })</script>"""
    log = crawl(site.add("/", page("Home", home)))

    assert log.titles == ["Home", "Next"]
    assert log.withheld == {"Go ahead": "confirmation"}
    assert writes(site) == []


def test_routes_in_the_fragment_are_screens_and_an_anchor_is_not(site):
    app = """<title>App</title><nav id=top><a href=#/a>A</a> <a href=#/b>B</a> <a href=#top>Top</a></nav>
    <main></main><script>
    const show = () => { if (location.hash !== '#top') document.querySelector('main').innerHTML =
      location.hash === '#/b' ? '<h1>Beta</h1><p>Second</p>' : '<h1>Alpha</h1><p>First</p>' };
    addEventListener('hashchange', show); show()</script>"""
    log = crawl(site.add("/", app))

    assert len(log.screens) == 2
    assert log.stop_reason == "explored"


def test_controls_in_shadow_roots_slow_frames_and_plain_divs_are_used(site):
    def slow_frame(request):
        time.sleep(1)
        return "<button onclick=\"fetch('/hit/frame')\">In a frame</button>"

    site.add("/frame", slow_frame)
    home = """<div id=open></div><div id=closed></div><div id=plain>Plain</div><iframe src=/frame></iframe><script>
    for (const mode of ['open', 'closed']) {
      const root = document.getElementById(mode).attachShadow({mode});
      root.innerHTML = `<button>In an ${mode} root</button>`;
      root.firstChild.onclick = () => fetch('/hit/' + mode);
    }
    plain.addEventListener('click', () => fetch('/hit/div'))</script>"""
    crawl(site.add("/", page("Home", home)))

    assert sorted(request.path for request in requested(site, "/hit/")) == [
        "/hit/closed",
        "/hit/div",
        "/hit/frame",
        "/hit/open",
    ]


def test_a_service_worker_that_answers_for_the_server_does_not_hide_its_errors(site):
    worker = """oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.respondWith(new Response('<h1>Away</h1>', {headers: {'content-type': 'text/html'}}))"""
    site.add("/worker.js", Reply(worker, headers={"Content-Type": "text/javascript"}))
    site.add("/orders", Reply("Oops", 500))
    offer = "document.body.insertAdjacentHTML('beforeend', '<a href=/orders>Orders</a>')"
    script = (
        f"navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.oncontrollerchange = () => {offer}"
    )

    log = crawl(site.add("/", f"<!doctype html><title>Shop</title><body><script>{script}</script>"))

    assert requested(site, "/orders")
    assert any("HTTP 500" in defect for defect in log.defects)
