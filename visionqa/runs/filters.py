"""Finding the runs of a commit, a branch or a pull request, for the list and the API alike."""

from django.db.models import QuerySet

from visionqa.engine.characters import UNSTORABLE
from visionqa.runs.models import Run

NAMES = ("branch", "pull_request", "commit")


def of_revision(runs: QuerySet[Run], branch: str = "", pull_request: str = "", commit: str = "") -> QuerySet[Run]:
    """The start of a commit's hash will do, and a pull request may be written as #12 or !12."""
    branch, commit, number = branch.strip(), commit.strip(), pull_request.strip().lstrip("#!")
    if UNSTORABLE.search(branch + commit) or (number and not (number.isdecimal() and len(number) < 10)):
        return runs.none()
    wanted = {"branch": branch, "pull_request": number, "commit__istartswith": commit}
    return runs.filter(**{lookup: value for lookup, value in wanted.items() if value})
