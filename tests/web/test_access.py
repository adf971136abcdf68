from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from experiments.editing import services
from tests.web.samples import PNG, SPEC
from visionqa.projects import accounts
from visionqa.projects.models import ApiKey, Role, SignInLink
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs import files


def test_a_run_serves_only_its_own_images(signed_in, run, experiment):
    name = files.save_image(services.start_run(experiment), PNG)
    assert signed_in.get(reverse("runs:image", args=[run.pk, name])).status_code == 404


def test_a_key_opens_only_its_project_and_only_until_revoked(client, run, owner, api_key):
    url = f"/api/v1/runs/{run.pk}"
    other = accounts.create_api_key(accounts.create_project("Other", owner), "Other")
    assert client.get(url, headers=api_key).status_code == 200
    assert client.get(url, headers={"Authorization": f"Bearer {other}"}).status_code == 404
    assert client.get(url).status_code == 401
    ApiKey.objects.update(revoked_at=timezone.now())
    assert client.get(url, headers=api_key).status_code == 401


def test_a_viewers_key_cannot_write(client, project):
    headers = {"Authorization": f"Bearer {accounts.create_api_key(project, 'Reader', Role.VIEWER)}"}
    response = client.post("/api/v1/experiments", SPEC, "application/json", headers=headers)
    assert (response.status_code, "editor" in response.json()["detail"]) == (403, True)


def test_a_key_is_not_stored(project):
    key = accounts.create_api_key(project, "CI")
    with connection.cursor() as cursor:
        assert key not in str(cursor.execute("SELECT * FROM projects_apikey").fetchall())


def test_a_sign_in_link_works_once(client, owner):
    url = f"/sign-in/{accounts.create_sign_in_token(owner)}/"
    assert client.get(url).url == "/"
    client.logout()
    assert "has been used" in client.get(url, follow=True).text


def test_a_sign_in_link_expires(owner):
    token = accounts.create_sign_in_token(owner)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert accounts.redeem_sign_in_token(token) is None


def test_credentials_under_another_key_say_how_to_mend_it(settings):
    sealed = Sealed.of({"password": "hunter2"})
    assert sealed.open() == {"password": "hunter2"}
    settings.ENCRYPTION_KEY = "another"
    with pytest.raises(UnreadableSecret, match="VISIONQA_ENCRYPTION_KEY"):
        sealed.open()


def test_health_and_the_schema_need_no_sign_in(client, db):
    assert client.get("/healthz").status_code == 200
    assert "/api/v1/experiments" in client.get("/api/v1/openapi.json").json()["paths"]
