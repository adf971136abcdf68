import pytest

from visionqa.engine.capture.stylesheet import Stylesheet


@pytest.mark.parametrize(
    ("css", "cause"),
    [
        (".a { top: 0;\n.b { top: 0 }", "brace at `.a { top: 0;`"),
        (".a { top: 0 }\r\n.b { top: 0", "brace at `.b { top: 0`"),
        ("@media print {\n.a { top: 0 }", "brace at `@media print {`"),
        (".a { top: 0 /* up\n}\n.b { top: 0 }", "comment at `.a { top: 0 /* up`"),
        (".a { content: 'new; }\n.b { top: 0 }", "string at `.a { content: 'new; }`"),
        ('.a { content: "new', "string"),
        (".a { top: calc(1px + 2px; }\n.b { top: 0 }", "bracket at `.a { top: calc("),
        (".a { background: url(a.png; }", "bracket"),
        ("a[href { top: 0 }", "bracket"),
    ],
)
def test_what_is_left_open_is_named(css, cause):
    [(_, problem)] = Stylesheet.parse(css).unreadable
    assert f"unclosed {cause}" in problem


@pytest.mark.parametrize("css", ["", ".a { content: '{ /*' } /* it's { */", ".a\\{ { & b { background: url({) } }"])
def test_an_opener_that_is_text_opens_nothing(css):
    assert Stylesheet.parse(css).unreadable == []
