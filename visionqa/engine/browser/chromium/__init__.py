"""The adapter for Chromium: the only code that knows Playwright and the DevTools protocol."""

from visionqa.engine.browser.chromium.process import Chromium

__all__ = ["Chromium"]
