"""One WebKitGTK view with a session of its own. A command returns its result, or None if it will call `reply`."""

import base64
import itertools
import json
import re
from pathlib import Path
from urllib.parse import urljoin

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0", "Soup": "3.0", "WebKit2": "4.1"})
from gi.repository import Gdk, GLib, Gtk, Soup, WebKit2  # noqa: E402

KEYS = {3: "BackSpace", 4: "Tab", 6: "Return", 8: "Shift_L", 9: "Control_L", 10: "Alt_L", 12: "Escape", 13: "space"}
KEYS |= {14: "Page_Up", 15: "Page_Down", 16: "End", 17: "Home", 18: "Left", 19: "Up", 20: "Right", 21: "Down"}
KEYS |= {22: "Insert", 23: "Delete", 61: "Meta_L"}
MODIFIERS = {"Shift_L": 1, "Control_L": 4, "Alt_L": 8, "Meta_L": 1 << 28}
LEFT_BUTTON = 1 << 8
OWN_WINDOWS = "script-dialog show-option-menu context-menu run-file-chooser run-color-chooser enter-fullscreen print"
NO_SCROLLBARS = "* { scrollbar-width: none !important }"
CHANNEL = "((handler) => (text) => handler.postMessage(text))(webkit.messageHandlers.visionqa)"
WHOLE_PAGE = WebKit2.SnapshotRegion.FULL_DOCUMENT
PIN = Path(__file__).with_name("pin.js").read_text(encoding="utf-8")
OUR_WORLD = "visionqa"  # in which the page's scripts have changed nothing
FAST_PNG = ["compression"], ["1"]
ALL_FRAMES = WebKit2.UserContentInjectedFrames.ALL_FRAMES

_times = itertools.count(1000, 1000)  # far enough apart that two clicks are never a double click
_requests = itertools.count()


class Visitor:
    def __init__(self, name, proxy, send, is_sandboxed):
        self.name, self.send = name, send
        self.context = WebKit2.WebContext.new_ephemeral()
        self.context.set_sandbox_enabled(is_sandboxed)
        self.context.set_cache_model(WebKit2.CacheModel.DOCUMENT_BROWSER)
        self.context.connect("download-started", lambda _, download: download.cancel())
        self.context.get_cookie_manager().set_accept_policy(WebKit2.CookieAcceptPolicy.ALWAYS)
        data = self.context.get_website_data_manager()
        data.set_tls_errors_policy(WebKit2.TLSErrorsPolicy.IGNORE)
        through = WebKit2.NetworkProxySettings.new(f"socks5://{proxy}", None)
        data.set_network_proxy_settings(WebKit2.NetworkProxyMode.CUSTOM, through)
        self.settings = WebKit2.Settings(
            hardware_acceleration_policy=WebKit2.HardwareAccelerationPolicy.NEVER,
            javascript_can_open_windows_automatically=True,
            enable_smooth_scrolling=False,
            enable_page_cache=False,
            enable_webrtc=False,  # which no proxy sees
            enable_site_specific_quirks=False,
        )
        self.content = WebKit2.UserContentManager()
        self.content.add_style_sheet(WebKit2.UserStyleSheet(NO_SCROLLBARS, ALL_FRAMES, WebKit2.UserStyleLevel.USER))
        self.content.connect("script-message-received::visionqa", self._heard)
        self.content.register_script_message_handler("visionqa")
        self.point, self.held, self.popups = (0, 0), 0, []
        self.commands = {
            "browser.removeUserContext": self.close,
            "browsingContext.captureScreenshot": self.screenshot,
            "browsingContext.create": self.create,
            "browsingContext.navigate": lambda params, _: self.view.load_uri(params["url"]) or {},
            "browsingContext.setViewport": self.resize,
            "emulation.setLocaleOverride": lambda p, _: self.context.set_preferred_languages([p["locale"]]) or {},
            "emulation.setUserAgentOverride": lambda params, _: self.settings.set_user_agent(params["userAgent"]) or {},
            "input.performActions": self.act,
            "script.addPreloadScript": self.preload,
            "script.evaluate": self.evaluate,
            "storage.getCookies": self.cookies,
            "storage.setCookie": self.set_cookie,
        }

    def create(self, _params, _reply):
        self.view = WebKit2.WebView(web_context=self.context, settings=self.settings, user_content_manager=self.content)
        for signal in OWN_WINDOWS.split():
            self.view.connect(signal, lambda *_: True)
        self.view.connect("load-failed", lambda *_: True)  # which keeps the page that it has
        self.view.connect("create", self._popup)
        self.view.connect("resource-load-started", self._requested)
        self.view.connect("web-process-terminated", lambda *_: self._tell("browsingContext.contextDestroyed"))
        self.window = Gtk.OffscreenWindow()
        self.window.add(self.view)
        self.window.show_all()
        self.view.grab_focus()
        self._give(Gdk.EventType.FOCUS_CHANGE, "focus_change", in_=1)
        self.view.load_uri("about:blank")
        return {"context": self.name}

    def resize(self, params, _reply):
        size = Gdk.Rectangle()
        size.width, size.height = params["viewport"]["width"], params["viewport"]["height"]
        self.view.set_size_request(size.width, size.height)
        self.window.resize(size.width, size.height)
        self.window.check_resize()
        self.view.size_allocate(size)
        return {}

    def preload(self, params, _reply):
        source = f"({params['functionDeclaration']})({CHANNEL if 'arguments' in params else ''})"
        self.content.add_script(WebKit2.UserScript(source, ALL_FRAMES, WebKit2.UserScriptInjectionTime.START))
        return {}

    def evaluate(self, params, reply):
        source, view = params["expression"], self.view
        finish = (
            view.call_async_javascript_function_finish if params["awaitPromise"] else view.evaluate_javascript_finish
        )

        def done(_, outcome):
            try:
                reply({"result": {"type": "primitive", "value": json.loads(finish(outcome).to_json(0) or "null")}})
            except GLib.Error as error:
                if not error.matches(WebKit2.JavascriptError.quark(), WebKit2.JavascriptError.SCRIPT_FAILED):
                    return reply({"result": {"type": "object"}})
                line, text = re.match(r"(?:\S*?:(\d+)(?::\d+)?: )?(.*)", error.message, re.S).groups()
                if "no longer reachable" in text:
                    return reply(RuntimeError("the document was destroyed"))
                reply({"exceptionDetails": {"text": text, "lineNumber": int(line or 1) - 1}})
            return None

        if params["awaitPromise"]:
            view.call_async_javascript_function(f"return ({source})", -1, None, None, None, None, done)
        else:
            named = re.search(r"^//# sourceURL=(\S+)", source, re.M)
            view.evaluate_javascript(source, -1, None, named and urljoin(view.get_uri(), f"/{named[1]}"), None, done)

    def screenshot(self, params, reply):
        view, clip = self.view, params.get("clip")

        def take(region, left, top):
            view.get_snapshot(region, WebKit2.SnapshotOptions.NONE, None, crop, left, top)

        def pinned(_, outcome):
            try:
                scroll = json.loads(view.evaluate_javascript_finish(outcome).to_json(0))
            except GLib.Error as error:
                return reply(error)
            return take(WebKit2.SnapshotRegion.VISIBLE, *scroll) if scroll else take(WHOLE_PAGE, 0, 0)

        def crop(_, outcome, left, top):
            view.evaluate_javascript("window.unpin?.()", -1, OUR_WORLD, None, None, None)
            try:
                whole = view.get_snapshot_finish(outcome)
                box = clip or {"x": 0, "y": 0, "width": whole.get_width(), "height": whole.get_height()}
                edges = box["x"] - left, box["y"] - top, box["width"], box["height"]
                _, png = Gdk.pixbuf_get_from_surface(whole, *map(int, edges)).save_to_bufferv("png", *FAST_PNG)
                reply({"data": base64.b64encode(png).decode()})
            except Exception as error:
                reply(error)

        if clip:
            view.evaluate_javascript(f"{PIN}; pin({json.dumps(clip)})", -1, OUR_WORLD, None, None, pinned)
        else:
            take(WebKit2.SnapshotRegion.VISIBLE, 0, 0)

    def act(self, params, reply):
        action, kinds = params["actions"][0]["actions"][0], Gdk.EventType
        is_down, mask = action["type"].endswith("Down"), 0
        self.point = x, y = action.get("x", self.point[0]), action.get("y", self.point[1])
        common = {"time": next(_times), "state": Gdk.ModifierType(self.held)}
        if action["type"] == "pointerMove":
            self._give(kinds.MOTION_NOTIFY, "motion", x=x, y=y, **common)
        elif action["type"].startswith("pointer"):
            self._give(kinds.BUTTON_PRESS if is_down else kinds.BUTTON_RELEASE, "button", x=x, y=y, button=1, **common)
            mask = LEFT_BUTTON
        else:
            name = KEYS.get(ord(action["value"]) - 0xE000)
            value = Gdk.keyval_from_name(name) if name else Gdk.unicode_to_keyval(ord(action["value"]))
            _, keys = Gdk.Keymap.get_for_display(self.view.get_display()).get_entries_for_keyval(value)
            kind, code = kinds.KEY_PRESS if is_down else kinds.KEY_RELEASE, keys[0].keycode if keys else 0
            self._give(kind, "key", keyval=value, hardware_keycode=code, **common)
            mask = MODIFIERS.get(name, 0)
        self.held = self.held | mask if is_down else self.held & ~mask
        self.view.evaluate_javascript("0", -1, None, None, None, lambda *_: reply({}))  # answered after the input

    def cookies(self, _params, reply):
        def done(manager, outcome):
            found = [
                {"name": one.get_name(), "value": {"value": one.get_value()}, "domain": one.get_domain()}
                for one in manager.get_all_cookies_finish(outcome)
            ]
            reply({"cookies": found})

        self.context.get_cookie_manager().get_all_cookies(None, done)

    def set_cookie(self, params, reply):
        given = params["cookie"]
        cookie = Soup.Cookie.new(given["name"], given["value"]["value"], given["domain"], given["path"], -1)
        cookie.set_secure(given.get("secure", False))
        cookie.set_http_only(given.get("httpOnly", False))
        cookie.set_same_site_policy(getattr(Soup.SameSitePolicy, given.get("sameSite", "lax").upper()))
        self.context.get_cookie_manager().add_cookie(cookie, None, lambda *_: reply({}))

    def close(self, _params, _reply):
        self.view.terminate_web_process()  # it may be in an endless loop
        for widget in (*self.popups, self.window):
            widget.destroy()
        self.content.disconnect_by_func(self._heard)
        vars(self).clear()  # the session's network process ends with the last reference to it
        return {}

    def _give(self, kind, part, **fields):
        event, seat = Gdk.Event.new(kind), self.view.get_display().get_default_seat()
        device = seat.get_pointer() if part in ("motion", "button") else seat.get_keyboard()
        event.set_device(device)
        event.set_source_device(device)
        for name, value in {"window": self.view.get_window(), **fields}.items():
            setattr(getattr(event, part), name, value)
        self.view.event(event)
        getattr(event, part).window = None  # the event would release a reference that it never took

    def _popup(self, view, _action):
        self.popups.append(WebKit2.WebView.new_with_related_view(view))
        return self.popups[-1]

    def _heard(self, _manager, message):
        self._tell("script.message", data={"value": message.get_js_value().to_string()})

    def _requested(self, view, resource, request):
        number, navigates, name, send = next(_requests), resource == view.get_main_resource(), self.name, self.send

        def tell(event, url=""):
            details = {"context": name, "navigation": navigates, "request": {"request": number, "url": url}}
            send({"method": event, "params": details})

        tell("network.beforeRequestSent", request.get_uri())
        resource.connect("sent-request", lambda _, sent, __: tell("network.beforeRequestSent", sent.get_uri()))
        resource.connect("finished", lambda _: tell("network.responseCompleted"))

    def _tell(self, event, **details):
        self.send({"method": event, "params": {"context": self.name, **details}})
