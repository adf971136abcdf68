"""The Android part of `visionqa doctor`."""

import os
import shutil
from contextlib import closing

from crawls.drivers.android import server
from crawls.drivers.android.claim import Claim
from crawls.drivers.android.device import Device
from crawls.drivers.android.options import SERVER_VARIABLE
from crawls.explore.ports import CrawlError

INSTALL = "Run `npm install -g appium` and `appium driver install uiautomator2`, or set"


def examine(*, open_session: bool = False) -> str:
    """A session proves the driver, the SDK and a device, but ends any other tool's there. Raises `CrawlError`."""
    if not (os.environ.get(SERVER_VARIABLE) or shutil.which("appium")):
        raise CrawlError(f"Appium is not installed. {INSTALL} {SERVER_VARIABLE} to a server's address.")
    url = server.address("")
    found = f"Appium {server.version(url)} at {url}"
    if not open_session:
        return f"{found}; `visionqa doctor --android` also tries a device"
    with closing(Claim(url, "")) as claim:
        if not claim.take():
            return f"{found}; a crawl is using its device"
        with closing(Device(url, "")) as device:
            device.connect()
            return f"{found} drives {device.description}"
