"""Answers to a request that was not carried out."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme


def refusal(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    context = {"title": title, "detail": detail, "form_page": _form_page(request)}
    return HttpResponse(render_to_string("refused.html", context), status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a failed CSRF check."""
    detail = f"Your session has ended, or the form did not come from this site. {reason}"
    return refusal(request, 403, "Nothing was saved", detail)


class SignInRequired(LoginRequiredMiddleware):
    """After a form, signing in leads back to its page, where the draft is. Its action may take only a POST."""

    def handle_no_permission(self, request: HttpRequest, view_func: object) -> HttpResponseRedirect:
        return redirect_to_login(_form_page(request) or request.get_full_path(), settings.LOGIN_URL)


def _form_page(request: HttpRequest) -> str:
    referer = request.headers.get("Referer", "")
    if request.method != "POST" or not url_has_allowed_host_and_scheme(referer, request.headers.get("Host")):
        return ""
    parts = urlsplit(referer)
    page = f"{parts.path}?{parts.query}".removesuffix("?")
    return page if url_has_allowed_host_and_scheme(page, None) else ""  # a path may start with two slashes
