"""What the pages, the API and the command do with crawls."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction

from crawls import tasks
from crawls.models import Crawl, Screen
from crawls.spec import CrawlSpec
from crawls.vision.sight import read_lines
from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed
from visionqa.runs import files, lifecycle
from visionqa.runs.models import Run, State
from visionqa.runs.revision import Revision


@transaction.atomic
def start(
    project: Project,
    spec: CrawlSpec,
    *,
    user: User | None = None,
    inline: bool = False,
    revision: Revision | None = None,
) -> Run:
    earlier = Crawl.objects.filter(run__project=project, run__state=State.FINISHED, kind=spec.kind, target=spec.target)
    earlier = earlier.exclude(run__is_draft=True)
    place = spec.target.partition("://")[2].rstrip("/") or spec.target
    run = lifecycle.start(
        "crawls",
        tasks.explore,
        project=project,
        title=f"Game at {place}" if spec.kind == "game" else f"Crawl of {place}",
        spec=spec.public(),
        secrets=Sealed.of(spec.secret()),
        budget_usd=spec.budget_usd,
        user=user,
        inline=inline,
        revision=revision,
        is_draft=bool(revision and revision.draft),
    )
    Crawl.objects.create(
        run=run, kind=spec.kind, target=spec.target, previous=earlier.order_by("run__created_at").last()
    )
    return run


def read_text(screen: Screen) -> None:
    """A crawl runs OCR only for the model, since it takes a second a screen. Raises `OcrUnavailable`."""
    lines = read_lines(files.read_image(screen.image), screen.width) if screen.image else []
    screen.lines = list(map(asdict, lines))
    screen.save(update_fields=["lines"])
