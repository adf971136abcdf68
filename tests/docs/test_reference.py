import re
import runpy

from tests.data.support import RELEASES, Release
from tests.docs.manual import DOCS, ROOT
from visionqa.api import api

PAGE = (DOCS / "reference.md").read_text()


def test_the_generated_parts_are_current():
    script = runpy.run_path(str(ROOT / "scripts/reference"))
    assert script["current"](PAGE) == PAGE, "Run scripts/reference"
    assert script["UNWRITTEN"] not in PAGE


def test_every_setting_is_listed():
    sources = [path for package in ("visionqa", "experiments", "crawls") for path in (ROOT / package).rglob("*.py")]
    names = {name for path in sources for name in re.findall(r'"(VISIONQA_\w*[A-Z])"', path.read_text())}
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_every_field_that_a_release_gave_in_a_result_is_listed():
    section = PAGE.split("\n## Result\n")[1].split("\n## ")[0]
    for folder in RELEASES.iterdir():
        facts = Release(folder.name).facts
        run, crawl = (facts["answers"][f"/runs/{facts['runs'][name]}"] for name in ("approved", "crawl"))
        variation = run["variations"][0]
        iteration = variation["iterations"][0]
        fields = {*run, *crawl, *variation, *iteration, *iteration["defects"][0], *variation.get("coverage", [])}
        assert [field for field in fields if f"`{field}`" not in section] == []


def test_the_states_of_runs_and_defects_are_apart_in_the_schema():
    """The schema names a type by its class, so two of one name would become one."""
    schema = api.get_openapi_schema()["components"]["schemas"]
    states = {name: schema[name]["properties"]["state"]["$ref"].rpartition("/")[2] for name in ("RunOut", "DefectOut")}
    assert "queued" in schema[states["RunOut"]]["enum"]
    assert "regressed" in schema[states["DefectOut"]]["enum"]
