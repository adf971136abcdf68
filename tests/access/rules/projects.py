from django.contrib.auth.models import User

from tests.access.rules import account, admin, current, public, row
from visionqa.projects import accounts, team
from visionqa.projects.models import ModelSetup, Role

OWNER = Role.OWNER


def rules(world):
    project, page, api = world.project, f"/projects/{world.project.pk}", "/api/v1/project"
    person = User.objects.create_user("colleague")
    member = project.memberships.create(user=person, role=Role.EDITOR)
    invitation, token = team.invite(project, world.text, Role.VIEWER)
    accounts.create_api_key(project, world.text)
    key = project.api_keys.latest("pk")
    ModelSetup.objects.create(project=project, base_url=world.site.add("/v1", ""), model=world.text)
    grant = {"name": "More", "role": "owner"}
    return [
        row(f"/projects/{world.project.pk}/logo/", Role.OWNER, "POST"),
        public("/healthz"),
        public("/sign-in/"),
        public("/sign-in/unknown/"),
        public("/reset/"),
        public(accounts.reset_path(person)),
        public(f"/join/{token}/"),
        account("/sign-out/", "POST"),
        account("/account/"),
        admin("/people/"),
        admin(f"/people/{person.pk}/reset/", "POST"),
        current("/projects/new/", OWNER),
        row(f"{page}/", OWNER),
        row(f"{page}/switch/", method="POST"),
        row(f"{page}/leave/"),
        row(f"{page}/leave/", method="POST"),
        row(f"{page}/members/"),
        row(f"{page}/members/", OWNER, "POST", {"name": "More", "role": 3}),
        row(f"{page}/members/{member.pk}/role/", OWNER, "POST", {"role": 3}),
        row(f"{page}/members/{member.pk}/remove/", OWNER),
        row(f"{page}/members/{member.pk}/remove/", OWNER, "POST"),
        row(f"{page}/invitations/{invitation.pk}/revoke/", OWNER, "POST"),
        row(f"{page}/keys/", OWNER),
        row(f"{page}/keys/{key.pk}/revoke/", OWNER, "POST"),
        row(f"{page}/model/", OWNER),
        row(f"{page}/model/test/", OWNER, "POST"),
        row(f"{page}/model/remove/", OWNER, "POST"),
        public("/api/v1/"),
        public("/api/v1/docs"),
        public("/api/v1/openapi.json"),
        current(api),
        current(api, OWNER, "PATCH", {"name": "Other"}),
        current(f"{api}/members"),
        row(f"{api}/members/{member.pk}", OWNER, "PUT", {"role": "owner"}),
        row(f"{api}/members/{member.pk}", OWNER, "DELETE"),
        current(f"{api}/invitations", OWNER),
        current(f"{api}/invitations", OWNER, "POST", grant),
        row(f"{api}/invitations/{invitation.pk}", OWNER, "DELETE"),
        current(f"{api}/keys", OWNER),
        current(f"{api}/keys", OWNER, "POST", grant),
        row(f"{api}/keys/{key.pk}", OWNER, "DELETE"),
        current(f"{api}/model", OWNER),
        current(f"{api}/model", OWNER, "PUT", {"base_url": world.site.add("/v2", ""), "model": "m"}),
        current(f"{api}/model", OWNER, "DELETE"),
        current(f"{api}/model/test", OWNER, "POST"),
    ]
