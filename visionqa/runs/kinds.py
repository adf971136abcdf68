"""What the shared pages, routes and lifecycle need from an app that does runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.module_loading import import_string

from visionqa.engine.findings import Status
from visionqa.runs import status
from visionqa.runs.models import Run


class SignOff(NamedTuple):
    """What the holder of a share link decided."""

    part: int  # of the run, such as a variation's position
    name: str
    approves: bool
    text: str


@dataclass(frozen=True)
class Kind:
    """An app declares one as `<app>.kind.KIND`, and has the template `<app>/run.html`."""

    result: Callable[[Run], dict[str, Any]]  # the public JSON
    context: Callable[[Run], dict[str, Any]]  # for the template, which both the page and the report include
    # Called once, as the run closes with `state` and `error` set. Returns its status, and may set its `remark`.
    conclude: Callable[[Run], str]
    # For a scheduled run, a line for each verdict that changed, without which nobody is told. None for any other run.
    news: Callable[[Run], list[str] | None] = lambda run: None
    sign_off: Callable[[int, SignOff], None] | None = None  # takes the share's id, and may raise ValidationError
    outdated: Callable[[Sequence[Run]], set[UUID]] = lambda runs: set()  # those whose verdict no longer holds
    for_guests: Callable[[dict[str, Any]], dict[str, Any]] = lambda result: result  # as a share link may show it


def kind_of(run: Run) -> Kind:
    kind: Kind = import_string(f"{run.kind}.kind.KIND")
    return kind


def stale_passes(runs: Iterable[Run]) -> set[UUID]:
    """The runs that passed, but for something that has changed since."""
    by_kind: dict[str, list[Run]] = {}
    for run in runs:
        if run.status == Status.PASS:
            by_kind.setdefault(run.kind, []).append(run)
    return {pk for alike in by_kind.values() for pk in kind_of(alike[0]).outdated(alike)}


def result(run: Run) -> dict[str, Any]:
    return {
        "id": str(run.pk),
        "state": run.state,
        "error": run.error or None,
        "waiting": status.waiting(run),
        "images_removed_at": run.images_removed_at and run.images_removed_at.isoformat(),
        "is_stale_pass": bool(stale_passes([run])),
        **kind_of(run).result(run),
    }


def context(run: Run) -> dict[str, Any]:
    return {"run": run, "run_template": f"{run.kind}/run.html", **kind_of(run).context(run)}
