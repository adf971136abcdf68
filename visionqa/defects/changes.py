"""What one run meant for the history. It is written down as the run closes, and pages and webhooks only count it."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from visionqa.defects.models import Change, Kind
from visionqa.runs.models import Run


class Look(NamedTuple):
    """What a run learnt about a defect at one viewport."""

    is_known: bool = True  # the history had it already
    is_gone: bool = False  # it was fixed before this run, and has stayed so
    is_seen: bool = False
    is_return: bool = False
    is_dismissed: bool = False
    fixes: bool = False
    stays_open: bool = False  # after this run


def kind_of(looks: Collection[Look]) -> Kind | None:
    """One word for a defect at all of its viewports. None if the run had no news of it."""
    seen = [look for look in looks if look.is_seen]
    counting = [look for look in seen if not look.is_dismissed]
    known = [look for look in looks if look.is_known]
    if counting and not known:
        return Kind.NEW
    if counting:
        is_back = any(look.is_return for look in counting) or all(look.is_gone for look in known)
        return Kind.REGRESSED if is_back else Kind.STILL_OPEN
    if seen:
        return Kind.DISMISSED
    if any(look.fixes for look in looks):
        return Kind.STILL_OPEN if any(look.stays_open for look in looks) else Kind.FIXED
    return None


def of(run: Run) -> list[Change]:
    return sorted(run.changes.select_related("defect"), key=lambda change: Kind.values.index(change.kind))


def counts(changes: Iterable[Change]) -> dict[str, int]:
    return dict(Counter(change.kind for change in changes))
