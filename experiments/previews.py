"""Previews of a page, which a worker's browser takes so that nothing of the page runs in the dashboard."""

from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.utils import timezone

from experiments import credentials
from experiments.models import Experiment, Preview
from experiments.qa.hiding import Hider
from experiments.spec import ExperimentSpec
from visionqa.engine.errors import BrowserError
from visionqa.engine.trial import Code
from visionqa.projects import access
from visionqa.projects.models import Role
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs.work import RunFailed

PATIENCE = timedelta(minutes=3)
LIFETIME = timedelta(hours=1)


def start(experiment: Experiment, spec: ExperimentSpec) -> Preview:
    """Of the experiment as it would be if `spec` were saved."""
    Preview.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
    values, sealed = credentials.settle(experiment, spec, tell=str)
    values["steps"] = [step for step in values["steps"] if step["action"] == "checkpoint"]  # it takes none
    preview = Preview.objects.create(project=experiment.project, spec=values, secrets=sealed)
    transaction.on_commit(lambda: take.delay(str(preview.pk)), robust=True)
    return preview


def get(actor: access.Actor, preview_id: UUID) -> Preview:
    preview = access.get(actor, Preview.objects.all(), Role.EDITOR, pk=preview_id)
    if not (preview.result or preview.error) and timezone.now() - preview.created_at > PATIENCE:
        preview.error = "No worker took the preview in time. They may all be busy with runs."
    return preview


@shared_task  # type: ignore[untyped-decorator]
def take(preview_id: str) -> None:
    from visionqa.engine.preview import preview_page

    row = Preview.objects.filter(pk=preview_id)
    preview = row.first()
    if preview is None or not row.filter(is_taken=False).update(is_taken=True, secrets=Sealed()):
        return
    try:
        spec = credentials.for_browser(preview.spec, preview.secrets)
        treatments = {each.name: each.treatment(each.code or Code()) for each in spec.variations}
        with Hider(spec.access.secrets).in_errors():
            row.update(result=preview_page(spec.site(), treatments).model_dump(mode="json"))
    except (BrowserError, RunFailed, UnreadableSecret) as error:
        row.update(error=str(error))
    except Exception:
        row.update(error="The preview failed unexpectedly. The server's log has the details.")
        raise
