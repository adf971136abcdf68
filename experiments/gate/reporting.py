"""A closed run, as the command reports it."""

from collections.abc import Iterator

from experiments.gate.checked import Checked, CheckedVariation, Pair
from experiments.models import VariationRun
from experiments.qa.results import exit_code
from experiments.reviewing import readiness
from experiments.running import shots
from experiments.sharing import summary
from visionqa.reports import digest, markdown
from visionqa.runs import kinds
from visionqa.runs.models import Run
from visionqa.runs.templatetags.runs import dollars


def checked(run: Run, url: str) -> Checked:
    variations = list(map(_variation, VariationRun.objects.of_run(run), digest.sections(run)))
    return Checked(result=kinds.result(run), url=url, cost=dollars(run.cost_usd), variations=variations)


def _variation(row: VariationRun, section: digest.Section) -> CheckedVariation:
    outcome = row.outcome()
    return CheckedVariation(
        name=row.name,
        status=outcome.status,
        headline=summary.headline(outcome),
        details=list(summary.details(outcome)),
        exit_code=exit_code([outcome]),
        strict_exit_code=exit_code([outcome], strict=True),
        verdict=section.verdict,
        reason=readiness.advise(row, outcome.iterations).reason,
        defects_markdown=markdown.defects(section),
        # Whoever reads a pull request need not be a member, so people's comments are left out.
        notes_markdown="\n\n".join([*markdown.notes(section, is_shared=True), *markdown.listings(section)]),
        pairs=list(_pairs(row)),
    )


def _pairs(row: VariationRun) -> Iterator[Pair]:
    for iteration in row.iterations.all():
        for before, shot in shots.paired(row, iteration.views):
            yield Pair(
                iteration=iteration.number,
                view=shot["id"],
                label=shot["label"],
                viewport=shot["viewport"],
                state=shot.get("state"),
                before=before["image"] if before else None,
                after=shot["image"],
            )
