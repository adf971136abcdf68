"""A project with one of everything, in which every text is markup."""

import pkgutil
from dataclasses import dataclass
from importlib import import_module
from unittest.mock import patch

from django.contrib.auth.models import User

from experiments.editing import services
from experiments.models import Experiment
from experiments.spec import parse_values
from tests.access import rules
from tests.support.site import LocalSite
from tests.web.samples import CONFIRMED, PAGE, SPEC, finish_with_repair
from visionqa.engine.images import encode, swatch
from visionqa.projects import accounts
from visionqa.projects.models import Project
from visionqa.runs.models import ModelCall, Run

SECRET_WORD = "Zanzibar"
MARKUP = f"{SECRET_WORD} \"'><xss-probe>"
SCREENSHOT = encode(swatch("red").resize((375, 812)))  # of the size that the run states, as a real one is


@dataclass
class World:
    owner: User
    project: Project
    experiment: Experiment
    run: Run  # finished: a defect, and then its repair
    call: ModelCall
    site: LocalSite  # for any address that the server may be made to open
    text: str = MARKUP  # for every name and text of a row that a rule makes

    def rules(self):
        modules = [import_module(f"{rules.__name__}.{each.name}") for each in pkgutil.iter_modules(rules.__path__)]
        return [rule for module in modules for rule in module.rules(self)]


def build(site):
    owner = User.objects.create_user("owner")
    project = accounts.create_project(MARKUP, owner)
    variation = CONFIRMED | {"name": MARKUP, "request": MARKUP}
    spec = parse_values(SPEC | {"name": MARKUP, "url": site.add("/", PAGE), "variations": [variation]})
    experiment = services.save(Experiment(project=project), spec)
    run = services.start_run(experiment)
    texts = dict.fromkeys(["subject", "model", "instructions", "prompt", "reply"], MARKUP)
    usage = {"input_tokens": 2400, "output_tokens": 180, "cost_usd": 0.007}
    call = run.calls.create(job=run.jobs.get(), step=1, purpose="judge", **usage, **texts)
    with patch("tests.web.samples.PNG", SCREENSHOT):
        return World(owner, project, experiment, finish_with_repair(run, MARKUP), call, site)
