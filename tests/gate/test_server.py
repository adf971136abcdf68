"""`visionqa check --server`, against the real server and against ones that misbehave."""

import json
from pathlib import Path

import click
import pytest
import yaml
from junitparser import JUnitXml

from experiments.gate.checked import Options
from experiments.gate.files import File
from experiments.spec import parse_values
from tests.gate.test_summary import checked
from tests.support.command import Install
from tests.support.site import Reply
from tests.web.samples import SPEC
from visionqa.cli import remote, running

PAGE = '<!doctype html><title>Shop</title><h1 style="font: 32px sans-serif">Teapots</h1>'


def test_a_folder_is_checked_on_the_server_as_it_is_here(install, site, tmp_path):
    folder, out = tmp_path / "experiments", tmp_path / "out"
    folder.mkdir()
    for name, colour in (("Green", "#14532d"), ("Pale", "#fafafa")):
        (folder / f"{name}.css").write_text(f"h1 {{ color: {colour} }}")
        claim = {"selector": "h1", "style": {"color": colour}}
        variation = {"name": name, "request": "Recolour the headline", "css_file": f"{name}.css", "expect": [claim]}
        values = SPEC | {"name": name, "url": site.add("/", PAGE), "variations": [variation]}
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(values))
    server = install.serve("--no-demo")
    job = Install(tmp_path / "runner")
    job.env |= {"VISIONQA_API_KEY": server.key, "GITHUB_SHA": "abc123", "GITHUB_REF": "refs/heads/main"}
    outputs = ["--junit", out / "j.xml", "--markdown", out / "m.md", "--report", out / "r.html", "--screenshots", out]

    there = job.run("check", folder, "--server", f"{server.url}/", "--no-fix", "--json", *outputs)
    result = json.loads(there.stdout)
    assert (there.returncode, result["status"]) == (1, "CRITICAL_DEFECT")
    assert [(run["status"], run["commit"]) for run in result["runs"]] == [
        ("PASS", "abc123"),
        ("CRITICAL_DEFECT", "abc123"),
    ]
    assert "Pale · Captured the page" in there.stderr
    assert not (tmp_path / "runner").exists()
    pair = result["runs"][0]["variations"][0]["screenshots"][0]
    before, after = (Path(pair[side]).read_bytes() for side in ("before", "after"))
    assert before[:4] == after[:4] == b"\x89PNG"
    assert before != after
    assert f"{server.url}/runs/{result['runs'][1]['id']}/" in (out / "m.md").read_text()
    assert (out / "r.html").read_text().count("<iframe") == 2

    here = install.run("check", folder, "--only", "pale", "--no-fix", "--junit", out / "here.xml")
    (ours,), (_, theirs) = (JUnitXml.fromfile(str(out / name)) for name in ("here.xml", "j.xml"))
    assert (here.returncode, ours.tostring().strip()) == (1, theirs.tostring().strip())
    assert "Pale: CRITICAL_DEFECT" in here.stdout
    assert server.api("/experiments")["count"] == 2


@pytest.fixture
def api(site, monkeypatch):
    """A stand-in that starts one run, which has ended."""
    monkeypatch.setenv(remote.KEY, "vqa_key\n")
    monkeypatch.setattr(remote, "POLL_SECONDS", 0)
    monkeypatch.setattr(remote, "interrupt_on_signals", lambda: None)
    answers = {
        "/project": {"name": "Shop"},
        "/experiments/checks": {"id": "1", "url": "", "notices": []},
        "/runs/1": {"status": "ERROR"},
        "/runs/1/events": {"items": [{"number": 1, "kind": "closed", "message": "Finished"}]},
        "/experiments/checks/1": checked("PASS").model_dump(),
    }
    site.pages = {f"/api/v1{path}": json.dumps(answer) for path, answer in answers.items()}
    return site


def check(api, project=None):
    return remote.Remote(api.origin, project).check([File(Path("a.yaml"), parse_values(SPEC), [])], Options())


def posts(api):
    return [request.path.removeprefix("/api/v1") for request in api.requests if request.method == "POST"]


@pytest.mark.parametrize(
    ("path", "reply", "code", "words"),
    [
        ("/project", Reply("{}", 401), 2, "refused the key in VISIONQA_API_KEY"),
        ("/project", Reply("<html>", 200), 2, "does not answer as a VisionQA server"),
        ("/project", Reply("{}", 200), 2, "does not answer as a VisionQA server"),
        ("/project", Reply("", 301, {"Location": "/elsewhere/api/v1/project"}), 2, "redirects to /elsewhere."),
        ("/experiments/checks", Reply('{"detail": "needs the editor role"}', 403), 2, "needs the editor role"),
        ("/experiments/checks", Reply("<html>", 502), 3, "502 Bad Gateway"),
    ],
)
def test_a_refusal_names_its_cause_and_is_never_exit_code_1(api, path, reply, code, words):
    api.pages[f"/api/v1{path}"] = reply
    with pytest.raises(click.ClickException, match=words) as refusal:
        check(api)
    assert refusal.value.exit_code == code
    assert len(posts(api)) <= 1


def test_a_key_of_another_project_starts_nothing(api):
    with pytest.raises(click.ClickException, match="reaches only the project Shop"):
        check(api, "Bank")
    assert not posts(api)
    assert check(api, " shop")


def test_a_server_that_restarts_is_waited_for(api):
    replies = [api.pages["/api/v1/runs/1/events"], Reply("", 502), Reply("", 503)]
    api.pages["/api/v1/runs/1/events"] = lambda _: replies.pop()
    assert check(api)[0].variations[0].status == "PASS"
    assert posts(api) == ["/experiments/checks"]


def test_a_job_that_is_stopped_cancels_its_runs(api, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(remote.Remote, "_follow", interrupt)
    check(api)
    assert posts(api) == ["/experiments/checks", "/runs/1/cancel"]


@pytest.mark.django_db
def test_an_empty_install_takes_any_project_and_after_that_a_slip_is_refused():
    assert running.project("Client A") == running.project(" client a") == running.project(None)
    with pytest.raises(click.ClickException, match=r"no project called Clint A\. There are: Client A"):
        running.project("Clint A")
