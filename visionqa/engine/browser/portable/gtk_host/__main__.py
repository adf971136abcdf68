"""Gives WebKitGTK the part of WebDriver BiDi that we use, one JSON message a line on standard input and output.

The system's Python runs this, since only it has the bindings. So it imports nothing of VisionQA's.
"""

import json
import os
import subprocess
import sys
import threading


def start_screen():
    """GTK needs one even for windows that are never shown. It ends when we do.

    With `-terminate`, a dying process of the last host with this display number could end it before GTK has connected.
    """
    command = ["setpriv", "--pdeathsig", "TERM", "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    command += ["-screen", "0", "1920x1080x24"]
    screen = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    os.environ["DISPLAY"] = f":{int(screen.stdout.readline())}"


def main():
    out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # WebKit's own processes may print too
    start_screen()
    from visitor import GLib, Gtk, Visitor, WebKit2

    visitors = {}

    def send(message):
        print(json.dumps(message), file=out, flush=True)

    def obey(method, params, reply):
        if method == "session.new":
            version = f"{WebKit2.get_major_version()}.{WebKit2.get_minor_version()}.{WebKit2.get_micro_version()}"
            return {"capabilities": {"browserVersion": version}}
        if method in ("session.subscribe", "session.status"):
            return {}
        if method == "browser.createUserContext":
            name = str(os.urandom(8).hex())
            visitors[name] = Visitor(name, params["proxy"]["socksProxy"], send, "--sandbox" in sys.argv)
            return {"userContext": name}
        # A visitor has one tab, so one name serves for both.
        place = params | params.get("target", {}) | params.get("partition", {})
        name = place.get("context") or place.get("userContext") or (place.get("contexts") or place["userContexts"])[0]
        visitor = visitors.pop(name) if method == "browser.removeUserContext" else visitors[name]
        return visitor.commands[method](params, reply)

    def take(command):
        def reply(result):
            failed = isinstance(result, Exception)
            outcome = {"error": "unknown error", "message": str(result)} if failed else {"result": result}
            send({"id": command["id"], **outcome})

        try:
            result = obey(command["method"], command["params"], reply)
        except Exception as error:
            result = error
        if result is not None:  # otherwise it replies later
            reply(result)

    def read():
        for line in sys.stdin:
            GLib.idle_add(take, json.loads(line), priority=GLib.PRIORITY_DEFAULT)
        os._exit(0)

    threading.Thread(target=read, daemon=True).start()
    Gtk.main()


main()
