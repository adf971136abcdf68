"""What the sweep reports on ReDeCheck's pages, beside the faults that its authors labelled, to be read one by one.

The pages and labels are by Thomas Walsh, Gregory Kapfhammer and Phil McMinn: "Automated layout failure detection for
responsive web pages without an explicit oracle", ISSTA 2017. Clone github.com/redecheck/example-webpages and
github.com/redecheck/redecheck.github.io, and give their folders.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.crawls.measure import crawl
from benchmarks.sites import serving_folder

LABEL = re.compile(r"^\| ([\w -]+)\| (\d+) \| (\d+px-\d+px) \| TP \| (.*) \|", re.MULTILINE)
HALVES = {"development": 0, "held-out": 1}  # every other page, in alphabetical order


def labels(site: Path, page: str) -> list[str]:
    faults = defaultdict(set)
    for post in (site / "_posts").iterdir():
        if f"-{page.lower()}-failure-" in post.name.lower():
            for kind, number, widths, reason in LABEL.findall(post.read_text("utf-8")):
                faults[int(number)].add(f"{kind}, {widths}: {reason}")
    return [f"  labelled {number}: {min(reports)}" for number, reports in sorted(faults.items())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=HALVES)
    parser.add_argument("pages", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--reports", type=Path, help="A folder for each crawl's report, which has the pictures.")
    arguments = parser.parse_args()
    pages = sorted((index.parent.name for index in arguments.pages.glob("*/index.html")), key=str.lower)
    with serving_folder(arguments.pages) as origin:
        for page in pages[HALVES[arguments.half] :: 2]:
            report = ["--report", str(arguments.reports / f"{page}.html")] if arguments.reports else []
            # The saved pages' links lead nowhere, so the crawl is kept to the first.
            result = crawl(f"{origin}/{page}/index.html", "--no-model", "--max-steps=1", "--include=/none", *report)
            print(f"{page}, swept: {result['screens'][0]['swept']}", *labels(arguments.labels, page), sep="\n")
            for defect in result["defects"]:
                if defect["check"] == "sweep":
                    print(f"  reported at {defect['viewport']}: {defect['description']}", flush=True)


if __name__ == "__main__":
    main()
