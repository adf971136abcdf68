"""The manual's pages, as data."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
MENDED = (  # the tutorial's mistake, and what its reader puts there
    """card.innerHTML += '<p class="ships">Ships tomorrow</p>';""",
    """card.insertAdjacentHTML('beforeend', '<p class="ships">Ships tomorrow</p>');""",
)


def tokens(page):
    return MarkdownIt("js-default").parse(page.read_text())


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    return [address for child in inline if (address := child.attrs.get("href") or child.attrs.get("src"))]


def anchors(page):
    """As GitHub names them."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def tutorial_experiment(url):
    return blocks(DOCS / "tutorial.md", "yaml")[0].replace("http://127.0.0.1:8001/", url)
