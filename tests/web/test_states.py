"""Defects that only a state shows, and what was tried, as they are stored, shown and remembered."""

import csv
import html
import io
import re
from dataclasses import replace

from django.apps import apps

from experiments.editing import sealing, services
from experiments.gate import junit, reporting
from experiments.models import Experiment, Iteration
from experiments.running import kind
from experiments.spec import dump_yaml, parse_text, parse_values
from tests.history.support import DESKTOP, PHONE, defect, iteration, states
from tests.web.samples import PNG, SPEC
from tests.web.test_form import as_shown
from tests.web.test_shipping import checked, made
from visionqa.engine.findings import Coverage, Untried, Used
from visionqa.engine.images import encode, swatch
from visionqa.engine.trial import View
from visionqa.reports import markdown, spreadsheet
from visionqa.runs import files, report

AT_REST = [View(size, f"Screen {size}", size, PNG, 64, 64) for size in (PHONE, DESKTOP)]
BEFORE, AFTER = encode(swatch("green")), encode(swatch("blue"))
OPENED = 'after clicking "Menu"'
STEPS = ["Hover over the header", 'Click the "Menu" button']
COVERAGE = Coverage(
    controls=[Used(name="The menu", selector="#m", viewport=size, outcome="opens") for size in (PHONE, DESKTOP)],
    states=[OPENED],
    widths=[375, 600, 1280],
    untried=[Untried(what="the drawer", reason="nothing shows it")],
)


def with_state(experiment, state=OPENED, viewport=PHONE, steps=STEPS, coverage=COVERAGE):
    view = View(f"{PHONE}-s1", f"Screen · {state}", viewport, AFTER, 64, 64, state=state)
    view.control = replace(view, screenshot=BEFORE)
    found = defect(viewport=viewport, view=view.id, state=state, steps=steps)
    return checked(experiment, iteration(found, coverage=coverage), [*AT_REST, view], AT_REST)


def clean(experiment, views=AT_REST):
    return checked(experiment, iteration(), views)


def both_sizes(project, **values):
    return made(project, viewports=["phone", "desktop"], **values)


def test_every_page_shows_the_state_its_steps_and_both_of_its_pictures(project, signed_in, api_key):
    run = with_state(both_sizes(project))
    shared = signed_in.post(f"/api/v1/runs/{run.pk}/shares", {}, "application/json", headers=api_key).json()["url"]
    pages = [signed_in.get(url).text for url in (run.get_absolute_url(), run.variation_runs.get().get_absolute_url())]
    for page in (*pages, signed_in.get(shared).text, report.render(run)):
        wanted = ['After clicking "Menu"', *STEPS, "1 control, 1 state, 3 widths", "nothing shows it"]
        assert [text for text in wanted if text not in html.unescape(page)] == []
        assert files.name_of(BEFORE) in page
        assert files.name_of(AFTER) in page
    assert signed_in.get(f"{shared}images/{files.name_of(BEFORE)}").content == BEFORE


def test_the_grid_keeps_to_the_listed_viewports_and_counts_their_states(project, signed_in):
    run = with_state(both_sizes(project), "at 600 px wide", "600x812")
    cells = re.findall(r'class="cell (\w+)" href=".*?view=(.*?)"', signed_in.get(run.get_absolute_url()).text)
    assert cells == [("critical", f"{PHONE}-s1"), ("plain", DESKTOP)]


def test_the_result_and_each_export_say_what_was_tried(project):
    run = with_state(both_sizes(project))
    (variation,) = kind.result(run)["variations"]
    assert (variation["coverage"], variation["defects"][0]["state"]) == (COVERAGE.model_dump(), OPENED)
    for text in (markdown.render(run), junit.render([reporting.checked(run, "")], strict=False).decode()):
        wanted = [OPENED, " → ".join(STEPS), "Tried: 1 control", "Not tried: the drawer: nothing shows it."]
        assert [each for each in wanted if each not in html.unescape(text)] == []
    (row,) = csv.DictReader(io.StringIO(spreadsheet.render(run).decode("utf-8-sig")))
    assert (row["state"], row["steps"]) == (OPENED, " → ".join(STEPS))


def test_the_widths_between_two_viewports_are_one_place_in_the_history(project):
    experiment = both_sizes(project)
    for width in (600, 767):
        with_state(experiment, f"at {width} px wide", f"{width}x812")
    row = project.defects.get()
    assert (row.viewport, row.occurrence_count, row.occurrences.first().steps) == ("375 to 1280 px", 2, STEPS)
    services.save(experiment, parse_values(SPEC))
    clean(experiment, AT_REST[:1])
    assert states(project) == {".buy": "open"}
    services.save(experiment, parse_values(SPEC | {"viewports": ["phone", "desktop"]}))
    clean(experiment)
    assert states(project) == {".buy": "fixed"}


def test_a_run_that_leaves_out_dark_mode_fixes_nothing_in_it(project):
    experiment = both_sizes(project)
    with_state(experiment, "in dark mode")
    for scheme, state in (("light", "open"), (None, "fixed")):
        services.save(experiment, parse_values(SPEC | {"viewports": ["phone", "desktop"], "color_scheme": scheme}))
        clean(experiment)
        assert states(project) == {".buy": state}


def test_a_password_that_is_sealed_later_leaves_states_and_coverage(project):
    secret = "correct-horse-9"
    experiment = both_sizes(project, steps=[{"type": "#a", "text": secret}])
    used = Used(name=secret, selector="#a", viewport=PHONE, outcome=secret)
    coverage = Coverage(
        controls=[used], states=[secret], frames=[secret], untried=[Untried(what=secret, reason=secret)]
    )
    with_state(experiment, f"after typing {secret}", steps=[secret], coverage=coverage)
    sealing.seal(apps, experiment.pk, {secret})
    stored = [*Iteration.objects.values(), *project.defects.values("data", "occurrences__steps")]
    assert secret not in str(stored)


def test_a_scheme_is_named_only_where_someone_chose_it(project, signed_in):
    experiment = made(project)
    for chosen, stored in (("light", "light"), ("", None)):
        signed_in.post(
            f"/experiments/{experiment.pk}/edit/", as_shown(experiment) | {"color_scheme": chosen, "save": ""}
        )
        experiment = Experiment.objects.get()
        spec = parse_values(experiment.values())
        assert (spec.site().color_scheme, "color_scheme" in dump_yaml(spec)) == (stored, bool(stored))


def test_the_form_and_the_file_keep_the_requests_that_may_be_sent(project, signed_in):
    experiment = made(project)
    del experiment.options["allow_requests"]  # as an earlier release stored it
    experiment.save()
    typed = {"allow_requests": "/api/leads\r\n\r\n /orders/* ", "save": ""}
    signed_in.post(f"/experiments/{experiment.pk}/edit/", as_shown(experiment) | typed)
    spec = parse_text(dump_yaml(parse_values(Experiment.objects.get().values())))
    assert spec.site().allow_requests == ["/api/leads", "/orders/*"]
