"""Storage in an S3-compatible bucket, which fails as a folder does: with `OSError` and `FileNotFoundError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import ContentFile, File
from storages.backends.s3 import S3Storage

CONFIG = Config(
    connect_timeout=5,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 3},
    # Many servers other than Amazon's refuse the checksums that boto3 otherwise adds.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        is_missing = isinstance(error, ClientError) and error.response["Error"].get("Code") in ("NoSuchKey", "404")
        raise (FileNotFoundError if is_missing else OSError)(f"S3 storage: {error}") from error


class Bucket(S3Storage):  # type: ignore[misc]
    """Each operation is one request, through one client: every page is served on a new thread."""

    def __init__(self, **options: Any) -> None:
        super().__init__(client_config=CONFIG, **options)

    @_as_os_error()
    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        return ContentFile(self._object(name).get()["Body"].read(), name)

    @_as_os_error()
    def _save(self, name: str, content: "File[bytes]") -> str:
        self._object(name).put(Body=content.read(), **self._get_write_parameters(name))
        return name

    @_as_os_error()
    def size(self, name: str) -> int:
        return int(self._object(name).content_length)

    @_as_os_error()
    def get_modified_time(self, name: str) -> datetime:
        modified: datetime = self._object(name).last_modified
        return modified

    @_as_os_error()
    def delete(self, name: str) -> None:
        self._object(name).delete()

    @_as_os_error()
    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        folders, names = super().listdir(name)
        return folders, names

    @_as_os_error()
    def total_size(self) -> int:
        return sum(each.size for each in self.bucket.objects.filter(Prefix=self.location and f"{self.location}/"))

    def _object(self, name: str) -> Any:
        return self.bucket.Object(self._normalize_name(name))
