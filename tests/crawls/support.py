"""Runs a crawl with no Django, and keeps all that it records."""

from crawls import launch
from crawls.explore.ports import Consultation, Finding, Remark, ScreenRecord, StepRecord, Withheld
from crawls.spec import CrawlSpec
from tests.support.site import Reply
from visionqa.engine.llm import MemoryLedger, ModelClient

PASSWORD = "s3cret horse&battery"
ACCOUNT = {"username": "tester", "password": PASSWORD}


class Log:
    def __init__(self):
        self.records = []
        self.ending = None
        self.is_cancelled = False

    def record(self, record):
        self.records.append(record)

    def cancelled(self):
        return self.is_cancelled

    def _of(self, kind):
        return [record for record in self.records if isinstance(record, kind)]

    screens = property(lambda self: self._of(ScreenRecord))
    steps = property(lambda self: self._of(StepRecord))
    findings = property(lambda self: self._of(Finding))
    consultations = property(lambda self: self._of(Consultation))
    titles = property(lambda self: sorted(screen.title for screen in self.screens))
    remarks = property(lambda self: [remark.text for remark in self._of(Remark)])
    withheld = property(lambda self: {each.target: each.reason for each in self._of(Withheld)})
    defects = property(lambda self: sorted(finding.defect.description for finding in self.findings))
    stop_reason = property(lambda self: self.ending.stop_reason)

    def outcomes(self, target):
        return [step.outcome for step in self.steps if step.target == target]


def crawl(url, provider=None, **options):
    log = Log()
    log.ending = launch.crawl(
        CrawlSpec(target=url, **{"max_steps": 80, "sweep": False, **options}), log, provider and client(provider)
    )
    return log


def client(provider, budget_usd=1):
    return ModelClient(provider.settings(), MemoryLedger(budget_usd), back_off=(0, 0))


def page(title, body=""):
    return f"<!doctype html><meta charset=utf-8><title>{title}</title><h1>{title}</h1>{body}"


def redirect(to, **headers):
    return Reply("", 302, {"Location": to, **headers})


def requested(site, path):
    return [request for request in site.requests if request.path.startswith(path)]


def writes(site):
    return [f"{request.method} {request.path}" for request in site.requests if request.method != "GET"]


def advice(*actions, confidence=90, **fields):
    usual = {"journal": "Notes", "reasoning": "As scripted.", "defects": []}
    return {**usual, "confidence": confidence, "actions": list(actions), **fields}


def act(action, target=None, **fields):
    return {"action": action, "target": target, "x": None, "y": None, "text": None, "direction": None, **fields}
