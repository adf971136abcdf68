"""GitHub's REST API for a pull request's comments, as its documentation describes it, and a runner for our action."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import yaml

from tests.support.command import PATIENCE_SECONDS
from tests.support.site import Reply

ROOT = Path(__file__).parents[2]
TOKEN = "ghs_test"
BOT, PERSON = {"login": "github-actions[bot]", "type": "Bot"}, {"login": "ada", "type": "User"}
ISSUES = "/repos/acme/shop/issues"


def _json(value, status=200, **headers):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json", **headers})


class GitHub:
    def __init__(self, site):
        self.site, self.comments, self.caller, self.may_write = site, [], BOT, True
        site.pages["/user"] = self._guarded(self._user)
        site.pages[f"{ISSUES}/7/comments"] = self._guarded(self._list_or_create)
        self.env = {
            "GITHUB_API_URL": site.origin,
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_REF": "refs/pull/7/merge",
            "GITHUB_HEAD_REF": "bar",
            "GITHUB_SHA": "abc123",
        }

    def add(self, body, user):
        comment = {"id": 1000 + len(self.comments), "body": body, "user": user}
        self.comments.append(comment)
        self.site.pages[f"{ISSUES}/comments/{comment['id']}"] = self._guarded(lambda asked: self._edit(asked, comment))
        return comment

    def _guarded(self, answer):
        def guarded(request):
            if request.headers.get("authorization") != f"Bearer {TOKEN}":
                return _json({"message": "Bad credentials"}, 401)
            if "user-agent" not in request.headers or (request.method != "GET" and not self.may_write):
                return _json({"message": "Resource not accessible by integration"}, 403)
            if request.body and len(json.loads(request.body)["body"]) > 65_536:
                return _json({"message": "Validation Failed"}, 422)
            return answer(request)

        return guarded

    def _user(self, _request):
        return (
            _json({"message": "Resource not accessible by integration"}, 403) if self.caller is BOT else _json(PERSON)
        )

    def _list_or_create(self, request):
        if request.method == "POST":
            return _json(self.add(json.loads(request.body)["body"], self.caller), 201)
        query = dict(parse_qsl(urlsplit(request.path).query))
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        following = f'<{self.site.origin}{ISSUES}/7/comments?per_page={size}&page={page + 1}>; rel="next"'
        link = {"Link": following} if len(self.comments) > page * size else {}
        return _json(self.comments[(page - 1) * size : page * size], **link)

    def _edit(self, request, comment):
        if request.method == "PATCH":
            comment["body"] = json.loads(request.body)["body"]
        return _json(comment)


def run_action(workspace, env, bin_folder, **inputs):
    """Does the steps that follow the install, as a runner would. Gives the last one, and the job's summary."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    known = {f"inputs.{name}": inputs.get(name, each["default"]) for name, each in action["inputs"].items()}
    known |= {"inputs.github-token": TOKEN, "steps.install.outputs.bin": str(bin_folder)}
    summary, outputs, log = workspace / "step-summary", workspace / "step-output", ""
    summary.write_text("")
    env = env | {"RUNNER_TEMP": str(workspace), "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(outputs)}
    for step in action["runs"]["steps"][2:]:
        if "if" in step and known[(condition := step["if"].split(" == "))[0]] != condition[1].strip("'"):
            continue
        assert "${{" not in step["run"]
        outputs.write_text("")
        own = {name: re.sub(r"\$\{\{ (\S+) }}", lambda at: known[at[1]], value) for name, value in step["env"].items()}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            shell, env=env | own, cwd=workspace, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
        log += done.stdout + done.stderr
        if done.returncode:
            break
        written = (line.partition("=") for line in outputs.read_text().splitlines())
        known.update({f"steps.{step['id']}.outputs.{name}": value for name, _, value in written})
    return done.returncode, log, summary.read_text()
