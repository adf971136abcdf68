"""What code written for a testing platform expects to find, so that it runs here unchanged."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import tinycss2

from visionqa.engine.trial import Platform

JQUERY = "django/contrib/admin/static/admin/js/vendor/jquery/jquery.min.js"
WITH_JQUERY = ("convert", "optimizely", "vwo")


@cache
def helpers(platform: Platform) -> str:
    """A script that gives the platform's globals and timing. Its jQuery is private, and is set up when first used."""
    if platform == "none":
        return ""
    library = _jquery() if platform in WITH_JQUERY else ""
    own = "\n".join((Path(__file__).parent / f"{name}.js").read_text(encoding="utf-8") for name in ("common", platform))
    loader = f"const module = {{ exports: {{}} }}; const define = undefined; {library}\n; return module.exports;"
    return (
        "(() => "
        f"{{ let loaded; const jQuery = () => (loaded ??= (function () {{ {loader} }}).call(window));\n{own} }})();"
    )


def as_shipped(platform: Platform, css: str) -> str:
    """AB Tasty makes every declaration important."""
    return _important(css, top_level=True) if platform == "abtasty" else css


def _important(css: str | list[object], *, top_level: bool = False) -> str:
    parse = tinycss2.parse_stylesheet if top_level else tinycss2.parse_blocks_contents
    parts = []
    for item in parse(css, skip_comments=True, skip_whitespace=True):
        if item.type == "declaration":
            parts.append(f"{item.name}:{tinycss2.serialize(item.value)} !important;")
        elif item.type == "qualified-rule":
            parts.append(f"{tinycss2.serialize(item.prelude)}{{{_important(item.content)}}}")
        elif item.type == "at-rule" and item.lower_at_keyword in ("media", "supports", "container") and item.content:
            parts.append(f"@{item.at_keyword}{tinycss2.serialize(item.prelude)}{{{_important(item.content)}}}")
        elif item.type != "error":
            parts.append(item.serialize())
    return "".join(parts)


def _jquery() -> str:
    """The copy that Django's admin ships, found without importing Django."""
    return Path(str(distribution("django").locate_file(JQUERY))).read_text(encoding="utf-8")
