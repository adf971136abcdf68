"""What is asked of a check, and all that the command says about it, whether it ran here or on a server."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from visionqa.engine.findings import Status, worst
from visionqa.runs.revision import Revision

CANCELLED = 130


class Options(NamedTuple):
    use_model: bool = True
    fix: bool = True
    only: Sequence[str] = ()  # the names of the variations to check; none for all
    revision: Revision = Revision()


class Pair(BaseModel):
    """The names of two of the run's images."""

    iteration: int
    view: str
    label: str
    viewport: str
    state: str | None
    before: str | None
    after: str


class CheckedVariation(BaseModel):
    name: str
    status: Status
    headline: str
    details: list[str] = Field(description="As the command prints them")
    exit_code: int
    strict_exit_code: int
    verdict: str = Field(description="In words")
    reason: str = Field(description="Why, in one line")
    defects_markdown: str
    notes_markdown: str
    pairs: list[Pair]

    def code(self, strict: bool) -> int:
        return self.strict_exit_code if strict else self.exit_code


class Checked(BaseModel):
    result: dict[str, Any]
    url: str = Field(description="Of the run's page")
    cost: str
    variations: list[CheckedVariation]

    @property
    def name(self) -> str:
        return str(self.result["name"])

    @property
    def is_cancelled(self) -> bool:
        return bool(self.result["state"] == "cancelled")


def exit_code(runs: Sequence[Checked], strict: bool) -> int:
    codes = {variation.code(strict) for run in runs for variation in run.variations}
    return CANCELLED if any(run.is_cancelled for run in runs) else 1 if 1 in codes else max(codes, default=3)


def together(runs: Iterable[Checked]) -> dict[str, Any]:
    """The result of several files."""
    results = [run.result for run in runs]
    return {"status": worst([Status(result["status"]) for result in results] or [Status.ERROR]), "runs": results}
