"""What a user says about an Android crawl: the app, the Appium server and the device."""

import os
import re
from pathlib import Path, PureWindowsPath
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from visionqa.engine.browser.values import read_url

SERVER_VARIABLE = "VISIONQA_APPIUM_URL"
CAPABILITIES_VARIABLE = "VISIONQA_APPIUM_CAPABILITIES"
USUAL_SERVER = "http://127.0.0.1:4723"
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)+", re.ASCII)


def read_server(text: str) -> str:
    if not text:
        return ""
    parts = urlsplit(read_url(text))
    if parts.username or parts.password or parts.query:
        raise ValueError("must have no credentials and no query, since it is shown in reports")
    return parts._replace(path=parts.path.rstrip("/"), fragment="").geturl()


def is_apk(app: str) -> bool:
    return (urlsplit(app).path if "://" in app else app).lower().endswith((".apk", ".apks"))


def read_app(text: str) -> str:
    """A package name, as typed or as adb and the store show it, or the path or address of an APK."""
    text = text.strip("\"'").removeprefix("package:")
    if "://" in text:
        parts = urlsplit(text)
        if is_apk(text):
            if parts.username:
                raise ValueError("must have no credentials, since it is shown in reports")
            return read_url(text)
        text = parse_qs(parts.query).get("id", [text])[0]
    elif is_apk(text) and text.isprintable():
        return text if PureWindowsPath(text).is_absolute() else str(Path(os.path.expanduser(text)).absolute())  # noqa: PTH111
    if text.lower().endswith(".aab"):
        raise ValueError("is an app bundle, which cannot be installed. Build an APK from it with bundletool")
    if not _PACKAGE.fullmatch(text):
        raise ValueError("must be a package name, such as com.example.shop, or the path or address of an .apk file")
    return text


class AndroidOptions(BaseModel):
    appium_url: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=300), AfterValidator(read_server)
    ] = Field("", description=f"Android: the Appium server. Default: {SERVER_VARIABLE}, or else {USUAL_SERVER}")
    device: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]*$")] = (
        Field("", description="Android: the device, as `adb devices` names it. Default: the first")
    )
    reset_data: bool = Field(False, description="Android: wipe the app's data before the crawl")
