from experiments.sharing import sign_off
from tests.access.rules import current, public, row
from visionqa.projects.models import Role
from visionqa.reports import shares, webhooks
from visionqa.runs.kinds import SignOff


def rules(world):
    share = shares.create(world.run, world.owner, label=world.text)
    for_sign_off = shares.create(world.run, world.owner, can_sign_off=True)
    sign_off.record(for_sign_off.pk, SignOff(0, world.text, False, world.text))
    address = world.site.add("/hook", "ok")
    webhook, _ = webhooks.create(world.project, address, "", world.text)
    delivery = webhook.deliveries.create(run=world.run, answer=world.text)
    page, api, link = f"/runs/{world.run.pk}", f"/api/v1/runs/{world.run.pk}", share.get_absolute_url()
    hooks, hook = f"/projects/{world.project.pk}/webhooks/", f"/webhooks/{webhook.pk}"
    return [
        public(link),
        public(for_sign_off.get_absolute_url()),
        public(for_sign_off.get_absolute_url(), "POST", {"part": 0, "name": "Guest", "decision": "approve"}),
        public(f"{link}images/{world.run.images.first().name}"),
        public(f"{link}report.md"),
        row(f"{page}/share/"),
        row(f"{page}/share/", Role.EDITOR, "POST"),
        row(f"{page}/report.csv"),
        row(f"/shares/{share.pk}/revoke/", Role.EDITOR, "POST"),
        row(f"{api}/exports/csv"),
        row(f"{api}/shares", Role.EDITOR),
        row(f"{api}/shares", Role.EDITOR, "POST", {}),
        row(f"/api/v1/shares/{share.pk}", Role.EDITOR, "DELETE"),
        row(hooks, Role.OWNER),
        row(hooks, Role.OWNER, "POST"),
        row(f"{hook}/test/", Role.OWNER, "POST"),
        row(f"/deliveries/{delivery.pk}/resend/", Role.OWNER, "POST"),
        row(f"/api/v1/deliveries/{delivery.pk}/resend", Role.OWNER, "POST"),
        row(f"{hook}/remove/", Role.OWNER, "POST"),
        current("/api/v1/webhooks", Role.OWNER),
        current("/api/v1/webhooks", Role.OWNER, "POST", {"url": address}),
        row(f"/api/v1{hook}/deliveries", Role.OWNER),
        row(f"/api/v1{hook}/test", Role.OWNER, "POST"),
        row(f"/api/v1{hook}", Role.OWNER, "DELETE"),
    ]
