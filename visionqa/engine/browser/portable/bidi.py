"""Drives a browser by WebDriver BiDi, the W3C's protocol. Firefox speaks it, and so does our host for WebKitGTK."""

import asyncio
import base64
import itertools
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from visionqa.engine.browser.interface import Ability, Cookie, Thrown
from visionqa.engine.browser.portable.driver import News, Setting, Threw
from visionqa.engine.characters import without_halves
from visionqa.engine.errors import BrowserError, Crashed, Declined, Navigated
from visionqa.engine.geometry import Box

Json = dict[str, Any]

EVENTS = ["script.message", "network.beforeRequestSent", "network.responseCompleted", "network.fetchError"]
EVENTS += ["browsingContext.contextDestroyed"]
NAVIGATION_SIGNS = re.compile("destroyed|no such frame|discarded|no longer exist", re.I)
KEYS = {
    name: chr(0xE000 + code)
    for name, code in {
        **{"Backspace": 3, "Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Alt": 10, "Escape": 12, "Space": 13},
        **{"PageUp": 14, "PageDown": 15, "End": 16, "Home": 17, "ArrowLeft": 18, "ArrowUp": 19, "ArrowRight": 20},
        **{"ArrowDown": 21, "Insert": 22, "Delete": 23, "Meta": 61},
    }.items()
}


class BidiDriver:
    version = ""

    def __init__(
        self,
        place: str,
        lacks: frozenset[Ability],
        most_windows: int,
        write: Callable[[str], None],
        messages: AsyncIterator[str],
        end: Callable[[], Awaitable[None]],
    ) -> None:
        self.place, self.lacks, self._write, self._end = place, lacks, write, end
        self.room = asyncio.Semaphore(most_windows)
        self._numbers = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Json]] = {}
        self.owners: dict[str, News] = {}  # by browsing context
        self.gone: asyncio.Future[None] = asyncio.create_task(self._read(messages))

    async def begin(self, **capabilities: Any) -> None:
        prompts = {"default": "dismiss", "beforeUnload": "accept"}
        wanted = {"acceptInsecureCerts": True, "unhandledPromptBehavior": prompts, **capabilities}
        session = await self.send("session.new", capabilities={"alwaysMatch": wanted})
        self.version = session["capabilities"]["browserVersion"]
        await self.send("session.subscribe", events=EVENTS)

    async def open_window(self, setting: Setting, news: News) -> "BidiWindow":
        made = await self.send("browser.createUserContext", acceptInsecureCerts=True, proxy=socks(setting.proxy_port))
        window = BidiWindow(self, made["userContext"])
        try:
            await window.set_up(setting, news)
        except BaseException:
            with suppress(BrowserError):
                await window.close()
            raise
        return window

    async def ping(self) -> None:
        await self.send("session.status")

    async def send(self, method: str, **params: Any) -> Json:
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            self._write(json.dumps({"id": number, "method": method, "params": params}))
            either: list[asyncio.Future[Any]] = [reply, self.gone]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._replies[number]
        if not reply.done():
            raise Crashed
        if "error" in (answer := reply.result()):
            raise Navigated if NAVIGATION_SIGNS.search(str(answer)) else Declined(answer["message"])
        return answer["result"]  # type: ignore[no-any-return]

    async def close(self) -> None:
        await self._end()

    async def _read(self, messages: AsyncIterator[str]) -> None:
        async for text in messages:
            message = json.loads(text)
            if reply := self._replies.get(message.get("id")):
                reply.set_result(message)
            elif "method" in message:
                self._hear(message["method"], message["params"])

    def _hear(self, event: str, details: Json) -> None:
        if not (news := self.owners.get(details.get("channel") or details.get("context", ""))):
            return
        if event == "script.message":
            news.heard(details["data"]["value"])
        elif event == "network.beforeRequestSent":
            news.began(details["request"]["request"], details["request"]["url"], navigates=bool(details["navigation"]))
        elif event == "browsingContext.contextDestroyed":
            news.died()
        else:
            news.finished(details["request"]["request"])


class BidiWindow:
    def __init__(self, driver: BidiDriver, user: str) -> None:
        self._driver, self._send, self._user, self._context = driver, driver.send, user, ""
        self._jar = {"type": "storageKey", "userContext": user}

    async def set_up(self, setting: Setting, news: News) -> None:
        await self._send("emulation.setUserAgentOverride", userAgent=setting.user_agent, userContexts=[self._user])
        await self._send("emulation.setLocaleOverride", locale=setting.locale, userContexts=[self._user])
        self._context = (await self._send("browsingContext.create", type="tab", userContext=self._user))["context"]
        self._driver.owners[self._context] = news
        await self._preload(setting.script, arguments=[{"type": "channel", "value": {"channel": self._context}}])
        await self.resize(setting.viewport.width, setting.viewport.height)

    async def add_script(self, source: str) -> None:
        await self._preload(f"() => {{{source}\n}}")

    async def navigate(self, url: str) -> None:
        await self._send("browsingContext.navigate", context=self._context, url=url, wait="none")

    async def evaluate(self, expression: str, holder: str = "") -> Any:
        context = self._context
        if holder:
            found = await self._evaluate(f"{holder}.contentWindow", context)
            if found["type"] == "window":
                context = found["value"]["context"]
            else:  # it has to be reached from the page, which only its own origin allows
                expression = f"((window) => ((__visionqa) => {expression})(window.__visionqa))({holder}.contentWindow)"
        return (await self._evaluate(expression, context)).get("value")

    async def run(self, source: str) -> None:
        try:
            await self._evaluate(f"{source}\n;void 0", self._context, awaits=False)
        except Threw as error:  # for a syntax error Firefox names a line of its own code
            asking = f"(() => {{ try {{ Function({json.dumps(source)}) }} catch (e) {{ return e.lineNumber - 2 }} }})()"
            if isinstance(line := await self.evaluate(asking), int):
                error.thrown.places = [("", line)]
            raise

    async def screenshot(self, region: Box | None) -> bytes:
        part = {"origin": "document", "clip": {"type": "box", **region._asdict()}} if region else {}
        picture = await self._send("browsingContext.captureScreenshot", context=self._context, **part)
        return base64.b64decode(picture["data"])

    async def move(self, x: float, y: float) -> None:
        await self._act("pointer", type="pointerMove", x=x, y=y)

    async def button(self, *, down: bool) -> None:
        await self._act("pointer", type="pointerDown" if down else "pointerUp", button=0)

    async def key(self, name: str, *, down: bool) -> None:
        await self._act("key", type="keyDown" if down else "keyUp", value=KEYS.get(name, name))

    async def cookies(self) -> list[Cookie]:
        found = (await self._send("storage.getCookies", partition=self._jar))["cookies"]
        return [one | {"value": one["value"]["value"]} for one in found]

    async def add_cookie(self, cookie: Cookie) -> None:
        given = {name: cookie[name] for name in ("name", "domain", "path", "secure", "httpOnly") if name in cookie}
        given["value"] = {"type": "string", "value": cookie["value"]}
        if "sameSite" in cookie and (cookie["sameSite"] != "None" or cookie["secure"]):
            given["sameSite"] = cookie["sameSite"].lower()
        if cookie.get("expires", -1) > 0:
            given["expiry"] = int(cookie["expires"])
        await self._send("storage.setCookie", cookie=given, partition=self._jar)

    async def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        await self._send("browsingContext.setViewport", context=self._context, viewport=size, devicePixelRatio=1)

    async def close(self) -> None:
        self._driver.owners.pop(self._context, None)
        await self._send("browser.removeUserContext", userContext=self._user)

    async def _preload(self, function: str, **more: Any) -> None:
        await self._send("script.addPreloadScript", functionDeclaration=function, contexts=[self._context], **more)

    async def _evaluate(self, expression: str, context: str, *, awaits: bool = True) -> Json:
        target = {"context": context}
        reply = await self._send("script.evaluate", expression=expression, target=target, awaitPromise=awaits)
        if details := reply.get("exceptionDetails"):
            raise Threw(Thrown(without_halves(details["text"]), places=[("", details["lineNumber"] + 1)]))
        return reply["result"]  # type: ignore[no-any-return]

    async def _act(self, device: str, **action: Any) -> None:
        actions = [{"type": device, "id": device, "actions": [action]}]
        await self._send("input.performActions", context=self._context, actions=actions)


def socks(port: int) -> Json:
    return {"proxyType": "manual", "socksProxy": f"127.0.0.1:{port}", "socksVersion": 5}
