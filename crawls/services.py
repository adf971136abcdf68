"""What the pages, the API and the command do with crawls."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from crawls import tasks
from crawls.explore.ports import StopReason
from crawls.models import Crawl, Screen, Watch
from crawls.spec import CrawlSpec
from crawls.vision.sight import read_lines
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs import files, lifecycle
from visionqa.runs.models import Run, State
from visionqa.runs.revision import Revision


class NoCredentials(Exception):
    """The message is for the user."""


@transaction.atomic
def start(
    project: Project,
    spec: CrawlSpec,
    *,
    user: User | None = None,
    inline: bool = False,
    revision: Revision | None = None,
    scheduled: bool = False,
) -> Run:
    whole = _crawls_of(project, spec.kind, spec.target).filter(
        run__state=State.FINISHED, run__is_draft=False, stop_reason=StopReason.EXPLORED
    )
    place = spec.target.partition("://")[2].rstrip("/") or spec.target
    secrets = Sealed.of(spec.secret())
    run = lifecycle.start(
        "crawls",
        tasks.explore,
        project=project,
        title=f"Game at {place}" if spec.kind == "game" else f"Crawl of {place}",
        spec=spec.public(),
        secrets=secrets,
        budget_usd=spec.budget_usd,
        user=user,
        inline=inline,
        revision=revision,
        is_draft=bool(revision and revision.draft),
    )
    Crawl.objects.create(
        run=run,
        kind=spec.kind,
        target=spec.target,
        previous=whole.order_by("run__created_at").last(),
        secrets=secrets,
        visitor=spec.visitor,
        is_scheduled=scheduled,
    )
    return run


def spec_of(crawl: Crawl) -> CrawlSpec:
    """With its credentials. Raises NoCredentials rather than give a crawl that would see less."""
    if crawl.lacks_credentials:
        raise NoCredentials("That crawl's credentials, if it had any, are not stored. Give them to a new crawl.")
    try:
        return CrawlSpec.model_validate(crawl.run.spec | crawl.secrets.open())
    except UnreadableSecret as error:
        raise NoCredentials(str(error)) from None


def again(crawl: Crawl, user: User | None = None) -> Run:
    return start(crawl.run.project, spec_of(crawl), user=user)


def watch_of(crawl: Crawl) -> QuerySet[Watch]:
    return Watch.objects.filter(project=crawl.run.project_id, kind=crawl.kind, target=crawl.target)


@transaction.atomic
def forget_credentials(crawl: Crawl) -> None:
    """Those of every crawl of its app. A schedule that needs them ends."""
    _crawls_of(crawl.run.project, crawl.kind, crawl.target).update(secrets=Sealed())
    watch_of(crawl).exclude(secrets=Sealed()).delete()


def _crawls_of(project: Project, kind: str, target: str) -> QuerySet[Crawl]:
    return Crawl.objects.filter(run__project=project, kind=kind, target=target)


def read_text(screen: Screen) -> None:
    """A crawl runs OCR only for the model, since it takes a second a screen. Raises `OcrUnavailable`."""
    lines = read_lines(files.read_image(screen.image), screen.width) if screen.image else []
    screen.lines = list(map(asdict, lines))
    screen.save(update_fields=["lines"])
