"""Loads a backup at the migrations that it was made with, and migrates forward. It is all done, or none of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from experiments.demo import showcase
from visionqa.data import archive, tables
from visionqa.data.archive import Damaged, Manifest, Newer, Refused
from visionqa.database import lock
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs import files, lifecycle, status
from visionqa.runs.models import OPEN, Image, Job, Run, State


@dataclass
class Restored:
    manifest: Manifest
    has_same_key: bool
    cancelled: int  # runs that were open when the backup was made


def load(path: Path, *, replace: bool = False) -> Restored:
    with archive.reading(path) as (file, manifest), lock():
        if not set(manifest.migrations) <= set(MigrationLoader(None).graph.nodes):
            raise Newer(manifest.release)
        if not replace and (User.objects.exists() or Project.objects.exists()):
            raise Refused(
                f"This install is not empty (projects: {Project.objects.count()}, runs: {Run.objects.count()}). "
                "Restore into a new data folder or database, or add --replace to delete all that it holds."
            )
        if running := status.alive().first():
            raise Refused(f"A server or worker ({running.name}) is using this install. Stop it, and try again.")
        replaced = _image_names()
        # SQLite changes tables inside a transaction only if its checks were turned off before it began.
        with _images_added(file), connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            # Each app's last only: naming one that another app's has already brought in would undo those after it.
            MigrationExecutor(connection).migrate(list(dict(sorted(manifest.migrations)).items()))
            _load_tables(file, manifest)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            cancelled = _cancel_open_runs()
        with suppress(OSError):  # the restore has been done
            showcase.note_restored()
            for name in replaced - _image_names():
                files.delete_image(name)
    return Restored(manifest, _opens(manifest.key_check), cancelled)


def _image_names() -> set[str]:
    return set(Image.objects.values_list("name", flat=True).iterator())


@contextmanager
def _images_added(file: ZipFile) -> Iterator[None]:
    """Being named by their content, they overwrite nothing. They are taken away again if the rest fails."""
    added = []
    try:
        for name in archive.image_names(file):
            content = archive.read(file, archive.image_member(name))
            if files.name_of(content) != name:
                raise Damaged(f"the screenshot {name} has been changed")
            if (size := files.image_size(name)) != len(content):
                files.write_image(content)
            if not size:
                added.append(name)
        yield
    except BaseException:
        with suppress(OSError):
            for name in set(added) - _image_names():
                files.delete_image(name)
        raise


def _drop_tables() -> None:
    """By name, since they may be those of a newer release that is being undone."""
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load_tables(file: ZipFile, manifest: Manifest) -> None:
    models = tables.models_at(MigrationLoader(None), manifest.migrations)
    connection.check_constraints()  # also defers those that a migration has left immediate, on PostgreSQL
    try:
        if connection.vendor == "postgresql":  # first, since it alters no table whose rows wait to be checked
            for label in manifest.rows:
                with file.open(archive.table_member(label)) as member:
                    tables.widen(models[label], member)
        for label, count in manifest.rows.items():
            with file.open(archive.table_member(label)) as member:
                if (loaded := tables.load(models[label], member)) != count:
                    raise Damaged(f"{label} has {loaded} of its {count} rows")
        connection.check_constraints()
    except (LookupError, TypeError, ValueError, ValidationError, DataError, IntegrityError) as error:
        raise Damaged(f"its rows do not fit their tables ({error})") from error
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _cancel_open_runs() -> int:
    """To go on with one would visit a site and spend money, perhaps weeks later, or from a copy made as a trial."""
    runs = list(Run.including_transient.filter(state__in=OPEN))
    Run.including_transient.filter(state__in=OPEN).update(cancel_requested=True)
    Job.objects.filter(state__in=OPEN).update(
        state=State.CANCELLED, reserved_usd=0, error="This run was restored from a backup made before it had finished."
    )
    for run in runs:
        lifecycle.close_if_done(run)
    return sum(not run.transient for run in runs)


def _opens(token: str) -> bool:
    try:
        return bool(Sealed(token).open())
    except UnreadableSecret:
        return False
