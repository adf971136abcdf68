"""The commit that a run was made for, as CI systems name it in their variables. Plain Python, for the command line."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from visionqa.engine.characters import UNSTORABLE

LONGEST = 255
USUAL_DEFAULTS = ("main", "master")

# Ours come first. Then GitHub, GitLab, Bitbucket, CircleCI, Buildkite, Azure and Jenkins, each with a pull request's
# own commit and branch before those of the merge that is being built.
VARIABLES = {
    "commit": """VISIONQA_COMMIT event.commit GITHUB_SHA CI_MERGE_REQUEST_SOURCE_BRANCH_SHA CI_COMMIT_SHA
        BITBUCKET_COMMIT CIRCLE_SHA1 BUILDKITE_COMMIT BUILD_SOURCEVERSION GIT_COMMIT""",
    "branch": """VISIONQA_BRANCH event.branch GITHUB_HEAD_REF GITHUB_REF GITHUB_REF_NAME
        CI_MERGE_REQUEST_SOURCE_BRANCH_NAME CI_COMMIT_BRANCH CI_COMMIT_REF_NAME BITBUCKET_BRANCH BITBUCKET_TAG
        CIRCLE_BRANCH CIRCLE_TAG BUILDKITE_BRANCH SYSTEM_PULLREQUEST_SOURCEBRANCH BUILD_SOURCEBRANCH
        CHANGE_BRANCH BRANCH_NAME GIT_BRANCH""",
    "pull_request": """VISIONQA_PULL_REQUEST event.pull_request GITHUB_REF CI_MERGE_REQUEST_IID BITBUCKET_PR_ID
        CIRCLE_PULL_REQUEST BUILDKITE_PULL_REQUEST SYSTEM_PULLREQUEST_PULLREQUESTNUMBER
        SYSTEM_PULLREQUEST_PULLREQUESTID CHANGE_ID""",
    "default": "VISIONQA_DEFAULT_BRANCH event.default CI_DEFAULT_BRANCH BUILDKITE_PIPELINE_DEFAULT_BRANCH",
}
_NUMBER = re.compile(r"(?:[#!]?|refs/pull/|https?://\S+/)([1-9][0-9]{0,8})(?:/merge|/head)?")
_PREFIX = re.compile(r"^(refs/(heads|tags)/|(refs/remotes/)?origin/)")

Word = Annotated[str, Field(max_length=LONGEST, pattern=r"^[^\x00]*$")]


class Revision(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    commit: Word = ""
    branch: Word = Field("", description="Or the tag")
    pull_request: int | None = Field(None, gt=0, lt=2**31)
    default_branch: Word = Field("", description="If it is left out, `main` and `master` count as the default")

    @property
    def draft(self) -> str:
        """Names work that is not merged yet. Empty for the default branch, and where no branch is known."""
        if self.pull_request:  # even from a branch called main, which is a fork's
            return f"pull request {self.pull_request}"
        defaults = [self.default_branch] if self.default_branch else USUAL_DEFAULTS
        return "" if self.branch in ("", *defaults) else f"branch {self.branch}"


def from_environment(environment: Mapping[str, str]) -> Revision:
    known = {**environment, **_github_event(environment.get("GITHUB_EVENT_PATH", ""))}
    given = {
        part: [UNSTORABLE.sub("?", value)[:LONGEST] for name in names.split() if (value := known.get(name, "").strip())]
        for part, names in VARIABLES.items()
    }
    numbers = (int(found[1]) for value in given["pull_request"] if (found := _NUMBER.fullmatch(value)))
    commit, branch, default = (next(iter(given[part]), "") for part in ("commit", "branch", "default"))
    return Revision(
        commit=commit,
        branch=_PREFIX.sub("", branch),
        pull_request=next(numbers, None),
        default_branch=_PREFIX.sub("", default),
    )


def _github_event(path: str) -> dict[str, str]:
    """GitHub has no variable for the default branch, nor for the last commit of a pull request."""
    event: Any = None
    with suppress(OSError, ValueError):
        event = json.loads(Path(path).read_bytes())

    def at(*keys: str) -> str:
        value = event
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return str(value or "")

    commented_on = at("issue", "pull_request") and at("issue", "number")
    return {
        "event.commit": at("pull_request", "head", "sha"),
        "event.branch": at("pull_request", "head", "ref"),
        "event.pull_request": at("pull_request", "number") or commented_on,
        "event.default": at("repository", "default_branch"),
    }
