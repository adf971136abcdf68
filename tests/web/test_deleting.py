"""Deleting a run or an experiment."""

import pytest
from django.test import Client

from experiments.models import Experiment
from tests.history.support import check, crawl, defect, iteration, states
from tests.web.samples import PNG
from visionqa.data import retention
from visionqa.reports import shares
from visionqa.runs import budget, files, spend
from visionqa.runs.models import ModelCall, Run


def test_it_asks_first_and_what_was_spent_still_counts(experiment, project, owner, signed_in):
    run = check(experiment, iteration(defect()))
    run.calls.create(job=run.jobs.get(), model="m", prompt="Private", cost_usd=0.25)
    run.calls.create(job=run.jobs.get(), model="new", input_tokens=1_000_000)
    link, address = shares.create(run, owner).get_absolute_url(), f"/experiments/{experiment.pk}/delete/"
    assert "its 1 run," in signed_in.get(address).text
    assert Experiment.objects.exists()

    assert "is deleted" in signed_in.post(address, follow=True).text
    assert [rows.count() for rows in (Experiment.objects, Run.objects, project.targets)] == [0, 0, 0]
    assert Client().get(link).status_code == 404
    assert not ModelCall.objects.filter(prompt="Private").exists()
    budget.set_price(project, "new", 1, 1)
    assert spend.this_month(project).usd == 1.25
    assert "Deleted runs" in signed_in.get("/cost/?by=run").text
    retention.remove()
    assert files.image_size(files.name_of(PNG)) == 0


def test_the_history_is_as_if_the_run_had_never_been(experiment, project, signed_in):
    first = check(experiment, iteration(defect(".a"), defect(".b")))
    fixing = check(experiment, iteration(defect(".b"), defect(".c")))
    signed_in.post(f"/runs/{fixing.pk}/delete/")
    assert states(project) == {".a": "open", ".b": "open"}
    assert {(row.occurrence_count, row.last_seen) for row in project.defects.all()} == {(1, first.created_at)}
    retention.remove()
    assert signed_in.get(f"/runs/{first.pk}/images/{files.name_of(PNG)}").status_code == 200


def test_a_crawl_goes_and_the_next_one_still_opens(project, signed_in, api_key):
    earlier, later = (crawl(project, {"home": [defect()]}) for _ in range(2))
    assert signed_in.delete(f"/api/v1/runs/{earlier.pk}", headers=api_key).status_code == 204
    assert [signed_in.get(run.get_absolute_url()).status_code for run in (earlier, later)] == [404, 200]


@pytest.mark.parametrize("address", ["/runs/{0.pk}", "/experiments/{1.pk}"])
def test_nothing_goes_while_a_run_is_open(address, run, experiment, signed_in, api_key):
    address = address.format(run, experiment)
    assert "still going" in signed_in.post(f"{address}/delete/").text
    assert signed_in.delete(f"/api/v1{address}", headers=api_key).status_code == 409
    assert Run.objects.get() == run
