import pytest

from tests.engine.checks.cases import CASES
from tests.engine.lab import checks, said


def cases(which):
    return [
        pytest.param(check, case, id=f"{check}-{case.name}") for check, pair in CASES.items() for case in pair[which]
    ]


def run(lab, case):
    return lab.run(case.css, case.js, html=case.html, expect=case.expect, only_at_rest=not case.is_used)


@pytest.mark.parametrize(("check", "case"), cases(0))
def test_one_cause_gives_one_defect(lab, check, case):
    inspection = run(lab, case)
    assert checks(inspection) == [check], said(inspection)
    (defect,) = inspection.defects
    assert case.says in f"{defect.description} {defect.suggested_fix}"
    assert defect.suggested_fix
    assert defect.viewport == "900x600"
    if check not in ("exceptions", "failed_requests", "dropped_css", "unmatched_selector", "no_effect", "claims"):
        assert defect.selector
        assert defect.box or check == "unseen_element"


@pytest.mark.parametrize(("check", "case"), cases(1))
def test_a_sound_variation_gives_none(lab, check, case):
    inspection = run(lab, case)
    assert checks(inspection) == [], said(inspection)
    assert not inspection.broken
    assert inspection.goal_confirmed == bool(case.expect)
