"""Looks at the device: waits until its screen is calm, and makes an observation of it."""

import time
from contextlib import suppress

from PIL import Image

from crawls.drivers.android import crashes, elements, hierarchy, pixels, roles
from crawls.drivers.android.device import Device, Refused
from crawls.drivers.android.hierarchy import Hierarchy
from crawls.drivers.android.places import Places
from visionqa.engine.controls.actions import Action
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.controls.words import generic

CALM_SECONDS = 5
LAUNCH_SECONDS = 10  # for a splash screen to give way
POLL_SECONDS = 0.1
PERMISSION_PROMPTS = ("permissioncontroller", "packageinstaller")


class Camera:
    def __init__(self, device: Device, package: str) -> None:
        self._device, self._package = device, package
        self._places = Places()
        self._activity = ""
        self._sizes: dict[object, tuple[int, int] | None] = {}  # of each layout's screenshot; None if it is secure

    def calm_views(self, *, launching: bool = False) -> Hierarchy:
        """Once two readings agree and nothing is loading, with the keyboard out of the way."""
        deadline = time.monotonic() + (LAUNCH_SECONDS if launching else CALM_SECONDS)
        last = None
        while True:
            views = hierarchy.parse(self._device.source())
            is_typing = any(view.has("focused") and view.is_a(*roles.FIELDS) for view in views.root.walk())
            look = [(view.bounds, generic(view["text"])) for view in views.root.walk()]  # a clock never rests
            if is_typing and self._device.hide_keyboard():
                look = []
            if (look and look == last and not self._is_loading(views, launching)) or time.monotonic() > deadline:
                return views
            last = look
            time.sleep(POLL_SECONDS)

    def observation(self, views: Hierarchy, action: Action | None) -> Observation:
        root = elements.build(views)
        seen = Observation(views.package, "", root, root.bounds.width, root.bounds.height)
        if not self.is_in_app(views):
            seen.away = True
            return seen
        if views.package == self._package:
            self._activity = self._device.activity() or self._activity
        seen.title = seen.heading
        seen.url = self._places.address(f"{self._package}/{self._activity}", seen, action)
        layout = (seen.url, root.bounds, frozenset(element.shape for element in seen.elements))
        if seen.blank or layout not in self._sizes:  # a screenshot is the slowest call, so it is not made every step
            image = self.picture(views)
            self._sizes[layout] = image.size if image else None
            if seen.blank and (image is None or pixels.shows_something(image)):
                surface = Element("e1", Role.CANVAS, views.window.bounds, shape="surface")
                root = Element("e0", Role.GROUP, root.bounds, children=[surface], shape=root.shape)
                seen = Observation(seen.url, "", root, seen.width, seen.height)
        size = self._sizes[layout]
        seen.secure = size is None
        seen.width, seen.height = size or (seen.width, seen.height)
        return seen

    def picture(self, views: Hierarchy) -> Image.Image | None:
        with suppress(Refused):
            return pixels.read(self._device.screenshot(), views.window.bounds)
        return None

    def is_in_app(self, views: Hierarchy) -> bool:
        return views.package == self._package or views.package.endswith(PERMISSION_PROMPTS)

    def _is_loading(self, views: Hierarchy, launching: bool) -> bool:
        if crashes.dialog_button(views):
            return False
        if not self.is_in_app(views):
            return launching and self._device.is_running(self._package)
        shown = list(views.root.walk())
        has_spinner = any(view.is_a("ProgressBar") and not view["text"] for view in shown)
        has_controls = any(view.has("clickable") or view.has("focusable") for view in shown)
        is_empty = not any(view["text"] or view["content-desc"] for view in shown)
        return has_spinner or (not has_controls and (launching or is_empty))
