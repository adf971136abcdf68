"""What a client is handed: the shared page and the exports."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from experiments.qa.results import Stop
from experiments.reviewing import reviews
from experiments.reviewing.evidence import Evidence, Figure, Pair
from experiments.sharing import framing
from tests.history.support import DESKTOP, PHONE, check, defect, iteration
from tests.web.samples import PNG, SPEC
from visionqa.engine.findings import Change, Note
from visionqa.engine.geometry import Box
from visionqa.reports import shares

SVG = b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"/>'


def shot(view, viewport=PHONE, height=9000, **more):
    size = {"width": int(viewport.partition("x")[0]), "height": height}
    return {"id": view, "label": view, "viewport": viewport, "page": "", "checkpoint": "", **size, **more}


def change(view, box):
    return Change(kind="added", description="New", view=view, box=box)


def above_the_fold(run, owner):
    return Client().get(shares.create(run, owner, can_sign_off=True).get_absolute_url()).text.split("<details")[0]


@given(st.lists(st.builds(Box, *(st.integers(1, most) for most in (600, 8000, 600, 800))), min_size=1, max_size=3))
def test_every_change_is_within_a_picture(boxes):
    found, shots = iteration(changes=[change("wide", box) for box in boxes]), [shot("wide", DESKTOP)]
    (screen,) = framing.screens(found, Evidence(found, shots, shots))
    assert all(any(box.share_inside(each.pair.after.window) == 1 for each in screen.scenes) for box in boxes)


def test_the_first_picture_is_of_the_size_and_state_that_show_the_change():
    control = [shot("phone"), shot("wide", DESKTOP)]
    state = shot("wide-s1", DESKTOP, 800, state="on leaving")
    found = iteration(changes=[change("wide-s1", (400, 300, 400, 200))])
    first, second = framing.screens(found, Evidence(found, control, [*control, state | {"control": state}]))
    assert (first.label, [scene.caption for scene in first.scenes]) == ("Computer", ["on leaving"])
    assert (second.label, second.has_changed) == ("Phone", False)


@given(st.integers(200, 2000), st.integers(1, 20_000))
def test_on_paper_a_page_is_cut_into_bands_that_lose_nothing(width, height):
    whole = Figure(shot("phone"), Box(0, 0, width, height), [])
    windows = [band.after.window for band in Pair(whole, whole).bands()]
    assert [each.y for each in windows] + [height] == [0] + [each.bottom for each in windows]
    assert all(each.height < 3 * width for each in windows)


def test_the_page_asks_shows_and_lists_in_plain_words(experiment, owner):
    page = above_the_fold(check(experiment, iteration(defect())), owner)
    parts = [SPEC["url"], "Your approval is asked for", "Before", "Some text is hard to read", "Ask for changes"]
    assert sorted(parts, key=page.index) == parts
    assert not re.search(r"<code|<pre|Iteration|API|The text can be read", page)


@pytest.mark.parametrize("found", [iteration(status="ERROR"), iteration(defect(type="technical-error"), broken=True)])
def test_what_was_not_checked_gets_no_tick(found, experiment, owner):
    assert '<li class="good">' not in above_the_fold(check(experiment, found), owner)


@pytest.mark.parametrize(
    ("content", "shown"), [(PNG, "data:image/png"), (SVG, "data:image/svg+xml"), (b"<html/>", ""), (PNG[:60], "")]
)
def test_a_logo_heads_the_page_and_the_report(content, shown, experiment, project, owner, signed_in):
    run, address = check(experiment, iteration()), f"/projects/{project.pk}/logo/"
    answer = signed_in.post(address, {"logo": SimpleUploadedFile("logo.png", content)})
    if not shown:
        assert "is not a PNG" in answer.text
        return
    for page in (above_the_fold(run, owner), signed_in.get(f"/runs/{run.pk}/report.html").text):
        assert f'class="logo" src="{shown}' in page
    signed_in.post(address, {"remove": ""})
    assert 'class="logo"' not in above_the_fold(run, owner)


@pytest.mark.parametrize("extension", ["html", "md", "csv", "json"])
def test_an_export_has_the_address_every_decision_and_the_reasons(extension, experiment, signed_in):
    def export(run):
        return signed_in.get(f"/runs/{run.pk}/report.{extension}").text

    run = check(experiment, iteration(status="NEEDS_REVIEW", review=[Note(kind="removed", description="Offer gone")]))
    for action, text in [("reject", "Too blue"), ("approve", "Fine after all")]:
        reviews.record(run.variation_runs.get(), reviews.Reviewer("Ann"), action, text)
    assert [each for each in (SPEC["url"], "Offer gone", "Too blue", "Fine after all") if each not in export(run)] == []
    assert "No claim" in export(check(experiment, iteration(status="NEEDS_REVIEW", reasoning="No claim")))
    failed = check(experiment)
    failed.variation_runs.get().end(Stop(reason="error", message="The host is unknown"))
    assert "The host is unknown" in export(failed)
    if extension == "csv":
        (row,) = csv.DictReader(io.StringIO(export(failed)))
        assert (row["page"], row["reason"]) == (SPEC["url"], "The host is unknown")
