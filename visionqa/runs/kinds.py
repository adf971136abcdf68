"""What the shared pages, routes and lifecycle need from an app that does runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from visionqa.engine.findings import Status
from visionqa.runs import status
from visionqa.runs.models import Run
from visionqa.runs.thumbnails import Thumbnail
from visionqa.runs.work import Task


class SignOff(NamedTuple):
    """What the holder of a share link decided."""

    part: int  # of the run, such as a variation's position
    name: str
    approves: bool
    text: str


@dataclass(frozen=True)
class Kind:
    """Rows store a kind's name and those of its jobs, so renaming one takes a migration."""

    jobs: Mapping[str, Task]
    template: str
    result: Callable[[Run], dict[str, Any]]  # the public JSON
    context: Callable[[Run], dict[str, Any]]  # for the template, which both the page and the report include
    # Called once, as the run closes with `state` and `error` set. Returns its status, and may set its `remark`.
    conclude: Callable[[Run], str]
    observe: Callable[[Run], Any]  # the defect history's `Observation`
    sections: Callable[[Run], list[Any]]  # each `Section` of its exports
    failures: Callable[[Run], Iterable[str]]  # the messages that a share link withholds
    thumbnails: Callable[[Sequence[Run]], Mapping[UUID, Thumbnail | None]]
    addresses: Callable[[Run], list[str]]  # of what was tested
    # For a scheduled run, a line for each verdict that changed, without which nobody is told. None for any other run.
    news: Callable[[Run], list[str] | None] = lambda run: None
    sign_off: Callable[[int, SignOff], None] | None = None  # takes the share's id, and may raise ValidationError
    guest_context: Callable[[Run], dict[str, Any]] | None = None  # `context`, with a `guest_template` for a share link
    outdated: Callable[[Sequence[Run]], set[UUID]] = lambda runs: set()  # those whose verdict no longer holds
    for_guests: Callable[[dict[str, Any]], dict[str, Any]] = lambda result: result  # as a share link may show it


_registered: dict[str, Callable[[], Kind]] = {}


def register(name: str, load: Callable[[], Kind]) -> None:
    """`load` imports the kind when it is needed, so that a command does not wait for kinds that it has no run of."""
    _registered[name] = load


def kind_of(run: Run) -> Kind:
    return _registered[run.kind]()


def stale_passes(runs: Iterable[Run]) -> set[UUID]:
    """The runs that passed, but for something that has changed since."""
    return {
        pk for kind, alike in _by_kind(run for run in runs if run.status == Status.PASS) for pk in kind.outdated(alike)
    }


def thumbnails(runs: Iterable[Run]) -> dict[UUID, Thumbnail | None]:
    pictured = _by_kind(run for run in runs if not run.images_removed_at)
    return {pk: picture for kind, alike in pictured for pk, picture in kind.thumbnails(alike).items()}


def _by_kind(runs: Iterable[Run]) -> list[tuple[Kind, list[Run]]]:
    by_name: dict[str, list[Run]] = {}
    for run in runs:
        by_name.setdefault(run.kind, []).append(run)
    return [(kind_of(alike[0]), alike) for alike in by_name.values()]


def result(run: Run) -> dict[str, Any]:
    return {
        "id": str(run.pk),
        "state": run.state,
        "error": run.error or None,
        "waiting": status.waiting(run),
        "images_removed_at": run.images_removed_at and run.images_removed_at.isoformat(),
        "is_stale_pass": bool(stale_passes([run])),
        **run.revision,
        **kind_of(run).result(run),
    }


def context(run: Run, *, for_guest: bool = False) -> dict[str, Any]:
    kind = kind_of(run)
    own = kind.guest_context if for_guest and kind.guest_context else kind.context
    return {"run": run, "run_template": kind.template, "addresses": kind.addresses(run), **own(run)}
