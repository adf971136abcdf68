from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from visionqa.engine.browser.sites import OwnSite
from visionqa.engine.geometry import Box, BoxIndex
from visionqa.engine.measure import colour, ink
from visionqa.engine.measure.matching import Matching
from visionqa.engine.measure.snapshot import Node, Snapshot, Word

colours = st.tuples(*[st.integers(0, 255)] * 3)
boxes = st.builds(Box, *[st.integers(-200, 400)] * 2, *[st.integers(1, 300)] * 2)


@given(colours, colours)
def test_contrast_is_symmetric_and_within_its_scale(first, second):
    assert 1 <= colour.contrast(first, second) == colour.contrast(second, first) <= 21.001


@given(colours, colours)
def test_there_is_a_comfortable_colour_for_any_plain_background(text, behind):
    assert colour.contrast(colour.nearest_readable(text, [behind], 3), behind) >= 4.5


@given(st.lists(boxes, max_size=30), boxes)
def test_the_index_finds_each_touching_box_once(stored, wanted):
    found = [number for _, number in BoxIndex((box, number) for number, box in enumerate(stored)).touching(wanted)]
    assert sorted(found) == [number for number, box in enumerate(stored) if box.intersection(wanted).area]


def listing(words):
    rows = [{"parent": -1, "tag": "ul", "key": 0, "attributes": 0}]
    rows += [
        {"parent": 0, "tag": "li", "key": key, "attributes": 0, "fresh": True, "text": word}
        for key, word in enumerate(words, 1)
    ]
    size = {"screen": [0, 0, 1, 1], "width": 1, "height": 1, "sideways": 0, "scrolls": False, "main_scroller": -1}
    return Snapshot({"rows": rows, "styles": [], "url": "", "skipped": 0, **size})


@given(
    st.lists(st.text("abc", min_size=1), unique=True, max_size=8).flatmap(
        lambda words: st.tuples(st.just(words), st.permutations(words))
    )
)
def test_elements_rendered_anew_are_matched_by_content_in_any_order(orders):
    matching = Matching(listing(orders[0]), listing(["new", *orders[1]]))
    assert sorted(new.text for new, old in matching.twins.items() if new.text == old.text) == sorted(["", *orders[0]])
    assert len(matching.twins) == len(orders[0]) + 1


def test_credentials_follow_a_site_only_to_https_and_www():
    site = OwnSite(["http://shop.example/a"])
    assert all(map(site.may_see_credentials, ["http://shop.example:80/b", "https://www.shop.example/"]))
    assert not any(
        map(
            site.may_see_credentials,
            ["http://shop.example:81/", "https://cdn.shop.example/", "http://shop.example.net/"],
        )
    )
    assert not OwnSite(["https://shop.example"]).may_see_credentials("http://shop.example")


@given(colours, colours, st.integers(0, 255), st.integers(0, 40), st.integers(0, 12))
def test_a_word_on_one_colour_reads_the_same_by_the_short_way(text, behind, alpha, inked_across, inked_down):
    node = Node(None, 0, "p", 1, 0, ink=f"{colour.to_hex(text)}{alpha:02x}", font_size=14)
    node.style, box = {"text-shadow": "none"}, Box(5, 5, 40, 12)
    ground = np.full((12, 40, 3), behind, np.uint8)
    shown = ground.copy()
    shown[:inked_down, :inked_across:2] = text
    short = ink._on_one_colour(node, word := Word("Tea", box, 15), box, ground, shown)
    long = ink._on_any_ground(node, word, box, ground.astype(float), shown.astype(float))
    assert replace(short, contrast=pytest.approx(short.contrast)) == long
