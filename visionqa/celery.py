"""The Celery app, which embedded and team workers both run."""

import os
import sys
from functools import cached_property
from types import ModuleType
from typing import Any

from celery import Celery
from celery.loaders.app import AppLoader
from kombu import Queue
from kombu.common import Broadcast

from visionqa.runs.broker import TAKE_JOBS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "visionqa.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # Django's checks would import every page into a worker


class _Loader(AppLoader):  # type: ignore[misc]
    def import_from_cwd(self, module: str, imp: Any = None, package: str | None = None) -> ModuleType:
        imported: ModuleType = (imp or self.import_module)(module, package=package)
        return imported


class _App(Celery):  # type: ignore[misc]
    """Celery puts the working folder first on the import path, where the user's own `email.py` would be run."""

    def __init__(self, *args: Any, **options: Any) -> None:
        path = list(sys.path)
        super().__init__(*args, **options)
        sys.path[:] = path

    @cached_property
    def loader(self) -> _Loader:
        return _Loader(app=self)


app = _App(
    "visionqa",
    include=["visionqa.runs.tasks", "experiments.running.watching", "crawls.watching", "visionqa.data.tasks"],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
# Every worker hears of each job, since only it knows whether it has a free slot.
jobs = Broadcast("jobs")
app.conf.task_queues = [Queue("celery"), jobs]
# Celery declares no broadcast exchange, and a sender that has not done so takes it for a direct one.
app.conf.task_routes = {TAKE_JOBS: {"queue": "jobs", "declare": [jobs.exchange]}}
app.set_default()  # Celery's current app is otherwise known to this thread only
