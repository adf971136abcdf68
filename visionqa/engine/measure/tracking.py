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
FEW = 3  # an event that fires more often goes by time or by what is on screen, so its count may drift


def is_analytics(exchange: Exchange) -> bool:
    return exchange.kind == "Ping" or blocklist.is_event(exchange.url, exchange.method, exchange.body)


def count_events(pushes: Iterable[str], exchanges: Iterable[Exchange], own_patterns: list[str]) -> dict[str, int]:
    names = [f'the dataLayer event "{without_halves(name)}"' for name in pushes if not UNSTEADY.search(name)]
    for exchange in exchanges:
        if (is_analytics(exchange) or blocklist.matches(exchange.url, own_patterns)) and not blocklist.matches(
            exchange.url, blocklist.PLATFORM_EVENTS
        ):
            events = [event for event in _events(exchange) if not UNSTEADY.search(event)]
            names += [f'the "{event}" request to {shape(exchange.url)}'.replace('"" ', "") for event in events]
    return dict(Counter(names))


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
