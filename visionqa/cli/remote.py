"""Checking on a team's server, through its API. Nothing here needs Django, a browser or a data folder."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import httpx2
from pydantic import ValidationError

from experiments.gate.checked import Checked, Options
from experiments.gate.files import File
from experiments.spec.writing import dump_values
from visionqa.cli import running
from visionqa.cli.startup import BadInput, CouldNotCheck, interrupt_on_signals

KEY = "VISIONQA_API_KEY"
POLL_SECONDS = 0.5
QUIET_SECONDS = 5  # after which the server is asked why nothing happens
OUTAGE_SECONDS = 90  # a server that restarts goes on with its runs
CANCEL_SECONDS = 5  # CI kills a job soon after it has asked it to stop
BUSY = (429, 502, 503, 504)


class Remote:
    def __init__(self, address: str, project: str | None) -> None:
        self._url = _read_address(address)
        key = os.environ.get(KEY, "").strip().removeprefix("Bearer ")
        if not re.fullmatch(r"[!-~]+", key):
            raise BadInput(f"--server needs an API key in {KEY}. Make one under Settings → API keys.")
        headers = {"Authorization": f"Bearer {key}"}
        self._http = httpx2.Client(
            base_url=f"{self._url}/api/v1", headers=headers, timeout=httpx2.Timeout(120, connect=15)
        )
        self._patience = 0.0  # a server that was never there is not waited for
        own = self._json("GET", "/project", "name")["name"]
        if project is not None and project.strip().casefold() != own.casefold():
            raise BadInput(f"--project: the key in {KEY} reaches only the project {own}. Use a key of {project}.")
        self._patience = OUTAGE_SECONDS

    def check(self, files: Sequence[File], options: Options) -> list[Checked]:
        """All are started at once, so that the server's workers can share them."""
        interrupt_on_signals()
        runs: dict[str, str] = {}
        try:
            for file in files:
                runs[self._start(file, options)] = running.prefix(file.spec.name, len(files))
            with running.progress() as show:
                self._follow(runs, show)
        except KeyboardInterrupt:
            self._cancel(runs)
            self._await_closing(runs)
        except (BadInput, CouldNotCheck):
            self._cancel(runs)
            raise
        return [self._checked(run) for run in runs]

    def report(self, run: Checked) -> str:
        return self._send("GET", f"/runs/{run.result['id']}/exports/html").text

    def image(self, run: Checked, name: str) -> bytes:
        return self._send("GET", f"/runs/{run.result['id']}/images/{name}").content

    def _start(self, file: File, options: Options) -> str:
        body = {
            "experiment": dump_values(file.spec),
            "model": options.use_model,
            "fix": options.fix,
            "only": file.only,
            "revision": options.revision.model_dump(),
        }
        try:
            started = self._json("POST", "/experiments/checks", "id", json=body)
        except BadInput as error:
            raise BadInput(f"{file.path}: {error.message}") from None
        for line in [*started["notices"], f"{file.spec.name} is being checked at {started['url']}"]:
            running.tell(line)
        return str(started["id"])

    def _follow(self, runs: dict[str, str], show: Callable[[str, str], None]) -> None:
        seen = dict.fromkeys(runs, 0)
        heard_at, excuse = time.monotonic(), None
        while seen:
            time.sleep(POLL_SECONDS * len(seen) ** 0.5)
            for run in list(seen):
                for event in self._json("GET", f"/runs/{run}/events", "items", params={"offset": seen[run]})["items"]:
                    show(event["kind"], runs[run] + event["message"])
                    seen[run], heard_at = event["number"], time.monotonic()
                    if event["kind"] == "closed":
                        del seen[run]
                        break
            if seen and time.monotonic() - heard_at > QUIET_SECONDS:
                waiting, heard_at = self._json("GET", f"/runs/{next(iter(seen))}")["waiting"], time.monotonic()
                if waiting and waiting != excuse:
                    show("waiting", excuse := waiting)

    def _cancel(self, runs: dict[str, str]) -> None:
        for run in runs:
            with suppress(httpx2.HTTPError):
                self._http.post(f"/runs/{run}/cancel", timeout=CANCEL_SECONDS)

    def _await_closing(self, runs: dict[str, str]) -> None:
        deadline, self._patience = time.monotonic() + CANCEL_SECONDS, 0
        while not (runs and all(self._json("GET", f"/runs/{run}")["status"] for run in runs)):
            if not runs or time.monotonic() > deadline:
                raise running.Interrupted("The check was cancelled.")
            time.sleep(POLL_SECONDS)

    def _checked(self, run: str) -> Checked:
        try:
            return Checked.model_validate(self._json("GET", f"/experiments/checks/{run}"))
        except ValidationError:
            raise CouldNotCheck(f"{self._url} runs another release of VisionQA. Install the same one here.") from None

    def _json(self, method: str, path: str, *keys: str, **request: Any) -> Any:
        with suppress(ValueError):
            if isinstance(answer := self._send(method, path, **request).json(), dict) and answer.keys() >= set(keys):
                return answer
        raise BadInput(f"--server: {self._url} does not answer as a VisionQA server does.")

    def _send(self, method: str, path: str, **request: Any) -> httpx2.Response:
        """A request that may have started a run is never sent twice."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                reply = self._http.request(method, path, **request)
            except httpx2.RequestError as error:
                fault, was_refused = f"did not answer: {error}", isinstance(error, httpx2.ConnectError)
            else:
                if reply.status_code not in BUSY:
                    return self._accepted(reply)
                fault, was_refused = f"answered {_detail(reply)}", reply.status_code == 429
            if time.monotonic() >= deadline or not (method == "GET" or was_refused):
                raise CouldNotCheck(f"The server at {self._url} {fault}")
            time.sleep(4 * POLL_SECONDS)

    def _accepted(self, reply: httpx2.Response) -> httpx2.Response:
        if reply.is_success:
            return reply
        if reply.is_server_error:
            raise CouldNotCheck(f"The server at {self._url} answered {_detail(reply)}")
        if reply.is_redirect:  # following it could send the key and the site's credentials elsewhere
            target = running.printable(reply.headers.get("location", "")).partition("/api/v1")[0]
            raise BadInput(f"--server: {self._url} redirects to {target}. Give the server's own address.")
        causes = {
            401: f"{self._url} refused the key in {KEY}. Make one under Settings → API keys.",
            404: f"--server: {self._url} is not a VisionQA server, is older than this command, or has lost the run.",
        }
        raise BadInput(causes.get(reply.status_code) or f"The server answered {_detail(reply)}")


def _detail(reply: httpx2.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return f"{reply.status_code}: {running.printable(str(reply.json()['detail']))}"
    return f"{reply.status_code} {reply.reason_phrase}"


def _read_address(typed: str) -> str:
    address = re.sub(r"(/api/v1)?/*$", "", typed.strip(), count=1)
    if "://" not in address:
        is_here = re.match(r"(localhost|127\.0\.0\.1|\[::1\])(:|$)", address)
        address = f"{'http' if is_here else 'https'}://{address}"
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(address)
        if url.scheme in ("http", "https") and url.host and not (url.userinfo or url.query or url.fragment):
            return address
    raise BadInput("--server: give the address of the dashboard, such as https://visionqa.example.")
