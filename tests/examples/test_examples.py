"""The manual's worked examples pass as they are printed, and fail as it says with the mistake that it names."""

import json
import re
from pathlib import Path

import pytest
import yaml

from tests.support.npm import package_file

HERE = Path(__file__).parent
EXAMPLES = re.findall(
    r"```yaml\n(.*?)```.*?With `(.*?)` in place of `(.*?)` it fails: `(.*?)`",
    (HERE.parents[1] / "docs/examples.md").read_text(),
    re.DOTALL,
)


@pytest.mark.parametrize("number", range(4))
def test_a_brief_passes_and_its_first_attempt_fails(number, site, install, tmp_path):
    for file in (*HERE.glob("*.html"), HERE / "shop.css"):
        site.add(f"/{file.name}", file.read_text())
    site.add("/vue.js", package_file("vue@3.5.48", "dist/vue.global.prod.js"))
    site.add("/api/leads", "{}")
    text, wrong, right, message = EXAMPLES[number]
    experiment = yaml.safe_load(text.replace("https://shop.example", site.origin))
    (attempt,) = yaml.safe_load(text.replace(right, wrong, 1))["variations"]
    experiment["variations"].append({**attempt, "name": "First attempt"})
    file = tmp_path / "brief.json"
    file.write_text(json.dumps(experiment))

    done = install.run("check", file, "--json", "--no-fix")

    good, bad = json.loads(done.stdout)["variations"]
    assert (good["status"], done.returncode) == ("PASS", 1), good
    assert any(message in defect["description"] for defect in bad["defects"]), bad["defects"]
