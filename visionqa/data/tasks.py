"""The daily clearing out, which `visionqa prune` does too."""

from dataclasses import dataclass

from celery import shared_task
from django.core.files.storage import default_storage

from visionqa.data import leftovers, retention
from visionqa.database import lock


@dataclass
class Pruned:
    screenshots: retention.Removal
    leftovers: dict[str, int]


@shared_task  # type: ignore[untyped-decorator]
def prune() -> Pruned:
    with lock():  # waits for a backup, which is copying the files
        counts = {name: rows.delete()[1].get(rows.model._meta.label, 0) for name, rows in leftovers.rows().items()}
        for path in (strays := leftovers.stray_files()):
            default_storage.delete(path)
        return Pruned(retention.remove(), counts | {"scratch files": len(strays)})


def plan() -> Pruned:
    counts = {name: rows.count() for name, rows in leftovers.rows().items()}
    return Pruned(retention.plan(), counts | {"scratch files": len(leftovers.stray_files())})
