"""`visionqa check --watch`."""

import signal
import subprocess
from pathlib import Path

import yaml

from experiments.gate import files, rounds
from experiments.qa.results import Outcome, Stop
from experiments.spec import parse_values
from tests.gate.test_mcp import rows
from tests.gate.test_server import PAGE
from tests.support.command import PATIENCE_SECONDS, PROGRAM
from tests.web.samples import CLEAN, SPEC, UNREADABLE


def test_each_save_is_checked_as_a_draft_and_a_mistake_ends_nothing(install, site, tmp_path):
    path, css = tmp_path / "teapots.yaml", tmp_path / "headline.css"
    headline = {"name": "Headline", "request": "Make it green", "css_file": css.name}
    path.write_text(yaml.safe_dump(SPEC | {"url": site.add("/", PAGE), "variations": [headline]}))
    css.write_text("h1 { color: #f0fdf4 }")
    command = [PROGRAM, "check", path, "--watch", "--no-model", "--no-fix"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=install.env, **pipes) as watch:

        def next_round():
            return "".join(iter(lambda: watch.stdout.readline().partition("Watching for a save")[0], ""))

        try:
            assert "Headline: CRITICAL_DEFECT" in next_round()
            css.unlink()
            assert "headline.css cannot be read" in next_round()
            css.write_text("h1 { color: #14532d }")
            assert "CRITICAL_DEFECT → NEEDS_REVIEW\n  Gone: text-unreadable: h1" in next_round()
            watch.send_signal(signal.SIGINT)
            assert watch.wait(PATIENCE_SECONDS) == 130
        finally:
            watch.kill()
    assert rows(install, "SELECT is_draft FROM runs_run") == [(1,), (1,)]
    assert not rows(install, "SELECT id FROM experiments_experiment WHERE draft = ''")
    assert not rows(install, "SELECT id FROM defects_trackeddefect")


def test_a_server_cannot_be_watched(install):
    refused = install.run("check", "any.yaml", "--watch", "--server", "http://127.0.0.1:1")
    assert (refused.returncode, "cannot be used with --server" in refused.stderr) == (2, True)


def test_only_what_a_save_affected_is_checked_again():
    def file(**values):
        return [files.File(Path("a.yaml"), parse_values(SPEC | {"variations": [CLEAN, UNREADABLE]} | values), [])]

    def again(**values):
        return [one.only for one in rounds.edited(file(**values), file())]

    assert again(variations=[CLEAN, UNREADABLE | {"css": "a { color: red }"}]) == [["Dark"]]
    assert again(css="p { margin: 0 }") == again(viewports=["desktop"]) == [["Tint", "Dark"]]
    assert again() == [[]]  # all of them


def test_the_files_that_an_invalid_experiment_names_are_watched(tmp_path):
    (tmp_path / "a.yaml").write_text("js_file: all.js\nvariations: [{css_file: new/b.css}, 7]")
    (tmp_path / "b.yaml").write_text("variations: [")
    assert {one.name for one in files.sources([tmp_path])} == {"a.yaml", "b.yaml", "all.js", "b.css"}
    saves = rounds.Saves([tmp_path])
    assert not saves.happened()
    (tmp_path / "all.js").write_text("1")
    assert saves.happened()


def test_a_defect_has_not_gone_when_the_page_could_not_be_checked():
    def result(status, *selectors):
        defects = [{"type": "layout-broken", "selector": one, "description": "Too wide"} for one in selectors]
        return Outcome(iterations=[], stop=Stop(reason="error", message="")).result("A") | {
            "status": status,
            "iterations": [{"defects": defects}],
        }

    before = result("CRITICAL_DEFECT", "h1", "p")
    assert list(rounds.news(result("ERROR"), before)) == ["CRITICAL_DEFECT → ERROR"]
    assert list(rounds.news(result("CRITICAL_DEFECT", "p", "a"), before)) == [
        "Gone: layout-broken: h1",
        "New: layout-broken: a",
        "Still there: layout-broken: p",
    ]
