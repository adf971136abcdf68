import re

from hypothesis import given
from hypothesis import strategies as st
from junitparser import JUnitXml

from experiments.editing import services
from experiments.gate import junit, reporting
from experiments.models import Experiment
from experiments.reviewing.evidence import Evidence, _window
from experiments.spec import parse_values
from tests.history.support import iteration
from tests.web.samples import CLEAN, SPEC, finish_with_repair
from visionqa.engine.findings import Change
from visionqa.engine.geometry import Box
from visionqa.runs import report

MARKUP = "</pre></title><img src=x>\"'&"


def test_a_repaired_pass_says_so_wherever_it_is_shown(signed_in, experiment, run):
    finish_with_repair(run)
    for url in ("/experiments/", "/runs/", experiment.get_absolute_url(), run.get_absolute_url()):
        assert "after repair" in signed_in.get(url).text, url
    assert "is what passed" in report.render(run)


def test_the_page_shows_the_evidence(signed_in, run):
    page = signed_in.get(finish_with_repair(run).get_absolute_url()).text
    for part in (">As submitted ", "Not checked:", "To review: removed", "What changed", '<rect class="critical"'):
        assert part in page
    assert '<span class="added">+ a { color: blue }</span>' in page


def test_the_grid_prefers_views_that_changed_and_does_not_call_a_checkpoint_unchanged():
    views = [{"id": str(n), "checkpoint": "Cart" * (n == 1), "width": 64, "height": 64} for n in range(8)]
    found = iteration(status="NEEDS_REVIEW", changes=[Change(kind="style", description="Tinted", view="7")])
    summaries = [cell.summary for cell in Evidence(found, views, views).telling_cells()]
    assert summaries == ["No changes", "Nothing new", *["No changes"] * 3, "1 change"]


def test_markup_stays_text(signed_in, project):
    spec = parse_values(SPEC | {"name": MARKUP, "variations": [CLEAN | {"name": MARKUP, "request": MARKUP}]})
    experiment = services.save(Experiment(project=project), spec)
    run = finish_with_repair(services.start_run(experiment), MARKUP + "\x1b")
    here = [run.get_absolute_url(), experiment.get_absolute_url()]
    for url in ("/experiments/", "/runs/", *here, f"{here[0]}report.html", f"{here[1]}edit/"):
        page = signed_in.get(url).text
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x>" not in page
    ((case,),) = JUnitXml.fromstring(junit.render([reporting.checked(run, "")], strict=False))
    assert case.name.startswith("</pre></title>")


def test_the_report_needs_nothing_else_and_holds_each_image_once(run):
    html = report.render(finish_with_repair(run))
    assert {link[:1] for link in re.findall(r'(?:href|src)="(?!data:)([^"]*)', html)} == {"#"}
    assert html.count("data:image/png") == 1


def test_junit_fails_the_submitted_code_though_its_repair_passed(run):
    ((case,),) = JUnitXml.fromstring(junit.render([reporting.checked(finish_with_repair(run), "")], strict=False))
    assert case.is_failure
    assert "a { color: blue }" in case.result[0].text


@given(st.integers(-500, 5000), st.integers(0, 5000), st.integers(200, 4000))
def test_a_crop_stays_on_the_screenshot_and_shows_where_its_box_starts(start, length, whole):
    begin, _, size, _ = _window(Box(start, 0, length, 10), {"width": whole, "height": 100})
    assert 0 <= begin <= begin + size <= whole
    assert not 0 <= start <= whole or begin <= start <= begin + size
