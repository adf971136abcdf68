"""Gives a new install something to look at: the demo shop, and a real run on it."""

from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from experiments.editing import services
from experiments.models import Experiment
from visionqa.engine import guard
from visionqa.projects import accounts
from visionqa.runs.models import Run


def start() -> None:
    from experiments.demo import demo_experiment, serve_shop

    is_new = not _note().exists() and not Experiment.objects.filter(is_demo=True).exists()
    last_url = _note().read_text() if _note().exists() else _first_url()
    shop = serve_shop(port=urlsplit(last_url).port or 0)
    guard.allow(shop.url)
    if is_new:
        with transaction.atomic():
            experiment = Experiment(project=accounts.first_project(), is_demo=True)
            # With no model, so that starting the server never spends money.
            services.start_run(services.save(experiment, demo_experiment(shop.url)), use_model=False)
    else:
        Experiment.objects.filter(is_demo=True, url=last_url).update(url=shop.url)
    _note().write_text(shop.url)


def note_restored() -> None:
    """A restored install has the demo that its backup had, or none."""
    _note().write_text(_first_url())


def _note() -> Path:
    """It holds the shop's last address, and outlives the experiment, so a demo that was deleted does not come back."""
    return settings.DATA_DIR / "demo-shop.url"


def _first_url() -> str:
    """From the demo's first run, since someone may have pointed the experiment at a site of their own."""
    first = Run.objects.filter(experiment_run__experiment__is_demo=True).order_by("created_at").first()
    return str(first.spec["url"]) if first else ""
