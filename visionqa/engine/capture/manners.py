"""Keeps our loads from weighing on a site: few at once for each host, and none while it has asked us to wait."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

LONGEST_PAUSE_SECONDS = 120
POLL_SECONDS = 0.05

_loading: Counter[str] = Counter()
_paused_until: dict[str, float] = {}


@asynccontextmanager
async def place_at(url: str, limit: int) -> AsyncIterator[None]:
    """Runs may have different limits for one host, which a semaphore cannot express."""
    host = urlsplit(url).netloc
    while _loading[host] >= limit:
        await asyncio.sleep(POLL_SECONDS)
    _loading[host] += 1
    try:
        yield
    finally:
        _loading[host] -= 1


def retry_after_seconds(header: str) -> float | None:
    """None if the header is missing, unreadable, or asks for longer than we wait."""
    try:
        seconds = float(header) if header.strip().isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except ValueError:
        return None
    return max(seconds, 0) if seconds <= LONGEST_PAUSE_SECONDS else None


def pause(url: str, seconds: float) -> None:
    host = urlsplit(url).netloc
    _paused_until[host] = max(_paused_until.get(host, 0), time.monotonic() + seconds)


async def wait_out_pause(url: str) -> None:
    while (left := _paused_until.get(urlsplit(url).netloc, 0) - time.monotonic()) > 0:
        await asyncio.sleep(left)
