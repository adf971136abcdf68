"""What only the browser's own session hears: why a tab died, and the requests of its pop-ups and service workers."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from visionqa.engine.browser.chromium.calls import Calls
from visionqa.engine.browser.chromium.requests import Event, Requests
from visionqa.engine.errors import Crashed, TabKilled

OFFSHOOTS = ("page", "service_worker", "shared_worker")
# Each offshoot begins with one of these. Pausing all the rest doubles each request's cost, so it waits for one.
FIRST_REQUESTS = [{"resourceType": "Document"}, {"resourceType": "Other"}]


@dataclass
class Owner:
    target: str
    requests: Requests
    calls: Calls
    meet_service_worker: Callable[[], Awaitable[None]]


class Targets:
    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self.owners: dict[str, Owner] = {}  # by browser context
        self._offshoots: dict[str, tuple[Owner, str]] = {}  # by target, each with its type

    @classmethod
    async def watch(cls, session: CDPSession) -> "Targets":
        self = cls(session)
        session.on("Target.targetCreated", self._created)
        session.on("Target.targetDestroyed", self._destroyed)
        session.on("Target.targetCrashed", self._crashed)
        session.on("Fetch.requestPaused", self._paused)
        await session.send("Target.setDiscoverTargets", {"discover": True, "filter": [{"type": t} for t in OFFSHOOTS]})
        await self._choose_patterns()
        return self

    def _choose_patterns(self) -> asyncio.Task[None]:
        async def send() -> None:
            with suppress(PlaywrightError):
                patterns = [{"urlPattern": "*"}] if self._offshoots else FIRST_REQUESTS
                await self._session.send("Fetch.enable", {"patterns": patterns})

        self._chosen = asyncio.create_task(send())
        return self._chosen

    def _created(self, event: Event) -> None:
        target = event["targetInfo"]
        if owner := self.owners.get(target.get("browserContextId")):
            self._offshoots[target["targetId"]] = owner, target["type"]
            self._choose_patterns()

    def _destroyed(self, event: Event) -> None:
        if self._offshoots.pop(event["targetId"], None):
            self._choose_patterns()

    def _crashed(self, event: Event) -> None:
        for owner in self.owners.values():
            if owner.target == event["targetId"]:
                owner.calls.end(TabKilled() if event["status"] == "killed" else Crashed())

    async def _paused(self, event: Event) -> None:
        await asyncio.shield(self._chosen)
        if found := self._offshoots.get(event["frameId"]):
            if found[1] == "service_worker":  # which cannot start until its script has been let through
                await found[0].meet_service_worker()
            await found[0].requests.decide(self._session, event, in_new_tab=found[1] == "page")
        else:
            with suppress(PlaywrightError):
                await self._session.send("Fetch.continueRequest", {"requestId": event["requestId"]})
