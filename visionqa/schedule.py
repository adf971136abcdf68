"""How often an experiment or a crawl is run again."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import BeforeValidator

_MINUTES = {"d": 24 * 60, "h": 60, "m": 1}
_UNITS = {"m|mins?|minutes?": 1, "h|hrs?|hours?|hourly": 60, "d|days?|daily": 24 * 60, "w|weeks?|weekly": 7 * 24 * 60}
_OFF = ("", "off", "no", "never", "false")
MOST_DAYS = 30


def _read(written: Any) -> str:
    """Gives whole minutes, hours or days, such as `90m`, or nothing for never."""
    words = str(written).strip().lower()
    if words in _OFF:
        return ""
    for unit, length in _UNITS.items():
        if found := re.fullmatch(rf"(?:every\s+)?(\d{{1,9}}(?:\.\d+)?)?\s*(?:{unit})", words, re.ASCII):
            minutes = float(found[1] or 1) * length
            if not 1 <= minutes <= MOST_DAYS * _MINUTES["d"]:
                raise ValueError(f"must be between 1 minute and {MOST_DAYS} days")
            whole = round(minutes)
            return next(f"{whole // size}{letter}" for letter, size in _MINUTES.items() if whole % size == 0)
    raise ValueError("must be a length of time with its unit, such as 30m, 6h or daily")


def next_time(schedule: str, now: datetime) -> datetime | None:
    return now + timedelta(minutes=int(schedule[:-1]) * _MINUTES[schedule[-1]]) if schedule else None


Schedule = Annotated[str, BeforeValidator(_read)]
