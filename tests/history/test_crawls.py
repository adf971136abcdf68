"""A crawl's defects in the history."""

import pytest

from crawls.explore.faults import fault
from tests.history.support import crawl, defect, states
from visionqa.defects import triage
from visionqa.runs import kinds

DEAD_LINK = fault("HTTP 404 /old", "Dead link: /old answered HTTP 404.")


def test_a_screen_must_be_seen_again_to_be_fixed(project):
    crawl(project, {"home": [], "cart": [defect()]})
    crawl(project, {"home": []}, exclude=["/cart"])
    crawl(project, {"home": [], "cart": []}, stop="max_steps")
    crawl(project, {"cart": [], "home": []}, stop="cancelled", cancelled=True)
    crawl(project, {"cart": [fault("blank cart", "The screen is blank.")]})
    assert states(project)[".buy"] == "open"
    crawl(project, {"cart": [], "home": []}, stop="max_steps")
    assert states(project)[".buy"] == "fixed"


@pytest.mark.parametrize("lesser", [{"stop": "max_steps"}, {"exclude": ["/old"]}])
def test_a_fault_is_fixed_by_a_whole_crawl_that_went_as_far_though_its_error_page_is_gone(project, lesser):
    crawl(project, {"home": [], "not found": [DEAD_LINK]})
    crawl(project, {"home": [], "cart": []}, **lesser)
    assert states(project) == {DEAD_LINK.element: "open"}
    crawl(project, {"home": []})
    assert states(project) == {DEAD_LINK.element: "fixed"}


def test_a_shared_header_is_one_defect_whichever_screen_is_met_first(project):
    faint = '"Help" has a contrast of 1.2:1.'
    crawl(project, {"home": [defect("header a", description=faint)], "cart": []})
    crawl(project, {"cart": [defect("#top a", description=faint)], "home": []})
    row = project.defects.get()
    assert (row.state, row.occurrence_count) == ("open", 2)


def test_what_the_model_saw_needs_the_model_to_look_again(project):
    crawl(project, {"home": [defect(source="model")]}, asked=["home"])
    crawl(project, {"home": []})
    assert states(project) == {".buy": "open"}
    crawl(project, {"home": []}, asked=["home"])
    assert states(project) == {".buy": "fixed"}


def test_a_dismissed_defect_is_still_shown_and_sets_no_status(project, owner):
    assert crawl(project, {"home": [DEAD_LINK, defect()]}).status == "CRITICAL_DEFECT"
    triage.apply(owner, project.defects.values_list("pk", flat=True), "dismiss", reason="Known")
    run = crawl(project, {"home": [DEAD_LINK, defect()]})
    assert run.status == "PASS"
    assert [each["dismissed"] for each in kinds.result(run)["defects"]] == [True, True]


@pytest.mark.parametrize("lesser", [{"stop": "max_steps"}, {"stop": "cancelled", "cancelled": True}])
def test_a_crawl_that_was_cut_short_calls_nothing_gone_and_the_next_calls_nothing_new(project, signed_in, lesser):
    crawl(project, {"home": [DEAD_LINK], "cart": [defect()]})
    short = crawl(project, {"home": []}, **lesser)
    whole = crawl(project, {"home": [DEAD_LINK], "cart": [defect()]})

    for run, kinds_of_change in ((short, []), (whole, ["still open"] * 2)):
        shown = signed_in.get(run.get_absolute_url())
        assert [change.kind for change in run.changes.all()] == kinds_of_change
        assert shown.context["comparison"] is None
    assert ">Dead link: /old answered HTTP 404.</a>" in shown.text


def test_a_defect_is_closed_as_gone_when_a_like_crawl_no_longer_meets_its_screen(project, signed_in):
    account = {"username": "ada", "password": "tea for two"}
    crawl(project, {"home": [], "cart": [defect()]}, **account)
    crawl(project, {"home": []})
    crawl(project, {"home": []}, viewport="phone", **account)
    crawl(project, {"home": []}, failing={"https://shop.example/cart": "HTTP 500"}, **account)
    assert states(project) == {".buy": "open"}

    run = crawl(project, {"home": []}, failing={"https://shop.example/cart": "HTTP 404"}, **account)

    assert states(project) == {".buy": "fixed"}
    assert "Screen gone" in signed_in.get(run.get_absolute_url()).text
    assert "its screen was gone" in signed_in.get(project.defects.get().get_absolute_url()).text
