"""Crawling an app on a schedule. The time that is due is in the row, and Celery beat only says when to look."""

import logging

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from crawls import services
from crawls.models import Crawl, Watch
from crawls.spec import CrawlSpec
from visionqa import schedule
from visionqa.projects.models import Project
from visionqa.runs.models import OPEN

logger = logging.getLogger(__name__)


class BadSchedule(Exception):
    """The message is for the user."""


@transaction.atomic
def set_schedule(crawl: Crawl, every: str) -> Watch | None:
    """Its app is then crawled as it was. Empty stops that. Raises BadSchedule or NoCredentials."""
    try:
        every = TypeAdapter(schedule.Schedule).validate_python(every)
    except ValidationError as error:
        raise BadSchedule(f"The schedule {error.errors()[0]['ctx']['error']}.") from None
    project = Project.objects.select_for_update().get(pk=crawl.run.project_id)  # so that an app has one schedule
    services.watch_of(crawl).delete()
    if not (due := schedule.next_time(every, timezone.now())):
        return None
    spec = services.spec_of(crawl)
    return project.watched_apps.create(
        kind=spec.kind, target=spec.target, spec=spec.public(), secrets=crawl.secrets, every=every, next_crawl_at=due
    )


@shared_task  # type: ignore[untyped-decorator]
def start_due() -> None:
    for pk in list(_due().values_list("pk", flat=True)):
        try:
            _start(pk)
        except Exception:  # one app must not hold up the others
            logger.exception("Schedule %s: its crawl could not be started", pk)


def _due() -> QuerySet[Watch]:
    return Watch.objects.filter(next_crawl_at__lte=timezone.now())


def _start(pk: int) -> None:
    """The next crawl is counted from now, so those that were missed are not made up for."""
    watch = _due().filter(pk=pk).first()
    # Another worker may have been first.
    if watch and _due().filter(pk=pk).update(next_crawl_at=schedule.next_time(watch.every, timezone.now())):
        going = Crawl.objects.filter(run__project=watch.project, run__state__in=OPEN, kind=watch.kind)
        if not going.filter(target=watch.target).exists():
            services.start(watch.project, CrawlSpec.model_validate(watch.spec | watch.secrets.open()), scheduled=True)
