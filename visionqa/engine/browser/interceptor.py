"""Decides each request of a tab: holds it back, blocks it, replays its answer, or sends it with the credentials."""

import base64
import re
from collections.abc import Callable

from visionqa.engine.browser.network import PAGE_KINDS, Request, Response, Send, Stop
from visionqa.engine.browser.options import Access
from visionqa.engine.browser.replay import Recording, Replay
from visionqa.engine.browser.sites import OwnSite

Rule = Callable[[Request], Stop | Response | None]

INTRODUCTION = {"x-visionqa": "1"}
HEAD_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<!--.*?-->|<(?:!doctype|\?xml|html|head)\b[^>]*>)*+(?=.)", re.I | re.S
)
MARK = b"<script data-visionqa></script>"


class Interceptor:
    def __init__(self, site: OwnSite, access: Access) -> None:
        self._site = site
        self._headers = {name.lower(): value for name, value in access.headers.items()}
        if access.username or access.password:
            token = base64.b64encode(f"{access.username}:{access.password}".encode()).decode()
            self._headers.setdefault("authorization", f"Basic {token}")
        self.rules: list[Rule] = []  # the first that stops or answers a request decides
        self.recording: Recording | None = None
        self.replay: Replay | None = None
        self.introduces_itself = False
        self.marks_documents = False  # with an empty script, at which the runtime applies an early variation

    def before(self, request: Request) -> Send | Stop | Response:
        for rule in self.rules:
            if decision := rule(request):
                return decision
        if request.opens_tab:
            return Stop.ABORT
        if self.replay and (response := self.replay.next_for(request)):
            return self._marked(request, response) or response
        is_page = request.kind in PAGE_KINDS
        read_answer = bool(self.recording and is_page) or (self.marks_documents and request.kind == "Document")
        added = self._headers | (INTRODUCTION if self.introduces_itself and is_page else {})
        if not (added and self._site.may_see_credentials(request.url)):
            return Send(None, read_answer)
        # An app's own bearer token goes before the site's basic auth.
        own = {name: value for name, value in request.headers.items() if name == "authorization"}
        return Send(request.headers | added | own, read_answer)

    def after(self, request: Request, response: Response) -> Response | None:
        if self.recording:
            self.recording.add(request, response)
        return self._marked(request, response)

    def _marked(self, request: Request, response: Response) -> Response | None:
        if not (self.marks_documents and request.kind == "Document"):
            return None
        html = base64.b64decode(response.body)
        if not (start := HEAD_START.match(html)):
            return None
        body = base64.b64encode(html[: start.end()] + MARK + html[start.end() :]).decode()
        return response.model_copy(update={"body": body})
