"""What the manual links to exists, and what it tells a reader to type is accepted."""

import re
import shlex

import click
import pytest
import yaml

from experiments.spec import load_file
from tests.docs.manual import DOCS, PAGES, ROOT, anchors, blocks, links
from visionqa.cli import main

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
VARIATION = {"name": "One", "request": "Change it", "css": "h1 { color: red }"}
EXPERIMENT = {"name": "Example", "url": "https://shop.example/", "variations": [VARIATION]}


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_index_lists_every_page():
    assert {page.name for page in DOCS.glob("*.md")} - set(links(DOCS / "README.md")) == {"README.md"}


def test_commands_have_the_options_and_arguments_that_they_are_given():
    text = "".join(block for page in PAGES for block in blocks(page, "sh", "console", "yaml"))
    typed = re.findall(r"(?:^|[ (]|bin/)visionqa ([^)\n]+)", text, re.MULTILINE)
    assert len(typed) > 20
    for line in typed:
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        assert command, line
        given, extra, _ = command.make_parser(click.Context(command)).parse_args(words)
        assert extra == [], line
        assert all(isinstance(given[each.name], str | tuple) for each in command.params if each.required), line


def test_yaml_examples_load_as_experiments_or_parts_of_one(tmp_path, monkeypatch):
    examples = [block for page in PAGES if page.name != "ci.md" for block in blocks(page, "yaml")]  # see tests/gate
    assert len(examples) > 15
    (tmp_path / "state.json").write_text('{"cookies": [], "origins": []}')
    for text in examples:
        for name in re.findall(r"\$\{(\w+)\}", text):
            monkeypatch.setenv(name, "a secret")
        written = yaml.safe_load(text)
        if "expect" in written:
            text = yaml.safe_dump({"variations": [VARIATION | written]})
        rest = {key: value for key, value in EXPERIMENT.items() if key not in yaml.safe_load(text)}
        (file := tmp_path / "example.yaml").write_text(text + (yaml.safe_dump(rest) if rest else ""))
        assert load_file(file).variations
