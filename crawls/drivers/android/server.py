"""Finds the Appium server, and says in a user's words why it cannot be used."""

import os
import socket
from typing import Any
from urllib.parse import urljoin, urlsplit

import urllib3
from pydantic import TypeAdapter, ValidationError
from urllib3.connection import HTTPConnection, HTTPSConnection

from crawls.drivers.android.options import CAPABILITIES_VARIABLE, SERVER_VARIABLE, USUAL_SERVER, read_server
from crawls.explore.ports import CrawlError
from visionqa import logs
from visionqa.engine import guard

STATUS_SECONDS = 10
MOST_REDIRECTS = 10
# What Appium and its UiAutomator2 driver say, and what a user can do about it.
CAUSES = {
    "Could not find a driver": "Appium has no UiAutomator2 driver. Run `appium driver install uiautomator2`.",
    "Could not find a connected Android device": "No Android device is connected. `adb devices` must list one.",
    "not in the list of connected devices": "That device is not connected. `adb devices` lists those that are.",
    "ANDROID_HOME": "Appium cannot find the Android SDK. Set ANDROID_HOME where it runs.",
    "does not exist or is not accessible": "The APK was not found. Give its path on the Appium server's machine.",
    "INSTALL_FAILED_UPDATE_INCOMPATIBLE": "The installed app is signed otherwise. Uninstall it, losing its data.",
    "INSTALL_FAILED_VERSION_DOWNGRADE": "A newer version is installed. Uninstall it, losing its data.",
    "Unable to resolve the launchable activity": "The app has no screen that a launcher can open.",
}


class _Forbidden(CrawlError):
    """The guard refused an address. Its refusal is the cause."""


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        try:
            return guard.connect(guard.for_runs(), self.host, self.port, STATUS_SECONDS)
        except guard.Refused as refusal:
            raise _Forbidden(f"The Appium server was not asked: {refusal}.") from refusal
        except OSError as error:
            raise urllib3.exceptions.NewConnectionError(self, str(error)) from error


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


def address(given: str) -> str:
    try:
        return given or read_server(os.environ.get(SERVER_VARIABLE, "").strip()) or USUAL_SERVER
    except ValueError as error:
        raise CrawlError(f"{SERVER_VARIABLE} {error}.") from None


def pool(url: str) -> urllib3.PoolManager:
    """Connections to the server at `url` and to wherever it redirects. Only the install's own server is trusted."""
    manager = urllib3.PoolManager(retries=False, timeout=STATUS_SECONDS)
    return manager if url == address("") else _guarded(manager)


def _guarded(manager: urllib3.PoolManager) -> urllib3.PoolManager:
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return manager


def capabilities(url: str) -> dict[str, Any]:
    """What a device cloud needs. They hold its key, so they go to the install's own server alone."""
    text = os.environ.get(CAPABILITIES_VARIABLE, "").strip()
    if not text or url != address(""):
        return {}
    try:
        return TypeAdapter(dict[str, Any]).validate_json(text)
    except ValidationError:
        raise CrawlError(
            f'{CAPABILITIES_VARIABLE} must be a JSON object, such as {{"appium:deviceName": "Pixel 8"}}.'
        ) from None


def vetted_apk(apk: str) -> str:
    """Appium fetches an APK itself and would follow any redirect, so it is given the address at which they end."""
    policy = guard.for_runs()
    if "://" not in apk:
        if apk and policy.is_team:
            raise CrawlError(
                "A team server takes no path to an APK, since it would read files on the Appium server's machine. "
                "Give the APK's web address, or install the app and give its package name."
            )
        return apk
    if policy.refuses_nothing:
        return apk
    try:
        with _guarded(urllib3.PoolManager(retries=False, timeout=STATUS_SECONDS)) as http:
            for _ in range(MOST_REDIRECTS + 1):
                with http.request("GET", apk, redirect=False, preload_content=False) as reply:
                    if not (location := reply.get_redirect_location()):
                        break
                apk = urljoin(apk, location)
            else:
                raise CrawlError(f"The APK was not fetched: its address redirects more than {MOST_REDIRECTS} times.")
    except _Forbidden as error:
        raise CrawlError(f"The APK was not fetched: {error.__cause__}.") from None
    except ValueError:
        raise CrawlError("The APK was not fetched: it redirects to what is not an http or https address.") from None
    except urllib3.exceptions.HTTPError:
        fault = f"{urlsplit(apk).hostname} could not be reached"
    else:
        fault = "" if reply.status == 200 else f"{urlsplit(apk).hostname} answered HTTP {reply.status}"
    if fault and policy.is_team:  # otherwise it may be an address that only Appium's machine can open
        raise CrawlError(f"The APK was not fetched: {fault}.")
    return apk


def version(url: str) -> str:
    """Of the server at `url`, which must be ready."""
    try:
        with pool(url) as http:
            reply = http.request("GET", f"{url}/status")
    except urllib3.exceptions.HTTPError:
        raise CrawlError(f"No Appium server answers at {url}. Start `appium`, or give its address.") from None
    try:
        status = reply.json()["value"]
        if "ready" in status and "build" not in status:  # all that WebDriver asks of a device cloud
            return "of an unknown version"
        return str(status["build"]["version"])[:30]
    except (ValueError, LookupError, TypeError):
        advice = "Leave out /wd/hub, which Appium no longer uses." if url.endswith("/wd/hub") else "Check the address."
        raise CrawlError(f"What answers at {url} (HTTP {reply.status}) is not an Appium server. {advice}") from None


def explained(said: str) -> str:
    said = said.removeprefix("An unknown server-side error occurred while processing the command. Original error: ")
    advice = next((advice for sign, advice in CAUSES.items() if sign in said), "The device could not be used.")
    return f"{advice} Appium said: {logs.scrub(' '.join(said.split()))[:400]}"
