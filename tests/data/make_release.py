"""Makes this release's data set, by using the product: `python -m tests.data.make_release`.

Run it once for each release, and never change what it made for an earlier one.
"""

import json
import os
import re
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.data.support import RELEASES, Visitor
from tests.support.command import Install, wait_for
from tests.support.provider import KEY, FakeProvider, verdict
from tests.support.site import LocalSite

ENCRYPTION_KEY = "This key protects nothing but test data"
PASSWORD = "tea-for-two-and-two-for-tea"
SHOP = """<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
<body style="font: 18px sans-serif"><h1>Théières</h1>
<p class="offer" style="color: #222; padding: 12px">Free delivery</p>
<button onclick="cart.hidden = false">Add</button><p id="cart" hidden>One teapot</p>
<p><a href="/about">About</a> <a href="/gone">Gone</a></p>"""
ABOUT = '<!doctype html><html lang="en"><title>About</title><h1>About</h1><button>Delete account</button>'
DARK = {
    "name": "Dark",
    "request": "Make the offer dark",
    "css": ".offer { background: #111 }",
    "expect": [{"selector": ".offer", "style": {"background-color": "#111"}}],
}
FAINT = {"name": "Faint", "request": "Soften the heading", "css": "h1 { color: #eee }"}
WRITTEN = {"name": "Tint 🍵", "request": "Tint the offer"}


def use(server, site, provider):
    """Returns what a later release must still say and open."""
    owner = Visitor(server.url)
    api = owner.api
    owner.get(server.sign_in_link)
    owner.key = re.search(r"vqa_[\w-]{40,}", owner.submit("/projects/1/keys/", name="Release", role=3))[0]
    api("/webhooks", {"url": site.add("/hook", "ok")})
    api("/project/model", {"base_url": provider.base_url, "api_key": KEY, "model": "gpt-6.1-terra"}, "PUT")
    invitation = api("/project/invitations", {"name": "Editor", "role": "editor"})["url"]
    Visitor(server.url).submit(invitation, username="editor", password1=PASSWORD, password2=PASSWORD)

    usual = {"url": site.add("/", SHOP), "viewports": ["320x300"]}
    access = {"username": "preview", "password": PASSWORD}
    steps = [{"click": "button"}, {"checkpoint": "Cart"}]
    offer = api(
        "/experiments", {"name": "Offer", **usual, "access": access, "steps": steps, "variations": [DARK, WRITTEN]}
    )
    early = api("/experiments", {"name": "Heading", **usual, "inject": "start", "variations": [FAINT]})
    site.add("/about", ABOUT)
    started = [
        (f"/experiments/{offer['id']}/runs", None),
        (f"/experiments/{offer['id']}/runs", None),
        (f"/experiments/{early['id']}/runs?model=false&fix=false", None),
        ("/crawls", {"target": usual["url"], "use_model": False, "access": access}),
    ]
    runs = [server.result(api(path, body, "POST")["id"]) for path, body in started]
    assert [(run["status"], bool(run["cost_usd"])) for run in runs] == [("PASS", True)] * 2 + [
        ("CRITICAL_DEFECT", False)
    ] * 2, runs
    approved, shared, unkept, crawl = (run["id"] for run in runs)

    api(f"/experiments/runs/{approved}/0/reviews", {"action": "approve", "text": "Reads well now"})
    api(f"/experiments/runs/{approved}/0/reviews", {"action": "adopt"})
    share = api(f"/runs/{shared}/shares", {"can_sign_off": True})["url"].removeprefix(server.url)
    Visitor(server.url).submit(share, part=1, name="Client", decision="changes", text="Warmer, please")
    faint = api(f"/defects?run={unkept}")["items"][0]["id"]
    api("/defects/triage", {"ids": [faint], "action": "dismiss", "reason": "As designed"})
    wait_for(lambda: [each["state"] for each in api("/webhooks/1/deliveries")["items"]] == ["delivered"] * len(runs))

    defects = [f"/defects/{each['id']}" for each in api("/defects")["items"]]
    call = f"/runs/{approved}/calls/{api(f'/runs/{approved}/calls')['items'][0]['id']}"
    viewers = [f"/experiments/runs/{run}/0" for run in (approved, unkept)]
    experiments = [f"/experiments/{each['id']}" for each in (offer, early)]
    both = [*(f"/runs/{run['id']}" for run in runs), *experiments, *viewers, *defects, call]
    routes = [*both, f"{viewers[0]}/reviews", "/cost?by=run", "/project/members", "/webhooks/1/deliveries"]
    answers = {route: api(route) for route in routes}

    def without_links(fields):  # which name this server's port
        return {name: value for name, value in fields.items() if not str(value).startswith(server.url)}

    lists = ["/", "/runs/", "/experiments/", "/crawls/", "/defects/", "/defects/trends/", "/cost/"]
    exports = [f"/runs/{run}/report.{kind}" for run in (approved, crawl) for kind in ("html", "md", "csv")]
    return {
        "runs": {"approved": approved, "shared": shared, "unkept": unkept, "crawl": crawl},
        "encryption_key": ENCRYPTION_KEY,
        "api_key": owner.key,
        "account": {"username": "editor", "password": PASSWORD},
        "access": access,
        "share": share,
        "pages": [*lists, *(f"{path}/" for path in both), f"/crawls/{crawl}/screens/1/", *exports],
        "answers": json.loads(json.dumps(answers), object_hook=without_links),
    }


def answer(chat):
    return {"css": ".offer { background: #fde68a }", "js": ""} if "css" in chat.schema["properties"] else verdict()


def as_nobody(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(target, folder):
    (folder / "encryption.key").write_text(ENCRYPTION_KEY)
    with LocalSite() as site, FakeProvider(default=answer) as provider, Install(folder) as install:
        facts = use(install.serve("--no-demo"), site, provider)
        target.mkdir(parents=True)
        assert install.run("backup", target / "backup.zip").returncode == 0
    with closing(sqlite3.connect(folder / "visionqa.sqlite3")) as database:
        database.execute("VACUUM")  # closing then folds the write-ahead log into the file
    with tarfile.open(target / "folder.tar.xz", "w:xz") as archive:
        for name in ("visionqa.sqlite3", "encryption.key", "files"):
            archive.add(folder / name, name, filter=as_nobody)
    (target / "facts.json").write_text(json.dumps(facts, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    if (release := RELEASES / version("visionqa")).exists():
        sys.exit(f"{release} exists. Raise the version first.")
    for name in [name for name in os.environ if re.match("VISIONQA_(?!CHROMIUM)|OPENAI_|DATABASE_URL|REDIS_URL", name)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        main(release, Path(scratch))
