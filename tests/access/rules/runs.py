from tests.access.rules import current, row
from visionqa.projects.models import Role


def rules(world):
    page, api = f"/runs/{world.run.pk}", f"/api/v1/runs/{world.run.pk}"
    return [
        current("/runs/"),
        current("/status/"),
        current("/api/v1/status"),
        row(f"{page}/"),
        row(f"{page}/live/"),
        row(f"{page}/images/{world.run.images.first().name}"),
        row(f"{page}/calls/{world.call.pk}/"),
        row(f"{page}/cancel/", Role.EDITOR, "POST"),
        row(f"{page}/delete/", Role.EDITOR),
        row(f"{page}/delete/", Role.EDITOR, "POST"),
        row(api, Role.EDITOR, "DELETE"),
        row(f"/ws{page}/", method="SOCKET"),
        current("/api/v1/runs"),
        row(api),
        row(f"{api}/events"),
        row(f"{api}/images/{world.run.images.first().name}"),
        row(f"{api}/calls"),
        row(f"{api}/calls/{world.call.pk}"),
        row(f"{api}/cancel", Role.EDITOR, "POST"),
    ]
