import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlencode

import pytest
from asgiref.testing import ApplicationCommunicator
from django.test import Client

from experiments.editing import services
from experiments.models import Experiment
from tests.team.test_members import SIGN_UP, secret_in
from visionqa import asgi
from visionqa.projects import team
from visionqa.projects.models import Role, Submission
from visionqa.runs.models import Run


def token(client, url="/"):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]}


def test_a_repeat_gets_the_first_answer_and_a_new_page_acts_again(signed_in, experiment):
    url, form = f"/experiments/{experiment.pk}/run/", token(signed_in)
    assert signed_in.post(url, form).url == signed_in.post(url, form)["Location"]
    assert Run.objects.count() == 1
    signed_in.post(url, token(signed_in))
    assert Run.objects.count() == 2


def test_a_reload_shows_the_same_key_to_the_same_session_only(signed_in, project):
    url, form = f"/projects/{project.pk}/keys/", token(signed_in) | {"name": "CI", "role": Role.EDITOR}
    key = secret_in(signed_in.post(url, form))
    assert secret_in(signed_in.post(url, form)) == key
    assert project.api_keys.count() == 1
    assert key not in str(Submission.objects.values().get())
    signed_in.post("/sign-out/")
    assert signed_in.post(url, form).url.startswith("/sign-in/")


def test_a_double_click_on_join_still_signs_in(project):
    guest, link = Client(), f"/join/{team.invite(project, 'Ana', Role.VIEWER)[1]}/"
    form = token(guest, link) | SIGN_UP
    dropped = Client()
    dropped.cookies.load({"visionqa_csrf": guest.cookies["visionqa_csrf"].value})
    dropped.post(link, form)
    guest.post(link, form)
    assert "You have joined Shop" in guest.get("/").text


def test_what_was_refused_can_be_sent_again(signed_in, experiment, project):
    url, form = f"/experiments/{experiment.pk}/duplicate/", token(signed_in)
    project.memberships.update(role=Role.VIEWER)
    assert signed_in.post(url, form).status_code == 403
    project.memberships.update(role=Role.EDITOR)
    assert signed_in.post(url, form).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_the_second_click_is_answered_though_the_browser_dropped_the_first(signed_in, experiment, monkeypatch):
    begun, may_end, duplicate = Event(), Event(), services.duplicate
    monkeypatch.setattr(services, "duplicate", lambda row: (begun.set(), may_end.wait(), duplicate(row))[-1])
    body = urlencode(token(signed_in)).encode()
    headers = {
        b"host": b"localhost",
        b"content-type": b"application/x-www-form-urlencoded",
        b"cookie": signed_in.cookies.output(attrs=[], header="", sep=";").encode(),
    }
    path = f"/experiments/{experiment.pk}/duplicate/"

    async def click():
        request = ApplicationCommunicator(
            asgi.application, {"type": "http", "method": "POST", "path": path, "headers": list(headers.items())}
        )
        await request.send_input({"type": "http.request", "body": body})
        return request

    async def double_click():
        first = await click()
        await asyncio.to_thread(begun.wait, 60)
        await first.send_input({"type": "http.disconnect"})
        second = await click()
        await asyncio.sleep(0.2)
        may_end.set()
        answer = await second.receive_output(90)
        await asyncio.gather(first.wait(60), second.wait(60))
        return answer

    with ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, double_click()).result()["status"] == 302
    assert Experiment.objects.count() == 2


@pytest.mark.parametrize(
    ("referer", "page"),
    [("http://localhost/runs/?a=1", "/runs/%3Fa%3D1"), ("http://other.example/a", "/x"), ("http://localhost//a", "/x")],
)
def test_signing_in_leads_back_to_the_page_of_a_form(client, db, referer, page):
    url = "/experiments/1/duplicate/"
    answer = client.post(url, headers={"Referer": referer, "Host": "localhost"})
    assert answer.url == f"/sign-in/?next={url if page == '/x' else page}"
