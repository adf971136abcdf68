"""Removes the screenshots of old runs. Their verdicts, defects, code and costs stay."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from experiments.models import Review
from visionqa.reports import shares
from visionqa.runs import files
from visionqa.runs.models import Image, Run

BATCH = 20  # runs cannot save a picture while a batch is being deleted


@dataclass
class Removal:
    runs: int = 0
    files: int = 0
    bytes: int = 0


def due() -> QuerySet[Run]:
    """The closed runs that are past the age, and are neither shared by a link that still works nor approved."""
    now = timezone.now()
    links = shares.active().filter(run=OuterRef("pk"))
    approvals = Review.objects.filter(action=Review.Action.APPROVE, variation_run__run=OuterRef("pk"))
    runs = Run.objects.filter(
        Exists(Image.objects.filter(run=OuterRef("pk"))),
        ~Exists(links),
        ~Exists(approvals),
        finished_at__lt=now - timedelta(days=settings.RETENTION_DAYS),
        images_removed_at=None,
    )
    return runs.order_by() if settings.RETENTION_DAYS else runs.none()


def plan() -> Removal:
    kept = Image.objects.filter(run__images_removed_at=None).exclude(run__in=due())
    names = Image.objects.filter(~Exists(kept.filter(name=OuterRef("name")))).values_list("name", flat=True).distinct()
    removal = Removal(runs=due().count())
    for name in names.iterator():
        removal.files += 1
        removal.bytes += files.image_size(name)
    return removal


def remove() -> Removal:
    """Runs are marked first and their rows go last, so the next call finishes what one that was killed began."""
    removal = Removal(runs=due().update(images_removed_at=timezone.now()))
    released = Image.objects.exclude(run__images_removed_at=None)
    names = list(released.values_list("name", flat=True).distinct())
    for start in range(0, len(names), BATCH):
        sizes = {name: files.image_size(name) for name in names[start : start + BATCH]}
        with transaction.atomic():
            _hold_off_saves()
            released.filter(name__in=sizes).delete()
            for name in sizes.keys() - set(Image.objects.filter(name__in=sizes).values_list("name", flat=True)):
                files.delete_image(name)
                removal.files += 1
                removal.bytes += sizes[name]
    return removal


def _hold_off_saves() -> None:
    """Until the commit. A run would otherwise find a picture already stored, a moment before it is deleted."""
    if connection.vendor == "postgresql":  # on SQLite every transaction is the only writer
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {Image._meta.db_table} IN SHARE ROW EXCLUSIVE MODE")
