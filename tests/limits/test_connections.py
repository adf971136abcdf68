"""The guard on what we connect to without a browser. 127.0.0.2 stands for the inside of a network."""

import json
import socket
import threading

import pytest

from crawls.drivers.android import server
from crawls.drivers.android.device import Device
from crawls.explore.ports import CrawlError
from tests.support.provider import KEY, FakeProvider
from tests.support.site import Reply
from visionqa.engine import guard
from visionqa.engine.browser import dialling, engines
from visionqa.engine.llm import ModelUnusable, ping
from visionqa.projects import model_choice
from visionqa.reports import webhooks

NAMES_THE_SETTING = "127.0.0.2.*VISIONQA_ALLOWED_TARGETS"


@pytest.fixture
def dns(monkeypatch):
    """Names, each with its answers in turn. The last answer stays."""
    names, real = {}, socket.getaddrinfo

    def look_up(host, *more, **options):
        answers = names.get(host, [host])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return [info for one in answer.split() for info in real(one, *more, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return names


def choose_model(project, url):
    model_choice.save(project, provider="", base_url=url, model="m", crawl_model="", api_key=KEY, remove_key=False)


def test_a_webhook_goes_to_the_address_that_was_vetted_or_nowhere(project, site, inside, dns):
    guard.configure(is_command=True)  # the address is still one that was typed on a page
    dns["hook.test"] = ["127.0.0.2 127.0.0.1", "127.0.0.2"]
    webhook, _ = webhooks.create(project, site.add("/hook", "ok").replace("127.0.0.1", "hook.test"), "http://qa")
    assert webhooks.send_test(webhook).answer == "HTTP 200"
    assert site.requests[0].headers["host"] == webhook.host
    refused = webhooks.send_test(webhook)
    assert "is at 127.0.0.2, a loopback address" in refused.answer
    assert (refused.state, len(site.requests)) == ("failed", 1)


def test_a_model_chosen_on_a_page_is_guarded_and_the_environments_is_not(project, site, inside, dns):
    site.add("/v1/chat/completions", Reply(status=307, headers={"Location": inside.origin}))
    for origin in (inside.origin, site.origin):
        choose_model(project, f"{origin}/v1")
        with pytest.raises(ModelUnusable, match=NAMES_THE_SETTING):
            model_choice.try_out(project)
    assert not inside.connections

    with FakeProvider() as provider:
        provider.script({"colour": "red"}, {"colour": "red"})
        dns["model.test"] = ["127.0.0.1", "127.0.0.2"]
        choose_model(project, provider.base_url.replace("127.0.0.1", "model.test"))
        assert "answered" in model_choice.try_out(project)
        assert provider.chats[0].headers["host"].startswith("model.test:")
        guard.configure(allowed=())
        assert not ping(provider.settings()).error


def test_appium_is_guarded_through_its_redirects_unless_it_is_the_installs_own(site, inside, monkeypatch):
    for each in (site, inside):
        each.add("/status", json.dumps({"value": {"build": {"version": "3.0"}}}))
    site.add("/session", Reply(status=302, headers={"Location": f"{inside.origin}/secret"}))
    for url, apk in ((inside.origin, ""), (site.origin, ""), (site.origin, f"{inside.origin}/app.apk")):
        with pytest.raises(CrawlError, match=NAMES_THE_SETTING):
            Device(url, "").connect(apk)
    with pytest.raises(CrawlError, match="no path to an APK"):
        Device(site.origin, "").connect("/srv/app.apk")
    assert not inside.connections
    monkeypatch.setenv("VISIONQA_APPIUM_URL", inside.origin)
    assert server.version(inside.origin) == "3.0"


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("{inside}/app.apk", NAMES_THE_SETTING),
        ("ftp://127.0.0.1/app.apk", "not an http or https address"),
        ("/app.apk", "redirects more than"),
        ("/gone.apk", "HTTP 404"),
    ],
)
def test_each_redirect_of_an_apk_is_vetted_before_appium_hears_of_it(site, inside, location, cause):
    apk = site.add("/app.apk", Reply(status=302, headers={"Location": "/next"}))
    site.add("/next", Reply(status=307, headers={"Location": location.format(inside=inside.origin)}))
    with pytest.raises(CrawlError, match=f"APK was not fetched.*{cause}"):
        Device(site.origin, "").connect(apk)
    assert not inside.connections


def test_the_public_address_is_refused_by_its_number_too(dns):
    dns["qa.test"] = ["127.0.0.3"]
    policy = guard.Policy(dashboards=(guard.target_of("https://qa.test:8443"),))
    with pytest.raises(guard.Refused, match="own dashboard"):
        guard.vet(policy, "127.0.0.3", 8443)
    assert guard.vet(policy, "127.0.0.3", 8444)


def test_https_goes_through_the_machines_proxy_to_the_vetted_address(monkeypatch, dns):
    asked = []

    def proxy(listener):
        for _ in range(2):
            with listener.accept()[0] as link:
                asked.append(link.recv(1000).split()[1])
                link.sendall(b"HTTP/1.1 200 OK\r\n\r\nhello")

    async def greeting(policy):
        reader, writer = await dialling.dial(policy, "shop.test", 443)
        said = await reader.read()
        writer.close()
        return said

    dns["shop.test"] = ["127.0.0.3"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=proxy, args=(listener,), daemon=True).start()
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "other.test")
        with pytest.raises(guard.Refused):
            engines.run(greeting(guard.Policy(is_team=True)))
        for policy in (guard.Policy(), guard.Policy(True, guard.read_targets("shop.test"))):
            assert engines.run(greeting(policy)) == b"hello"
    assert asked == [b"shop.test:443", b"127.0.0.3:443"]
