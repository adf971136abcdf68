"""What a job's function is given, and how it may end."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet

from visionqa.runs import events
from visionqa.runs.models import Job, Run, State, lease_end

DATABASE_FAULTS = (OperationalError, InterfaceError)


class RunFailed(Exception):
    """Raised by a task that cannot go on. The message is for the user."""


class LeaseLost(BaseException):
    """The job now belongs to another worker. Not an Exception, so that no task mistakes it for its own failure."""


class Work:
    """What a task is given. A task may be run again after a crash, and should go on from what it saved."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.run = job.run
        self.key = job.key

    @property
    def held(self) -> QuerySet[Job]:
        """The job's row, for as long as it is ours."""
        return Job.objects.filter(pk=self.job.pk, holder=self.job.holder, state=State.RUNNING)

    def cancelled(self) -> bool:
        try:
            flag = self.held.values_list("run__cancel_requested", flat=True).first()
        except DATABASE_FAULTS:
            connection.close()  # the next query connects again, and a model's reply on its way is not lost
            return False
        if flag is None:
            raise LeaseLost
        return flag

    def emit(self, kind: str, message: str, **data: Any) -> None:
        events.emit(self.run, kind, message, **data)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that only the job's holder can commit, so that nothing is saved twice."""
        with transaction.atomic():
            Run.including_transient.select_for_update().only("pk").get(
                pk=self.run.pk
            )  # always the run's lock, then a job's
            if not self.held.update(lease_until=lease_end()):
                raise LeaseLost
            yield


Task = Callable[[Work], None]
