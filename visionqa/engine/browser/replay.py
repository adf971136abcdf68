"""The control's documents and data, served again to each variation so that both arms start from the same page.

Static files are the same on every load, and are fetched faster than they could be replayed.
"""

import hashlib
from collections import Counter

from pydantic import BaseModel

from visionqa.engine.browser.network import Request, Response, may_pass

MAX_RECORDED_BYTES = 30_000_000


class Recording(BaseModel):
    responses: dict[str, list[Response]] = {}
    size: int = 0

    def add(self, request: Request, response: Response) -> None:
        if may_pass(response.status):
            return  # each load asks again, which shows whether the failure is part of the page
        self.size += len(response.body)
        if self.size <= MAX_RECORDED_BYTES:
            self.responses.setdefault(_key(request), []).append(response)


class Replay:
    """Gives each recorded response once, in order. Anything else goes to the network."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._served: Counter[str] = Counter()

    def next_for(self, request: Request) -> Response | None:
        key = _key(request)
        responses = self._recording.responses.get(key, [])
        self._served[key] += 1
        return responses[self._served[key] - 1] if self._served[key] <= len(responses) else None


def _key(request: Request) -> str:
    return hashlib.sha256(f"{request.method} {request.url} ".encode() + request.body).hexdigest()
