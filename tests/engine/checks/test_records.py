import re
from pathlib import Path
from types import SimpleNamespace

import grimp
import pytest

from tests.engine.checks.cases import CASES
from visionqa.engine.checks import report
from visionqa.engine.checks.base import Check, Remark
from visionqa.engine.checks.registry import all_checks
from visionqa.engine.measure.artifacts import (
    Applied,
    Claims,
    ControlView,
    FirstView,
    Journey,
    Network,
    Run,
    State,
    Tried,
)

NAMES = [check.name for check in all_checks()]
FOLDER = Path(report.__file__).parent


def scene_with(*kinds, **facts):
    return SimpleNamespace(get=lambda kind: kind in kinds or None, **facts)


def run_on(*kinds):
    return {check.name for check in all_checks() if check.applies_to(scene_with(*kinds))}


def test_each_file_is_one_check():
    files = {path.stem for path in FOLDER.glob("*.py")} - {"__init__", "base", "registry", "report"}
    assert sorted(NAMES) == sorted(files)


def test_each_record_is_whole():
    assert len({check.order for check in all_checks()}) == len(NAMES)
    for check in all_checks():
        assert len(check.summary.splitlines()) == 1, check.name
        assert set(check.symptom_of) <= set(NAMES) - {check.name}, check.name
        source = (FOLDER / f"{check.name}.py").read_text()
        assert set(re.findall(r"scene\[(\w+)\]", source)) <= {kind.__name__ for kind in check.needs}, check.name
        assert ("Fault(" in source) == bool(check.types), check.name


def test_nothing_imports_a_check():
    graph = grimp.build_graph("visionqa", "experiments", "crawls", cache_dir=None)
    importers = {name: graph.find_modules_that_directly_import(f"visionqa.engine.checks.{name}") for name in NAMES}
    assert {name: found for name, found in importers.items() if found} == {}


def test_the_table_in_the_docs_lists_each_check_under_its_type():
    table = (FOLDER.parents[2] / "docs/checks.md").read_text().split("|---|---|---|\n")[1].split("\n\n")[0]
    listed, kind = [], ""
    for row in table.splitlines():
        _, first, names, *_ = row.split("|")
        kind = first.strip() or kind
        listed += [(name, kind) for name in re.findall(r"`(\w+)`", names)]
        for check in all_checks():
            assert f"`{check.name}`" not in names or all(other in row for other in check.types[1:]), check.name
    recorded = [(check.name, check.types[0]) for check in all_checks() if check.types]
    assert sorted(listed) == sorted([*recorded, ("hang", "technical-error")])  # a page that hangs gives no scene


def test_every_check_that_finds_defects_has_both_kinds_of_case():
    # Those of a journey, and flicker, have their cases in test_as_it_ships.py, and those of use in test_use.py.
    names = {check.name for check in all_checks() if check.types and not {Journey, Tried, State} & {*check.needs}}
    names -= {"flicker", "frame_content"}  # each has a test file of its own
    assert names == {check for check, (broken, clean) in CASES.items() if broken and clean}


def test_the_artifacts_of_a_scene_decide_which_checks_run():
    looks = run_on(ControlView, Applied, Network)
    assert {"contrast", "page_overflow"} <= run_on(Network) < looks
    assert "spill" in looks - run_on(Network)
    assert not looks & {"exceptions", "no_effect", "losing_rule", "claims", "removals", "flicker", "tracking"}
    assert {"exceptions", "claims", "flicker", "tracking"} <= run_on(Run, Claims, FirstView, Journey)


@pytest.mark.parametrize(("other", "notes"), [(scene_with(), [1, 0]), (scene_with(Run, flawed=False), [0, 0])])
def test_only_scenes_that_a_check_ran_on_decide_whether_a_finding_is_everywhere(monkeypatch, other, notes):
    def find(scene):
        if scene.flawed:
            yield Remark("hidden", None, "Unseen.", everywhere=True)

    check = Check("one", "", find, (), 1, [Run])
    monkeypatch.setattr(report, "all_checks", lambda: [check])
    assert [len(one.notes) for one in report.run_checks([scene_with(Run, flawed=True), other])] == notes
