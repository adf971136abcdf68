"""Times a check: whole beside BackstopJS, its tries beside a look at rest, and after an edit. Needs npm."""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.accuracy import Case, load_cases
from benchmarks.sites import CACHE, serving
from visionqa.engine.browser.chromium.launching import find_binary
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment
from visionqa.engine.viewports import NAMED_VIEWPORTS

BACKSTOP = CACHE.parent / "backstop"
BACKSTOP_PACKAGE = "backstopjs@6.3.25"
VARIATIONS = {
    "agency": ["agency-cta-copy", "agency-gradient-send", "agency-dark-headline"],
    "tabler": ["tabler-promo-banner", "tabler-dark-team", "tabler-dark-featured"],
    "sbadmin": ["sbadmin-trial-alert", "sbadmin-dark-sidebar", "sbadmin-upgrade-big"],
}
PROGRAM = str(Path(sys.executable).with_name("visionqa"))
EDITS = 3  # of each variation that is only CSS
THINKING_SECONDS = 5  # between a verdict and the next edit
APPLY = """module.exports = async (page, scenario, viewport, isReference) => {
  if (isReference) return;
  if (scenario.css) await page.addStyleTag({ content: scenario.css });
  if (scenario.js) await page.evaluate(scenario.js);
};"""
BLOCK = """module.exports = (page) => page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());"""


def visionqa_command(folder: Path, url: str, cases: list[Case], **options: object) -> list[str]:
    variations = [{"name": case["id"], **{key: case[key] for key in ("request", "css", "js")}} for case in cases]
    experiment = {"name": "Speed", "url": url, "third_party": "block", "variations": variations, **options}
    (folder / "experiment.json").write_text(json.dumps(experiment))
    return [PROGRAM, "check", "experiment.json", "--json", "--no-model", "--no-fix"]


def environment_for(folder: Path) -> dict[str, str]:
    return os.environ | {"VISIONQA_DATA_DIR": str(folder / "data")}


def backstop_commands(folder: Path, url: str, cases: list[Case]) -> list[list[str]]:
    program = BACKSTOP / "node_modules" / ".bin" / "backstop"
    if not program.exists():
        subprocess.run(["npm", "install", "--ignore-scripts", "--prefix", str(BACKSTOP), BACKSTOP_PACKAGE], check=True)
    (folder / "apply.js").write_text(APPLY)
    (folder / "block.js").write_text(BLOCK)
    config = {
        "id": "speed",
        "engine": "playwright",
        "engineOptions": {"browser": "chromium", "executablePath": find_binary(), "args": ["--no-sandbox"]},
        "viewports": [
            {"label": name, "width": one.width, "height": one.height} for name, one in NAMED_VIEWPORTS.items()
        ],
        "scenarios": [{"label": case["id"], "url": url, "css": case["css"], "js": case["js"]} for case in cases],
        "onBeforeScript": "block.js",
        "onReadyScript": "apply.js",
        "paths": {"engine_scripts": "."},
        "report": ["json"],
        "asyncCaptureLimit": 5,  # as `backstop init` writes
        "asyncCompareLimit": 50,
    }
    (folder / "backstop.json").write_text(json.dumps(config))
    return [[str(program), "reference"], [str(program), "test"]]


def timed(command: list[str], folder: Path, *, watch_memory: bool = False) -> tuple[float, float]:
    """Seconds, and the peak of the whole process tree's proportional set size in MB."""
    environment, started, peak = environment_for(folder), time.monotonic(), 0
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(part.memory_full_info().pss for part in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.wait() not in (0, 1):
        raise SystemExit(f"{command[0]} exited with {process.returncode}")
    return time.monotonic() - started, peak / 1e6


def beside_backstop(name: str, cases: list[Case], repeats: int) -> None:
    with serving(name) as url, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours, theirs = visionqa_command(folder, url, cases), backstop_commands(folder, url, cases)
        _, megabytes = timed(ours, folder, watch_memory=True)  # this run also makes the database
        rounds = [
            (timed(ours, folder)[0], sum(timed(command, folder)[0] for command in theirs)) for _ in range(repeats)
        ]
        compared = json.loads(next(folder.rglob("jsonReport.json")).read_text())["tests"]
        if len(compared) != len(cases) * len(NAMED_VIEWPORTS) or any(
            test["pair"].get("engineErrorMsg") for test in compared
        ):
            raise SystemExit("BackstopJS did not capture every pair")
    visionqa, backstop = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{name}: VisionQA {visionqa:.1f} s, BackstopJS {backstop:.1f} s, ratio {visionqa / backstop:.2f}; "
        f"{megabytes:.0f} MB"
    )


def tries_beside_rest(name: str, cases: list[Case], repeats: int) -> None:
    """In the engine, since the command always tries. The variations are checked at once, as the command does it."""
    treatments = [Treatment(code=Code(css=case["css"], js=case["js"])) for case in cases]

    def seconds(site: Site, *, only_at_rest: bool) -> float:
        started = time.monotonic()
        with ThreadPoolExecutor(len(treatments)) as threads:
            inspect = partial(inspect_variation, site, capture_control(site), only_at_rest=only_at_rest)
            list(threads.map(inspect, treatments))
        return time.monotonic() - started

    with serving(name) as url:
        site = Site(url=url, third_party="block")
        capture_control(site)  # starts the browser
        rounds = [(seconds(site, only_at_rest=True), seconds(site, only_at_rest=False)) for _ in range(repeats)]
    at_rest, whole = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{name}: at rest {at_rest:.1f} s, with the tries {whole:.1f} s, which add {whole - at_rest:.1f} s")


def after_an_edit(name: str, cases: list[Case], _repeats: int) -> None:
    """Each edit makes the variation's first colour a little bluer."""
    for case in (case for case in cases if not case["js"]):
        edits = [
            case | {"css": re.sub(r"(#[0-9a-f]{5})[0-9a-f]\b", rf"\g<1>{digit}", case["css"], count=1)}
            for digit in "cdef"[: EDITS + 1]
        ]
        with serving(name) as url, tempfile.TemporaryDirectory() as scratch:
            watched, called = _watched(Path(scratch), url, edits), asyncio.run(_called(Path(scratch), url, edits))
        save, call = (statistics.median(times[1:]) for times in (watched, called))
        print(f"{case['id']}: a save {save:.2f} s (first round {watched[0]:.1f} s), a later MCP call {call:.2f} s")


def _watched(folder: Path, url: str, edits: list[Case]) -> list[float]:
    command, times = [*visionqa_command(folder, url, edits[:1], viewports=["desktop"]), "--watch"], []
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment_for(folder), **pipes) as watch:
        assert watch.stdout
        try:
            for edit in edits:
                started = time.monotonic()
                if times:
                    visionqa_command(folder, url, [edit], viewports=["desktop"])
                _confirm(json.loads(watch.stdout.readline())["variations"][0], edit)
                times.append(time.monotonic() - started)
                time.sleep(THINKING_SECONDS)
        finally:
            watch.terminate()
    return times


async def _called(folder: Path, url: str, edits: list[Case]) -> list[float]:
    times = []
    async with Client(StdioServerParameters(command=PROGRAM, args=["mcp"], env=environment_for(folder))) as client:
        for edit in edits:
            started, page = time.monotonic(), {"url": url, "viewports": ["desktop"], "third_party": "block"}
            reply = await client.call_tool("check_variation", page | {"request": edit["request"], "css": edit["css"]})
            _confirm(reply.structured_content, edit)
            times.append(time.monotonic() - started)
            await asyncio.sleep(THINKING_SECONDS)
    return times


def _confirm(result: Any, edit: Case) -> None:
    if result["css"] != edit["css"] or result["status"] == "ERROR":
        raise SystemExit(f"The edit was not checked: {result['message']}")


PARTS = {"backstop": beside_backstop, "tries": tries_beside_rest, "edit": after_an_edit}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=list(VARIATIONS))
    parser.add_argument("--parts", nargs="*", default=list(PARTS), choices=list(PARTS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for part in options.parts:
        for name in options.sites:
            cases = [case for case in load_cases("corpus") if case["id"] in VARIATIONS[name]]
            PARTS[part](name, cases, options.repeats)


if __name__ == "__main__":
    main()
