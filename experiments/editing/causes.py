"""What the latest run blamed in each variation's code, for the editor to mark."""

from experiments.models import Experiment, VariationRun
from visionqa.engine.findings import Culprit, Defect


def latest_causes(experiment: Experiment) -> dict[int, dict[Culprit, Defect]]:
    """By variation, and only where the code that was checked is still its code."""
    return {
        row.variation_id: found.causes
        for row in VariationRun.objects.latest_of(Experiment.objects.filter(pk=experiment.pk))
        for found in row.saved_iterations()
        if (found.code.css, found.code.js) == (row.variation.css, row.variation.js)
    }
