"""The real `visionqa` command, in processes of its own."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from visionqa.engine.browser.chromium import launching
from visionqa.runs import revision

PATIENCE_SECONDS = 120
PROGRAM = Path(sys.executable).with_name("visionqa")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


class Install:
    def __init__(self, data_dir):
        of_our_own_ci = {"GITHUB_EVENT_PATH", *" ".join(revision.VARIABLES.values()).split()}
        self.env = {name: value for name, value in os.environ.items() if name not in of_our_own_ci}
        self.env["VISIONQA_DATA_DIR"] = str(data_dir)
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.terminate()
            process.wait(PATIENCE_SECONDS)
            process.stdout.close()

    def run(self, *args):
        command = [PROGRAM, *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=PATIENCE_SECONDS)

    def start(self, *args):
        process = subprocess.Popen([PROGRAM, *map(str, args)], env=self.env, stdout=subprocess.PIPE, text=True)
        self._processes.append(process)
        return process

    def serve(self, *args, port=0):
        return Server(self, self.start("serve", "--no-open", "--port", port, *args))


class Api:
    """A client for the server at `url`, with `key`."""

    tls = None

    def api(self, path, body=None):
        """GET, or POST if there is a body."""
        request = urllib.request.Request(
            f"{self.url}/api/v1{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"},
        )
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS, context=self.tls) as response:
            return json.load(response)

    def start_run(self, spec, query=""):
        return self.api(f"/experiments/{self.api('/experiments', spec)['id']}/runs{query}", {})["id"]

    def result(self, run_id):
        """Waits for the run to close."""
        wait_for(lambda: self.api(f"/runs/{run_id}")["state"] not in ("queued", "running"))
        return self.api(f"/runs/{run_id}")


class Server(Api):
    def __init__(self, install, process):
        self.process = process
        self.url = process.stdout.readline().split()[-1].rstrip("/")
        self.sign_in_link = process.stdout.readline().split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        self._install = install

    @cached_property
    def key(self):
        return self._install.run("apikey", "create").stdout.strip()

    @contextmanager
    def page(self):
        """A signed-in browser page. A script error or a breach of the Content-Security-Policy fails the test."""
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        faults = []
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=launching.find_binary(), args=launching.FLAGS)
            page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
            page.context.on("weberror", lambda error: faults.append(error.error))
            page.context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
            page.goto(self.sign_in_link)
            yield page
        assert not faults
