"""The HTTP API. Each app brings a router; `request.auth` is the caller's key."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, RequestDataTooBig, ValidationError
from django.http import HttpRequest, HttpResponse
from django.views.defaults import page_not_found
from ninja import NinjaAPI

from visionqa.projects.auth import KeyAuth
from visionqa.runs.deleting import StillOpen

api = NinjaAPI(title="VisionQA", version="1", urls_namespace="api", auth=KeyAuth())
api.add_router("/experiments", "experiments.api.router", tags=["experiments"])
api.add_router("/crawls", "crawls.api.router", tags=["crawls"])
api.add_router("/runs", "visionqa.runs.api.router", tags=["runs"])
api.add_router("/status", "visionqa.runs.api.status_router", tags=["runs"])
api.add_router("/defects", "visionqa.defects.api.router", tags=["defects"])
api.add_router("", "visionqa.reports.api.router", tags=["reports"])
api.add_router("/cost", "visionqa.cost.api.router", tags=["cost"])
api.add_router("/project", "visionqa.projects.api.router", tags=["project"])


@api.exception_handler(PermissionDenied)
def forbid(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.exception_handler(ValidationError)
def refuse_values(request: HttpRequest, error: ValidationError) -> HttpResponse:
    by_field = error.message_dict if hasattr(error, "error_dict") else {}
    causes = [f"{field}: {' '.join(messages)}" for field, messages in by_field.items()] or error.messages
    return api.create_response(request, {"detail": " ".join(causes)}, status=422)


@api.exception_handler(StillOpen)
def refuse_for_now(request: HttpRequest, error: StillOpen) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=409)


@api.exception_handler(RequestDataTooBig)
def refuse_size(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return api.create_response(request, {"detail": "The body is larger than the limit of 10 MB."}, status=413)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For an address that no route has."""
    if request.path.startswith("/api/"):
        return api.create_response(request, {"detail": "Not Found"}, status=404)
    return page_not_found(request, exception)


def urls() -> tuple[list[Any], str, str]:
    """The API's addresses, which ask for a key in place of a sign-in."""
    patterns, app_name, namespace = api.urls
    for pattern in patterns:
        if pattern.callback:
            login_not_required(pattern.callback)
    return patterns, app_name, namespace
