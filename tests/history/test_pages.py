"""The history's pages and API."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from experiments.editing import services
from tests.history.support import check, crawl, defect, finish, iteration, states
from visionqa.projects import accounts
from visionqa.projects.models import Role


def days_ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def three(experiment, project):
    """One fixed long ago, one open in the experiment and one open in a crawl."""
    for age, found in ((20, [defect(".old")]), (10, [defect(".gap", type="spacing-issue")])):
        run = services.start_run(experiment)
        type(run).objects.filter(pk=run.pk).update(created_at=days_ago(age))
        finish(run, iteration(*found))
    crawl(project, {"home": [defect(".nav")]})
    return {row.found.selector: row.pk for row in project.defects.all()}


def test_the_page_and_the_api_filter_alike(three, signed_in, api_key, experiment, project):
    fixing = project.defects.get(state="fixed").fixed_in_id
    for query, expected in [
        ({"type": "", "since": ""}, [".nav", ".gap", ".old"]),
        ({"state": "fixed"}, [".old"]),
        ({"severity": "major"}, [".gap"]),
        ({"type": "text-unreadable", "experiment": experiment.pk}, [".old"]),
        ({"since": days_ago(10).date()}, [".nav", ".gap"]),
        ({"since": days_ago(15).date(), "until": days_ago(10).date()}, [".gap"]),
        ({"run": fixing}, [".gap", ".old"]),
        ({"project": project.pk + 1}, []),
    ]:
        assert [row.found.selector for row in signed_in.get("/defects/", query).context["page"]] == expected
        listed = signed_in.get("/api/v1/defects", query, headers=api_key).json()
        assert ([item["selector"] for item in listed["items"]], listed["count"]) == (expected, len(expected))


def test_a_bad_filter_is_named(three, signed_in, api_key):
    page = signed_in.get("/defects/", {"since": "soon", "state": "fixed"})
    assert "The filter <code>since</code> was left out" in page.text
    assert len(page.context["page"]) == 1
    assert signed_in.get("/api/v1/defects", {"since": "soon"}, headers=api_key).status_code == 422
    for extreme in ("0001-01-01", "9999-12-31"):
        assert signed_in.get("/defects/trends/", {"since": extreme, "until": extreme}).status_code == 200


def test_trends_count_what_was_found_and_fixed(three, signed_in, api_key):
    trends = signed_in.get("/api/v1/defects/trends", headers=api_key).json()
    assert trends["starts"][0] == str(days_ago(20).date())
    assert [index for index, count in enumerate(trends["found"]) if count] == [0, 10, 20]
    assert [index for index, count in enumerate(trends["fixed"]) if count] == [10]
    assert trends["by_type"] == {"text-unreadable": 2, "spacing-issue": 1}
    assert trends["variations"]["failed"] == 2
    assert signed_in.get("/defects/trends/").text.count("First seen: 1</title>") == 3


def test_defects_are_handled_in_bulk_and_the_filter_is_kept(three, signed_in, project):
    def post(**fields):
        data = {"ids": [three[".gap"], three[".nav"]], "next": "/defects/?state=open", **fields}
        return signed_in.post("/defects/triage/", data, follow=True)

    assert "Give a reason" in post(action="dismiss").text
    assert "Tick at least one" in post(action="restore", ids=[]).text
    User.objects.create_user("outsider")
    assert "outsider is not a member" in post(action="assign", assignee="outsider").text
    assert post(action="assign", assignee="owner").redirect_chain == [("/defects/?state=open", 302)]
    assert len(signed_in.get("/defects/", {"assignee": "owner"}).context["page"]) == 2
    assert "Dismissed 2 defects" in post(action="dismiss", reason="Agreed").text
    assert states(project) == {".old": "fixed", ".gap": "dismissed", ".nav": "dismissed"}
    assert post(action="restore", next="//elsewhere.example/").redirect_chain == [("/defects/", 302)]
    assert "Reassigned 2 defects" in post(action="assign").text


def test_one_defect_out_of_reach_stops_the_whole_batch(three, client, api_key, project, owner):
    other = accounts.create_project("Other", owner)
    crawl(other, {"home": [defect()]})

    def dismiss(ids, headers):
        body = {"ids": ids, "action": "dismiss", "reason": "Agreed"}
        return client.post("/api/v1/defects/triage", body, "application/json", headers=headers)

    viewer = {"Authorization": f"Bearer {accounts.create_api_key(project, 'Viewer', Role.VIEWER)}"}
    assert dismiss([three[".gap"], other.defects.get().pk], api_key).status_code == 404
    assert dismiss([three[".gap"]], viewer).status_code == 403
    assert "dismissed" not in states(project).values()
    assert dismiss([three[".gap"]], api_key).json() == {"changed": 1}


def test_query_counts_do_not_grow_with_the_rows(signed_in, api_key, experiment, project, owner):
    def grow(count):
        for number in range(count):
            crawl(project, {f"screen {number}": [defect(f".crawled-{number}")]})
            run = check(experiment, iteration(*(defect(f".d{each}") for each in range(count))))
        project.defects.update(assignee=owner)
        for _ in range(count):
            signed_in.post(f"/runs/{run.pk}/share/")
        row = project.defects.get(data__selector=".d0")
        pages = [
            "/defects/",
            "/defects/trends/",
            f"/defects/{row.pk}/",
            "/runs/",
            f"/runs/{run.pk}/",
            f"/runs/{run.pk}/share/",
        ]
        routes = ["defects", "defects/trends", f"defects/{row.pk}/occurrences", f"runs/{run.pk}/shares"]
        return {index: queries(url) for index, url in enumerate([*pages, *(f"/api/v1/{each}" for each in routes)])}

    def queries(url):
        signed_in.get(url, headers=api_key)  # the first use of a key also notes the time
        with CaptureQueriesContext(connection) as made:
            assert signed_in.get(url, headers=api_key).status_code == 200
        return len(made)

    assert grow(1) == grow(6)
