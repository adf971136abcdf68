"""The command on a full disk, and in a folder of someone else's Python files."""

import subprocess

import pytest

from tests.support.command import PROGRAM

EXPERIMENT = "name: A\nurl: {}\nviewports: [phone]\nvariations: [{{name: B, request: C, css: 'p{{color:red}}'}}]"


@pytest.mark.parametrize("command", ["check", "crawl"])
def test_a_disk_that_takes_no_more_is_could_not_check(empty_install, site, tmp_path, command):
    url = site.add("/", "<p>Tea</p>")
    (tmp_path / "a.yaml").write_text(EXPERIMENT.format(url))
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", PROGRAM, command, "a.yaml" if command == "check" else url]
    done = subprocess.run(limited, env=empty_install.env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "The disk is full" in done.stderr, "Traceback" in done.stderr) == (3, True, False)
    with (tmp_path / "log").open("w") as log:
        assert subprocess.run(limited, env=empty_install.env, cwd=tmp_path, stdout=log, stderr=log).returncode == 3


def test_the_server_runs_no_file_of_the_folder_that_it_starts_in(install, tmp_path, monkeypatch):
    folder = tmp_path / "site"
    folder.mkdir()
    # Imported late, or only tried.
    for name in ("celeryconfig", "redis", "numpy", "PIL", "playwright", "yaml", "gevent", "eventlet", "brotli", "dbm"):
        (folder / f"{name}.py").write_text(f"open({str(folder / 'ran')!r}, 'a').write('{name} '); raise ImportError")
    monkeypatch.chdir(folder)
    server = install.serve("--no-demo")
    assert server.api("/experiments")["items"] == []
    assert not (folder / "ran").exists()
