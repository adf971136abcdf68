import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visionqa.runs.revision import VARIABLES, from_environment

GITHUB = {"GITHUB_SHA": "abc", "GITHUB_HEAD_REF": ""}
GITLAB = {"CI_COMMIT_SHA": "abc", "CI_DEFAULT_BRANCH": "trunk"}
MERGE_REQUEST = GITLAB | {"CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "bar"}


@pytest.mark.parametrize(
    ("variables", "branch", "draft"),
    [
        (GITHUB | {"GITHUB_REF": "refs/heads/main", "GITHUB_REF_NAME": "main"}, "main", ""),
        (GITHUB | {"GITHUB_REF": "refs/heads/fix/12"}, "fix/12", "branch fix/12"),
        (GITHUB | {"GITHUB_REF": "refs/tags/v1"}, "v1", "branch v1"),
        (GITHUB | {"GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": "main"}, "main", "pull request 7"),
        (GITLAB | {"CI_COMMIT_BRANCH": "trunk"}, "trunk", ""),
        (GITLAB | {"CI_COMMIT_BRANCH": "main"}, "main", "branch main"),
        (MERGE_REQUEST | {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": ""}, "bar", "pull request 7"),
        (MERGE_REQUEST | {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "abc", "CI_COMMIT_SHA": "m"}, "bar", "pull request 7"),
        ({"CIRCLE_SHA1": "abc", "CIRCLE_PULL_REQUEST": "https://git.example/a/b/pull/7"}, "", "pull request 7"),
        ({"BUILDKITE_COMMIT": "abc", "BUILDKITE_BRANCH": "master", "BUILDKITE_PULL_REQUEST": "false"}, "master", ""),
        ({"GIT_COMMIT": "abc", "GIT_BRANCH": "origin/main"}, "main", ""),
        (GITHUB | {"GITHUB_REF": "refs/heads/live", "VISIONQA_DEFAULT_BRANCH": " live\n"}, "live", ""),
        ({"VISIONQA_COMMIT": "abc"}, "", ""),
    ],
)
def test_each_ci_system_names_its_revision(variables, branch, draft):
    found = from_environment(variables)
    assert (found.commit, found.branch, found.draft) == ("abc", branch, draft)


def test_githubs_event_knows_the_default_branch_and_the_pull_requests_own_commit(tmp_path):
    path = tmp_path / "event.json"
    on_trunk = GITHUB | {"GITHUB_REF": "refs/heads/trunk", "GITHUB_EVENT_PATH": str(path)}
    path.write_text(json.dumps({"repository": {"default_branch": "trunk"}}))
    assert from_environment(on_trunk).draft == ""
    # As for pull_request_target, whose GITHUB_REF is the default branch.
    pull_request = {"number": 7, "head": {"sha": "def", "ref": "bar"}}
    path.write_text(json.dumps({"repository": {"default_branch": "trunk"}, "pull_request": pull_request}))
    found = from_environment(on_trunk)
    assert (found.commit, found.branch, found.draft) == ("def", "bar", "pull request 7")


@given(st.dictionaries(st.sampled_from(" ".join(VARIABLES.values()).split()), st.text(st.characters(), max_size=300)))
def test_any_variables_give_what_can_be_stored(variables):
    assert len(from_environment(variables).draft.encode().decode()) <= 300
