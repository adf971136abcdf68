import json

import pytest
import yaml

from experiments.editing import credentials
from experiments.gate import files
from experiments.models import Experiment
from experiments.spec import SpecError, load_file, parse_values
from experiments.spec.writing import dump_values
from tests.web.samples import CLEAN, SPEC, UNREADABLE
from visionqa.projects.sealed import Sealed


def write(path, **values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text((json.dumps if path.suffix == ".json" else yaml.safe_dump)(SPEC | values))
    return path


def test_a_folder_gives_its_experiments_once_each_and_says_what_it_skipped(tmp_path):
    first = write(tmp_path / "a.YML", name="A")
    write(tmp_path / "b/experiment.json", name="B")
    write(tmp_path / ".old/c.yaml", name="C")
    write(tmp_path / "node_modules/d.yaml", name="D")
    (tmp_path / "b/state.json").write_text('{"cookies": [], "origins": []}')
    (tmp_path / "tsconfig.json").write_text("// a comment\n{")
    said = []
    assert [file.spec.name for file in files.read([tmp_path, first], [], said.append)] == ["A", "B"]
    assert len(said) == 2


def test_every_bad_file_is_named_before_anything_runs(tmp_path):
    write(tmp_path / "a.yaml")
    write(tmp_path / "b.yaml")
    (tmp_path / "c.yaml").write_text("name: [")
    (tmp_path / "d.json").write_text('{"variations": [,]}')
    (tmp_path / "e.yaml").write_text("name: E\nurl: https://shop.example\nvariatons: []")
    with pytest.raises(SpecError) as refusal:
        files.read([tmp_path], [], str)
    named = [line.partition(": ")[0][-6:] for line in str(refusal.value).splitlines()]
    assert named == ["b.yaml", "c.yaml", "d.json", "e.yaml"]


def test_a_folder_with_nothing_to_check_is_no_pass(tmp_path):
    with pytest.raises(SpecError, match="has no experiment file"):
        files.read([tmp_path], [], str)


def test_only_takes_a_name_in_any_case_and_refuses_one_that_no_file_has(tmp_path):
    write(tmp_path / "a.yaml", name="A")
    write(tmp_path / "b.yaml", name="B", variations=[CLEAN, UNREADABLE])
    assert [(file.spec.name, file.only) for file in files.read([tmp_path], [" dark"], str)] == [("B", ["Dark"])]
    with pytest.raises(SpecError, match=r"no variation called 'Drak'\. There are: Tint, Dark"):
        files.read([tmp_path], ["Dark", "Drak"], str)


@pytest.mark.parametrize("steps", [[], [{"type": "#pin", "text": "${PIN}"}]])
@pytest.mark.parametrize("access", [None, {}, {"username": "me", "password": "${PIN}"}, {"secrets": {"PIN": "own"}}])
def test_a_file_means_on_a_server_what_it_means_here(tmp_path, monkeypatch, access, steps):
    monkeypatch.setenv("PIN", "from-the-job")
    (tmp_path / "tint.css").write_text("a { color: red }")
    variations = [{"name": "Tint", "request": "Tint", "css_file": "tint.css", "expect": {"selector": "a", "text": ""}}]
    values = {"viewports": ["phone", "500x900", "desktop"], "steps": steps, "variations": variations}
    here = load_file(write(tmp_path / "a.yaml", **values, **({} if access is None else {"access": access})))
    there = parse_values(json.loads(json.dumps(dump_values(here))))
    stored = Experiment(url=SPEC["url"], access=Sealed.of({"username": "old", "password": "stored"}))
    ours, theirs = (credentials.settle(stored, spec, str) for spec in (here, there))
    assert (ours[0], ours[1].open()) == (theirs[0], theirs[1].open())
