"""A game through the command, the API and the form."""

import json

import pytest
from click.testing import CliRunner

from crawls.models import Crawl
from tests.crawls.test_pages import finish
from tests.games.support import game
from visionqa.cli.crawl import command


def test_the_command_exits_with_3_for_an_undecided_game_and_reports_its_filmstrip(install, site, tmp_path):
    options = ["--kind", "game", "--no-model", "--max-steps", "1", "--viewport", "480x400", "--json"]

    done = install.run("crawl", site.add("/", game("dodge")), *options, "--report", tmp_path / "out.html")

    result, report = json.loads(done.stdout), (tmp_path / "out.html").read_text("utf-8")
    assert (done.returncode, result["game"]["verdict"], result["steps"][0]["target"]) == (3, "undecided", "Enter")
    assert "Same moment, no input" in report
    assert "data:image/jpeg" in report


def test_the_api_gives_a_verdict_and_a_defect(client, api_key, site):
    page = "<canvas width=400 height=300></canvas><script src=/game.js></script>"
    body = {"url": site.add("/", page), "kind": "game"}

    started = client.post("/api/v1/crawls", body, "application/json", headers=api_key).json()
    run = finish(Crawl.objects.get().run)
    result = client.get(f"/api/v1/crawls/{started['id']}", headers=api_key).json()

    assert (result["status"], result["game"]["verdict"], run.spec["max_steps"]) == ("CRITICAL_DEFECT", "not_loaded", 60)
    assert "/game.js" in result["defects"][-1]["description"]


def test_the_form_starts_a_game_with_its_own_default(signed_in, project):
    form = signed_in.get("/crawls/new/").context["form"]
    fields = {field.name: field.value() for field in form if field.value() and field.name != "project"}

    signed_in.post("/crawls/new/", fields | {"kind": "game", "target": "https://game.example", "controls": "J and L"})

    assert {"kind": "game", "controls": "J and L", "max_steps": 60}.items() <= Crawl.objects.get().run.spec.items()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--controls", "J"], "--controls: a hint is only"), (["--kind", "game", "--max-steps", "101"], "at most 100")],
)
def test_bad_options_are_named(options, message):
    done = CliRunner().invoke(command, ["https://game.example", *options])

    assert done.exit_code == 2
    assert message in done.output
