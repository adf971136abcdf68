"""Every release must open the data of those before it. If this fails, write a migration; do not make the data anew."""

import hashlib
import re

import pytest

from tests.data.support import RELEASES, Release, Visitor
from visionqa.data import restore
from visionqa.runs.kinds import kind_of
from visionqa.runs.models import Job


def only_as_in(earlier, now):
    """A later release may add fields to an answer."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return {key: only_as_in(value, now.get(key)) for key, value in earlier.items()}
    if isinstance(earlier, list) and isinstance(now, list) and len(earlier) == len(now):
        return list(map(only_as_in, earlier, now))
    return now


@pytest.mark.parametrize("form", ["backup", "folder"])
@pytest.mark.parametrize("name", sorted(path.name for path in RELEASES.iterdir()))
def test_the_data_of_a_release_opens_whole(install, tmp_path, name, form):
    release = Release(name)
    facts = release.facts
    if form == "folder":
        release.unpack(tmp_path / "data")
    else:
        install.env["VISIONQA_ENCRYPTION_KEY"] = facts["encryption_key"]
        done = install.run("restore", release.backup)
        assert (done.returncode, done.stderr, "stored credentials work" in done.stdout) == (0, "", True)
    url = install.serve("--no-demo").url

    member = Visitor(url, facts["api_key"])
    for route, answer in facts["answers"].items():
        assert only_as_in(answer, member.api(route)) == answer, route
    assert [each["url"] for each in member.api(f"/runs/{facts['runs']['shared']}/shares")["items"]] == [
        url + facts["share"]  # from its sealed token
    ]

    member.submit("/sign-in/", **facts["account"])
    pages = {path: member.get(path).decode() for path in facts["pages"]}
    assert [path for path, page in pages.items() if 'name="password"' in page] == []
    shared = Visitor(url).get(facts["share"]).decode()
    assert "Warmer, please" in shared
    pictures = re.findall(r'"(/[^"]+/images/([0-9a-f]{64})\.\w+)"', "".join([shared, *pages.values()]))
    by_hash = {digest: path for path, digest in pictures}
    assert len(by_hash) > 10
    for digest, path in by_hash.items():
        assert hashlib.sha256(member.get(path)).hexdigest() == digest


@pytest.mark.parametrize("form", ["backup", "folder"])
def test_the_jobs_that_a_release_stored_are_found_by_their_names(facts, release, form):
    if form == "backup":
        restore.load(release.backup, replace=True)
    jobs = Job.objects.select_related("run")
    assert {kind_of(job.run).jobs[job.task].__name__ for job in jobs} == {"capture", "check", "explore"}
