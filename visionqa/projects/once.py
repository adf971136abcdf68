"""Makes a form act once, however often a double click or a reload sends it. Each repeat gets the first answer.

A repeat has the same content, and comes from the same showing of a page. No view or template has to take part.
"""

import base64
import json
import re
import time
from collections.abc import Callable
from hashlib import file_digest
from http.cookies import SimpleCookie

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import resolve_url
from django.utils.crypto import salted_hmac

from visionqa.projects.models import Submission
from visionqa.projects.refusals import refusal

SHOWING = "showing"  # the field that static/js/sending.js adds
SAVED_COOKIE = "visionqa_saved"  # tells static/js/drafts.js which draft has served its purpose
PATIENCE_SECONDS = 60
Handler = Callable[[HttpRequest], HttpResponse]


def act_once(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path.startswith("/api/") or not _is_from_a_page(request):
            return get_response(request)
        content = _content(request)
        digest = salted_hmac("submission", content, algorithm="sha256").hexdigest()
        # An answer may hold a new key or link. Only whoever sends the same request again can open it.
        cipher = Fernet(base64.urlsafe_b64encode(salted_hmac("answer", content, algorithm="sha256").digest()))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if is_first:
                return _remember(request, get_response(request), submission, cipher)
            if submission.answer:
                return _unpacked(cipher.decrypt(submission.answer))
            time.sleep(0.1)
        detail = "This was sent before, and has had no answer. See whether it was done before you send it again."
        return refusal(request, 409, "Sent already", detail)

    return respond


def _is_from_a_page(request: HttpRequest) -> bool:
    """Without scripts, a page is known by its token, which Django masks anew for each."""
    return bool(_showing(request)) or len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH


def _showing(request: HttpRequest) -> str:
    given = request.POST.get(SHOWING, "")
    return given if re.fullmatch("[0-9a-f]{32}", given) else ""


def _content(request: HttpRequest) -> str:
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append([name, file_digest(upload.file, "sha256").hexdigest()])  # type: ignore[arg-type]
            upload.seek(0)
    cookies = [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
    return json.dumps([request.get_full_path(), cookies, list(request.POST.lists()), files])


def _remember(request: HttpRequest, response: HttpResponse, submission: Submission, cipher: Fernet) -> HttpResponse:
    location = response.get("Location", "")
    if response.status_code >= 400 or response.streaming or location.startswith(f"{resolve_url(settings.LOGIN_URL)}?"):
        submission.delete()  # it was not done, so it may be tried again
        return response
    if location and _showing(request):
        response.set_cookie(SAVED_COOKIE, _showing(request), secure=settings.SESSION_COOKIE_SECURE, samesite="Lax")
    submission.answer = cipher.encrypt(_packed(response)).decode()
    submission.save()
    return response


def _packed(response: HttpResponse) -> bytes:
    """With its cookies, since a browser that has sent the second request drops the answer to the first."""
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    return json.dumps([response.status_code, dict(response.headers), cookies]).encode() + b"\n" + response.content


def _unpacked(packed: bytes) -> HttpResponse:
    head, _, body = packed.partition(b"\n")
    status, headers, cookies = json.loads(head)
    response = HttpResponse(body, status=status, headers=headers)
    for cookie in cookies:
        response.cookies.update(SimpleCookie(cookie))
    return response
