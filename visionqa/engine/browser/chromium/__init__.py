"""The adapter for Chromium: the only code that knows the DevTools protocol."""

from visionqa.engine.browser.chromium.process import Chromium

__all__ = ["Chromium"]
