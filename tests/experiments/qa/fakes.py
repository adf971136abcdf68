"""A page, a model and a store that follow a script."""

from PIL import Image

from experiments.qa.loop import check_variation
from experiments.qa.ports import Page
from experiments.spec import VariationSpec
from visionqa.engine import images
from visionqa.engine.findings import Defect
from visionqa.engine.repair import Diagnosis, Repair
from visionqa.engine.trial import Inspection, View

PHONE = "375x812"


def view(viewport=PHONE, height=200, colour="white"):
    width = int(viewport.partition("x")[0])
    return View(
        viewport,
        f"Screen {viewport}",
        viewport,
        images.encode(Image.new("RGB", (width, height), colour)),
        width,
        height,
    )


VIEW = view()


def defect(selector=".buy", type="text-unreadable", **fields):
    return Defect(type=type, selector=selector, description="Measured", viewport=PHONE, view=PHONE, **fields)


def seen(*defects, **fields):
    return Inspection(**{"views": [VIEW], "defects": list(defects), **fields})


def code(css):
    return {"css": css, "js": ""}


def _next(script):
    answer = script.pop(0)
    if isinstance(answer, Exception):
        raise answer
    return answer


class Store:
    def __init__(self, dismissed=(), cancel_at=None):
        self._dismissed, self._cancel_at = dismissed, cancel_at
        self.steps, self.saved = [], []

    def step(self, number, step):
        self.steps.append((number, step))

    def save(self, iteration, views):
        self.saved.append(iteration)

    def cancelled(self):
        return len(self.steps) == self._cancel_at

    def is_dismissed(self, defect):
        return defect.selector in self._dismissed


class Run(Store):
    """Runs the loop. With `replies=None` there is no model. Every scripted answer must be used."""

    notes = ()  # that go with a repair

    def __init__(
        self,
        inspections,
        replies=None,
        *,
        css="a{}",
        repairs=(),
        failed=(),
        dismissed=(),
        cancel_at=None,
        url="",
        **options,
    ):
        self._inspections, self._replies, self._repairs = list(inspections), list(replies or ()), list(repairs)
        super().__init__(dismissed, cancel_at)
        self.prompts, self.treatments, self._failed = [], [], failed
        page = Page([VIEW], "button.buy 'Buy'", self._inspect, self._diagnose)
        variation = VariationSpec(name="B", request="Make it orange", css=css, url=url)
        self.outcome = check_variation(variation, page, None if replies is None else self, self, **options)
        assert (self._inspections, self._replies) == ([], [])

    @property
    def ending(self):
        return self.outcome.status, self.outcome.stop.reason

    def _inspect(self, treatment):
        self.treatments.append(treatment)
        return _next(self._inspections)

    def _diagnose(self, treatment, inspection, defects, mend):
        mended = _next(self._repairs or [None]) if mend else None
        repair = mended and Repair(
            mended, self._inspect(treatment.model_copy(update={"code": mended})), list(self.notes)
        )
        return Diagnosis(defects, repair, list(self._failed) if mend else [])

    def ask(self, prompt, schema):
        self.prompts.append(prompt)
        return schema.model_validate(_next(self._replies))
