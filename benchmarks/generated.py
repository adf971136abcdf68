"""Seeded edits of real pages, harmful and harmless by construction, checked with no model."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

from benchmarks.accuracy import Case, Outcome, viewport_of
from benchmarks.edits import EDITS
from benchmarks.sites import SITES, serving
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.measure.snapshot import Snapshot
from visionqa.engine.trial import Code, Site, Treatment

VIEWPORTS = ([1280, 800], [375, 812], [768, 1024])


def make_cases(name: str, page: Snapshot, chance: random.Random, count: int) -> list[Case]:
    """Harmful and harmless in turn, each of a kind that the page has an element for."""
    nodes = [node for node in page.nodes if node.seen and node.drawn and node.host < 0 and not node.tilted]
    nodes = [node for node in nodes if node.box.share_inside(node.window) > 0.99]
    pools = [[edit for edit in EDITS if bool(edit.types) == harmful] for harmful in (True, False)]
    cases: list[Case] = []
    for number in range(count):
        for edit in chance.sample(pools[number % 2], len(pools[number % 2])):
            if code := next(filter(None, map(edit.make, chance.sample(nodes, len(nodes)))), None):
                label = {"expect": "defect" if edit.types else "clean", "types": edit.types}
                cases.append({"id": f"{name}-{number}-{edit.name}", "css": code.css, "js": code.js, **label})
                break
    return cases


def run_page(name: str, seed: int, count: int) -> Iterator[Outcome]:
    chance = random.Random(f"{seed} {name}")
    with serving(name) as url:
        site = Site(url=url, viewports=[viewport_of(*chance.choice(VIEWPORTS))], third_party="block")
        control = capture_control(site)
        for case in make_cases(name, control.baselines[0].checkpoints[0].capture.page, chance, count):
            treatment = Treatment(code=Code(css=case["css"], js=case["js"]))
            yield Outcome(case, inspect_variation(site, control, treatment, only_at_rest=True), None, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=list(SITES), help="names from cases/sites.json")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=10, help="edits of each page")
    options = parser.parse_args()
    verdicts = Counter[str]()
    for outcome in (one for name in options.pages for one in run_page(name, options.seed, options.each)):
        verdicts[outcome.verdict] += 1
        print(f"{outcome.verdict:12}{outcome.case['id']}", flush=True)
        if outcome.verdict.isupper():
            for line in (outcome.case["css"], outcome.case["js"], *(one.description for one in outcome.first.defects)):
                print(f"    {line}\n" * bool(line), end="")
    print(f"\nCaught {verdicts['caught']} of {verdicts['caught'] + verdicts['noted'] + verdicts['MISSED']}")
    print(f"False alarms: {verdicts['FALSE ALARM']} of {verdicts['FALSE ALARM'] + verdicts['clean']}")


if __name__ == "__main__":
    main()
