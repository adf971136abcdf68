"""Links that show one run to someone with no account."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from visionqa.projects import access, accounts
from visionqa.projects.sealed import Sealed
from visionqa.reports.models import Share
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Run

USUAL_DAYS = 30
MOST_DAYS = 3650


def create(
    run: Run, actor: access.Actor, *, days: float | None = USUAL_DAYS, label: str = "", can_sign_off: bool = False
) -> Share:
    if can_sign_off and not kind_of(run).sign_off:
        raise ValidationError({"can_sign_off": "Only an experiment's run can be signed off."})
    token = secrets.token_hex(24)  # chat programs drop a dash or an underscore from the end of a link
    return run.shares.create(
        digest=accounts.digest(token),
        token=Sealed.of({"token": token}),
        label=label,
        can_sign_off=can_sign_off,
        created_by=str(actor),
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )


def revoke(share: Share) -> None:
    Share.objects.filter(pk=share.pk, revoked_at=None).update(revoked_at=timezone.now())


def active() -> QuerySet[Share]:
    return Share.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None)


def find(token: str) -> Share | None:
    """Only one that is active."""
    return active().select_related("run").filter(digest=accounts.digest(token)).first()
