"""What a visitor sees while a page loads with a variation that is injected at the start."""

import time

from visionqa.engine.capture.visit import Visit
from visionqa.engine.trial import Frame

MOST_FRAMES = 8


class Filmstrip:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._frames: list[Frame] = []
        self._started = time.monotonic()

    async def start(self) -> None:
        await self._visit.tab.page.film(self._keep)

    async def stop(self) -> list[Frame]:
        """The first and the last frame, and some spread between them."""
        await self._visit.tab.page.film(None)
        last = len(self._frames) - 1
        return [
            self._frames[index]
            for index in sorted({round(step * last / (MOST_FRAMES - 1)) for step in range(MOST_FRAMES)})
            if last >= 0
        ]

    def _keep(self, jpeg: bytes) -> None:
        if not self._frames or self._frames[-1].jpeg != jpeg:
            self._frames.append(Frame(round((time.monotonic() - self._started) * 1000 + self._visit.clock_ms), jpeg))
