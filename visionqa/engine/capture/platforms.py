"""What code written for a testing platform expects to find, so that it runs here unchanged."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from visionqa.engine.trial import Platform

JQUERY = "django/contrib/admin/static/admin/js/vendor/jquery/jquery.min.js"
WITH_JQUERY = ("convert", "optimizely", "vwo")


@cache
def helpers(platform: Platform) -> str:
    """A script that gives the platform's globals and timing. Its jQuery is private, and is set up when first used."""
    if platform == "none":
        return ""
    library = _jquery() if platform in WITH_JQUERY else ""
    loader = f"const module = {{ exports: {{}} }}; const define = undefined; {library}\n; return module.exports;"
    return f"window.__visionqa?.imitatePlatform('{platform}', () => {{ {loader} }});"


def _jquery() -> str:
    """The copy that Django's admin ships, found without importing Django."""
    return Path(str(distribution("django").locate_file(JQUERY))).read_text(encoding="utf-8")
