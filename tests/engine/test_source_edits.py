"""Edits to a variation's code leave the rest as it was written."""

import random

import pytest
import tinycss2

from visionqa.engine.repair.script import Script
from visionqa.engine.repair.sheet import Sheet
from visionqa.engine.repair.source import spliced
from visionqa.engine.trial import Code

DECLARATIONS = ["color:red", 'content: "é;}🍵"', "background: url(a;b.png) !important", "margin : 0 1px"]
SELECTORS = ["a", ".b:is(c, d) > e", '[title="x,{"]']
SPACES = ["", " ", "\n  ", "\r\n\t", " /* ; } */ "]


def edited(css, splices):
    return spliced(Code(css=css), splices).css


@pytest.mark.parametrize("seed", range(30))
def test_every_part_is_found_where_it_stands_and_goes_alone(seed):
    chance = random.Random(seed)
    rules = [(chance.sample(SELECTORS, 2), chance.sample(DECLARATIONS, 3)) for _ in range(3)]
    css = ""
    for selectors, declarations in rules:
        space = chance.choice(SPACES)
        rule = (
            f"{f',{space}'.join(selectors)}{space}{{{space}{f';{space}'.join(declarations)}{chance.choice(['', ';'])}}}"
        )
        css += chance.choice([rule, f"@media (min-width: 1px) {{{space}{rule}}}"]) + space
    sheet = Sheet(css)
    assert [([one.text for one in r.selectors], [one.text for one in r.declarations]) for r in sheet.rules] == rules
    gone = chance.choice(sheet.declarations)
    cause = gone.culprit
    assert css.replace("\r\n", "\n").split("\n")[cause.line - 1][cause.column - 1 :].startswith(cause.text)
    rest = edited(css, [gone.removed()])
    assert [one.text for one in Sheet(rest).declarations] == [one.text for one in sheet.declarations if one is not gone]
    assert not [item for item in tinycss2.parse_stylesheet(rest) if item.type == "error"]


@pytest.mark.parametrize(
    ("css", "wanted", "rule"),
    [
        ("a{top:0}", "a{top:0;color:red}", "b{color:red}"),
        ("a { top: 0; }", "a { top: 0; color: red; }", "b { color: red; }"),
        ("a {\n\ttop: 0;\n}", "a {\n\ttop: 0;\n\tcolor: red;\n}", "b {\n\tcolor: red;\n}"),
        ("a { color: blue !important }", "a { color: red !important }", "b { color: red; }"),
    ],
)
def test_new_css_is_written_as_its_author_writes(css, wanted, rule):
    sheet = Sheet(css)
    assert edited(css, sheet.rules[0].setting({"color": "red"})) == wanted
    assert sheet.written(["b"], {"color": "red"}) == rule


@pytest.mark.parametrize(
    "css", ["", "a {", "}", "a { color: red", "{ top: 0 }", "a { 'b\n }", "@media {", ", { a: b }"]
)
def test_broken_css_is_read_as_far_as_it_goes(css):
    assert all(one.text in css for one in Sheet(css).declarations)


def test_a_statement_goes_without_moving_or_breaking_the_rest():
    js = "const é = '🍵'; // one\nif (é) go(\n1);\nfor (let i = 0; i < 2; i++) stop();"
    statements = Script(js).statements
    assert [one.text for one in statements] == ["const é = '🍵';", "go(\n1);", "stop();"]
    for one in statements:
        for splice in (one.blanked(), one.removed()):
            rest = Script(spliced(Code(js=js), [splice]).js)
            assert (rest.is_unreadable, len(rest.statements), rest.js.count("\n")) == (False, 2, 3)
