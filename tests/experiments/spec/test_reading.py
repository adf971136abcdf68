import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.spec import SpecError, dump_yaml, limits, load_file, parse_text, parse_values

HEAD = "name: Pricing\nurl: https://shop.example/\n"
VARIATION = "variations:\n  - name: Orange\n    request: Make it orange\n"
CLEAN = HEAD + VARIATION + '    css: ".buy { color: #c2410c }"\n'


def experiment(variation=None, **values):
    variations = [{"name": "Orange", "request": "Make it orange", **(variation or {})}]
    return parse_values({"name": "Pricing", "url": "https://shop.example/", "variations": variations, **values})


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"```yaml\n{CLEAN}```\n".encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        f"---\n{CLEAN}    js:\n    expect:\nplatform: None\ninject: settled #the default\naccess:\n---\n".encode(),
        f"{CLEAN}viewports: [Phone, TABLET, Desktop, 1280x800] # all three\n".encode(),
        json.dumps(parse_text(CLEAN).model_dump(mode="json"), indent="\t").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert parse_text(data) == parse_text(CLEAN)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("shop.example/pricing?a=b:c", "https://shop.example/pricing?a=b:c"),
        ("localhost:8000", "http://localhost:8000"),
        ("127.0.0.1/a", "http://127.0.0.1/a"),
        ("[::1]:3000", "http://[::1]:3000"),
        (" HTTPS://shop.example ", "https://shop.example"),
    ],
)
def test_addresses(typed, url):
    assert experiment(url=typed).url == url


def test_credentials_move_out_of_the_address():
    spec = experiment(url="https://ann:p%40ss@shop.example/a")
    assert (spec.url, spec.access.username, spec.access.password) == ("https://shop.example/a", "ann", "p@ss")


def test_browsers():
    assert experiment().browsers == ["chromium"]
    assert experiment(browsers="Firefox, webkit, firefox").browsers == ["webkit", "firefox"]


def test_viewports():
    spec = experiment(viewports="1280\u00d7800, 1440 x 900, 375X812, phone 390x844")
    expected = [("1280x800", "desktop"), ("1440x900", "desktop"), ("375x812", "phone"), ("390x844", "phone")]
    assert [(str(viewport), viewport.device) for viewport in spec.viewports] == expected


@pytest.mark.parametrize(
    "pasted",
    [
        {"css": '<STYLE type="text/css">\na{}\n</STYLE>', "js": "<script>go()</script>"},
        {"css": "```css\na{}\n```", "js": "```\ngo()\n```\n"},
        {"js": "```html\n<!-- B -->\n<style>a{}</style>\n<script>go()</script>\n```"},
    ],
)
def test_pasted_code_loses_its_wrapping(pasted):
    [variation] = experiment(pasted).variations
    assert (variation.css, variation.js) == ("a{}", "go()")


def test_tags_inside_code_are_kept():
    js = "document.head.innerHTML += '<style>a{}</style>'"
    assert experiment({"js": js}).variations[0].js == js


def test_text_stays_as_typed():
    spec = parse_text(CLEAN + "    expect: [{selector: a, text: No}, {selector: a, text: 1.10, visible: no}]\n")
    assert [(claim.text, claim.visible) for claim in spec.variations[0].expect] == [("No", None), ("1.10", False)]


def test_anchors_and_merges():
    spec = parse_text(HEAD + "variations:\n- &a {name: A, request: R, css: 'a{}'}\n- {<<: *a, name: B}\n")
    assert [(variation.name, variation.css) for variation in spec.variations] == [("A", "a{}"), ("B", "a{}")]


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
BAD = [
    ("# nothing\n", "is empty"),
    ("- a\n", "key: value"),
    (CLEAN.replace("variations", "varations"), r"^varations: unknown key. Did you mean variations\?$"),
    (CLEAN.replace("request", "Requets"), r"^variations\[0\].Requets: .*mean request\?$"),
    (CLEAN + "    expect: [{selector: a, visble: true}]", r"expect\[0\].visble: .*mean visible"),
    (CLEAN + "access: {pasword: hunter2}", "access.pasword: .*mean password"),
    (CLEAN + "    expect: [{selector: a}]", r"expect\[0\]: says nothing to check"),
    (CLEAN + "url: other.example", "url: is given twice, again at line 7"),
    ('{"name": "a", "name": "b"}', "name: is given twice"),
    (CLEAN + "  - {name: orange, request: b}", "two variations have the name"),
    (HEAD + VARIATION + "    css: #buy{color:red}", r"variations\[0\].css: line 6: .*unquoted #"),
    (CLEAN.replace("it orange", "it #c2410c"), r"variations\[0\].request: .*unquoted #"),
    (CLEAN + "    expect:\n      - {selector: a, style: {color: #c2410c}}\n", "line 8.*unquoted #"),
    (HEAD + VARIATION + "    css: .buy { color: red }", r"line 6 \(css\).*in quotes"),
    (CLEAN.replace("  - ", "\t- "), "not tabs"),
    (CLEAN + "viewports: [99999x800]", r"viewports\[0\]: the width .* from 200 to 3840"),
    (CLEAN + "viewports: [dekstop]", "Did you mean desktop"),
    (CLEAN + "browsers: [safari]", "Write webkit for its engine"),
    (CLEAN + "browsers: []", "browsers: needs at least 1"),
    (CLEAN + "viewports: []", "viewports: needs at least 1"),
    (CLEAN.replace("https://shop.example/", "file:///page.html"), "url: must be an http or https address"),
    (CLEAN.replace("https://shop.example/", "the pricing page"), "url: is not a web address"),
    (CLEAN + "inject: late", "inject: "),
    (CLEAN + "    url: https://shop.example/?b", r"variations\[0\]: has both code and a url"),
    (CLEAN + "    js_file: a.js", r"js_file: works only in a file"),
    (CLEAN + "    js: <script src='a.js'></script>", r"\.js: <script src> is not loaded"),
    (CLEAN + "access:\n  username: ${HOME}", "access.username: .*works only in a file"),
    (CLEAN + 'ignore: ["a\\u0000"]', "ignore: contains a NUL"),
    (CLEAN + "budget_usd: nan", "budget_usd"),
    (CLEAN + "max_iterations: 0", "max_iterations: must be greater"),
    (CLEAN + "---\n" + CLEAN, "second document"),
    (CLEAN + "    js: " + "a" * 200_001, "js: is longer than the limit of 200,000"),
    (HEAD + "variations: [" + "{name: a, request: b}," * 21 + "]", "the limit is 20"),
    ("#" * (limits.FILE_BYTES + 1), "larger than the limit"),
    ("a: " + "[" * 100_000, "nested more than 20"),
    ('{"a":' * 100_000, "nested more than 20"),
    (BOMB, "aliases expand"),
    ("a: &a [*a]", "aliases expand"),
    (CLEAN.replace("Pricing", "Café").encode("cp1252"), r"not UTF-8 text \(line 1\)"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message for _, message in BAD])
def test_bad_input_names_the_field_and_the_cause(text, message):
    with pytest.raises(SpecError, match=message) as raised:
        parse_text(text)
    assert "hunter2" not in str(raised.value)


def test_a_file_may_use_other_files_and_the_environment(tmp_path, monkeypatch):
    (tmp_path / "b.js").write_text("go(`${HOME}`)", encoding="utf-8-sig")
    (tmp_path / "state.json").write_text('{"cookies": []}')
    path = tmp_path / "experiment.yaml"
    access = "access:\n  storage_state_file: state.json\n  headers:\n    Authorization: Bearer ${SHOP_TOKEN}\n"
    path.write_text(CLEAN + "    js_file: b.js\n" + access)
    with pytest.raises(SpecError, match="Authorization: the environment variable SHOP_TOKEN is not set"):
        load_file(path)
    monkeypatch.setenv("SHOP_TOKEN", "hunter2")
    spec = load_file(path)
    assert spec.variations[0].js == "go(`${HOME}`)"
    assert spec.site().access.headers == {"Authorization": "Bearer hunter2"}
    assert spec.access.storage_state == {"cookies": []}
    assert "hunter2" not in dump_yaml(spec) + repr(spec)
    (tmp_path / "b.js").unlink()
    with pytest.raises(SpecError, match=r"variations\[0\].js_file: .*cannot be read"):
        load_file(path)


WORDS = st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n#:"), min_size=1).map(
    "a{}z".format
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(WORDS, WORDS, st.sampled_from(["phone", "desktop 375x812", "tablet 800x600", "1000x700"]))
def test_a_dump_reads_back_the_same(words, code, viewport):
    variation = {"request": words, "js": code, "expect": {"selector": "#a", "text": words}}
    spec = experiment(variation, viewports=[viewport], ignore=["#ad"], budget_usd="$2")
    assert parse_text(dump_yaml(spec)) == spec == parse_values(spec.model_dump(mode="json"))


KEYS = st.sampled_from(["name", "url", "viewports", "variations", "expect", "css", "access", "headers", "style", "x"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(KEYS, VALUES))
def test_anything_else_is_a_spec_error(values):
    with pytest.raises(SpecError):
        parse_text(json.dumps(values))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(CLEAN)), st.integers(0, 40), st.text("#:{}[]'\"&*!|>-?<\t\n\r \x85a", max_size=4))
def test_a_slip_of_the_keyboard_is_read_or_explained(start, length, typed):
    with suppress(SpecError):
        assert parse_text(CLEAN[:start] + typed + CLEAN[start + length :]).variations
