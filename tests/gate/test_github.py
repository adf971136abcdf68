import re

import pytest
import yaml
from check_jsonschema import main as check_schema
from click.testing import CliRunner

from tests.gate.github import BOT, PERSON, ROOT, TOKEN, GitHub, run_action
from tests.gate.test_server import PAGE
from tests.support.command import PROGRAM
from tests.web.samples import SPEC
from visionqa.cli import comment


@pytest.fixture
def github(site):
    return GitHub(site)


@pytest.fixture
def post(github, tmp_path):
    def post(text, *options, **env):
        (tmp_path / "summary.md").write_text(text)
        env = github.env | {"GITHUB_TOKEN": TOKEN, "GITHUB_EVENT_PATH": None} | env
        return CliRunner().invoke(comment.command, [str(tmp_path / "summary.md"), *options], env=env)

    return post


def test_the_action_fails_the_job_and_keeps_one_comment_true_to_the_last_commit(install, github, site, tmp_path):
    path = tmp_path / "my tests/pale.yaml"
    path.parent.mkdir()
    variation = {"name": "Pale", "request": "Lighten the headline", "css": "h1 { color: #fafafa }"}
    path.write_text(yaml.safe_dump(SPEC | {"url": site.add("/", PAGE), "variations": [variation]}))
    job = tmp_path, install.env | github.env, PROGRAM.parent

    code, log, summary = run_action(*job, paths="my tests\n", args="--no-fix --no-model", project="$(exit 9)")
    assert (code, summary.partition("\n")[0]) == (1, "## VisionQA: 1 failed"), log
    assert [each["body"] for each in github.comments] == [f"<!-- visionqa -->\n{summary}"]
    assert "text-unreadable" in summary

    path.write_text("name: [")
    code, log, summary = run_action(*job, paths="my tests")
    assert (code, summary.partition("\n")[0]) == (2, "## VisionQA: could not check"), log
    assert [each["body"] for each in github.comments] == [f"<!-- visionqa -->\n{summary}"]


@pytest.mark.parametrize(("us", "other"), [(BOT, PERSON), (PERSON, BOT)])
def test_our_comment_is_found_on_a_later_page_and_nobody_elses_is_touched(github, post, us, other):
    github.caller = us
    for _ in range(130):
        github.add("Looks good", PERSON)
    github.add("<!-- visionqa -->\nPasted", other)
    for text, options in (("One", []), ("Other job", ["--name", "shop -->"]), ("Two", [])):
        assert post(text, *options).exit_code == 0
    assert [each["body"].partition(" -->\n")[2] for each in github.comments[130:]] == ["Pasted", "Two", "Other job"]


def test_a_token_that_may_not_write_is_told_which_permission_it_lacks(github, post):
    github.may_write = False
    done = post("One")
    assert done.exit_code == 3
    assert "pull-requests: write" in done.output


def test_a_push_has_no_pull_request_to_comment_on(github, post):
    assert post("One", GITHUB_REF="refs/heads/main").exit_code == 0
    assert not github.site.requests


def test_the_action_and_the_examples_follow_their_schemas(tmp_path):
    files = {"github-actions": ROOT / "action.yml"}
    for first_line, schema in ((r"\.github/workflows/", "github-workflows"), (r"\.gitlab-ci", "gitlab-ci")):
        files[schema] = tmp_path / f"{schema}.yml"
        files[schema].write_text(
            re.search(rf"```yaml\n(# {first_line}.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1]
        )
    for schema, path in files.items():
        done = CliRunner().invoke(check_schema, ["--builtin-schema", f"vendor.{schema}", str(path)])
        assert done.exit_code == 0, done.output
