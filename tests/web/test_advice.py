"""What the run page and the viewer urge, and what they leave out."""

import re

import pytest

from experiments.editing import services
from experiments.models import VariationRun
from experiments.qa.established import REPAIR_NEEDS_A_MODEL
from experiments.spec import parse_values
from tests.history.support import DESKTOP, check, close, defect, iteration
from tests.web.samples import CLEAN, CONFIRMED, SPEC, UNREADABLE, finish_with_repair
from visionqa.engine.trial import Code

OWN = {"code": Code(css=CONFIRMED["css"])}
REPAIR = {"number": 2, "author": "measurement"}


@pytest.mark.parametrize("repairs", [[], [iteration(**REPAIR)]])
def test_a_pass_does_not_outlast_a_failure_of_the_same_code(repairs, experiment, signed_in):
    passed = check(experiment, iteration(**OWN))
    check(experiment, iteration(defect(), **OWN), *repairs)
    check(experiment, iteration(status="ERROR", **OWN))
    page = signed_in.get(passed.get_absolute_url()).text
    assert "Can ship" not in page
    assert "A later run of the same code failed" in page
    assert "A later run" in signed_in.post(f"/experiments/runs/{passed.pk}/0/decide/", {"action": "approve"}).text
    check(experiment, iteration(**OWN))
    assert "Can ship" in signed_in.get(passed.get_absolute_url()).text


def test_a_failure_under_other_conditions_leaves_a_pass_alone(experiment):
    passed = check(experiment, iteration(**OWN))
    check(services.save(experiment, parse_values(SPEC | {"viewports": [DESKTOP]})), iteration(defect(), **OWN))
    services.save(experiment, parse_values(SPEC))
    assert VariationRun.objects.of_run(passed)[0].outdated_by == []


@pytest.mark.parametrize("found", [iteration(defect(), author="writer"), iteration(status="ERROR", author="writer")])
def test_code_that_failed_or_was_not_checked_is_not_urged(found, experiment, signed_in):
    run = check(experiment, found)
    assert 'value="adopt"' not in signed_in.get(run.get_absolute_url()).text
    assert 'class="primary"' not in signed_in.get(run.variation_runs.get().get_absolute_url()).text


def test_the_banner_speaks_of_the_code_that_approve_is_for(run, signed_in):
    viewer = finish_with_repair(run).variation_runs.get().get_absolute_url()
    for query, headline, number in [
        ("", "Ship only the repaired code", 2),
        ("?iteration=1", "Do not ship this code", 1),
    ]:
        page = signed_in.get(viewer + query).text
        assert re.findall(r'class="headline">(.*?)<', page) == [headline]
        assert f'name="iteration" value="{number}"' in page


def test_with_no_model_nothing_speaks_of_one_but_once(experiment, signed_in):
    run = services.start_run(services.save(experiment, parse_values(SPEC | {"variations": [CLEAN, UNREADABLE]})))
    for row in run.variation_runs.all():
        row.iterations.create(number=1, data=iteration(defect(), reasoning="Measuring found").model_dump(mode="json"))
    run.variation_runs.update(status="CRITICAL_DEFECT", stop={"reason": "no_fix", "message": REPAIR_NEEDS_A_MODEL})
    close(run)
    for address in (run.get_absolute_url(), f"/runs/{run.pk}/report.md"):
        page = signed_in.get(address).text
        assert page.count("A repair needs a model") == 1
        assert not re.search("Iteration|Measuring found|budget|[Mm]odel cost", page)
