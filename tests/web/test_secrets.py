"""Credentials stay with their origin, and secrets reach the site and nothing else."""

import base64
import json
from importlib import import_module
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.db import connection

from experiments.editing import credentials, services
from experiments.gate import starting
from experiments.gate.checked import Options
from experiments.models import Experiment
from experiments.spec import SpecError, load_file, parse_values
from tests.support.provider import FakeProvider, verdict
from tests.support.site import LocalSite, Reply
from tests.web.samples import CLEAN, PAGE, SPEC, finish_with_repair
from tests.web.test_form import as_shown
from visionqa.projects.sealed import Sealed
from visionqa.runs import inline

COOKIE = {"cookies": {"id": "hunter2"}}
LEAKS = [f"LEAK{sign}".encode() for sign in " %&"]  # the letters alone may occur in a picture
SIGN_IN = [{"type": "#a", "text": "${SHOP}"}]
FORM = """<form action="/in"><input id="a" name="a" type="password"> <input id="b" name="b" type="password">
<button>Enter</button></form><p id="echo"></p><script>b.oninput = () => (echo.textContent = b.value)</script>"""


def check(project, said, **values):
    run = starting.start(project, parse_values(SPEC | values), Options(use_model=False, fix=False), tell=said.append)
    return run.secrets.open()


def test_a_file_with_no_access_keeps_the_credentials_of_its_origin(project):
    said = []
    check(project, said, url="https://shop.example/", access=COOKIE)
    assert (check(project, said, url="https://Shop.example:443/tea"), said) == (COOKIE, [])
    assert check(project, said, url="http://shop.example/") == {}
    assert said == [
        "The credentials stored for https://shop.example were removed, since the address is now on http://shop.example."
    ]
    check(project, said, access=COOKIE)
    assert (check(project, said, access={}), len(said)) == ({}, 1)


def test_import_and_the_api_say_that_credentials_were_removed(signed_in, api_key, project):
    experiment = services.save(Experiment(project=project), parse_values(SPEC | {"access": COOKIE}))
    moved = json.dumps(SPEC | {"url": "other.example"})
    answer = signed_in.put(f"/api/v1/experiments/{experiment.pk}", moved, "application/json", headers=api_key)
    assert "were removed" in answer.json()["notices"][0]
    services.save(experiment, parse_values(SPEC | {"access": COOKIE}))
    assert "were removed" in signed_in.post("/experiments/import/", {"text": moved, "replace": "on"}, follow=True).text
    assert not Experiment.objects.get().access


def test_a_secret_comes_from_the_environment_or_the_store(project, tmp_path, monkeypatch):
    (path := tmp_path / "a.json").write_text(json.dumps(SPEC | {"steps": SIGN_IN}))

    def start():
        return starting.start(project, load_file(path), Options(use_model=False, fix=False)).secrets.open()

    with pytest.raises(SpecError, match=r"no value for \$\{SHOP\}"):
        start()
    assert not Experiment.objects.exists()
    monkeypatch.setenv("SHOP", "from the shell")
    services.save(Experiment(project=project), parse_values(SPEC | {"access": COOKIE}))
    assert start() == COOKIE | {"secrets": {"SHOP": "from the shell"}}
    monkeypatch.delenv("SHOP")
    assert start() == COOKIE | {"secrets": {"SHOP": "from the shell"}}


def test_the_form_takes_secrets_and_a_copy_keeps_them(signed_in, project, monkeypatch):
    monkeypatch.setenv("SHOP", "the server's own")
    experiment = services.save(Experiment(project=project), parse_values(SPEC | {"steps": SIGN_IN}))
    url, shown = f"/experiments/{experiment.pk}/edit/", as_shown(experiment)
    assert "no value for ${SHOP}" in signed_in.post(url, shown, follow=True).text
    signed_in.post(url, shown | {"access-secrets": "SHOP=a=b\r\nUNUSED=c"})
    signed_in.post(url, shown | {"access-username": "qa"})
    experiment.refresh_from_db()
    assert services.duplicate(experiment).access.open() == {"username": "qa", "secrets": {"SHOP": "a=b"}}
    signed_in.post(url, shown | {"access-remove": "on"})
    assert not Experiment.objects.get(pk=experiment.pk).access


def test_an_upgrade_seals_what_was_stored_in_clear(project):
    experiment = services.save(Experiment(project=project), parse_values(SPEC | {"access": COOKIE}))
    run = finish_with_repair(services.start_run(experiment))
    steps = [{"goto": "http://qa:LEAK-1@a.example/"}, {"type": "#pw", "text": "LEAK-2"}, *SIGN_IN]
    steps = parse_values(SPEC | {"steps": steps}).model_dump(mode="json")["steps"]
    Experiment.objects.update(options=experiment.options | {"steps": steps})
    project.runs.update(spec=run.spec | {"steps": steps}, error="http://qa:LEAK-1@a.example/ answers 500")
    iteration = run.variation_runs.get().iterations.first()
    iteration.data["changes"][0]["description"] = '#pw ("LEAK-2") moved'
    iteration.save()

    of_that_time = Mock(get_model=lambda name: Mock() if name == "experiments.Preview" else apps.get_model(name))
    import_module("experiments.migrations.0002_seal_secrets").seal_secrets(of_that_time, None)
    assert "LEAK" not in "".join(connection.connection.iterdump())
    experiment.refresh_from_db()
    ready = credentials.for_browser(experiment.values(), experiment.access)
    assert (ready.model_dump(mode="json")["steps"], ready.access.cookies) == (steps, COOKIE["cookies"])
    assert project.runs.values_list("error", "secrets").get() == (
        "http://qa:${PASSWORD}@a.example/ answers 500",
        Sealed(),
    )


def test_secrets_reach_the_site_and_nothing_else(install, site, tmp_path):
    login = f"Basic {base64.b64encode(b'qa:LEAK/goto').decode()}"
    refusal = Reply("Who?", 401, {"WWW-Authenticate": "Basic"})
    with LocalSite() as admin, FakeProvider(default=verdict()) as provider:
        inside = admin.add("/", lambda request: PAGE if request.headers.get("authorization") == login else refusal)
        site.add("/in", PAGE)
        steps = [{"type": "#a", "text": "LEAK typed!"}, {"type": "#b", "text": "${SHOP}"}, {"checkpoint": "Typed"}]
        steps += [{"click": "button"}, {"goto": inside.replace("//", "//qa:LEAK%2Fgoto@")}]
        variation = CLEAN | {"css": ""}
        provider.script({"css": "input, #echo { color: #eee } .offer { background: url(missing.png) }", "js": ""})
        spec = SPEC | {"url": site.add("/", PAGE + FORM) + "?key=${KEY}", "steps": steps, "variations": [variation]}
        (tmp_path / "a.json").write_text(json.dumps(spec))
        install.env |= provider.env() | {"SHOP": "LEAK&from env", "KEY": "LEAK+key"}
        done = install.run("check", tmp_path / "a.json", "--json", "--no-fix", "--report", tmp_path / "report.html")

    assert (done.returncode, "${SHOP}" in done.stdout, "${SHOP}" in provider.chats[0].text) == (1, True, True), (
        done.stderr
    )
    assert {"/?key=LEAK%2Bkey", "/in?a=LEAK+typed%21&b=LEAK%26from+env"} <= {each.path for each in site.requests}
    assert "LEAK" not in done.stdout + done.stderr + "".join(chat.text for chat in provider.chats)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.name for path in files if any(leak in path.read_bytes() for leak in LEAKS)] == ["a.json"]


@pytest.mark.django_db(transaction=True)
def test_a_step_that_fails_tells_no_secret(project, site):
    steps = [{"type": "#a", "text": "LEAK typed!"}, {"goto": site.origin.replace("//", "//qa:LEAK-goto@") + "/gone"}]
    spec = parse_values(SPEC | {"url": site.add("/", PAGE + FORM), "steps": steps})
    run = inline.finish(starting.start(project, spec, Options(use_model=False, fix=False)))
    assert "Step 2 (goto http://qa:${PASSWORD}@" in run.error
    assert run.spec["steps"][0]["text"] == Experiment.objects.get().options["steps"][0]["text"] == "${PASSWORD_2}"
    assert "LEAK" not in str([run.error, *run.events.values(), *run.jobs.values()])
