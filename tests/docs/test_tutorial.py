import re

from experiments.demo import serve_shop
from tests.docs.manual import DOCS, MENDED, blocks, tutorial_experiment


def test_the_check_prints_what_the_tutorial_shows_and_passes_the_code_that_it_recommends(empty_install, tmp_path):
    with serve_shop() as shop:
        (file := tmp_path / "note.yaml").write_text(tutorial_experiment(shop.url))
        done = empty_install.run("check", file)

    _command, *shown = filter(None, map(str.strip, re.split("[\n…]", blocks(DOCS / "tutorial.md", "console")[0])))
    assert re.search(".*".join(map(re.escape, shown)), done.stdout, re.DOTALL), done.stdout
    assert (done.returncode, MENDED[1] in shown) == (1, True)
