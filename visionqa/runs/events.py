"""A run's log. An event is a row first; the socket message only says that there are new rows."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from visionqa.runs.models import Event, Run


def group(run_id: UUID) -> str:
    return f"run-{run_id}"


def emit(run: Run, kind: str, message: str, **data: Any) -> None:
    with transaction.atomic():
        # The update locks the run, so events commit in the order of their numbers and a reader skips none.
        row = Run.including_transient.filter(pk=run.pk)
        row.update(event_count=F("event_count") + 1)
        number = row.values_list("event_count", flat=True).get()
        Event.objects.create(run=run, number=number, kind=kind, message=message, data=data)
        if not run.inline:  # sockets find a command's events by polling
            transaction.on_commit(lambda: _wake_sockets(run.pk), robust=True)


def since(run_id: UUID, number: int) -> list[dict[str, Any]]:
    rows = Event.objects.filter(run_id=run_id, number__gt=number)
    return [dict(row) for row in rows.values("number", "kind", "message", "data")]


def _wake_sockets(run_id: UUID) -> None:
    from asgiref.sync import async_to_sync
    from channels.layers import get_channel_layer

    async_to_sync(get_channel_layer().group_send)(group(run_id), {"type": "wake"})
