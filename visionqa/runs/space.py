"""How much room the install takes."""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection

LISTING_LASTS_SECONDS = 600  # a bucket takes a request for each thousand files


@dataclass(frozen=True)
class Space:
    """In bytes."""

    screenshots: int | None  # None if the storage does not answer
    database: int
    free: int | None  # None for a bucket
    retention_days: int


def used() -> Space:
    screenshots = free = None
    with suppress(OSError):
        if isinstance(default_storage, FileSystemStorage):
            folder = settings.MEDIA_ROOT
            free = shutil.disk_usage(folder if folder.exists() else settings.DATA_DIR).free
            screenshots = sum(path.stat().st_size for path in folder.glob("??/*"))
        else:
            screenshots = _in_bucket(int(time.time()) // LISTING_LASTS_SECONDS)
    return Space(screenshots, _in_database(), free, settings.RETENTION_DAYS)


@lru_cache(maxsize=1)
def _in_bucket(_period: int) -> int:
    return int(default_storage.total_size())  # type: ignore[attr-defined]


def _in_database() -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_database_size(current_database())")
        else:
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()")
        return int(cursor.fetchone()[0])
