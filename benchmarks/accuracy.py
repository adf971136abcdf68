"""With no model: the defects that the checks catch and repair, and the clean variations that they flag."""

import argparse
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.sites import serving
from visionqa.engine.inspection import Control, capture_control, inspect_variation
from visionqa.engine.repair import repair_by_measurement
from visionqa.engine.trial import Code, Inspection, Site, Treatment
from visionqa.engine.viewports import NAMED_VIEWPORTS, Viewport

CASES = Path(__file__).parent / "cases"
MOST_REPAIRS = 4
Case = dict[str, Any]


@dataclass
class Outcome:
    case: Case
    first: Inspection
    repaired: Inspection | None  # once no defect is left
    seconds: float

    @property
    def verdict(self) -> str:
        if self.case["expect"] == "clean":
            return "FALSE ALARM" if self.first.defects else "clean"
        if any(defect.type in self.case["types"] for defect in self.first.defects):
            return "caught"
        noted = "element-missing" in self.case["types"] and any(note.kind == "removed" for note in self.first.review)
        return "noted" if noted else "MISSED"


def load_cases(name: str) -> list[Case]:
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def sizes_of(case: Case) -> list[list[int]]:
    return list(case.get("viewports") or [case["viewport"]])


def viewport_of(width: int, height: int) -> Viewport:
    named = (viewport for viewport in NAMED_VIEWPORTS.values() if (viewport.width, viewport.height) == (width, height))
    return next(named, Viewport(width=width, height=height))


def run_cases(cases: list[Case]) -> Iterator[Outcome]:
    ordered = sorted(cases, key=lambda case: (case["site"], sizes_of(case)))
    for (name, sizes), alike in groupby(ordered, key=lambda case: (case["site"], sizes_of(case))):
        group = list(alike)
        with serving(name) as url:
            site = Site(url=url, viewports=[viewport_of(*size) for size in sizes], third_party="block")
            control = capture_control(site)
            yield from (_run_case(site, control, case) for case in group)


def _run_case(site: Site, control: Control, case: Case) -> Outcome:
    started = time.monotonic()
    code = Code(css=case["css"], js=case["js"])
    first = latest = inspect_variation(site, control, Treatment(request=case["request"], code=code))
    seconds = time.monotonic() - started
    for _ in range(MOST_REPAIRS):
        if not (mended := repair_by_measurement(code, latest.defects)):
            break
        code = mended
        latest = inspect_variation(site, control, Treatment(request=case["request"], code=code))
    return Outcome(case, first, latest if first.defects and not latest.defects else None, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="?", default="corpus", choices=sorted(path.stem for path in CASES.glob("*.jsonl"))
    )
    parser.add_argument("--only", nargs="*", default=[""], help="parts of case ids")
    parser.add_argument("--verbose", action="store_true", help="print every finding")
    parser.add_argument("--shots", type=Path, help="a folder for the screenshots, of repairs too")
    options = parser.parse_args()
    verdicts, repaired = [], 0
    for outcome in run_cases(
        [case for case in load_cases(options.cases) if any(part in case["id"] for part in options.only)]
    ):
        verdicts.append(outcome.verdict)
        repaired += outcome.repaired is not None and outcome.verdict == "caught"
        print(
            f"{outcome.verdict:12}{outcome.case['id']:34}{outcome.seconds:4.1f} "
            f"s{'  repaired' * bool(outcome.repaired)}",
            flush=True,
        )
        if options.verbose or outcome.verdict.isupper():
            for defect in outcome.first.defects:
                print(f"    {defect.type}: {defect.description}\n        {defect.suggested_fix}")
            for other in (*outcome.first.review, *outcome.first.changes[:6]):
                print(f"    ({other.kind}) {other.description}")
        for suffix, inspection in (("", outcome.first), ("-repaired", outcome.repaired)):
            if options.shots and inspection and inspection.views:
                options.shots.mkdir(exist_ok=True)
                (options.shots / f"{outcome.case['id']}{suffix}.png").write_bytes(inspection.views[0].screenshot)
    count = verdicts.count
    defective = count("caught") + count("noted") + count("MISSED")
    print(
        f"\nDefects: {count('caught')} caught and {count('noted')} noted as removals, of {defective}; "
        f"{repaired} repaired"
    )
    print(f"False alarms: {count('FALSE ALARM')} of {len(verdicts) - defective}")


if __name__ == "__main__":
    main()
