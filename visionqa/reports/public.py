"""What the holder of a share link can open. The token is the only authority here; nobody's session is read."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from visionqa.projects import rates
from visionqa.projects.links import absolute_url
from visionqa.reports import exports, shares
from visionqa.reports.forms import SignOffForm
from visionqa.reports.models import Share
from visionqa.reports.withholding import without_failures
from visionqa.runs import files, kinds


def by_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view a `Share` for its token. Nothing is cached, so a revocation holds at once."""

    @wraps(view)
    def find(request: HttpRequest, token: str, **parts: str) -> HttpResponse:
        share = shares.find(token)
        if share:
            rates.count("link-image" if "name" in parts else "link", share.pk)
        else:
            rates.count("guess", rates.address_of(request))
        response = view(request, share, **parts) if share else _gone()
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return login_not_required(never_cache(find))


@require_http_methods(["GET", "HEAD", "POST"])
@by_token
def report(request: HttpRequest, share: Share) -> HttpResponse:
    form = SignOffForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        record = kinds.kind_of(share.run).sign_off
        if not (share.can_sign_off and record):
            return HttpResponseNotAllowed(["GET", "HEAD"])
        if form.is_valid():
            try:
                with transaction.atomic():
                    for given in form.given():
                        record(share.pk, given)
                return HttpResponseRedirect(f"{request.path}#sign-off")
            except ValidationError as error:
                form.add_error(None, error)
    context = {
        **kinds.context(share.run, for_guest=True),
        "is_report": True,
        "is_shared": True,
        "image_base": f"{request.path}images/",
        "share": share,
        "formats": exports.PUBLIC_FORMATS,
    }
    if share.can_sign_off:
        context |= {"sign_off": form, "csrf_token": get_token(request)}
    page = without_failures(share.run, render_to_string("reports/shared.html", context))
    return HttpResponse(page, status=400 if form.errors else 200)


@require_safe
@by_token
def image(request: HttpRequest, share: Share, name: str) -> HttpResponse:
    if not share.run.images.filter(name=name).exists():
        return _gone()
    try:
        return HttpResponse(files.read_image(name), content_type=files.media_type(name))
    except FileNotFoundError:
        return _gone()


@require_safe
@by_token
def export(request: HttpRequest, share: Share, extension: str) -> HttpResponse:
    url = absolute_url(request, share.get_absolute_url())
    response = exports.download(share.run, extension, url, exports.PUBLIC_FORMATS)
    response.content = without_failures(share.run, response.text)
    return response


def _gone() -> HttpResponse:
    """The same for a link that never was, so that a guess learns nothing."""
    return HttpResponse(render_to_string("reports/gone.html"), status=404)
