"""YAML gives what was typed, or names the cause."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.spec import SpecError, dump_yaml, load_file, parse_text, parse_values
from tests.experiments.spec.test_reading import HEAD, VARIATION, experiment

START = HEAD + VARIATION
LOST = [
    ("    css:\n      .a{top:0}\n      #b{top:0}\n", r"css: line 8: YAML drops a line"),
    ("    css:\n      #b{top:0}\n      .a{top:0}\n", r"css: line 7: YAML drops a line"),
    ("    css:\n      .a{top:0}\n      #b{top:0}\n      .c{top:0}\n", "line 8.*unquoted #"),
    ("    css: #b{top:0}\n      .a{top:0}\n", "css: line 6: .*unquoted #"),
    ("    css:\n\n      #b{top:0}\n    js: go()\n", "css: line 8: YAML drops a line"),
    ("    css: |\n        .a{top:0}\n      #b { top: 0 }\n", "css: line 8: YAML drops a line"),
    ("    css: |\n    #b { top: 0 }\n", "css: line 7: YAML drops a line"),
    ("    css: | #b { top: 0 }\n", "css: line 6: the value starts on the line after"),
    ("wait_for:\n  #app\n", "wait_for: line 7: YAML drops a line"),
    ("wait_for:\n#app", "wait_for: line 7: YAML drops a line"),
    ("ignore:\n  .ad\n  #chat\n", "ignore: line 8: YAML drops a line"),
    ("    js: say('No # 1')\n", "js: line 6: .*unquoted #"),
    ("    js: >\n      // Greet\n      go();\n", "js: line 6: .*swallow"),
    ("    js: >-\n      a(); // it's first\n      b();\n", "swallow"),
    ("    js: a(); // first\n      b();\n", "swallow"),
    ('    js: "a(); // first\n      b();"\n', "swallow"),
    ("    js: >\n      a()\n      b()\n", "run together"),
    ("    js: !function(){} ()\n", "js.*in quotes"),
    ("    expect:\n      - selector: a\n        text: !Sale now\n", r"text: line 8: .*a tag"),
    ("    expect:\n      - selector: a\n        text: &more now\n", r"text: line 8: .*an anchor"),
    ("""    css: "a::after { content: '\\f101' }"\n""", "css: line 6: .*backslash"),
    ("""    css: "a::after { content: '\\201C' }"\n""", "line 6.*backslash"),
    ('    css: ".w-1\\/2 { top: 0 }"\n', "backslash"),
    ('    js: "/\\bsale/.test(a)"\n', "backslash"),
    ("  - {name: B, request: Make it big, bold}\n", r"variations\[1\]: line 6: .*a comma ends"),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("text", "message"), LOST)
def test_what_yaml_would_lose_is_refused(text, message, ending):
    with pytest.raises(SpecError, match=message):
        parse_text((START + text).replace("\n", ending))


def test_json_does_not_make_a_control_character_of_an_icon():
    body = json.dumps({"name": "a", "url": "a.example", "variations": [{"name": "a", "request": "b", "css": "\f101"}]})
    with pytest.raises(SpecError, match=r"css: .*Double the backslash"):
        parse_text(body)


@pytest.mark.parametrize(
    ("text", "css", "js"),
    [
        ("    css: |\n      #b { content: '\\f101' }\n    #js: old()\n#Done\n", "#b { content: '\\f101' }", ""),
        ("    css: >\n      .a{}\n      #b{}\n", ".a{} #b{}", ""),
        ('    css: "a{b:\\\\f101}" #icon\n', "a{b:\\f101}", ""),
        ("    css: &same a{}\n    js: *same\n", "a{}", "a{}"),
        (
            "    js: >\n      go('https://a.example');\n      b(); // last\n",
            "",
            "go('https://a.example'); b(); // last",
        ),
        (
            "    js: go('a') # it's new\n      # and short\nsteps:\n  #- click: a\naccess:\n  #username: a\n",
            "",
            "go('a')",
        ),
    ],
)
def test_what_loses_nothing_is_read(text, css, js):
    [variation] = parse_text(START + text).variations
    assert (variation.css, variation.js) == (css, js)


@pytest.mark.parametrize("style", ["", ">"])
def test_selectors_on_lines_of_their_own_stay_apart(style):
    assert parse_text(f"{START}ignore: {style}\n  .ad\n  .chat p\n").ignore == [".ad", ".chat p"]


def test_code_that_a_program_wrapped_is_read():
    spec = experiment({"js": "const link = 'https://a.example/ and more words'; " * 9 + "\n// Done\ngo()"})
    assert parse_text(yaml.safe_dump(spec.model_dump(mode="json"))) == spec


PIECES = [
    *"#!&*|>'\"\\/\n\r\t\f\b\x1b\x85\xa0\u2028\ufeff :-,{}[]a",
    "// ",
    "\\f101",
    "null",
    "```",
    "---",
    "word " * 40,
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@settings(max_examples=200)
@given(TEXTS)
def test_an_export_reads_back_whatever_it_holds(text):
    variation = {"css": text, "js": text, "expect": {"selector": "#a", "text": text}}
    spec = experiment(variation, wait_for=text, steps=[{"type": "#q", "text": text}])
    spec = parse_values(spec.model_dump(mode="json"))
    assert parse_text(dump_yaml(spec)) == spec


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", "\n".encode("utf-16"), b"<style></style>"])
@pytest.mark.parametrize("key", ["    css_file", "    js_file", "css_file"])
def test_an_empty_code_file_is_bad_input(tmp_path, key, content):
    (tmp_path / "code").write_bytes(content)
    (tmp_path / "a.yaml").write_text(f"{START}{key}: code\n")
    with pytest.raises(SpecError, match=f"{key.strip()}: code is empty"):
        load_file(tmp_path / "a.yaml")


def test_a_code_file_with_no_name_is_bad_input(tmp_path):
    (tmp_path / "a.yaml").write_text(f"{START}    css_file:\n")
    with pytest.raises(SpecError, match="css_file: names no file"):
        load_file(tmp_path / "a.yaml")
