"""Reviewing. A variation of a run is named by its position, from 0, in the run's `variations`."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from experiments.editing import search
from experiments.models import Experiment, Review, VariationRun
from experiments.reviewing import confirming, decisions, readiness, reviews
from experiments.running import shots
from experiments.sharing import pasting
from visionqa.projects import access
from visionqa.projects.bodies import Body
from visionqa.projects.models import Role

router = Router()

VARIATION = "/runs/{uuid:run_id}/{int:position}"


class ReviewIn(Body):
    action: Review.Action
    text: str = ""
    iteration: int | None = Field(None, description="The best one, if it is left out")
    objection: int | None = Field(None, gt=0, lt=2**63, description="The id of the rejection that an `answer` is to")


class ConfirmIn(Body):
    removed: list[str] = Field([], description="The selectors of those `suggested_removals` that were asked for")


class ReviewOut(Schema):
    id: int
    action: Review.Action
    name: str
    share_id: int | None = Field(description="The link through which a guest did it, under a name that they typed")
    text: str
    run_id: UUID = Field(validation_alias="variation_run.run_id")
    iteration: int | None
    digest: str = Field(description="The SHA-256 that names the code")
    objection_id: int | None
    has_lapsed: bool
    is_for_own_code: bool = Field(description="Whether the variation has that code now")
    created_at: datetime


class VariationOut(Schema):
    run_id: UUID
    position: int
    experiment_id: int = Field(validation_alias="variation.experiment_id")
    name: str
    status: str
    repaired: bool
    outdated_by: list[str] = Field(description="What the verdict rested on and has changed since")


class VariationDetail(VariationOut):
    advice: dict[str, str]
    decision: ReviewOut | None = Field(description="The most pressing: an objection comes before an approval")
    decisions: list[ReviewOut] = Field(description="All that stand")
    control_views: list[dict[str, Any]]
    iterations: list[dict[str, Any]]

    @staticmethod
    def resolve_advice(row: VariationRun) -> dict[str, str]:
        return readiness.advise(row, row.saved_iterations())._asdict()

    @staticmethod
    def resolve_control_views(row: VariationRun) -> list[shots.Shot]:
        return shots.of_control(row)

    @staticmethod
    def resolve_decision(row: VariationRun) -> Review | None:
        return next((each.review for each in decisions.of(row)), None)

    @staticmethod
    def resolve_decisions(row: VariationRun) -> list[Review]:
        return [each.review for each in decisions.of(row) if each.stands]

    @staticmethod
    def resolve_iterations(row: VariationRun) -> list[dict[str, Any]]:
        return [{**iteration.data, "views": iteration.views} for iteration in row.iterations.all()]


@router.get("/undecided", response=list[VariationOut])
@paginate
def list_undecided(request: HttpRequest) -> list[VariationRun]:
    """What the home page lists as needing a decision."""
    return decisions.undecided(access.listed(access.actor_of(request), Experiment.objects.all()))


@router.get(VARIATION, response=VariationDetail)
def get_variation(request: HttpRequest, run_id: UUID, position: int) -> VariationRun:
    """All that the viewer shows."""
    return search.variation_run(access.actor_of(request), run_id, position)


@router.get(VARIATION + "/code.{language}")
def download_code(request: HttpRequest, run_id: UUID, position: int, language: pasting.Language) -> HttpResponse:
    """The best iteration's, with the shared code, ready to paste into the platform."""
    return pasting.download(get_variation(request, run_id, position), language)


@router.get(f"{VARIATION}/reviews", response=list[ReviewOut])
@paginate
def list_reviews(request: HttpRequest, run_id: UUID, position: int) -> QuerySet[Review]:
    """Of this variation in every run, the latest first."""
    return reviews.history(get_variation(request, run_id, position).variation)


@router.post(f"{VARIATION}/reviews", response=ReviewOut)
def add_review(request: HttpRequest, run_id: UUID, position: int, body: ReviewIn) -> Review:
    """Decide, comment, answer an objection, or adopt code and revert that. A refusal is a 409 that gives the reason."""
    actor = access.actor_of(request)
    row = search.variation_run(actor, run_id, position, Role.EDITOR)
    try:
        return reviews.record(row, reviews.Reviewer.of(actor), body.action, body.text, body.iteration, body.objection)
    except reviews.Refused as refusal:
        raise HttpError(409, str(refusal)) from None


@router.post(f"{VARIATION}/confirm", response=list[dict[str, Any]])
def confirm_claims(request: HttpRequest, run_id: UUID, position: int, body: ConfirmIn) -> list[dict[str, Any]]:
    """Adds `suggested_expect` to the variation, and gives its claims. They describe the code, not the request."""
    row = search.variation_run(access.actor_of(request), run_id, position, Role.EDITOR)
    try:
        confirming.confirm(row, body.removed)
    except reviews.Refused as refusal:
        raise HttpError(409, str(refusal)) from None
    row.variation.refresh_from_db()
    return list(row.variation.options["expect"])
