"""Getting to the app: the command, the form, the API, the doctor, and who has the device."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from pydantic import ValidationError

from crawls import launch
from crawls.drivers.android import doctor
from crawls.drivers.android.claim import Claim
from crawls.drivers.android.device import Device
from crawls.explore.ports import CrawlError
from crawls.models import Crawl
from crawls.spec import CrawlSpec
from tests.android.rig import PACKAGE
from tests.crawls.support import Log
from tests.crawls.test_pages import finish
from tests.support.command import wait_for
from tests.support.site import Reply
from visionqa.engine import guard
from visionqa.engine.errors import Cancelled

SERVER = "http://appium.test:4723"  # only ever a lock's name


def test_the_command_crawls_an_app(appium, install):
    phone = appium.plug_in(first="offers")

    done = install.run(
        "crawl",
        PACKAGE,
        "--kind",
        "android",
        "--appium-url",
        appium.url,
        "--device",
        phone.udid,
        "--no-model",
        "--json",
    )

    assert done.returncode == 1, done.stderr
    assert {defect["type"] for defect in json.loads(done.stdout)["defects"]} == {"layout-broken", "text-unreadable"}


def test_the_form_starts_a_crawl_whose_page_shows_a_secure_screen(appium, signed_in):
    fields = {"kind": "android", "appium_url": appium.url, "device": appium.plug_in(first="wallet").udid}

    signed_in.post("/crawls/new/", {"target": PACKAGE, **fields})
    run = finish(Crawl.objects.get().run)

    assert (run.status, run.title) == ("PASS", f"Crawl of {PACKAGE}")
    assert "secure" in signed_in.get(run.get_absolute_url()).text.lower()


def test_the_api_reports_that_no_server_answers(client, api_key, closed_url):
    body = {"target": PACKAGE, "kind": "android", "appium_url": closed_url}

    started = client.post("/api/v1/crawls", body, "application/json", headers=api_key).json()
    finish(Crawl.objects.get().run)
    result = client.get(f"/api/v1/crawls/{started['id']}", headers=api_key).json()

    assert (result["state"], result["status"]) == ("failed", "ERROR")
    assert f"No Appium server answers at {closed_url}" in result["error"]


def test_each_fault_in_the_set_up_is_named(appium, crawl, site, tmp_path):
    phone = appium.plug_in()
    faults = {
        "com.example.absent is not installed on phone-": {"app": "com.example.absent"},
        "That device is not connected": {"device": "emulator-9"},
        "The APK was not found": {"app": str(tmp_path / "absent.apk")},
        "Leave out /wd/hub": {"appium_url": f"{appium.url}/wd/hub"},
        "is not an Appium server": {"appium_url": site.origin},
    }
    for message, options in faults.items():
        with pytest.raises(CrawlError, match=message):
            crawl(phone, **options)

    assert phone.events("session", "quit") == ["session", "quit"]


def test_cancel_does_not_wait_for_appium_but_the_device_stays_reserved(site):
    log, ended = Log(), threading.Event()

    def stall(_):
        log.is_cancelled = True
        ended.wait()
        return ""

    site.add("/status", lambda _: '{"value": {"build": {"version": "3.9.0"}}}')
    site.add("/session", stall)
    with closing(Claim(site.origin, "")) as claim:
        try:
            with pytest.raises(Cancelled):
                launch.crawl(CrawlSpec(target=PACKAGE, kind="android", appium_url=site.origin), log)
            assert not claim.take()
        finally:
            ended.set()
        wait_for(claim.take)


def test_an_apk_is_installed_and_data_is_wiped_only_when_asked(appium, crawl, tmp_path):
    phone, apk = appium.plug_in(first="recipes"), tmp_path / "pantry 2.apk"
    apk.write_bytes(b"PK")

    assert crawl(phone, app=str(apk)).titles == ["Recipes"]
    assert phone.events("install", "wipe") == ["install pantry 2.apk"]
    crawl(phone, reset_data=True)
    assert phone.events("wipe") == ["wipe"]


@pytest.mark.parametrize(
    "typed", [f" {PACKAGE} ", f"package:{PACKAGE}", f"https://store.example/apps/details?id={PACKAGE}&hl=en"]
)
def test_a_package_is_read_as_people_copy_it(typed):
    assert CrawlSpec(target=typed, kind="android").target == PACKAGE


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"target": "Pantry"}, "must be a package name"),
        ({"target": "a.b; reboot"}, "must be a package name"),
        ({"target": "app-release.aab"}, "app bundle"),
        ({"appium_url": "ftp://appium.test"}, "http or https"),
        ({"appium_url": "https://me:key@appium.test"}, "no credentials"),
    ],
)
def test_bad_input_names_its_cause(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        CrawlSpec(**{"target": PACKAGE, "kind": "android", **fields})


def test_the_doctor_tries_the_server_and_a_device(appium, monkeypatch):
    with pytest.raises(CrawlError, match="No Appium server answers"):
        doctor.examine()
    monkeypatch.setenv("VISIONQA_APPIUM_URL", appium.url)
    appium.unplug_all()
    with pytest.raises(CrawlError, match="No Android device is connected"):
        doctor.examine(open_session=True)
    phone = appium.plug_in()
    assert ("--android" in doctor.examine(), phone.events("session")) == (True, [])
    with closing(Claim(appium.url, phone.udid)) as claim:
        claim.take()
        assert doctor.examine(open_session=True).endswith("a crawl is using its device")

    assert doctor.examine(open_session=True) == f"Appium 3.9.0 at {appium.url} drives {phone.udid} (Android 15)"


def test_a_device_clouds_capabilities_go_to_it_alone_and_its_key_is_not_quoted(site, monkeypatch):
    def sent():
        with pytest.raises(CrawlError, match="Wrong key") as raised:
            Device(site.origin, "").connect()
        return json.loads(site.requests[-1].body)["capabilities"]["alwaysMatch"], str(raised.value)

    cloud = {"cloud:options": {"accessKey": "hunter2-hunter2"}}
    site.add("/status", '{"value": {"ready": true, "message": ""}}')
    site.add("/session", Reply('{"value": {"error": "unknown error", "message": "Wrong key hunter2-hunter2"}}', 500))
    monkeypatch.setenv("VISIONQA_APPIUM_CAPABILITIES", json.dumps(cloud))
    assert "cloud:options" not in sent()[0]
    monkeypatch.setenv("VISIONQA_APPIUM_URL", site.origin)
    capabilities, message = sent()
    assert capabilities.items() >= (cloud | {"appium:noReset": True}).items()
    assert "hunter2" not in message
    monkeypatch.setenv("VISIONQA_APPIUM_CAPABILITIES", "accessKey=hunter2")
    with pytest.raises(CrawlError, match="must be a JSON object"):
        Device(site.origin, "").connect()


def test_views_far_down_the_hierarchy_are_seen(appium, crawl):
    assert crawl(appium.plug_in(first="tips", depth=120)).titles == ["Recipes", "Tips"]


def test_an_apk_is_installed_from_where_its_redirects_end(appium, crawl, site, monkeypatch):
    monkeypatch.setattr(guard, "for_runs", lambda: guard.Policy(True, guard.read_targets("127.0.0.1")))
    site.add("/blob/17", Reply(b"PK" * 4096, headers={"Content-Type": "application/octet-stream"}))
    apk = site.add("/app.apk", Reply(status=302, headers={"Location": "blob/17?signed=1"}))

    assert crawl(appium.plug_in(first="recipes"), app=apk).titles == ["Recipes"]
    assert [request.path for request in site.requests].count("/app.apk") == 1


def test_two_crawls_of_one_device_take_turns(appium, crawl):
    appium.unplug_all()
    phone = appium.plug_in(first="tips")

    with ThreadPoolExecutor() as pool:
        logs = list(pool.map(crawl, [phone, None]))

    assert [log.titles for log in logs] == [["Recipes", "Tips"]] * 2
    assert phone.events("session", "quit") == ["session", "quit"] * 2


def test_a_crawl_gives_up_on_a_device_that_stays_busy(appium, crawl):
    phone = appium.plug_in()
    with closing(Claim(appium.url.replace("127.0.0.1", "localhost"), phone.udid)) as claim:
        claim.take()
        with pytest.raises(CrawlError, match="Another crawl was still using the device"):
            crawl(phone, max_seconds=0.1)

    assert phone.events("session") == []


def is_free(device):
    with closing(Claim(SERVER, device)) as claim:
        return claim.take()


def test_a_claim_holds_across_processes_until_its_process_dies():
    script = f"from {Claim.__module__} import Claim; c = Claim({SERVER!r}, 'a'); print(c.take(), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline().strip() == b"True"
        assert [is_free("a"), is_free(""), is_free("b")] == [False, False, True]
        holder.kill()

    assert wait_for(lambda: is_free(""))
