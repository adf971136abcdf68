"""Stops a harmless link from being redirected to where the crawl may not go."""

import re
from urllib.parse import urlsplit

from visionqa.engine.controls import words
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import Scope
from visionqa.engine.controls.safety import address_hazard

SINGLE_SIGN_ON = re.compile(r"auth|saml|openid|\bsso\b", re.IGNORECASE)


def redirect_hazard(url: str, scope: Scope) -> Hazard | None:
    """An app must stay free to send the crawl to its sign-in, which may be by way of /logout?expired."""
    parts = urlsplit(url)
    hazard = address_hazard(url)
    if hazard is Hazard.DESTRUCTIVE or (hazard is Hazard.SIGN_OUT and not parts.query):
        return hazard
    place = parts.netloc + parts.path
    if url in scope or words.SIGN_IN.within(place) or SINGLE_SIGN_ON.search(place):
        return None
    return Hazard.OUT_OF_SCOPE if scope.excludes(url) or not scope.same_site(url) else None
