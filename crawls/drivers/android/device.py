"""One Appium session. Every call that a crawl makes to a device is here."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from appium.options.android import UiAutomator2Options
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig
from appium.webdriver.common.appiumby import AppiumBy
from appium.webdriver.webdriver import WebDriver
from selenium.common.exceptions import InvalidSessionIdException, WebDriverException
from urllib3 import PoolManager
from urllib3.exceptions import HTTPError

from crawls.drivers.android import server
from crawls.drivers.android.hierarchy import MOST_LEVELS
from crawls.explore.ports import CrawlError
from crawls.waiting import unless_cancelled
from visionqa.engine.controls.actions import Direction, Point
from visionqa.engine.geometry import Box

T = TypeVar("T")

SET_UP_SECONDS = 300  # the first session installs Appium's helpers, and perhaps the app
COMMAND_SECONDS = 60
CAPABILITIES = {
    "appium:noReset": True,  # by default Appium wipes the app's data
    "appium:noSign": True,  # and may sign the user's APK anew, in place
    "appium:autoLaunch": False,
    "appium:newCommandTimeout": 900,  # the default 60 s can pass during a model's call
}
SETTINGS = {
    "waitForIdleTimeout": 1000,  # by default, each call waits 10 s on a screen that animates
    "snapshotMaxDepth": MOST_LEVELS + 1,  # by default, views below level 70 are left out in silence
}
SIGNS_OF_LOSS = ("instrumentation process is not running", "Could not proxy command", "device offline", "adb: device")

logging.getLogger("selenium").setLevel(logging.INFO)  # below that it logs what is typed


class ConnectionLost(Exception):
    """The session is gone, and only a new one can go on."""


class Refused(Exception):
    """The device could not do one thing. The message says why."""


class _Connection(AppiumConnection):
    """The client keeps its headers on the class, where it ignores ours and threads mix up theirs."""

    @classmethod
    def get_remote_connection_headers(cls, parsed_url: object, keep_alive: bool = True) -> dict[str, Any]:
        # The second keeps what is typed out of the server's log.
        return {"Content-Type": "application/json;charset=UTF-8", "X-Appium-Is-Sensitive": "true"}

    def _get_connection_manager(self) -> PoolManager:
        return server.pool(self._client_config.remote_server_addr)


class Device:
    def __init__(self, url: str, udid: str, cancelled: Callable[[], bool] = lambda: False) -> None:
        self._url, self._udid, self._cancelled = url, udid, cancelled
        self._turn = threading.Lock()  # held by the call in progress, even if a cancelled crawl has stopped waiting
        self._session: WebDriver | None = None
        self.description = ""
        self.apk_package = ""

    def connect(self, apk: str = "") -> None:
        """Opens a session, on the same device as before if there was one. An APK is installed over the app."""
        self._in_turn(lambda: self._open(apk))
        self.log()  # it begins with what happened before this session

    def close(self) -> None:
        """Waits for the call in progress, which may be the one that opens the session."""
        with self._turn:
            self._quit()

    def source(self) -> str:
        return self._call(lambda session: session.page_source)

    def screenshot(self) -> bytes:
        return self._call(WebDriver.get_screenshot_as_png)

    def log(self) -> list[str]:
        """The lines of logcat since the last call. Some hosted servers do not give them."""
        with suppress(Refused):
            return [entry["message"] for entry in self._call(lambda session: session.get_log("logcat"))]
        return []

    def activity(self) -> str:
        return self._mobile("getCurrentActivity") or ""

    def is_installed(self, package: str) -> bool:
        return bool(self._mobile("isAppInstalled", appId=package))

    def is_running(self, package: str) -> bool:
        return int(self._mobile("queryAppState", appId=package)) > 1

    def wipe(self, package: str) -> None:
        self._mobile("clearApp", appId=package)

    def restart(self, package: str) -> None:
        self._mobile("terminateApp", appId=package, timeout=5000)
        self.log()  # a crash that is already reported may have logged more
        self._mobile("activateApp", appId=package)

    def tap(self, point: Point) -> None:
        self._mobile("clickGesture", x=int(point[0]), y=int(point[1]))

    def hold(self, point: Point, seconds: float) -> None:
        self._mobile("longClickGesture", x=int(point[0]), y=int(point[1]), duration=round(seconds * 1000))

    def drag(self, start: Point, end: Point) -> None:
        self._mobile("dragGesture", startX=int(start[0]), startY=int(start[1]), endX=int(end[0]), endY=int(end[1]))

    def scroll(self, area: Box, direction: Direction) -> None:
        left, top, width, height = map(int, area)
        self._mobile("scrollGesture", left=left, top=top, width=width, height=height, direction=direction, percent=1.0)

    def swipe(self, area: Box, direction: Direction) -> None:
        left, top, width, height = map(int, area)
        self._mobile("swipeGesture", left=left, top=top, width=width, height=height, direction=direction, percent=1.0)

    def press(self, keycode: int) -> None:
        self._mobile("pressKey", keycode=keycode)

    def fill(self, field: Box, text: str) -> None:
        """The field is found by its place: the focused one might be another, and this might be a password."""
        bounds = "[{:.0f},{:.0f}][{:.0f},{:.0f}]".format(*field.edges)
        path = f'//*[@bounds="{bounds}" and (contains(@class, "EditText") or contains(@class, "AutoComplete"))]'
        element = self._call(lambda session: session.find_element(AppiumBy.XPATH, path))
        self._call(lambda _: element.click())  # Flutter takes text only in the focused field
        self._mobile("replaceElementValue", elementId=element.id, text=text)

    def hide_keyboard(self) -> bool:
        """Whether there was one. Hiding may press Back, so it is never tried on the off chance."""
        with suppress(Refused):
            return bool(self._mobile("isKeyboardShown") and self._mobile("hideKeyboard"))
        return False

    def _open(self, apk: str) -> None:
        self._quit()
        apk = server.vetted_apk(apk)
        server.version(self._url)
        chosen = {"appium:udid": self._udid, "appium:app": apk}
        options = UiAutomator2Options().load_capabilities(CAPABILITIES)
        options.load_capabilities(server.capabilities(self._url))
        options.load_capabilities({name: value for name, value in chosen.items() if value})
        config = AppiumClientConfig(self._url, timeout=SET_UP_SECONDS)
        try:
            self._session = WebDriver(_Connection(client_config=config), options=options, client_config=config)
            self._session.update_settings(SETTINGS)
            if apk:  # with noReset, Appium keeps whichever build is already there
                self._session.install_app(apk)
        except WebDriverException as error:
            raise CrawlError(server.explained(error.msg or "")) from None
        except HTTPError:
            raise CrawlError(f"The Appium server at {self._url} stopped answering as it set up the device.") from None
        config.timeout = COMMAND_SECONDS
        facts = self._session.capabilities
        self._udid, self.apk_package = facts.get("deviceUDID", self._udid), facts.get("appPackage", "")
        self.description = f"{self._udid} (Android {facts.get('platformVersion', 'of an unknown version')})"

    def _quit(self) -> None:
        if self._session:
            with suppress(WebDriverException, HTTPError):
                self._session.quit()
        self._session = None

    def _mobile(self, command: str, **arguments: Any) -> Any:
        return self._call(lambda session: session.execute_script(f"mobile: {command}", arguments))

    def _in_turn(self, work: Callable[[], T]) -> T:
        def take_turn() -> T:
            with self._turn:
                return work()

        return unless_cancelled(take_turn, self._cancelled)

    def _call(self, command: Callable[[WebDriver], T]) -> T:
        if (session := self._session) is None:
            raise ConnectionLost
        try:
            return self._in_turn(lambda: command(session))
        except (InvalidSessionIdException, HTTPError):
            raise ConnectionLost from None
        except WebDriverException as error:
            said = error.msg or ""
            if any(sign in said for sign in SIGNS_OF_LOSS):
                raise ConnectionLost from None
            raise Refused(said.rpartition("Original error: ")[2].partition("; For documentation")[0]) from None
