"""Seals secrets that were stored as they were typed, and takes them out of what earlier runs recorded.

A migration calls this too, so it finds its models in the registry that it is given.
"""

from collections.abc import Collection
from typing import Any

from django.apps.registry import Apps
from django.db import connection, transaction

from experiments.qa.hiding import Hider
from experiments.spec.secrets import Values, taken_out
from visionqa.projects.sealed import Sealed, UnreadableSecret

# Each table that quotes steps, addresses or pages, and its way to a run.
RECORDS = {
    "runs.Run": "pk",
    "runs.Job": "run",
    "runs.Event": "run",
    "runs.ModelCall": "run",
    "experiments.ExperimentRun": "run",
    "experiments.VariationRun": "run",
    "experiments.Iteration": "variation_run__run",
    "defects.Occurrence": "run",
    "defects.TrackedDefect": "occurrences__run",
    "reports.Delivery": "run",
}
# The columns, and the keys within JSON, that do.
QUOTING = frozenset(
    {"error", "message", "prompt", "reply", "body", "description", "suggested_fix", "reasoning"}
    | {"selector", "element", "page", "label", "blocked", "cuts"}
)
QUOTING_KEYS = QUOTING | {"state", "steps"}  # a column of that name holds a word of ours


@transaction.atomic
def seal(apps: Apps, experiment_id: int, passwords: Collection[str] = ()) -> None:
    """`passwords` are texts that were seen to go into a password field."""
    experiment = apps.get_model("experiments.Experiment").objects.select_for_update().filter(pk=experiment_id)
    url, options, access = experiment.values_list("url", "options", "access").get()
    try:
        known = access.open().get("secrets", {})
    except UnreadableSecret:  # sealing with this key would lose what the right one opens
        known = {}
    else:
        variations = apps.get_model("experiments.Variation").objects.filter(experiment=experiment_id)
        own = {pk: each for pk, each in variations.values_list("pk", "options") if each.get("steps")}
        stored = {"url": url, **options, "variations": list(own.values())}
        values, known = taken_out(stored, known, passwords)
        if values != stored:
            for pk, each in zip(own, values.pop("variations"), strict=True):
                variations.filter(pk=pk).update(options=each)
            experiment.update(url=values.pop("url"), options=values, access=_with(access, known))

    runs = apps.get_model("runs.Run").objects
    ids = apps.get_model("experiments.ExperimentRun").objects.filter(experiment=experiment_id).values("run")
    for run in runs.filter(pk__in=ids).select_for_update().only("spec", "secrets", "finished_at"):
        values, found = taken_out(run.spec, known | _secrets_in(run.secrets), passwords)
        if values != run.spec:
            sealed = Sealed() if run.finished_at else _with(run.secrets, found)
            runs.filter(pk=run.pk).update(spec=values, secrets=sealed)
            _hide_in_records(apps, run.pk, Hider(found))
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_the_journal, robust=True)


def _secrets_in(sealed: Sealed) -> Values:
    try:
        return dict(sealed.open().get("secrets", {}))
    except UnreadableSecret:
        return {}


def _with(sealed: Sealed, secrets: Values) -> Sealed:
    try:
        return Sealed.of(sealed.open() | {"secrets": secrets})
    except UnreadableSecret:
        return sealed


def _hide_in_records(apps: Apps, run_id: object, hider: Hider) -> None:
    for label, way in RECORDS.items():
        rows = apps.get_model(label).objects
        for row in rows.filter(**{way: run_id}).values("pk", *_columns(rows.model)):
            hidden = _hidden(row, hider)
            if changed := {column: value for column, value in hidden.items() if value != row[column]}:
                rows.filter(pk=row["pk"]).update(**changed)


def _columns(model: Any) -> list[str]:
    fields = model._meta.concrete_fields
    names = [field.name for field in fields if field.name in QUOTING or field.get_internal_type() == "JSONField"]
    return [name for name in names if name != "spec"]


def _hidden(value: Any, hider: Hider, key: str = "") -> Any:
    if key == "coverage":
        return hider.within(value)
    if isinstance(value, dict):
        return {name: each if name == "repair" else _hidden(each, hider, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_hidden(each, hider, key) for each in value]
    return hider.text(value) if isinstance(value, str) and key in QUOTING_KEYS else value


def _empty_the_journal() -> None:
    """SQLite's write-ahead log still holds the rows as they were."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
