import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.editing import services
from experiments.models import Experiment, Iteration, Review, digest_of
from experiments.qa import results
from experiments.reviewing import decisions, readiness, reviews
from experiments.spec import parse_values
from tests.web.samples import CONFIRMED, SPEC, finish_with_repair
from visionqa.engine.findings import Defect, Note
from visionqa.engine.trial import Code

REPAIR = "a { color: blue }"
CLIENT = reviews.Reviewer("Dana at the client")


def digest(**code):
    return digest_of(Code(**code), {"url": "", "cookies": {}}, {"css": "", "js": ""})


@pytest.fixture
def row(run):
    """Its first iteration has a defect, and its second is a repair that passed."""
    return finish_with_repair(run).variation_runs.get()


def act(client, row, action, **data):
    return client.post(f"{row.get_absolute_url()}decide/", {"action": action, **data}, follow=True).text


def edit_code(experiment, css):
    services.save(experiment, parse_values(SPEC | {"variations": [CONFIRMED | {"css": css}]}))


def checked(experiment, status, **found):
    """A new run, in which the variation's own code ended with this status."""
    row = services.start_run(experiment).variation_runs.get()
    data = results.Iteration(number=1, author="user", code=Code(css=row.variation.css), status=status, **found)
    Iteration.objects.create(variation_run=row, number=1, data=data.model_dump(mode="json"))
    row.end(results.Stop(reason="no_fix", message="It stopped."))
    return row


def undecided():
    return decisions.undecided(Experiment.objects.all())


def test_an_approval_stands_beside_the_verdict_and_lapses_with_the_code(signed_in, owner, experiment):
    row = checked(experiment, "MAJOR_DEFECT")
    assert undecided() == [row]
    page = act(signed_in, row, "approve", text="Good enough")
    assert all(part in page for part in ("Approved by owner", "Good enough", "Major defect", "Do not ship"))
    review = Review.objects.get()
    assert (review.user, review.digest, review.has_lapsed) == (owner, digest(css=CONFIRMED["css"]), False)
    assert undecided() == []

    services.save(experiment, parse_values(SPEC | {"name": "Renamed"}))
    assert not Review.objects.get().has_lapsed
    edit_code(experiment, "b { color: red }")
    for url in ("/", row.get_absolute_url(), row.run.get_absolute_url(), experiment.get_absolute_url()):
        assert "lapsed: the code changed" in signed_in.get(url).text, url
    assert "has changed since this was checked" in act(signed_in, row, "approve")


def test_a_decision_carries_to_a_later_run_only_while_the_verdict_is_the_same(experiment):
    reviews.record(checked(experiment, "NEEDS_REVIEW"), CLIENT, "approve")
    checked(experiment, "NEEDS_REVIEW")
    assert undecided() == []
    worse = checked(experiment, "CRITICAL_DEFECT")
    assert undecided() == [worse]
    services.set_archived(experiment, True)
    assert undecided() == []


def test_an_approved_repair_is_not_an_approval_of_the_submitted_code(signed_in, experiment, row):
    assert "iteration 2, not adopted" in act(signed_in, row, "approve")
    assert undecided() == [row]
    page = act(signed_in, row, "adopt", from_grid="")
    assert "Approved by owner</span>" in page
    assert "The adopted repair can ship" in page
    assert experiment.values()["variations"] == [parse_values(SPEC).variations[0].model_dump() | {"css": REPAIR}]
    assert undecided() == []
    assert "already has this code" in act(signed_in, row, "adopt")


def test_a_rejected_repair_needs_no_more_decisions(row):
    assert str(reviews.record(row, CLIENT, "reject")) == "Rejected by Dana at the client"
    assert undecided() == []


def test_adopting_never_overwrites_a_later_edit(signed_in, experiment, row):
    edit_code(experiment, "b { color: red }")
    assert "has changed since" in act(signed_in, row, "adopt")
    assert experiment.variations.get().css == "b { color: red }"


@pytest.mark.parametrize(
    ("action", "data", "message"),
    [
        ("comment", {"text": " "}, "is empty"),
        ("comment", {"text": "x" * 5001}, "at most 5,000"),
        ("approve", {"iteration": 9, "text": "Keep me"}, "no iteration 9"),
        ("ship", {"text": "Keep me"}, "Choose approve"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_comment(signed_in, row, action, data, message):
    page = act(signed_in, row, action, **data)
    assert message in page
    assert f"{data['text']}</textarea>" in page
    assert not Review.objects.exists()


def test_a_variation_that_is_still_being_checked_takes_only_comments(signed_in, run):
    row = run.variation_runs.get()
    assert "Waiting for a worker" in act(signed_in, row, "approve")
    act(signed_in, row, "comment", text="Watching")
    assert [review.action for review in Review.objects.all()] == ["comment"]


def test_the_advice_says_whether_to_ship_and_why_not(experiment):
    def advice(status, **found):
        row = checked(experiment, status, **found)
        return " | ".join(readiness.advise(row, row.saved_iterations())[1:])

    gap, lost = Defect(type="spacing-issue", description="A gap."), Defect(type="not-clickable", description="Dead.")
    assert advice("CRITICAL_DEFECT", defects=[gap, lost]) == "Do not ship | Dead. (And 1 more.)"
    assert advice("NEEDS_REVIEW", review=[Note(kind="removed", description="Gone.")]) == "Look before you ship | Gone."
    assert advice("ERROR") == "Not checked | It stopped."
    passed = advice(
        "PASS", defects=[gap.model_copy(update={"dismissed": True})], cuts=["The foot was cut."], judged=True
    )
    assert passed == "Can ship | It does what was asked, and has 1 dismissed defect. The foot was cut."


def test_a_pass_does_not_vouch_for_code_that_has_changed_since(signed_in, experiment):
    row = checked(experiment, "PASS")
    assert undecided() == []
    edit_code(experiment, "b { color: red }")
    assert undecided() == [row]
    assert "Can ship" not in signed_in.get(row.run.get_absolute_url()).text


def test_the_viewer_shows_each_iterations_boxes_diff_and_model_calls(signed_in, row):
    job = row.run.jobs.create(task="check", key="0", lease_until=row.run.created_at)
    row.run.calls.create(job=job, step=1, purpose="judge", model="m", prompt="Is it tinted?", reply="Too dark")
    first, best = (signed_in.get(row.get_absolute_url(), query).text for query in ({"iteration": 1}, {"view": "?"}))
    assert all(part in first for part in ("Is it tinted?", "Too dark", 'data-after="10.0 700.0 80.0 20.0"'))
    assert f"+ {REPAIR}" in best
    assert "Too dark" not in best


def test_the_api_reviews_as_the_pages_do(client, api_key, experiment, row):
    def get(path):
        return client.get(path, headers=api_key).json()

    def post(**body):
        return client.post(f"{url}/reviews", body, "application/json", headers=api_key)

    url = f"/api/v1{row.get_absolute_url().rstrip('/')}"
    assert [item["name"] for item in get("/api/v1/experiments/undecided")["items"]] == ["Tint"]
    assert post(action="approve").json()["is_for_own_code"] is False
    assert [post(action="adopt").status_code for _ in range(2)] == [200, 409]
    shown = get(url)
    assert (shown["advice"]["tone"], shown["decision"]["is_for_own_code"]) == ("good", True)
    assert shown["decision"]["name"].startswith("API key Tests")
    assert [iteration["views"][0]["id"] for iteration in shown["iterations"]] == ["phone", "phone"]
    page = get(f"{url}/reviews?limit=1")
    assert (page["count"], [item["action"] for item in page["items"]]) == (2, ["adopt"])


@given(st.lists(st.text("ab{} ", min_size=1).filter(str.strip), min_size=1))
def test_line_ends_do_not_change_a_digest_but_the_language_does(lines):
    css = "\n".join(lines)
    assert digest(css=css) == digest(css="\r\n".join(lines) + "\r\n") != digest(js=css)
