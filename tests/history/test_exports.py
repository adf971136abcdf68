"""Each export says what the run found, and its text stays text."""

import csv
import io
import re

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.history.support import check, crawl, defect, iteration
from visionqa.engine.trial import Code
from visionqa.reports import markup, spreadsheet

MARKUP = "=1+1 <b>[x](y)</b> **z** @team"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = st.lists(st.sampled_from([*"`*_[]()<>!#&|~\\-+=@.;\"' \n\t1a", "```", "&amp;", "www.", "://"])).map("".join)


@pytest.fixture
def repaired(experiment):
    experiment.variations.update(name=MARKUP)
    repair = iteration(number=2, author="fixer", code=Code(js="go(`a`)\n```\n# b"))
    return check(experiment, iteration(defect(description=MARKUP)), repair)


def test_csv_has_the_submitted_codes_defects_and_no_formula(repaired, signed_in):
    response = signed_in.get(f"/runs/{repaired.pk}/report.csv")
    (row,) = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (row["subject"], row["description"], row["code"]) == (f"'{MARKUP}", f"'{MARKUP}", "as submitted")
    assert row["verdict"] == "Pass with the repaired code; critical defect as submitted"
    assert response["Content-Disposition"].startswith('attachment; filename="teapots-')


@given(AWKWARD)
def test_no_cell_starts_a_formula_whatever_the_list_separator(words):
    cell = spreadsheet.as_text(words)
    assert not any(part.lstrip(' "').startswith(tuple("=+-@")) for part in re.split("[;\t\n]", cell))
    assert cell.replace("'", "") == words.replace("'", "")


def test_markdown_keeps_markup_as_text_and_code_in_its_fence(repaired, client, api_key):
    html = PARSER.render(client.get(f"/api/v1/runs/{repaired.pk}/exports/md", headers=api_key).text)
    assert html.count("=1+1 &lt;b&gt;[x](y)&lt;/b&gt; **z** <code>@team</code>") == 2
    assert "go(`a`)\n```\n# b\n" in html.partition('<code class="language-js">')[2].partition("</code>")[0]


@given(AWKWARD)
def test_any_text_reads_the_same_as_markdown(words):
    blocks = PARSER.parse(markup.text(words))
    assert [block.type for block in blocks] == (
        ["paragraph_open", "inline", "paragraph_close"] if words.strip() else []
    )
    pieces = blocks[1].children if blocks else []
    assert {piece.type for piece in pieces} <= {"text", "code_inline"}
    assert not any("@" in piece.content for piece in pieces if piece.type == "text")
    assert re.sub(r"[`\s]", "", "".join(piece.content for piece in pieces)) == re.sub(r"[`\s]", "", words)


def test_a_crawl_is_exported_like_any_run(project, signed_in):
    run = crawl(project, {"home": [], "cart": [defect(description=MARKUP)]})
    html, md, table = (signed_in.get(f"/runs/{run.pk}/report.{each}").text for each in ("html", "md", "csv"))
    assert "&lt;b&gt;" in html
    assert "data:image/png" in html
    assert "### Screen 2, cart" in md
    assert "2 screens, 0 steps" in table
    assert signed_in.get(f"/runs/{run.pk}/report.json").json()["defects"][0]["description"] == MARKUP
    assert signed_in.get(f"/runs/{run.pk}/report.doc").status_code == 404


def test_the_pdf_shows_the_submitted_codes_defect_beside_the_repair(experiment, signed_in):
    run = check(experiment, iteration(defect(description="<b>Faint</b>")), iteration(number=2, author="fixer"))
    document = pypdfium2.PdfDocument(signed_in.get(f"/runs/{run.pk}/report.pdf").content)
    text = " ".join(page.get_textpage().get_text_range() for page in document)
    assert "<b>Faint</b>" in text
    assert "after repair" in text
