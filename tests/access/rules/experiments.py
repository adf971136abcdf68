from experiments.editing import previews, services
from experiments.reviewing import reviews
from tests.access.rules import current, row
from tests.web.samples import SPEC
from visionqa.projects.models import Role

EDITOR = Role.EDITOR


def rules(world):
    variation_run = world.run.variation_runs.get()
    for action in ("comment", "approve"):
        reviews.record(variation_run, reviews.Reviewer(world.text), action, world.text)
    preview = previews.start(world.experiment, services.spec_of(world.experiment))
    page, api = f"/experiments/{world.experiment.pk}", f"/api/v1/experiments/{world.experiment.pk}"
    viewer = f"/experiments/runs/{world.run.pk}/0"
    comment = {"action": "comment", "text": "Fine"}
    return [
        current("/"),
        current("/all/"),
        current("/experiments/"),
        current("/experiments/new/", EDITOR),
        current("/experiments/new/preview/", EDITOR, "POST"),
        current("/experiments/import/", EDITOR),
        row(f"/experiments/previews/{preview.id}/", EDITOR),
        row(f"{page}/"),
        row(f"{page}/export/"),
        row(f"{page}/edit/", EDITOR),
        *(row(f"{page}/{action}/", EDITOR, "POST") for action in ("preview", "run", "duplicate", "archive", "watch")),
        row(f"{page}/delete/", EDITOR),
        row(f"{page}/delete/", EDITOR, "POST"),
        row(api, EDITOR, "DELETE"),
        row(f"{viewer}/"),
        row(f"{viewer}/?iteration=1"),
        row(f"{viewer}/code.css"),
        row(f"{viewer}/decide/", EDITOR, "POST", comment),
        row(f"{viewer}/confirm/", EDITOR, "POST"),
        row(f"/api/v1{viewer}/confirm", EDITOR, "POST", {"removed": []}),
        current("/api/v1/experiments"),
        current("/api/v1/experiments", EDITOR, "POST", SPEC),
        current("/api/v1/experiments/undecided"),
        current("/api/v1/experiments/checks", EDITOR, "POST", {"experiment": SPEC}),
        row(f"/api/v1/experiments/checks/{world.run.pk}"),
        current("/api/v1/experiments/previews", EDITOR, "POST", SPEC),
        row(f"/api/v1/experiments/previews/{preview.id}", EDITOR),
        row(api),
        row(api, EDITOR, "PUT", SPEC),
        row(f"{api}/watch", EDITOR, "PUT", {"every": "6h"}),
        row(f"{api}/file"),
        row(f"{api}/runs"),
        *(row(f"{api}/{action}", EDITOR, "POST") for action in ("runs", "duplicate", "archive")),
        row(f"/api/v1{viewer}"),
        row(f"/api/v1{viewer}/code.css"),
        row(f"/api/v1{viewer}/reviews"),
        row(f"/api/v1{viewer}/reviews", EDITOR, "POST", comment),
    ]
