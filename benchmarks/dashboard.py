"""How fast lists and history answer with 10,000 runs and 100,000 defect occurrences in one project.

    python -m benchmarks.dashboard [--requests 40]

Each request passes through all of Django, middleware and templates included, on SQLite in a new data folder.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from datetime import timedelta

import click

EXPERIMENTS, RUNS_EACH, DEFECTS_EACH, OCCURRENCES_IN_A_RUN = 200, 50, 100, 10
TARGET_MS = 200


def fill(project, owner):
    """A year of runs. In each experiment, every five runs ten defects are fixed and ten others appear."""
    from django.utils import timezone

    from experiments.editing import services
    from experiments.models import Experiment, ExperimentRun, VariationRun
    from experiments.spec import parse_values
    from visionqa.defects.models import Attempt, Change, Check, Ending, Occurrence, Target, TrackedDefect
    from visionqa.engine.findings import Defect, DefectType
    from visionqa.runs.models import Run

    rng, now = random.Random(4), timezone.now()
    for number in range(EXPERIMENTS):
        asked = {"name": "B", "request": "Tint", "css": "a {}"}
        spec = parse_values({"name": f"Test {number}", "url": "https://shop.example/", "variations": [asked]})
        experiment = services.save(Experiment(project=project), spec)
        variation = experiment.variations.get()
        target = Target.objects.create(project=project, key=str(experiment.pk), name=experiment.name)
        times = sorted(now - timedelta(days=rng.uniform(0, 365)) for _ in range(RUNS_EACH))
        ended = {"kind": "experiments", "state": "finished", "status": "CRITICAL_DEFECT", "budget_usd": 1}
        ended["spec"] = experiment.values()
        runs = Run.objects.bulk_create(Run(project=project, title=experiment.name, **ended) for _ in times)
        for run, at in zip(runs, times, strict=True):
            run.created_at = run.started_at = run.finished_at = at
        Run.objects.bulk_update(runs, ["created_at", "started_at", "finished_at"])
        ExperimentRun.objects.bulk_create(
            ExperimentRun(run=run, experiment=experiment, use_model=False, fix=True) for run in runs
        )
        stop = {"reason": "no_fix", "message": "Stopped."}
        VariationRun.objects.bulk_create(
            VariationRun(run=run, variation=variation, position=0, name="B", status=run.status, stop=stop)
            for run in runs
        )
        place = {"target": target, "subject": str(variation.pk), "viewport": "375x812", "means": "measured"}
        Check.objects.bulk_create(Check(run=run, at=run.created_at, **place) for run in runs)
        Attempt.objects.bulk_create(
            Attempt(target=target, run=run, at=run.created_at, ending=rng.choice(Ending.values)) for run in runs
        )
        life, rows, occurrences, changes = RUNS_EACH * OCCURRENCES_IN_A_RUN // DEFECTS_EACH, [], [], []
        for index in range(DEFECTS_EACH):
            start = index // OCCURRENCES_IN_A_RUN * life
            seen, fixing = runs[start : start + life], next(iter(runs[start + life :]), None)
            found = Defect(type=rng.choice(list(DefectType)), selector=f".part-{index}", description="Too faint. " * 12)
            state = "fixed" if fixing else "open"
            row = TrackedDefect(project=project, cause=str(index), type=found.type, severity=found.severity, **place)
            row.subject_name, row.data, row.state, row.standing = "B", found.model_dump(mode="json"), state, state
            row.first_seen, row.last_seen, row.occurrence_count = seen[0].created_at, seen[-1].created_at, life
            row.fixed_in, row.fixed_at = fixing, fixing and fixing.created_at
            row.assignee = owner if rng.random() < 0.2 else None
            row.group = f"{number}-{index}"
            rows.append(row)
            for run, kind in zip(runs[start:], ["new", *["still open"] * (life - 1), "fixed"], strict=False):
                changes.append(Change(defect=row, group=row.group, run=run, at=run.created_at, kind=kind))
            occurrences += [Occurrence(defect=row, run=run, at=run.created_at, description=str(row)) for run in seen]
        TrackedDefect.objects.bulk_create(rows)
        Occurrence.objects.bulk_create(occurrences)
        Change.objects.bulk_create(changes)
    print(
        f"{Run.objects.count():,} runs, {project.defects.count():,} defects, {Occurrence.objects.count():,} occurrences"
    )
    return experiment, row, now.date()


def addresses(experiment, defect, today):
    period = f"since={today - timedelta(200)}&until={today - timedelta(100)}"
    filters = ["", "page=300", "state=open", "type=flicker&severity=major", f"experiment={experiment.pk}", period]
    return [
        *("/", "/experiments/", experiment.get_absolute_url(), "/runs/", "/runs/?page=150", "/crawls/"),
        *(f"/defects/?{query}" for query in [*filters, "assignee=owner", f"run={defect.occurrences.first().run_id}"]),
        *(defect.get_absolute_url(), "/defects/trends/", f"/defects/trends/?{period}"),
        *(f"/api/v1/{path}" for path in ("experiments", "runs", "defects", "defects?offset=15000", "defects/trends")),
    ]


def measure(requests):
    from django.contrib.auth.models import User
    from django.db import transaction
    from django.test import Client

    from visionqa.projects import accounts

    owner = User.objects.create_user("owner")
    project = accounts.create_project("Shop", owner)
    with transaction.atomic():
        urls = addresses(*fill(project, owner))
    key = accounts.create_api_key(project, "Benchmark")
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {key}"})
    client.force_login(owner)
    print(f"{'median':>8} {'p95':>8} {'CPU p95':>8}  ms")
    worst = 0
    for url in urls:
        assert client.get(url).status_code == 200, url
        waits, works = [], []
        for _ in range(requests):
            began, worked = time.perf_counter(), time.process_time()
            client.get(url)
            waits.append((time.perf_counter() - began) * 1000)
            works.append((time.process_time() - worked) * 1000)
        wait, work = (statistics.quantiles(each, n=20, method="inclusive")[-1] for each in (waits, works))
        print(f"{statistics.median(waits):8.0f} {wait:8.0f} {work:8.0f}  {url}", flush=True)
        worst = max(worst, wait)
    print(f"The slowest p95 is {worst:.0f} ms; the target is {TARGET_MS} ms.")
    return worst <= TARGET_MS


@click.command(help=__doc__)
@click.option("--requests", default=40, type=click.IntRange(2), help="For each address.")
def main(requests):
    import django
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(VISIONQA_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="visionqa.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        sys.exit(0 if measure(requests) else 1)


if __name__ == "__main__":
    main()
