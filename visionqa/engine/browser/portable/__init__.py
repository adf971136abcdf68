"""The adapter for Firefox and WebKit. It asks little of a driver: `tab.js` and the proxy do the rest."""

from visionqa.engine.browser.portable.engine import PortableEngine

__all__ = ["PortableEngine"]
