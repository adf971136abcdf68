"""The loop's page, in the real browser."""

from collections.abc import Callable, Mapping

from experiments.qa import prompts
from experiments.qa.hiding import Hider
from experiments.qa.ports import Page
from visionqa.engine.inspection import Control, inspect_variation
from visionqa.engine.repair import repair_by_measurement
from visionqa.engine.trial import Inspection, Site, Treatment


def browser_page(
    site: Site, control: Control, cancelled: Callable[[], bool] | None = None, secrets: Mapping[str, str] = {}
) -> Page:
    hider = Hider(secrets)

    def inspect(treatment: Treatment) -> Inspection:
        with hider.in_errors():
            return hider.within(inspect_variation(site, control, treatment, cancelled))

    return Page(
        views=hider.within(control.views),
        outline=hider.text(control.outline),
        inspect=inspect,
        repair=repair_by_measurement,
        setting=prompts.setting(site),
    )
