"""A project's monthly budget, and the prices that it rests on."""

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Coalesce

from visionqa.engine.llm import BudgetSpent, ModelUnusable, prices
from visionqa.projects import model_choice
from visionqa.projects.models import ModelPrice, Project
from visionqa.runs import spend
from visionqa.runs.models import Job, ModelCall, Run, State

USUAL_CALL_TOKENS = (3000, 4000)  # in and out, as a judge call reserves them


def counted(calls: QuerySet[ModelCall]) -> float:
    """What these calls take from a budget, whether or not their cost is known."""
    usd: float = calls.aggregate(usd=Sum(Coalesce("cost_usd", "reserved_usd"), default=0.0))["usd"]
    return usd


def require_room(project_id: int, model: str, usd: float | None) -> None:
    """Raises BudgetSpent unless the month has room for a call that costs up to `usd`.

    Call it in the transaction that reserves the amount: the project stays locked until that ends.
    """
    _require_room(Project.objects.select_for_update(no_key=True).get(pk=project_id), model, usd)


def refusal(project: Project) -> str:
    """Why the monthly budget would refuse the next call to one of the project's models, if it would."""
    try:
        for crawl in (False, True):
            if settings := model_choice.settings_for(project, crawl=crawl):
                _require_room(project, settings.model, prices.most(settings, *USUAL_CALL_TOKENS))
    except BudgetSpent as spent:
        return str(spent)
    except ModelUnusable:  # no fault of the budget's
        pass
    return ""


def _require_room(project: Project, model: str, usd: float | None) -> None:
    if project.monthly_budget_usd is None or usd == 0:
        return
    # Read before the calls, so that one which is recorded meanwhile counts twice rather than not at all.
    running = Job.objects.filter(run__project=project, state=State.RUNNING)
    held = running.aggregate(usd=Sum("reserved_usd", default=0.0))["usd"]
    calls = spend.calls_in(project, spend.current_month())
    if unpriced := model if usd is None else next(iter(spend.unpriced_models(calls)), None):
        raise BudgetSpent(
            f"The price of {unpriced} is unknown, so the project's monthly budget cannot be kept. "
            "An owner can enter it under Budget and prices."
        )
    if counted(calls) + held + (usd or 0) > project.monthly_budget_usd:
        raise BudgetSpent(
            f"What is left of the project's monthly budget of ${project.monthly_budget_usd:,.2f} would not cover "
            f"the next call (up to ${usd:.3f}). An owner can raise it under Budget and prices."
        )


@transaction.atomic
def set_price(project: Project, model: str, input: float, output: float) -> ModelPrice:
    """Also prices the model's earlier calls whose cost was unknown. A cost that is known never changes."""
    project.prices.filter(model__iexact=model).exclude(model=model).delete()
    price, _ = project.prices.update_or_create(model=model, defaults={"input": input, "output": output})
    unpriced = spend.calls_of(project).filter(model__iexact=model, cost_usd=None, input_tokens__gt=0)
    for run in Run.including_transient.select_for_update().filter(pk__in=unpriced.values("run")).only("pk"):
        unpriced.filter(run=run).update(cost_usd=(F("input_tokens") * input + F("output_tokens") * output) / 1e6)
        total = spend.total(run.calls.all())
        Run.objects.filter(pk=run.pk).update(spent_usd=total.known_usd, has_unpriced_calls=total.usd is None)
    return price
