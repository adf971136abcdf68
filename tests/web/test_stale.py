"""A pass holds only while all that it rested on is unchanged, and says no more than was established."""

import pytest

from experiments.editing import services
from experiments.models import Experiment, Review
from experiments.reviewing import decisions, reviews
from experiments.reviewing.basis import Basis
from experiments.sharing import summary
from experiments.spec import ExperimentSpec, VariationSpec, parse_values
from tests.history.support import check, defect, iteration
from tests.web.samples import CLEAN, CONFIRMED, SPEC
from tests.web.test_form import as_shown
from visionqa.defects import triage
from visionqa.engine.trial import Code
from visionqa.reports import shares

OWN = Code(css=CONFIRMED["css"])


def edited(shared=None, **own):
    return parse_values(SPEC | (shared or {}) | {"variations": [CONFIRMED | own]})


def basis_of(spec):
    values = spec.model_dump(mode="json")
    return Basis(values, values["variations"][0])


@pytest.mark.parametrize(
    ("spec", "changes"),
    [
        (edited(request="Hide the offer"), ["the request"]),
        (edited(expect=[{"selector": ".offer", "visible": False}]), ["the claims"]),
        (edited({"url": "http://127.0.0.1:1/other", "viewports": ["desktop"]}), ["the address", "the viewports"]),
        (edited({"steps": [{"click": "button"}]}), ["the steps"]),
        (edited({"js": "track()"}), ["the shared code"]),
        (edited({"color_scheme": "dark"}), ["the color_scheme option"]),
        (edited({"name": "Other", "budget_usd": 9, "max_iterations": 2, "watch": "6h"}, name="Renamed"), []),
    ],
)
def test_what_counts_as_a_change(spec, changes):
    assert sorted(basis_of(edited()).changes_to(basis_of(spec))) == changes


def test_order_line_ends_and_options_that_came_later_are_no_change():
    now = edited({"viewports": ["phone", "desktop"]}, request="Tint\r\nit")
    then = edited({"viewports": ["desktop", "phone"]}, request="Tint\nit").model_dump(
        mode="json", exclude_defaults=True
    )
    assert then.keys() < ExperimentSpec.model_fields.keys()
    assert then["variations"][0].keys() < VariationSpec.model_fields.keys()
    assert Basis(then, then["variations"][0]).changes_to(basis_of(now)) == []


def test_a_stale_pass_is_called_so_wherever_it_was_shown(experiment, signed_in, api_key, owner):
    run = check(experiment, iteration(code=OWN))
    row, link = run.variation_runs.get(), shares.create(run, owner).get_absolute_url()
    reviews.record(row, reviews.Reviewer.of(owner), "approve")
    pages = [run.get_absolute_url(), row.get_absolute_url(), link, "/", "/runs/", "/experiments/"]
    pages += [experiment.get_absolute_url(), *(f"{link}report.{each}" for each in ("html", "md", "csv"))]

    def stale():
        result = signed_in.get(f"/api/v1/runs/{run.pk}", headers=api_key).json()
        shown = [signed_in.get(page).text for page in pages]
        assert {"Out of date" in page for page in shown} == {result["is_stale_pass"]}
        assert any("Can ship" in page for page in shown) != result["is_stale_pass"]
        assert bool(signed_in.get("/experiments/?status=PASS").context["rows"]) != result["is_stale_pass"]
        assert Review.objects.get().has_lapsed == result["is_stale_pass"]
        return result["variations"][0]["outdated_by"]

    assert signed_in.post(f"{experiment.get_absolute_url()}edit/", as_shown(experiment)).status_code == 302
    assert stale() == []
    services.save(experiment, edited(request="Hide the offer"))
    assert stale() == ["the request"]
    assert decisions.undecided(Experiment.objects.all()) == [row]
    with pytest.raises(reviews.Refused, match="The request changed since this run"):
        reviews.record(row, reviews.Reviewer.of(owner), "approve")
    services.save(experiment, edited())
    assert stale() == []


def test_a_run_does_not_pass_for_a_variation_added_since(experiment, signed_in):
    run = check(experiment, iteration(code=OWN))
    services.save(experiment, parse_values(SPEC | {"variations": [CONFIRMED, CLEAN | {"name": "New"}]}))
    assert "Out of date" in signed_in.get("/experiments/").text
    assert run.variation_runs.get().outdated_by == []


def test_a_pass_that_rested_on_a_dismissal_ends_with_it(experiment, project, owner):
    check(experiment, iteration(defect(), code=OWN))
    ids = [project.defects.get().pk]
    triage.apply(owner, ids, "dismiss", reason="Agreed")
    run = check(experiment, iteration(defect(dismissed=True), code=OWN, status="PASS"))
    assert decisions.undecided(Experiment.objects.all()) == []
    triage.apply(owner, ids, "restore")
    assert run.variation_runs.get().is_stale_pass
    assert decisions.undecided(Experiment.objects.all()) == [run.variation_runs.get()]


@pytest.mark.parametrize("judged", [False, True])
def test_only_a_judge_says_that_it_does_what_was_asked(experiment, signed_in, judged):
    run = check(experiment, iteration(code=OWN, judged=judged))
    page, outcome = signed_in.get(run.get_absolute_url()).text, run.variation_runs.get().outcome()
    assert ("does what was asked" in page, outcome.result("Tint")["request_judged"]) == (judged, judged)
    markdown = signed_in.get(f"{run.get_absolute_url()}report.md").text
    for text in (page, markdown, "\n".join(summary.details(outcome))):
        assert [words in text for words in ("was not judged", ".offer has background-color: #fde68a")] == [
            not judged
        ] * 2
