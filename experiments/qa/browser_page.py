"""The loop's page, in the real browser."""

from collections.abc import Callable, Mapping

from experiments.qa import prompts
from experiments.qa.hiding import Hider
from experiments.qa.ports import Page
from visionqa.engine.findings import Defect
from visionqa.engine.inspection import Control, inspect_variation
from visionqa.engine.repair import Diagnosis, diagnose
from visionqa.engine.trial import Inspection, Site, Treatment


def browser_page(
    site: Site, control: Control, cancelled: Callable[[], bool] | None = None, secrets: Mapping[str, str] = {}
) -> Page:
    hider = Hider(secrets)

    def inspect(treatment: Treatment) -> Inspection:
        with hider.in_errors():
            return hider.within(inspect_variation(site, control, treatment, cancelled))

    def explain(treatment: Treatment, found: Inspection, defects: list[Defect], mend: bool) -> Diagnosis:
        with hider.in_errors():
            return hider.within(diagnose(site, control, treatment, found, defects, cancelled, mend=mend))

    return Page(
        views=hider.within(control.views),
        outline=hider.text(control.outline),
        inspect=inspect,
        diagnose=explain,
        setting=prompts.setting(site),
    )
