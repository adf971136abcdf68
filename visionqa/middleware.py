"""What every request passes through: the limits on it, and the headers of its answer."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from visionqa.projects import rates
from visionqa.projects.refusals import refusal

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
SIGN_IN_PATHS = ("/sign-in/", "/reset/", "/join/")
Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


class Limits(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        most, length = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > most:  # Django's own limit leaves out uploaded files
            return refusal(request, 413, "Too large", f"The body is larger than the limit of {most >> 20} MB.")
        is_empty_form = request.method == "GET" and request.path in SIGN_IN_PATHS
        if request.path.startswith(SIGN_IN_PATHS) and not is_empty_form:
            try:
                rates.count("sign-in", rates.address_of(request))
            except rates.TooManyRequests as error:
                return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, rates.TooManyRequests):
            return None
        response = refusal(request, 429, "Too many requests", str(error))
        response["Retry-After"] = error.retry_after
        return response
