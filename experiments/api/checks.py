"""What `visionqa check --server` calls."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Field, Router
from ninja.errors import HttpError

from experiments.api.manage import EXAMPLE, Saved
from experiments.gate import reporting, starting
from experiments.gate.checked import Checked, Options
from experiments.spec import SpecError, parse_values
from visionqa.projects import access
from visionqa.projects.bodies import Body
from visionqa.projects.links import absolute_url
from visionqa.runs.api import link
from visionqa.runs.models import Run
from visionqa.runs.revision import Revision

router = Router()


class CheckIn(Body):
    experiment: dict[str, Any] = Field(description="With the keys of an experiment file", examples=[EXAMPLE])
    model: bool = True
    fix: bool = True
    only: list[str] = Field([], description="The names of the variations to check; none for all")
    revision: Revision = Revision()


@router.post("/checks", response=Saved)
def start_check(request: HttpRequest, body: CheckIn) -> Saved:
    """Updates the experiment of this name, or a branch's draft of it, and starts a run. The answer names the run."""
    project = access.default_project(access.actor_of(request))
    options = Options(body.model, body.fix, body.only, body.revision)
    notices: list[str] = []
    try:
        run = starting.start(project, parse_values(body.experiment), options, inline=False, tell=notices.append)
    except SpecError as error:
        raise HttpError(422, str(error)) from None
    return Saved(**link(request, run.pk, run.get_absolute_url()).dict(), notices=notices)


@router.get("/checks/{uuid:run_id}", response=Checked)
def get_check(request: HttpRequest, run_id: UUID) -> Checked:
    """All that the command prints and writes about a run. It is a 409 until the run has ended."""
    run = access.get(access.actor_of(request), Run.objects.filter(experiment_run__isnull=False), pk=run_id)
    if run.is_open:
        raise HttpError(409, "The run has not ended.")
    return reporting.checked(run, absolute_url(request, run.get_absolute_url()))
