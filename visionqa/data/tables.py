"""Tables as lines of JSON that any database can load: the names of the columns, and then a list for each row.

Models here are those of a migration state, not today's, so that a release can load what an earlier one wrote.
Django's own `dumpdata` knows only today's, and rounds times to the millisecond.
"""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import CharField, DateTimeField, Field, Model

from visionqa.data.archive import MOST_BYTES
from visionqa.projects.sealed import Sealed

Migration = tuple[str, str]

BATCH = 200
# What soon expires, and what Django makes for itself.
LEFT_OUT_APPS = {"axes", "contenttypes", "sessions"}
LEFT_OUT = {
    "auth.group",
    "auth.group_permissions",
    "auth.permission",
    "auth.user_groups",
    "auth.user_user_permissions",
    "experiments.preview",  # of 0.1.0, whose database can be backed up before it is migrated
    "projects.signinlink",
    "projects.submission",
    "runs.process",
}


def models_at(loader: MigrationLoader, migrations: Iterable[Migration]) -> dict[str, type[Model]]:
    every = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in every}


def is_kept(label: str) -> bool:
    return label not in LEFT_OUT and label.partition(".")[0] not in LEFT_OUT_APPS


def dump(model: type[Model], file: IO[bytes]) -> int:
    """Returns the number of rows, as `load` does."""
    columns, count = [field.attname for field in model._meta.concrete_fields], 0
    file.write(_line(columns))
    for row in model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH):
        file.write(_line(row))
        count += 1
    return count


def load(model: type[Model], file: IO[bytes]) -> int:
    (fields, lines), count = _read(model, file), 0
    for field in fields:
        if isinstance(field, DateTimeField):
            field.auto_now = field.auto_now_add = False  # or the row would be stamped with the time of loading
    rows = (
        model(**{field.attname: field.to_python(value) for field, value in zip(fields, line, strict=True)})
        for line in lines
    )
    while batch := list(islice(rows, BATCH)):
        count += len(model._base_manager.bulk_create(batch))
    return count


def widen(model: type[Model], file: IO[bytes]) -> None:
    """SQLite holds text to no length, and PostgreSQL does. Lifts the limit of each column that the rows exceed."""
    fields, lines = _read(model, file)
    for line in lines:
        for field, value in zip(fields, line, strict=True):
            if isinstance(field, CharField) and field.max_length and len(value or "") > field.max_length:
                field.max_length = None
                table, column = map(connection.ops.quote_name, (model._meta.db_table, str(field.column)))
                with connection.cursor() as cursor:
                    cursor.execute(f"ALTER TABLE {table} ALTER COLUMN {column} TYPE varchar")


def _read(model: type[Model], file: IO[bytes]) -> tuple[list["Field[Any, Any]"], Iterator[Any]]:
    lines = map(json.loads, iter(lambda: file.readline(MOST_BYTES), b""))
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    return [by_column[column] for column in next(lines, [])], lines


def _line(values: Iterable[object]) -> bytes:
    return json.dumps(values, default=_text, separators=(",", ":")).encode() + b"\n"


def _text(value: object) -> str:
    if isinstance(value, Sealed):
        return value.token
    if isinstance(value, datetime | UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}")
