"""What every command does first, and how it reports that it cannot."""

import errno
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import click

DEFAULT_PORT = 8000
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LEAST_FREE_BYTES = 1 << 20


class BadInput(click.ClickException):
    exit_code = 2


class CouldNotCheck(click.ClickException):
    exit_code = 3

    def show(self, file: IO[Any] | None = None) -> None:
        """If the output is on the full disk too, the exit code is all that can be told."""
        with suppress(OSError):
            super().show(file)
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would fail at it again as it exits, and give the code 120
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def reporting_faults() -> Iterator[None]:
    """Python's exit code for an exception is 1, which CI would take for a defect in the page."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise could_not(error, f"A file could not be read or written: {error}.") from error
    except Exception as error:
        from django.db import InterfaceError, OperationalError

        if not isinstance(error, OperationalError | InterfaceError):
            raise
        raise could_not(error, f"The database failed: {error}") from error


def could_not(error: Exception, otherwise: str) -> CouldNotCheck:
    return CouldNotCheck(
        full_disk()
        or (f"{otherwise} The disk is full. Free some space." if getattr(error, "errno", 0) in NO_ROOM else otherwise)
    )


def full_disk() -> str:
    """Says so if one is. SQLite and the browser report it as other faults, such as "unable to open database file"."""
    from visionqa.datadir import data_dir

    for folder, setting in ((data_dir, "VISIONQA_DATA_DIR"), (tempfile.gettempdir, "TMPDIR")):
        with suppress(OSError):
            if shutil.disk_usage(folder()).free < LEAST_FREE_BYTES:
                return f"The disk that holds {folder()} is full. Free some space, or set {setting} to another folder."
    return ""


def set_up(pages: bool = False, migrate: bool = True) -> None:
    """Loads Django and migrates. Import models and services only after this."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError

    from visionqa import database

    # Not a default: this variable often names the settings of the site under test.
    os.environ["DJANGO_SETTINGS_MODULE"] = "visionqa.settings" if pages else "visionqa.cli.settings"
    try:
        django.setup()
        if migrate:
            database.migrate()
    except ImproperlyConfigured as error:
        raise BadInput(str(error)) from error
    except OSError as error:
        raise could_not(error, f"The data folder cannot be used: {error}. Set VISIONQA_DATA_DIR to another.") from error
    except OperationalError as error:
        raise could_not(error, f"The database cannot be used: {error}. Start it, or mend DATABASE_URL.") from error


def interrupt_on_signals() -> None:
    """Both raise KeyboardInterrupt. A command started with `&` in a script would otherwise ignore SIGINT."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def prune_drafts() -> None:
    """For commands that make many. Nothing else would on a machine that runs no server."""
    from visionqa.data import drafts

    if drafts.due().exists():
        from visionqa.data import tasks

        tasks.prune()


def server_url(port: int, host: str = "127.0.0.1") -> str:
    from django.conf import settings

    return settings.PUBLIC_URL or f"http://{host}:{port}"


def sign_in_url(port: int, host: str = "127.0.0.1") -> str:
    from visionqa.projects import accounts

    token = accounts.create_sign_in_token(accounts.first_admin())
    return f"{server_url(port, host)}/sign-in/{token}/"
