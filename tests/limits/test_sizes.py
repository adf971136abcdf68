"""Input past each limit, in a process whose memory and time are capped."""

import io
import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from PIL import Image

from tests.crawls.support import crawl
from tests.engine.lab import PHONE, Lab, page, said
from visionqa.engine.trial import Claim

READ = """
import json, pathlib, resource, sys
from crawls.drivers.android import hierarchy, pixels
from crawls.explore.ports import CrawlError
from experiments.spec import SpecError, load_file

def read(path):
    try:
        if path.suffix == ".png":
            return f"picture: {pixels.read(path.read_bytes(), None)}"
        hierarchy.parse(path.read_text()) if path.suffix == ".xml" else load_file(path)
    except (SpecError, CrawlError) as error:
        return str(error)

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
print(json.dumps({path.name: read(path) for path in pathlib.Path(sys.argv[1]).iterdir()}))
"""
OPEN = """
import sys
from visionqa.engine.viewports import NAMED_VIEWPORTS
from visionqa.engine.errors import PageRefused
from visionqa.engine.inspection import capture_control
from visionqa.engine.trial import Site

for url in sys.argv[1:]:
    try:
        capture_control(Site(url=url, viewports=[NAMED_VIEWPORTS["phone"]]))
    except PageRefused as error:
        print(error)
"""
MOST_BYTES_WITH_THE_BROWSER, MOST_SECONDS = 2_000_000_000, 90
VARIATION = {"name": "a", "request": "b", "css": "a{}"}


def experiment(**values):
    return json.dumps({"name": "a", "url": "http://127.0.0.1/", "variations": [VARIATION], **values})


def blank_png(side):
    buffer = io.BytesIO()
    Image.new("1", (side, side)).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_and_screens_past_a_limit_are_refused_with_it(tmp_path):
    doubling = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(15))
    entities = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    cases = {
        "code.json": (experiment(css="a" * 200_001), "200,000"),
        "endless.json": (experiment(css_file="/dev/zero"), "2,000,000 bytes"),
        "variations.json": (experiment(variations=[VARIATION | {"name": n} for n in range(30_000)]), "20"),
        "viewports.json": (experiment(viewports=[f"{200 + n}x800" for n in range(9)]), "8"),
        "viewport.json": (experiment(viewports=["99999x800"]), "3840"),
        "views.json": (experiment(steps=[{"checkpoint": n} for n in range(50)]), "120"),
        "deep.json": ("[" * 1_000_000, "20 levels"),
        "deep.yaml": ("a: " + "[" * 1_000_000, "20 levels"),
        "laughs.yaml": (f"a0: &a0 lol\n{doubling}", "20,000 values"),
        "loop.yaml": ("a: &a [*a]", "20 levels"),
        "aliases.yaml": ("a: &a b\nc: [" + "*a," * 500_000 + "]", "200 YAML aliases"),
        "values.yaml": ("- a\n" * 400_000, "20,000 values"),
        "long.xml": (f"<a b='{'c' * 5_000_000}'/>", "5,000,000 characters"),
        "wide.xml": (f"<a>{'<b/>' * 1_000_000}</a>", "5,000 views"),
        "deep.xml": ("<a>" * 1_000_000, "200 levels"),
        "laughs.xml": (f'<!DOCTYPE a [<!ENTITY a0 "lol">{entities}]><a b="&a12;"/>', "DOCTYPE"),
    }
    for name, (text, _) in cases.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "screen.png").write_bytes(blank_png(9_000))
    with (tmp_path / "huge.yaml").open("wb") as sparse:
        sparse.truncate(10**9)

    done = subprocess.run([sys.executable, "-c", READ, tmp_path], capture_output=True, text=True, timeout=MOST_SECONDS)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout)
    for name, (_, limit) in cases.items():
        assert limit in answers[name], name
    assert "2,000,000 bytes" in answers["huge.yaml"]
    assert answers["screen.png"] == "picture: None"


def test_pages_past_a_limit_are_refused_with_it(site):
    site.add("/huge.png", blank_png(12_500))
    urls = [
        site.add("/elements", page("<h1>Shop</h1><div hidden>" + "<i></i>" * 100_000)),
        site.add("/tall", page("<h1 style='height:30000000px'>Shop</h1>")),
        site.add("/image", page("<h1>Shop</h1><div style='height:9000px'></div><img src=/huge.png width=300>")),
    ]
    # Chromium reserves far more address space than it uses, so the cap is on what its processes hold.
    process, deadline = (
        psutil.Popen([sys.executable, "-c", OPEN, *urls], stdout=subprocess.PIPE, text=True),
        time.time() + MOST_SECONDS,
    )
    with process:
        while process.poll() is None:
            with suppress(psutil.Error):
                held = sum(one.memory_info().rss for one in [process, *process.children(recursive=True)])
                if held > MOST_BYTES_WITH_THE_BROWSER or time.time() > deadline:
                    process.kill()
                    pytest.fail(f"Stopped at {held:,} bytes")
            time.sleep(0.1)
        lines = process.stdout.read().splitlines()
    assert [line.rpartition("the limit is ")[2] for line in lines] == ["50,000.", "400,000.", "150,000,000."]


def test_a_crawl_says_that_it_did_not_measure_a_page_past_a_limit(site):
    (gap,) = crawl(site.add("/", page("<h1 style='height:30000000px'>Shop</h1>"))).ending.unreached
    assert "the limit is 400,000" in str(gap)


def test_a_claim_that_was_checked_only_in_part_cannot_pass(site):
    html = page("<h1>Old</h1><b>$9</b><div hidden>" + "<b>$9</b>" * 5_000 + "</div><b>$8</b>")
    (note,) = Lab(site).run("h1{color:navy}", html=html, expect=[Claim(selector="b", text="$9")]).review
    assert note.kind == "cut"
    assert "only the first 5,000 elements that match b" in note.description


def test_a_long_page_with_many_matches_and_much_faint_text_can_pass(site):
    html = page("<h1>Old</h1>" + "<p>A faint line</p>" * 150 + "<div style='height:41000px'></div>", "p{color:#999}")
    expect = [Claim(selector="p", style={"font-style": "italic"})]
    narrow = PHONE.model_copy(update={"width": 200})
    inspection = Lab(site).run("p{font-style:italic}", html=html, expect=expect, viewports=[narrow])
    assert (said(inspection), inspection.goal_confirmed) == ([], True)
    assert "only its first 40,000 px" in inspection.cuts[0]
