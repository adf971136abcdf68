"""What has served its purpose, and would otherwise pile up."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from visionqa.projects.models import Invitation, SignInLink, Submission
from visionqa.reports.models import Delivery
from visionqa.runs.files import SCRATCH
from visionqa.runs.folder import DRAFTS
from visionqa.runs.models import OPEN, Run

DELIVERIES_FOR = timedelta(days=30)
SESSIONS_LAST = timedelta(seconds=settings.SESSION_COOKIE_AGE)
ABANDONED_AFTER = timedelta(days=1)


def rows() -> dict[str, QuerySet[Any]]:
    now = timezone.now()
    return {
        "webhook deliveries": Delivery.objects.filter(due_at=None, created_at__lt=now - DELIVERIES_FOR),
        "expired sessions": Session.objects.filter(expire_date__lt=now),
        "expired invitations": Invitation.objects.filter(expires_at__lt=now),
        "expired sign-in links": SignInLink.objects.filter(expires_at__lt=now),
        "answers to forms": Submission.objects.filter(created_at__lt=now - SESSIONS_LAST),
        "page previews": Run.including_transient.filter(transient=True, created_at__lt=now - ABANDONED_AFTER),
    }


def stray_files() -> list[str]:
    """Those that a killed process left behind."""
    in_use = {f"{SCRATCH}/{pk}" for pk in Run.objects.filter(state__in=OPEN).values_list("pk", flat=True)}
    return [path for folder in (SCRATCH, DRAFTS) for path in _paths(folder) if path not in in_use and _is_old(path)]


def _paths(folder: str) -> list[str]:
    with suppress(FileNotFoundError):
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]
    return []


def _is_old(path: str) -> bool:
    with suppress(FileNotFoundError):
        return default_storage.get_modified_time(path) < timezone.now() - ABANDONED_AFTER
    return False
