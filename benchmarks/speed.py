"""Times `visionqa check` beside BackstopJS on 3 variations at 3 viewports, and measures its memory. Needs npm."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.accuracy import Case, load_cases
from benchmarks.sites import CACHE, serving
from visionqa.engine.browser.chromium.launching import find_binary
from visionqa.engine.viewports import NAMED_VIEWPORTS

BACKSTOP = CACHE.parent / "backstop"
BACKSTOP_PACKAGE = "backstopjs@6.3.25"
VARIATIONS = {
    "agency": ["agency-cta-copy", "agency-gradient-send", "agency-dark-headline"],
    "tabler": ["tabler-promo-banner", "tabler-dark-team", "tabler-dark-featured"],
    "sbadmin": ["sbadmin-trial-alert", "sbadmin-dark-sidebar", "sbadmin-upgrade-big"],
}
APPLY = """module.exports = async (page, scenario, viewport, isReference) => {
  if (isReference) return;
  if (scenario.css) await page.addStyleTag({ content: scenario.css });
  if (scenario.js) await page.evaluate(scenario.js);
};"""
BLOCK = """module.exports = (page) => page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());"""


def visionqa_command(folder: Path, url: str, cases: list[Case]) -> list[str]:
    variations = [{"name": case["id"], **{key: case[key] for key in ("request", "css", "js")}} for case in cases]
    experiment = {"name": "Speed", "url": url, "third_party": "block", "variations": variations}
    (folder / "experiment.json").write_text(json.dumps(experiment))
    return [
        str(Path(sys.executable).with_name("visionqa")),
        "check",
        "experiment.json",
        "--json",
        "--no-model",
        "--no-fix",
    ]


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
    environment = os.environ | {"VISIONQA_DATA_DIR": str(folder / "data")}
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(part.memory_full_info().pss for part in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    if process.wait() not in (0, 1):
        raise SystemExit(f"{command[0]} exited with {process.returncode}")
    return time.monotonic() - started, peak / 1e6


def compare(name: str, repeats: int) -> None:
    cases = [case for case in load_cases("corpus") if case["id"] in VARIATIONS[name]]
    with serving(name) as url, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours, theirs = visionqa_command(folder, url, cases), backstop_commands(folder, url, cases)
        _, megabytes = timed(ours, folder, watch_memory=True)  # this run also makes the database
        rounds = [
            (timed(ours, folder)[0], sum(timed(command, folder)[0] for command in theirs)) for _ in range(repeats)
        ]
        compared = json.loads(next(folder.rglob("jsonReport.json")).read_text())["tests"]
        if len(compared) != 9 or any(test["pair"].get("engineErrorMsg") for test in compared):
            raise SystemExit("BackstopJS did not capture all nine pairs")
    visionqa, backstop = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{name}: VisionQA {visionqa:.1f} s, BackstopJS {backstop:.1f} s, ratio {visionqa / backstop:.2f}; "
        f"{megabytes:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=list(VARIATIONS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for name in options.sites:
        compare(name, options.repeats)


if __name__ == "__main__":
    main()
