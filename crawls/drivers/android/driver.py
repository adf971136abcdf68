"""The Android driver: one app on one device, started again when it crashes."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from PIL import Image

from crawls.drivers.android import checks, crashes, gestures, pixels, server
from crawls.drivers.android.camera import Camera
from crawls.drivers.android.claim import Claim
from crawls.drivers.android.device import ConnectionLost, Device, Refused
from crawls.drivers.android.hierarchy import Hierarchy
from crawls.drivers.android.options import AndroidOptions, is_apk
from crawls.explore.effects import Effect, Outcome
from crawls.explore.ports import CrawlError, Recorder, Remark
from crawls.explore.secrets import Secrets
from crawls.waiting import unless_cancelled
from visionqa.engine import images
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.tree import Element, Observation, Role
from visionqa.engine.errors import Cancelled
from visionqa.engine.findings import Defect

T = TypeVar("T")

RECONNECT_PAUSES = (0, 2, 10)
MOST_LOSSES = 3  # during one step
LOG_DELAY_SECONDS = 0.5  # logcat reaches Appium a little after the screen has changed
QUEUE_SECONDS = 0.25
PARTING_SECONDS = 1
ALBUM_SIZE = (960, 960)
BUSY_MAIN_THREAD = "waiting for the root AccessibilityNodeInfo"


class AndroidDriver:
    addressable = False
    guards_writes = False
    keeps_session = True

    def __init__(
        self, app: str, options: AndroidOptions, secrets: Secrets, recorder: Recorder, patience: float
    ) -> None:
        """`patience` is how many seconds to wait for a device that another crawl has."""
        self._app, self._options, self._secrets, self._recorder = app, options, secrets, recorder
        self._patience = patience
        url = server.address(options.appium_url)
        self._claim, self._device = Claim(url, options.device), Device(url, options.device, recorder.cancelled)
        self._is_stopped = False  # the app has crashed or hung, and has not been started since
        self._has_opened = False
        self._is_fresh = False  # `_seen` is from the action just made
        self._album: dict[str, bytes] = {}  # a small picture of each screen
        self._last_place = "start"  # where the latest action was made
        self._views: Hierarchy
        self._seen: Observation
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

    def perform(self, action: Action) -> Effect:
        effect = Effect()
        if self._has_opened and not self._seen.away:
            self._last_place = _place_of(self._seen)
        if self._is_stopped and action.verb is not Verb.RESTART:
            action, effect.detail = Action(Verb.RESTART), "The app was started again"
        try:
            self._act(action)
        except Refused as refusal:
            effect.outcome, effect.detail = Outcome.FAILED, str(refusal)
        self._connected(lambda: self._take_in(action, effect))
        self._is_fresh = self._has_opened = True
        return effect

    def observe(self) -> Observation:
        if not (self._is_fresh or self._is_stopped):
            self._connected(lambda: self._look(None))
        self._is_fresh = False
        return self._seen

    def screenshot(self) -> bytes | None:
        """After a crash, the screen that led to it: what is in front then may be the owner's home screen."""
        if self._is_stopped:
            return self._album.get(self._last_place)
        image = self._picture()
        png = self._masked(image)
        if image:
            image.thumbnail(ALBUM_SIZE)
            self._album[_place_of(self._seen)] = images.encode(image)
        return png

    def audit(self) -> tuple[list[Defect], bytes | None]:
        if self._is_stopped or self._views.package != self._package:  # the system's own dialogs are not the app's
            return [], None
        image = self._picture()
        defects = checks.audit(self._seen, image)
        return defects, self._masked(image) if defects else None

    def close(self) -> None:
        """A cancelled crawl does not wait for Appium, but its device stays reserved until Appium has let go."""
        hurry_at = time.monotonic() + PARTING_SECONDS
        with suppress(Cancelled):
            unless_cancelled(self._release, lambda: time.monotonic() > hurry_at and self._recorder.cancelled())

    def _release(self) -> None:
        with closing(self._claim):
            self._device.close()

    def _set_up(self) -> None:
        self._wait_for_device()
        apk = self._app if is_apk(self._app) else ""
        try:
            self._device.connect(apk)
            self._package = self._device.apk_package if apk else self._app
            if not self._device.is_installed(self._package):
                raise CrawlError(
                    f"{self._package or self._app} is not installed on {self._device.description}. "
                    "`adb shell pm list packages` lists what is; or give the path of its APK."
                )
            if self._options.reset_data:
                self._device.wipe(self._package)
        except (ConnectionLost, Refused) as error:
            raise CrawlError(server.explained(str(error) or "nothing, as the connection was lost")) from None
        self._camera = Camera(self._device, self._package)

    def _wait_for_device(self) -> None:
        if self._claim.take():
            return
        self._recorder.record(Remark("The crawl had to wait for a device that another crawl was using."))
        deadline = time.monotonic() + self._patience
        while not self._claim.take():
            if time.monotonic() > deadline:
                raise CrawlError(
                    f"Another crawl was still using the device after {self._patience:g} s. "
                    "To run crawls side by side, name a different device for each."
                )
            self._pause(QUEUE_SECONDS)

    def _act(self, action: Action) -> None:
        if action.verb is Verb.RESTART:
            self._connected(self._restart)
        elif action.verb is Verb.WAIT:
            self._pause(action.seconds)
        else:
            self._gesture(action)

    def _gesture(self, action: Action) -> None:
        before = self._seen
        try:
            gestures.make(self._device, action, before)
        except ConnectionLost:
            self._reconnect()
            self._connected(lambda: self._look(action))
            if self._seen.state != before.state:
                return
            if action.may_write:  # it may have arrived, and must not arrive twice
                raise Refused("the connection to the device was lost") from None
            self._connected(lambda: gestures.make(self._device, action, before), refusable=True)

    def _restart(self) -> None:
        if self._is_stopped:
            self._close_system_dialog()
        self._device.restart(self._package)
        self._is_stopped = False

    def _take_in(self, action: Action, effect: Effect) -> None:
        stoppage = self._look_for_stoppage(action, effect)
        if stoppage:
            self._is_stopped = True
            effect.outcome, effect.detail = Outcome.ERROR, f"The app {stoppage.what}"
            effect.faults.append(self._secrets.redact(stoppage).defect(f"{self._last_place} {action.target}"))
            self._seen = self._wreck(effect.detail)
        elif self._seen.away and not effect.detail:
            effect.detail = f"{self._views.package or 'Nothing'} is in front"

    def _look_for_stoppage(self, action: Action, effect: Effect) -> crashes.Stoppage | None:
        is_hung = False
        try:
            self._look(action)
        except Refused as refusal:
            is_hung = BUSY_MAIN_THREAD in str(refusal) and self._has_opened
            if not is_hung:
                raise
        logged = crashes.in_log(self._device.log())
        has_dialog = crashes.dialog_button(self._views) is not None
        if not logged and self._seen.away and (has_dialog or not self._device.is_running(self._package)):
            self._pause(LOG_DELAY_SECONDS)
            logged = crashes.in_log(self._device.log())
        if ours := next((stoppage for stoppage in logged if stoppage.package == self._package), None):
            return ours
        if is_hung:
            return crashes.Stoppage(self._package, crashes.HUNG)
        if not logged and (shown := crashes.in_dialog(self._views, self._package)):
            return shown
        if has_dialog:
            effect.notes.append("Another app on the device crashed or hung during the crawl.")
            self._close_system_dialog()
            self._look(action)
        return None

    def _wreck(self, what: str) -> Observation:
        """Being away puts the defect on the screen that led to it. An app that never opened has only this one."""
        screen = self._seen.root.bounds
        root = Element("e0", Role.GROUP, screen, children=[Element("e1", Role.TEXT, screen, text=what)])
        return Observation(self._package, what, root, self._seen.width, self._seen.height, away=self._has_opened)

    def _close_system_dialog(self) -> None:
        if button := crashes.dialog_button(self._views):
            with suppress(Refused):
                self._device.tap(button.bounds.centre)

    def _look(self, action: Action | None) -> None:
        self._views = self._camera.calm_views(launching=action is not None and action.verb is Verb.RESTART)
        self._seen = self._camera.observation(self._views, action)

    def _picture(self) -> Image.Image | None:
        return None if self._seen.secure else self._connected(lambda: self._camera.picture(self._views))

    def _masked(self, image: Image.Image | None) -> bytes | None:
        if image is None:
            return None
        pixels.mask(image, self._seen, self._secrets.password)
        return images.encode(image)

    def _connected(self, work: Callable[[], T], *, refusable: bool = False) -> T:
        """Does what is safe to do twice, in a new session if this one is lost."""
        for _ in range(MOST_LOSSES):
            try:
                return work()
            except ConnectionLost:
                self._reconnect()
            except Refused as refusal:
                if refusable:
                    raise
                raise CrawlError(server.explained(str(refusal))) from None
        raise CrawlError("The connection to the device was lost again and again. Check its cable and Appium's log.")

    def _reconnect(self) -> None:
        cause = ""
        for seconds in RECONNECT_PAUSES:
            self._pause(seconds)
            try:
                self._device.connect()
            except (CrawlError, ConnectionLost) as error:
                cause = str(error)
            else:
                return self._recorder.record(Remark("The connection to the device was lost, and made again."))
        raise CrawlError(f"The connection to the device was lost. {cause}")

    def _pause(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._recorder.cancelled():
            if (left := deadline - time.monotonic()) <= 0:
                return
            time.sleep(min(left, QUEUE_SECONDS))
        raise Cancelled


def _place_of(seen: Observation) -> str:
    return f"{seen.url} {seen.title}" if seen.modal else seen.url
