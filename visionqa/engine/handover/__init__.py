"""A variation's code in the one form in which it is both checked and handed over."""

from collections.abc import Sequence

from visionqa.engine.handover.script import Script
from visionqa.engine.handover.styles import Styles
from visionqa.engine.trial import Code, Site

__all__ = ["Script", "Styles", "ready_to_paste"]


def ready_to_paste(site: Site, own: Code, awaited: Sequence[str] = ()) -> Code:
    """`awaited` are the selectors of what the script found on the settled page."""
    code = site.with_shared_code(own)
    js = Script(code.js, site).standalone(awaited) if code.js else ""
    return Code(css=Styles.of(code.css).text, js=js)
