"""A quick sample of the labelled cases on real pages. `benchmarks/accuracy.py` runs them all."""

from benchmarks.accuracy import load_cases, run_cases
from benchmarks.generated import run_page

SAMPLE = {
    "sbadmin-light-sidebar": "caught",
    "sbadmin-upgrade-big": "caught",
    "sbadmin-report-copy": "caught",
    "sbadmin-hide-menus": "noted",
    "sbadmin-ellipsis-name": "clean",
    "sbadmin-dark-sidebar": "clean",
    "sbadmin-swap-charts": "clean",
    "sbadmin-skip-link": "clean",
}


def test_a_sample_of_real_cases_is_judged_as_labelled():
    cases = [case for case in load_cases("corpus") if case["id"] in SAMPLE]
    assert {outcome.case["id"]: outcome.verdict for outcome in run_cases(cases, at_rest=True)} == SAMPLE


def test_a_real_page_is_used_without_a_false_alarm():
    (outcome,) = run_cases([case for case in load_cases("corpus") if case["id"] == "sbadmin-ellipsis-name"])
    assert (outcome.verdict, bool(outcome.first.coverage.controls)) == ("clean", True)


def test_a_sample_of_generated_edits_is_judged_as_it_was_made():
    verdicts = {outcome.case["id"]: outcome.verdict for outcome in run_page("sbadmin", seed=0, count=4)}
    assert list(verdicts.values()) == ["caught", "clean"] * 2, verdicts
