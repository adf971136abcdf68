"""What a run found stays as it was written, and a defect counts once wherever it is counted."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.editing import services
from experiments.reviewing.evidence import defects_of
from experiments.running import history
from tests.history.support import DESKTOP, PHONE, check, defect, finish, iteration
from visionqa.defects import changes, triage
from visionqa.defects.models import Change, Decision, Occurrence

BOTH = (PHONE, DESKTOP)


def run_with(experiment, *viewports):
    """Checks both viewports, and finds the one defect at those given."""
    run = services.start_run(experiment)
    row = run.variation_runs.get()
    found = [defect(viewport=each, dismissed=history.is_dismissed(row, defect(viewport=each))) for each in viewports]
    return finish(run, iteration(*found), viewports=BOTH)


def told(run):
    return changes.counts(changes.of(run))


def totals(client, api_key):
    trends = client.get("/api/v1/defects/trends", headers=api_key).json()
    return [sum(trends[name]) for name in ("found", "fixed", "regressed", "dismissed")]


def test_a_regression_and_a_dismissal_rewrite_nothing(experiment, project, signed_in, api_key):
    runs = [run_with(experiment, *viewports) for viewports in (BOTH, (), BOTH)]
    lead = signed_in.get("/defects/").context["page"][0]
    dismissal = {"ids": [lead.pk], "action": "dismiss", "reason": "Agreed", "every_viewport": "on"}
    assert "Dismissed 1 defect." in signed_in.post("/defects/triage/", dismissal, follow=True).text
    runs.append(run_with(experiment, *BOTH))

    assert [told(run) for run in runs] == [{"new": 1}, {"fixed": 1}, {"regressed": 1}, {"dismissed": 1}]
    assert "1 fixed" in signed_in.get(runs[1].get_absolute_url()).text
    assert f'Fixed</span> <a href="{runs[1].get_absolute_url()}"' in signed_in.get(lead.get_absolute_url()).text
    assert totals(signed_in, api_key) == [1, 1, 1, 1]
    for query in ({}, {"run": runs[1].pk}, {"state": "dismissed"}):
        assert signed_in.get("/defects/", query).context["total"] == 1
    listed = [signed_in.get("/api/v1/defects", {"grouped": each}, headers=api_key).json() for each in (True, False)]
    assert [each["count"] for each in listed] == [1, 2]
    assert len({item["group"] for item in listed[1]["items"]}) == 1


def test_a_defect_is_fixed_only_when_no_viewport_has_it(experiment, signed_in, api_key):
    seen = [[PHONE], BOTH, [DESKTOP]]
    assert [told(run_with(experiment, *each)) for each in seen] == [{"new": 1}, {"still open": 1}, {"still open": 1}]
    page = signed_in.get("/defects/")
    assert ([row.state for row in page.context["page"]], f"{PHONE} (fixed)" in page.text) == (["open"], True)
    assert totals(signed_in, api_key) == [1, 0, 0, 0]
    assert told(run_with(experiment)) == {"fixed": 1}


def test_a_fix_that_closes_before_the_run_that_found_the_defect_is_counted(experiment, client, api_key):
    slow = services.start_run(experiment)
    quick = check(experiment, iteration())
    finish(slow, iteration(defect()))
    assert (told(slow), told(quick), totals(client, api_key)) == ({"new": 1}, {"fixed": 1}, [1, 1, 0, 0])


def test_a_models_defect_is_one_however_it_words_it_at_each_viewport():
    seen = [defect(viewport=each, source="model", description=f"Faint at {each}") for each in BOTH]
    assert [finding.viewports for finding in defects_of(iteration(*seen))] == [list(BOTH)]
    assert len(defects_of(iteration(*seen, defect(source="model", description="Also too small")))) == 2


def test_facts_only_grow_and_the_migration_works_out_the_same_ones(experiment, project, owner):
    migration = import_module("visionqa.defects.migrations.0003_replay_history")

    def facts():
        return list(Change.objects.order_by("at").values_list("run", "kind", "seen_at", "fixed_at"))

    def derived():
        return [
            set(project.defects.values_list("pk", "group", "is_lead")),
            set(Occurrence.objects.values_list("pk", "dismissed")),
            set(Decision.objects.values_list("pk", "dismisses")),
        ]

    @settings(max_examples=20)
    @given(st.lists(st.sampled_from([(), (PHONE,), (DESKTOP,), BOTH, "dismiss", "restore"]), min_size=3, max_size=7))
    def holds(steps):
        with transaction.atomic():
            run_with(experiment, PHONE)
            for step in steps:
                before = facts()
                if isinstance(step, str):
                    triage.apply(owner, [project.defects.get(viewport=PHONE).pk], step, reason="Agreed")
                else:
                    run_with(experiment, *step)
                assert facts()[: len(before)] == before
                assert project.defects.filter(is_lead=True).count() == 1
            written = facts(), derived()
            Change.objects.all().delete()
            project.defects.update(group="", is_lead=True)
            Occurrence.objects.update(dismissed=False)
            Decision.objects.update(dismisses=False)
            migration.replay(apps, SimpleNamespace(connection=connection))
            assert (facts(), derived()) == written
            transaction.set_rollback(True)

    holds()
