"""Keeps one comment on a GitHub pull request up to date."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import click
import httpx2

from visionqa.cli import running
from visionqa.cli.startup import BadInput, CouldNotCheck
from visionqa.runs import revision

PERMISSION = "The job needs `permissions: pull-requests: write`, which a pull request from a fork does not get."


@click.command("comment")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", default="", help="Tells this comment from those of other jobs.")
def command(file: Path, name: str) -> None:
    """Post FILE, from `check --markdown`, on this GitHub job's pull request, in place of the last one.

    It takes the token in GITHUB_TOKEN, and does nothing in a job that has no pull request.
    """
    if not (number := revision.from_environment(os.environ).pull_request):
        return running.tell("This job is not for a pull request, so there is nothing to comment on.")
    token, repository = (os.environ.get(each, "").strip() for each in ("GITHUB_TOKEN", "GITHUB_REPOSITORY"))
    if not (token and repository):
        raise BadInput("Set GITHUB_TOKEN, and GITHUB_REPOSITORY as owner/name.")
    marker = f"<!-- visionqa{f' {hashlib.sha256(name.encode()).hexdigest()[:12]}' * bool(name)} -->"
    comment = {"body": f"{marker}\n{file.read_text('utf-8-sig', errors='replace')}"}
    issues = f"/repos/{repository}/issues"
    with _client(token) as github:
        try:
            earlier = next(_own(github, f"{issues}/{number}/comments", marker), None)
            reply = github.patch(f"{issues}/comments/{earlier}", json=comment) if earlier else None
            if reply is None or reply.status_code == 404:  # someone has just deleted it
                reply = github.post(f"{issues}/{number}/comments", json=comment)
            _accepted(reply)
        except (httpx2.RequestError, ValueError) as error:
            raise CouldNotCheck(f"GitHub did not answer: {error}") from None
    return running.tell(f"{'Updated the comment' if earlier else 'Commented'} on pull request {number}.")


def _client(token: str) -> httpx2.Client:
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept": "application/vnd.github+json",
        "X-GitHub-Api-Version": "2022-11-28",
        "User-Agent": "VisionQA",
    }
    address = os.environ.get("GITHUB_API_URL") or "https://api.github.com"
    return httpx2.Client(base_url=address, headers=headers, timeout=30, follow_redirects=True)


def _own(github: httpx2.Client, comments: str, marker: str) -> Iterator[int]:
    """Anyone can paste the marker, and a token that may write can edit anyone's comment."""
    for page in count(1):
        reply = _accepted(github.get(comments, params={"per_page": 100, "page": page}))
        for comment in reply.json():
            if (comment.get("body") or "").startswith(marker) and _is_us(github, comment.get("user") or {}):
                yield comment["id"]
        if "next" not in reply.links:
            return


def _is_us(github: httpx2.Client, author: dict[str, Any]) -> bool:
    """A job's token and an app's write as a bot, and may not ask who they are."""
    us = github.get("/user")
    if us.is_success:
        return bool(us.json()["login"] == author.get("login"))
    return author.get("type") == "Bot" or author.get("login", "").endswith("[bot]")


def _accepted(reply: httpx2.Response) -> httpx2.Response:
    if reply.is_success:
        return reply
    cause = reply.reason_phrase
    with suppress(ValueError, LookupError, TypeError):
        cause = running.printable(reply.json()["message"]).rstrip(".")
    is_forbidden = reply.status_code in (403, 404) and "rate limit" not in cause
    raise CouldNotCheck(f"GitHub answered {reply.status_code}: {cause}." + f" {PERMISSION}" * is_forbidden)
