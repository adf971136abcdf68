import json
import re
import signal
import sqlite3
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

from tests.support.command import wait_for
from tests.web.samples import CLEAN, CONFIRMED, PAGE, SPEC, UNREADABLE


@pytest.fixture
def written(tmp_path, site):
    def write(*variations, page=PAGE):
        path = tmp_path / "experiment.yaml"
        path.write_text(yaml.safe_dump(SPEC | {"url": site.add("/", page), "variations": list(variations)}))
        return path

    return write


def test_check_repairs_and_still_fails_the_submitted_code(install, written, tmp_path):
    report, junit = tmp_path / "out/report.html", tmp_path / "out/junit.xml"
    install.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = install.run("check", written(CONFIRMED, UNREADABLE), "--json", "--report", report, "--junit", junit)
    clean, dark = json.loads(done.stdout)["variations"]
    assert done.returncode == 1
    assert (clean["status"], dark["status"], dark["submitted_status"]) == ("PASS", "PASS", "CRITICAL_DEFECT")
    assert "Iteration 2/5" in done.stderr
    assert "text-unreadable" in report.read_text()
    assert [case.is_passed for suite in JUnitXml.fromfile(str(junit)) for case in suite] == [True, False]
    assert not re.findall(r"\| +(openai|celery|daphne|ninja|channels|paddleocr)$", done.stderr, re.MULTILINE)


def test_an_unconfirmed_goal_fails_only_when_strict_and_both_runs_share_an_experiment(install, written):
    usual, strict = install.run("check", written(CLEAN)), install.run("check", written(CLEAN), "--strict")
    assert (usual.returncode, strict.returncode) == (0, 1)
    assert "Tint: NEEDS_REVIEW" in usual.stdout
    database = sqlite3.connect(Path(install.env["VISIONQA_DATA_DIR"], "visionqa.sqlite3"))
    assert database.execute("SELECT variation_id FROM experiments_variationrun").fetchall() == [(1,), (1,)]
    database.close()


def test_an_unreachable_page_exits_with_3(install, written, site):
    path = written(CLEAN)
    site.__exit__()
    done = install.run("check", path, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "ERROR")


def test_bad_input_exits_with_2_and_names_the_field(install, written):
    done = install.run("check", written(CLEAN | {"cs": "a {}"}), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "variations[0].cs: unknown key" in done.stderr


def test_ctrl_c_cancels_the_run(install, written, site):
    process = install.start("check", written(CLEAN, page=site.never_answer), "--json")
    wait_for(lambda: site.requests)
    process.send_signal(signal.SIGINT)
    assert (json.load(process.stdout)["state"], process.wait()) == ("cancelled", 130)


def test_commands_that_start_together_on_an_empty_install_share_one_admin(empty_install):
    processes = [empty_install.start("apikey", "create"), empty_install.start("login-link", "--port", 8123)]
    key, link = (process.stdout.read() for process in processes)
    assert re.fullmatch(r"vqa_\S+\n", key)
    assert re.fullmatch(r"http://127.0.0.1:8123/sign-in/\S+/\n", link)


def test_doctor_says_how_to_mend_what_is_broken(empty_install, tmp_path):
    empty_install.env |= {"VISIONQA_CHROMIUM": str(tmp_path / "none"), "VISIONQA_OCR_MODELS": str(tmp_path)}
    empty_install.env["PATH"] = str(tmp_path)  # with no Appium, so that no real device is touched
    empty_install.env["PLAYWRIGHT_BROWSERS_PATH"] = str(tmp_path)
    done = empty_install.run("doctor")
    states = dict(line.split()[:2] for line in done.stdout.splitlines())
    assert states == {"Browser": "broken", "Database": "ok", "Broker": "ok"} | dict.fromkeys(
        ["WebKit", "Firefox", "Model", "OCR", "Android"], "off"
    )
    assert (done.returncode, "VISIONQA_CHROMIUM" in done.stdout) == (1, True)
    assert "Firefox did not start: it is not installed. Install it with `" in done.stdout


@pytest.mark.parametrize(("name", "value"), [("VISIONQA_CONCURRENCY", "0"), ("VISIONQA_PUBLIC_URL", "qa.example")])
def test_a_bad_setting_is_named(install, name, value):
    install.env[name] = value
    done = install.run("login-link")
    assert (done.returncode, done.stderr.startswith(f"Error: {name}: must")) == (2, True)


def test_serve_refuses_a_port_in_use(install, site):
    done = install.run("serve", "--port", site.origin.rpartition(":")[2])
    assert (done.returncode, "in use" in done.stderr) == (2, True)
