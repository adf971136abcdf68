"""The daily clearing out, which `visionqa prune` does too."""

from dataclasses import dataclass

from celery import shared_task
from django.core.files.storage import default_storage

from visionqa.data import drafts, leftovers, retention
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
        counts |= {"scratch files": len(strays), "old drafts": drafts.remove()}
        return Pruned(retention.remove(), counts)


def plan() -> Pruned:
    counts = {name: rows.count() for name, rows in leftovers.rows().items()}
    counts |= {"scratch files": len(leftovers.stray_files()), "old drafts": drafts.due().count()}
    return Pruned(retention.plan(), counts)
