"""Previews, pages, checkpoints and platform code, as they are stored and shown."""

import html
import re

import pytest

from experiments.editing import services
from experiments.models import Experiment, Iteration
from experiments.qa.results import Stop
from experiments.running import shots
from experiments.spec import parse_values
from tests.history.support import PHONE, close, defect, iteration, states
from tests.web.samples import CLEAN, PNG, SPEC
from visionqa.engine.trial import Code, Frame, View

PREVIEW = {"name": "Live", "request": "Tint the offer", "url": "http://127.0.0.1:1/?v=2"}


def view(suffix="", path="/", **more):
    return View(PHONE + suffix, f"Phone{suffix}", PHONE, PNG, 64, 64, f"http://127.0.0.1:1{path}", **more)


def checked(experiment, found, views, control=None):
    run = services.start_run(experiment)
    run.experiment_run.control_views = shots.store(run, control or views)
    run.experiment_run.save()
    row = run.variation_runs.get()
    Iteration.objects.create(
        variation_run=row, number=1, data=found.model_dump(mode="json"), views=shots.store(run, views)
    )
    row.end(Stop(reason="no_fix", message="Stopped."))
    return close(run)


def made(project, **values):
    return services.save(Experiment(project=project), parse_values(SPEC | values))


@pytest.mark.parametrize(("variation", "own"), [(PREVIEW, "-live"), (CLEAN, "")])
def test_a_variation_has_only_its_own_views_and_they_are_enough_to_fix_a_defect(project, signed_in, variation, own):
    experiment, control = made(project, variations=[variation]), [view(), view("-live")]
    checked(experiment, iteration(defect()), [view(own)], control)
    run = checked(experiment, iteration(), [view(own)], control)
    assert states(project) == {".buy": "fixed"}
    assert "Not captured" not in signed_in.get(run.get_absolute_url()).text


@pytest.mark.parametrize(
    ("options", "there", "words"),
    [
        ({"urls": ["http://127.0.0.1:1/black"]}, view("-p2", "/black"), "Where: /black"),
        ({"steps": [{"checkpoint": "Cart open"}]}, view("-c1", checkpoint="Cart open"), "Where: Cart open"),
    ],
)
def test_dropping_a_page_or_a_checkpoint_fixes_nothing(project, signed_in, options, there, words):
    experiment, found = made(project, **options), defect(view=there.id, page=there.page, checkpoint=there.checkpoint)
    run = checked(experiment, iteration(found), [view(), there])
    assert words in signed_in.get(run.get_absolute_url()).text
    checked(services.save(experiment, parse_values(SPEC)), iteration(), [view()])
    assert states(project) == {".buy": "open"}
    checked(services.save(experiment, parse_values(SPEC | options)), iteration(), [view(), there])
    assert states(project) == {".buy": "fixed"}


@pytest.mark.parametrize(
    ("edit", "lapses"), [({"url": "127.0.0.1:1/?v=3"}, True), ({"cookies": "a=1"}, True), ({}, False)]
)
def test_a_preview_is_approved_by_its_address_and_cookies_and_has_no_code(project, signed_in, edit, lapses):
    experiment = made(project, variations=[PREVIEW])
    row = checked(experiment, iteration(code=Code()), [view()]).variation_runs.get()
    url = row.get_absolute_url()
    assert "no code to adopt" in signed_in.post(f"{url}decide/", {"action": "adopt"}).text
    assert signed_in.get(f"{url}code.js").status_code == 404
    signed_in.post(f"{url}decide/", {"action": "approve"})
    services.save(experiment, parse_values(SPEC | {"css": "b {}", "variations": [PREVIEW | edit]}))
    assert row.variation.reviews.get().has_lapsed is lapses


def test_the_filmstrip_and_what_was_blocked_are_on_every_page(experiment, signed_in, api_key):
    filmed = view(filmstrip=[Frame(40, PNG)], flicker_ms=250, layout_shift=0.125)
    run = checked(experiment, iteration(blocked=["https://stats.example/collect"], flicker_ms=250), [filmed])
    link = signed_in.post(f"/runs/{run.pk}/share/", follow=True).context["page"][0].get_absolute_url()
    for url in (run.get_absolute_url(), run.variation_runs.get().get_absolute_url(), link, f"{link}report.html"):
        page = signed_in.get(url).text
        assert all(words in page for words in ("250 ms", "0.125", "after 40 ms", "stats.example/collect"))
    assert signed_in.get(f"/api/v1/runs/{run.pk}", headers=api_key).json()["variations"][0]["flicker_ms"] == 250


@pytest.mark.parametrize(
    ("js", "needs_helper"), [("waitForElement('a', go)", True), ("utils.waitForElement('a')", False)]
)
def test_downloaded_code_needs_nothing_but_its_platform(owner, project, client, api_key, js, needs_helper):
    experiment = made(project, platform="optimizely", js="const go = 1", variations=[CLEAN | {"name": "a */ b"}])
    run = checked(experiment, iteration(code=Code(js=js)), [view()])
    response = client.get(f"/api/v1/experiments/runs/{run.pk}/0/code.js", headers=api_key)
    heading, code = response.text.split("*/")
    assert "Optimizely" in heading
    assert f"\nconst go = 1\n;{js}\n" in code
    assert ("window.waitForElement ??=" in code) is needs_helper
    assert response["Content-Disposition"] == 'attachment; filename="a-b.js"'
    client.force_login(owner)
    for url in (run.get_absolute_url(), run.variation_runs.get().get_absolute_url()):
        page = client.get(url).text
        source = re.search(r'data-copy="([^"]+)">Copy JS', page)[1]
        assert html.unescape(re.search(f'id="{source}"[^>]*>([^<]*)', page)[1]) == response.text
    assert response.text in client.get(f"/runs/{run.pk}/report.md").text


@pytest.mark.parametrize(("change", "kept"), [({}, True), ({"access": {}}, False), ({"url": "other.example"}, False)])
def test_replacing_an_experiment_keeps_its_credentials_for_the_same_site(project, client, api_key, change, kept):
    experiment = made(project, access={"username": "qa"})
    client.put(f"/api/v1/experiments/{experiment.pk}", SPEC | change, "application/json", headers=api_key)
    experiment.refresh_from_db()
    assert experiment.access.open() == ({"username": "qa"} if kept else {})
