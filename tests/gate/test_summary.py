import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from experiments.editing import services
from experiments.gate import comment, reporting, screenshots
from experiments.gate.checked import Checked, CheckedVariation, Pair, exit_code
from experiments.models import Experiment
from experiments.spec import parse_values
from tests.web.samples import SPEC, finish_with_repair

PARSER = MarkdownIt("commonmark").enable("table")
CODES = {"PASS": (0, 0), "NEEDS_REVIEW": (0, 1), "ERROR": (3, 3), "MAJOR_DEFECT": (1, 1)}


def checked(status, words="words", notes=""):
    pair = Pair(iteration=1, view=words, label="", viewport="", state=None, before="old", after="new")
    variation = CheckedVariation(
        **dict.fromkeys(["name", "headline", "verdict", "reason"], words),
        **dict(zip(["exit_code", "strict_exit_code"], CODES[status], strict=True)),
        status=status,
        details=[],
        defects_markdown="",
        notes_markdown=notes,
        pairs=[pair],
    )
    result = {"name": words, "state": "finished", "variations": [{"best_iteration": 1, "iterations": [{"number": 1}]}]}
    return Checked(result=result, url="https://qa.example/runs/1/", cost="", variations=[variation])


@pytest.mark.parametrize(
    ("statuses", "codes", "tally"),
    [
        (["PASS", "NEEDS_REVIEW", "PASS"], (0, 1), "1 to review, 2 passed"),
        (["PASS", "ERROR"], (3, 3), "1 could not be checked, 1 passed"),
        (["ERROR", "MAJOR_DEFECT"], (1, 1), "1 failed, 1 could not be checked"),
    ],
)
def test_the_worst_of_all_runs_sets_the_exit_code_and_leads_the_summary(statuses, codes, tally):
    runs = list(map(checked, statuses))
    assert (exit_code(runs, strict=False), exit_code(runs, strict=True)) == codes
    assert comment.render(runs, strict=False).startswith(f"## VisionQA: {tally}\n")


def test_code_that_passed_only_after_a_repair_is_counted_as_failed(project):
    run = services.start_run(services.save(Experiment(project=project), parse_values(SPEC)))
    text = comment.render([reporting.checked(finish_with_repair(run), "/runs/1/")], strict=False)
    assert text.startswith("## VisionQA: 1 failed\n")
    assert "**text-unreadable**" in text
    assert "a { color: blue }" in text


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"|`<>*[]\n\\ a#", "@all", "<b>", "](x)"]), min_size=1, max_size=8).map("".join))
def test_names_stay_text_in_their_own_cells(words):
    tokens = PARSER.parse(comment.render([checked("PASS", f"a{words}", ""), checked("PASS", "last")], strict=False))
    inline = [token for token in tokens if token.type == "inline"]
    assert inline[-5].content.endswith(comment.text(f"a{words}", in_table=True).replace("\\|", "|"))
    parts = [child for token in inline for child in token.children]
    assert {part.type for part in parts} <= {"text", "code_inline", "link_open", "link_close"}
    assert {part.attrs["href"] for part in parts if part.type == "link_open"} == {"https://qa.example/runs/1/"}
    assert not any("@" in part.content for part in parts if part.type == "text")


def test_a_long_summary_fits_a_comment_and_keeps_its_failure():
    runs = [checked("NEEDS_REVIEW", notes="```\n" + "é" * 5000 + "\n```")] * 40 + [checked("MAJOR_DEFECT", "Broken")]
    text = comment.render(runs, strict=False)
    assert len(text.encode()) < 65_000
    assert (text.count("\n| ["), text.count("```") % 2) == (41, 0)
    assert "### Broken" in text
    assert text.endswith(f"{comment.CUT}\n")


def test_pictures_stay_in_their_folder_and_never_share_a_path(tmp_path):
    runs = [checked("PASS", name) for name in ("../up", "UP", "..", "茶" * 200)]
    screenshots.save(runs, tmp_path, lambda _, name: name.encode())
    pairs = [run.result["variations"][0]["screenshots"][0] for run in runs]
    written = {str(path): path.read_text() for path in tmp_path.glob("*/*/*.png")}
    assert written == {pair[side]: name for pair in pairs for side, name in (("before", "old"), ("after", "new"))}
    assert len(written) == 8
