"""How many of a real site's linked pages a crawl reaches, and the defects that it reports, to be read one by one."""

import argparse
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from benchmarks.crawls.measure import crawl, summary
from benchmarks.sites import folder, serving_folder
from visionqa.engine.controls.addresses import path_of

ROOTS = {"sbadmin": ".", "tabler": "dist"}  # within each package


class Links(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.found.append(dict(attrs).get("href") or "")


def linked_pages(root: Path) -> set[str]:
    """Read from the files, with no help from the crawler."""
    pages = ["/index.html"]
    for page in pages:
        for href in Links((root / page[1:]).read_text("utf-8")).found:
            link = urlsplit(urljoin(page, href))
            path = unquote(link.path) + ("index.html" if link.path.endswith("/") else "")
            if not link.netloc and path.endswith(".html") and path not in pages and (root / path[1:]).is_file():
                pages.append(path)
    return set(map(path_of, pages))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the crawl.")
    parser.add_argument("site", choices=ROOTS)
    arguments, options = parser.parse_known_args()
    root = folder(arguments.site) / ROOTS[arguments.site]
    with serving_folder(root) as origin:
        result = crawl(origin, "--no-model", *options)
    linked = linked_pages(root)
    reached = linked & {path_of(step["url"]) for step in result["steps"]} | {path_of("/")}
    print(summary(result))
    print(f"Reached {len(reached)} of {len(linked)} linked pages. Missed: {sorted(linked - reached)}")


if __name__ == "__main__":
    main()
