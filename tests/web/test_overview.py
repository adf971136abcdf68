"""The home page, the lists and the header."""

import pytest

from experiments.editing import search, services
from experiments.models import Experiment
from experiments.reviewing import reviews
from experiments.spec import parse_values
from tests.history.support import check, defect, iteration
from tests.web.samples import SPEC
from visionqa.projects import access, accounts


@pytest.fixture
def elsewhere(owner, project):
    """A failed run in the owner's other project."""
    other = Experiment(project=accounts.create_project("Bakery", owner))
    return check(services.save(other, parse_values(SPEC | {"name": "Loaves"})), iteration(defect()))


def test_each_item_has_its_picture_and_the_list_has_decisions(experiment, signed_in):
    run = check(experiment, iteration(defect()))
    assert signed_in.get("/").text.count('<rect class="critical" x="1" y="5"') == 2
    reviews.record(run.variation_runs.get(), reviews.Reviewer("Ann"), "reject")
    page = signed_in.get("/experiments/").text
    assert "Rejected by Ann" in page
    assert f"/runs/{run.pk}/images/" in page


def test_one_view_has_all_of_a_users_projects(elsewhere, signed_in):
    assert "Loaves" not in signed_in.get("/").text
    assert "Bakery · Loaves" in signed_in.get("/all/").text


def test_the_header_names_the_pages_project_and_its_links_lead_there(elsewhere, owner, project, signed_in):
    for address in (elsewhere.get_absolute_url(), f"/defects/?run={elsewhere.pk}"):
        assert "Project: </span>Bakery" in signed_in.get(address).text
    assert access.current_project(owner) == project
    switch = f"/projects/{elsewhere.project_id}/switch/"
    assert "Loaves" in signed_in.post(switch, {"next": "/experiments/"}, follow=True).text
    assert signed_in.post(switch, {"next": "//shop.example/"}).url == "/"


@pytest.mark.parametrize(
    ("name", "typed", "is_found"),
    [
        ("ÉTÉ à Paris", "ete paris", True),
        ("Ete", "éTe\u0301", True),
        ("Größe", "GROSSE", True),
        ("Łódź Søren", "lodz soren", True),
        ("КОРЗИНА ёлка", "корзина елка", True),
        ("Καλάθι ΑΓΟΡΆΣ", "καλαθι αγορας", True),
        ("İndirim KIŞ", "indirim k\u0131ş", True),
        ("Giỏ hàng Đỏ", "gio hang do", True),
        ("ｶｰﾄ", "カート", True),
        ("한국", "하", False),
        ("Sale", "s%e", False),
    ],
)
def test_search_ignores_case_and_accents(name, typed, is_found, project, owner):
    services.save(Experiment(project=project), parse_values(SPEC | {"name": name}))
    assert search.experiments(owner, typed).exists() == is_found
