"""Technical errors, worded alike by every driver."""

from urllib.parse import urlsplit

from visionqa.engine.controls.addresses import template
from visionqa.engine.findings import Defect, DefectType

DEAD = frozenset({404, 410})


def fault(cause: str, description: str, fix: str = "") -> Defect:
    """`cause` is the same wherever and whenever the same thing goes wrong, and so makes it one defect."""
    return Defect(
        type=DefectType.TECHNICAL_ERROR, check="crawl", element=cause[:300], description=description, suggested_fix=fix
    )


def http_fault(method: str, url: str, status: int, place: str = "") -> Defect:
    """For a dead link or a server error. Addresses that differ only in an id are one `place` unless that is given."""
    cause, path = f"HTTP {status} {place or template(url)}", place or urlsplit(url).path
    if status in DEAD:
        fix = "Correct the link's address, or restore the page."
        return fault(cause, f"Dead link: {path} answered HTTP {status}.", fix)
    return fault(cause, f"Server error: {method} {path} answered HTTP {status}.")
