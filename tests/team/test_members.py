import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from tests.history.support import check, defect, iteration
from tests.web.conftest import experiment  # noqa: F401
from visionqa.defects.models import TrackedDefect
from visionqa.projects import access, accounts, team
from visionqa.projects.models import Invitation, Role
from visionqa.reports import shares

PASSWORD = "green teapot 42"
SIGN_UP = {"username": "ana", "password1": PASSWORD, "password2": PASSWORD}


def secret_in(response):
    return re.search(r'<pre id="secret">(.*?)</pre>', response.text)[1]


@pytest.fixture
def link(signed_in, project):
    return secret_in(signed_in.post(f"/projects/{project.pk}/members/", {"name": "Ana", "role": Role.VIEWER}))


def test_an_invitation_lets_one_person_in(link, project):
    guest = Client()
    assert "Join Shop" in guest.get(link).text
    assert "too common" in guest.post(link, SIGN_UP | {"password1": "password", "password2": "password"}).text
    assert "You have joined Shop" in guest.post(link, SIGN_UP, follow=True).text
    assert project.memberships.get(user__username="ana").role == Role.VIEWER
    assert Client().post(link, SIGN_UP | {"username": "ben"}).status_code == 404


def test_an_invitation_expires(link):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().post(link, SIGN_UP).status_code == 404


def test_an_owner_who_tries_an_invitation_does_not_spend_it(link, signed_in, project):
    assert "still unused" in signed_in.get(link).text
    signed_in.post(link)
    assert project.memberships.get().role == Role.OWNER
    assert "You have joined Shop" in Client().post(link, SIGN_UP, follow=True).text


@pytest.mark.parametrize("revokes", [True, False])
def test_removing_a_member_first_names_what_they_hold(signed_in, project, owner, experiment, revokes):  # noqa: F811
    member = project.memberships.create(user=User.objects.create_user("ben"), role=Role.EDITOR)
    run = check(experiment, iteration(defect()))
    TrackedDefect.objects.update(assignee=member.user)
    shares.create(run, member.user, label="For Acme")
    shares.create(run, owner, label="For Bolt")
    shares.revoke(shares.create(run, member.user, label="For Cork"))
    url = f"/projects/{project.pk}/members/{member.pk}/remove/"
    page = signed_in.get(url).text
    assert [each in page for each in ("too faint", "For Acme", "For Bolt", "For Cork")] == [True, True, False, False]
    assert project.memberships.count() == 2
    signed_in.post(url, {"revoke_links": "on"} if revokes else {})
    assert project.memberships.count() == 1
    assert {each.label for each in shares.active()} == ({"For Bolt"} if revokes else {"For Acme", "For Bolt"})


def test_a_removed_owner_cannot_come_back_by_their_own_invitation(link, project, owner):
    project.memberships.create(user=User.objects.create_user("ben"), role=Role.OWNER)
    team.remove(owner.memberships.get())
    assert Client().get(link).status_code == 404


def test_the_last_owner_stays(signed_in, project):
    page, member = f"/projects/{project.pk}", project.memberships.get()
    for url in (f"{page}/leave/", f"{page}/members/{member.pk}/role/", f"{page}/members/{member.pk}/remove/"):
        assert "needs an owner" in signed_in.post(url, {"role": Role.VIEWER}, follow=True).text
    assert project.memberships.get().role == Role.OWNER


def test_lists_follow_the_project_that_was_switched_to(signed_in, project, owner):
    project.runs.create(kind="experiments", title="Teapots", budget_usd=1)
    signed_in.post("/projects/new/", {"name": "Blog"})
    assert access.default_project(owner).name == "Blog"
    assert "Teapots" not in signed_in.get("/runs/").text
    signed_in.post(f"/projects/{project.pk}/switch/")
    assert "Teapots" in signed_in.get("/runs/").text


def test_a_key_is_shown_once_and_can_be_revoked(signed_in, project):
    page = f"/projects/{project.pk}/keys/"
    key = secret_in(signed_in.post(page, {"name": "CI", "role": Role.VIEWER}))
    headers = {"Authorization": f"Bearer {key}"}
    assert key not in signed_in.get(page).text
    assert signed_in.get("/api/v1/project", headers=headers).json()["name"] == "Shop"
    signed_in.post(f"{page}{project.api_keys.get(used_at__isnull=False).pk}/revoke/")
    assert signed_in.get("/api/v1/project", headers=headers).status_code == 401


def test_the_api_pages_its_lists(client, project, api_key):
    project.memberships.create(user=User.objects.create_user("ben"), role=Role.VIEWER)
    page = client.get("/api/v1/project/members?limit=1&offset=1", headers=api_key).json()
    assert (page["count"], [(each["username"], each["role"]) for each in page["items"]]) == (2, [("ben", "viewer")])
    assert client.get("/api/v1/project/members?limit=501", headers=api_key).status_code == 422


def sign_in(password, username="owner"):
    return Client().post("/sign-in/", {"username": username, "password": password}).status_code


def test_a_password_is_set_and_then_changed_only_with_the_old_one(signed_in):
    first, second = ({"new_password1": each, "new_password2": each} for each in (PASSWORD, "blue kettle 7"))
    signed_in.post("/account/", first)
    signed_in.post("/account/", second)
    assert sign_in(PASSWORD) == 302
    signed_in.post("/account/", second | {"old_password": PASSWORD})
    assert (sign_in(PASSWORD), sign_in("blue kettle 7")) == (200, 302)


def reset(url):
    guest = Client()
    form = guest.get(url).get("Location", url)
    return guest.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD}, follow=True).text


def test_five_wrong_passwords_lock_an_account_until_the_admins_link_resets_it(client, project):
    ana = User.objects.create_user("ana", password=PASSWORD)
    assert [sign_in("wrong", "ana") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert (sign_in(PASSWORD, "ana"), sign_in("wrong")) == (429, 200)
    client.force_login(accounts.first_admin())
    url = secret_in(client.post(f"/people/{ana.pk}/reset/"))
    assert "Your password is set" in reset(url)
    assert "no longer works" in reset(url)
    assert sign_in(PASSWORD, "ana") == 302


def test_a_reset_goes_by_mail_only_if_there_is_a_mail_server(client, db, settings, mailoutbox):
    User.objects.create_user("ana", "ana@example.com", "forgotten")
    assert "reset-link" in client.post("/reset/", {"email": "ana@example.com"}, follow=True).text
    settings.SENDS_MAIL = True
    client.post("/reset/", {"email": "Ana@example.com"})
    (mail,) = mailoutbox
    reset(re.search(r"http://\S+", mail.body)[0])
    assert sign_in(PASSWORD, "ana") == 302


@pytest.mark.parametrize(
    ("method", "route", "body", "typo"),
    [
        ("post", "project/keys", {"name": "CI"}, "rol"),
        ("patch", "project", {}, "monthly_budget"),
        ("put", "project/model", {"provider": "ollama"}, "modle"),
        ("post", "defects/triage", {"ids": [1], "action": "assign"}, "asignee"),
    ],
)
def test_a_misspelt_key_is_refused_by_name(client, project, method, route, body, typo):
    headers = {"Authorization": f"Bearer {accounts.create_api_key(project, 'Tests', Role.OWNER)}"}
    reply = getattr(client, method)(f"/api/v1/{route}", {**body, typo: "1"}, "application/json", headers=headers)
    assert (reply.status_code, typo in reply.text) == (422, True)
