"""Whether a browser is started in its sandbox, which is never given up unasked, since pages are not to be trusted."""

import os


def is_sandboxed() -> bool:
    """There is none for root."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return not is_root and os.environ.get("VISIONQA_CHROMIUM_SANDBOX", "").lower() != "off"
