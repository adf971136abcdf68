from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from visionqa.cost import breakdown
from visionqa.cost.forms import BudgetForm, PriceForm, read_month
from visionqa.projects import access, accounts
from visionqa.projects.models import Role
from visionqa.projects.views.common import settings_page
from visionqa.runs import budget, spend

PAGE_SIZE = 25
TABLES: list[breakdown.By] = ["experiment", "run", "model", "month"]


def overview(request: HttpRequest) -> HttpResponse:
    project = access.default_project(request.user, Role.VIEWER)
    month = read_month(request.GET.get("month", "")) or spend.current_month()
    by = next((each for each in TABLES if each == request.GET.get("by")), TABLES[0])
    calls = spend.calls_in(project, month)
    rows = breakdown.rows(spend.calls_of(project) if by == "month" else calls, by)
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    days, series = breakdown.daily_chart(calls, month)
    context = {
        "project": project,
        "is_owner": access.allows(request.user, project.pk, Role.OWNER),
        "month": month,
        "is_this_month": month == spend.current_month(),
        "total": spend.total(calls),
        "counted_usd": budget.counted(calls),
        "refusal": budget.refusal(project) if month == spend.current_month() else "",
        "unpriced_models": spend.unpriced_models(calls),
        "days": days,
        "series": series,
        "tables": TABLES,
        "by": by,
        "page": page,
        "lines": [breakdown.line(row, by) for row in page],
    }
    return render(request, "cost/overview.html", context)


def limits(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.project(request.user, project_id, Role.OWNER)
    budget_form = BudgetForm(
        request.POST if "monthly_budget_usd" in request.POST else None,
        initial={"monthly_budget_usd": project.monthly_budget_usd},
    )
    price_form = PriceForm(
        request.POST if "model" in request.POST else None,
        initial={"model": next(iter(spend.unpriced_models(spend.calls_of(project))), "")},
    )
    if budget_form.is_valid():
        accounts.change_project(project, **budget_form.cleaned_data)
        messages.success(request, "The budget is saved.")
    elif price_form.is_valid():
        budget.set_price(project, **price_form.cleaned_data)
        messages.success(request, "The price is saved.")
    else:
        return settings_page(request, "cost/limits.html", project, budget_form=budget_form, price_form=price_form)
    return redirect("cost:limits", project_id)


@require_POST
def remove_price(request: HttpRequest, project_id: int, price_id: int) -> HttpResponse:
    get_object_or_404(access.project(request.user, project_id, Role.OWNER).prices, pk=price_id).delete()
    messages.success(request, "The price is removed. Earlier calls keep their cost.")
    return redirect("cost:limits", project_id)
