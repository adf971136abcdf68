"""What an experiment's run says about its own failures, which a share link does not show."""

from experiments.qa.results import Stop, StopReason
from visionqa.runs.models import Run


def messages(run: Run) -> list[str]:
    rows = run.variation_runs.prefetch_related("iterations")
    stops = [Stop.model_validate(row.stop) for row in rows if row.stop]
    stops += [found.stop for row in rows for found in row.saved_iterations() if found.stop]
    return [stop.message for stop in stops if stop.reason in (StopReason.BUDGET, StopReason.ERROR)]
