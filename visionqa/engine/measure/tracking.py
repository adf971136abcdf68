"""Names the events that a page sends to its analytics, so that they can be counted in both arms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

from visionqa.engine import blocklist
from visionqa.engine.characters import read_json, without_halves
from visionqa.engine.observed import Exchange, shape

EVENT_KEYS = ("en", "ev", "ea", "e_a", "event", "event_name", "event_type", "pev2", "name", "n", "t", "type")
# These go by time, scrolling or the test itself, so they differ between any two visits.
UNSTEADY = re.compile(
    r"gtm\.|scroll|engage|heartbeat|ping\b|timing|vitals|\b(lcp|cls|inp|fcp|ttfb)\b|experi|optimizely|vwo|abtasty|convert_",
    re.I,
)
DATA_LAYER = "dataLayer"
GOAL = "goal\n"  # what the page's runtime puts before the name in a call to a testing platform
FEW = 3  # an event that fires more often goes by time or by what is on screen, so its count may drift


def is_analytics(exchange: Exchange) -> bool:
    return exchange.kind == "Ping" or blocklist.is_event(exchange.url, exchange.method, exchange.body)


def count_events(pushes: Iterable[str], exchanges: Iterable[Exchange], own_patterns: list[str]) -> dict[str, int]:
    """In words that say where each went. Only those that any two visits should have alike."""
    names = [
        f'the dataLayer event "{name}"' if way == DATA_LAYER else f'the "{name}" request to {way}'.replace('"" ', "")
        for way, name in _sent(pushes, exchanges, own_patterns)
        if way != GOAL and not UNSTEADY.search(name)
    ]
    return dict(Counter(names))


def count_by_name(pushes: Iterable[str], exchanges: Iterable[Exchange], own_patterns: list[str]) -> dict[str, int]:
    """An event that is pushed, and that a tag then sends on, has happened once."""
    counts: dict[str, int] = {}
    for (_, name), count in Counter(_sent(pushes, exchanges, own_patterns)).items():
        if name and not name.startswith("gtm."):
            counts[name] = max(count, counts.get(name, 0))
    return counts


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")


def _sent(pushes: Iterable[str], exchanges: Iterable[Exchange], own_patterns: list[str]) -> Iterator[tuple[str, str]]:
    """The way and the name of each event."""
    for push in map(without_halves, pushes):
        yield (GOAL, push.removeprefix(GOAL)) if push.startswith(GOAL) else (DATA_LAYER, push)
    for exchange in exchanges:
        if (is_analytics(exchange) or blocklist.matches(exchange.url, own_patterns)) and not blocklist.matches(
            exchange.url, blocklist.PLATFORM_EVENTS
        ):
            yield from ((shape(exchange.url), event) for event in _events(exchange))


def miscounts(control: dict[str, int], variation: dict[str, int]) -> Iterator[tuple[str, int, int]]:
    """Each event that is lost or doubled, with its count in the control and in the variation."""
    for event, expected in control.items():
        count = variation.get(event, 0)
        if count == 0 or count >= 2 * expected or (count != expected and max(count, expected) <= FEW):
            yield event, expected, count


def _events(exchange: Exchange) -> Iterator[str]:
    """A request may carry several events: one a line for Google Analytics, or a list in JSON."""
    query: dict[str, Any] = parse_qs(urlsplit(exchange.url).query)
    try:
        sent = read_json(exchange.body)
        batch = sent.get("batch") or sent.get("events") or [sent] if isinstance(sent, dict) else sent
    except ValueError:
        batch = [parse_qs(line) for line in exchange.body.splitlines()]
    items = [item for item in batch if isinstance(item, dict)] if isinstance(batch, list) else []
    for item in items or [{}]:
        value = next((fields[key] for key in EVENT_KEYS for fields in (item, query) if fields.get(key)), "")
        yield str(value[0] if isinstance(value, list) else value)[:80]
