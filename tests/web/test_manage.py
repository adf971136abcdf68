import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from experiments.editing import services
from experiments.models import Experiment
from experiments.reviewing import reviews
from experiments.spec import limits, parse_values
from tests.web.samples import CLEAN, SPEC, UNREADABLE, finish_with_repair

IMPORT = "/experiments/import/"
COOKIE = {"cookies": {"id": "hunter2"}}


def make(project, **values):
    return services.save(Experiment(project=project), parse_values(SPEC | values))


def upload(client, content, **data):
    return client.post(IMPORT, {"file": SimpleUploadedFile("experiment.yaml", content), **data})


def test_the_page_and_the_api_search_and_filter_alike(signed_in, api_key, project):
    finish_with_repair(services.start_run(make(project, name="Basket")))
    make(project, name="50% off", url="https://sale.example/", variations=[UNREADABLE])
    signed_in.post(f"{make(project, name='Old basket').get_absolute_url()}archive/")
    for query, names in {
        "": ["50% off", "Basket"],
        "q=+BASKET+": ["Basket"],
        "q=%25": ["50% off"],
        "q=dark+sale": ["50% off"],
        "q=basket&show=all": ["Old basket", "Basket"],
        "show=archived": ["Old basket"],
        "status=PASS": ["Basket"],
        "status=NOT_RUN": ["50% off"],
        "q=kettle": [],
    }.items():
        page = signed_in.get(f"/experiments/?{query}")
        listed = signed_in.get(f"/api/v1/experiments?{query}", headers=api_key).json()["items"]
        assert [row.name for row in page.context["page"]] == [item["name"] for item in listed] == names, query
    assert "No experiment matches" in page.text


@pytest.mark.parametrize(("action", "data"), [("archive", {"restore": ""}), ("run", {})])
def test_restoring_or_running_takes_an_experiment_out_of_the_archive(signed_in, experiment, action, data):
    services.set_archived(experiment, True)
    signed_in.post(f"{experiment.get_absolute_url()}{action}/", data)
    assert not Experiment.objects.get().is_archived


def test_a_copy_has_a_free_name_the_credentials_and_no_runs(signed_in, project):
    original = make(project, name="x" * limits.NAME_CHARACTERS, access=COOKIE)
    services.start_run(original)
    for _ in range(2):
        signed_in.post(f"{original.get_absolute_url()}duplicate/")
    _, first, second = Experiment.objects.order_by("pk")
    assert (first.name[-8:], second.name[-10:], len(second.name)) == ("x (copy)", "x (copy 2)", limits.NAME_CHARACTERS)
    assert second.values() == original.values() | {"name": second.name}
    assert (second.access.open(), second.runs.count()) == (COOKIE, 0)


def test_an_exported_file_imports_as_it_was_and_holds_no_credentials(signed_in, project):
    experiment = make(project, name="Théière", access=COOKIE, ignore=[".ad"])
    before, file = experiment.values(), signed_in.get(f"{experiment.get_absolute_url()}export/").content
    assert b"hunter2" not in file
    assert "already an experiment called Théière" in upload(signed_in, file).text
    upload(signed_in, file.decode().replace("\n", "\r\n").encode("utf-8-sig"), replace="on")
    assert [(row.values(), row.access.open()) for row in Experiment.objects.all()] == [(before, COOKIE)]
    upload(signed_in, file.replace(b"127.0.0.1:1", b"other.example"), replace="on")
    assert not Experiment.objects.get().access


def test_a_bad_import_names_its_cause_and_keeps_what_was_pasted(signed_in):
    page = signed_in.post(IMPORT, {"text": "name: Kettles\nurl: shop.example\nvariants: []"}).text
    assert "Did you mean variations?" in page
    assert "name: Kettles" in page
    assert "Either choose a file or paste one" in signed_in.post(IMPORT).text
    assert "larger than the limit" in upload(signed_in, b"#" * (limits.FILE_BYTES + 1)).text
    assert not Experiment.objects.exists()


def test_the_home_page_shows_what_runs_what_waits_and_what_was_spent(signed_in, project):
    assert "No run has ended yet" in signed_in.get("/").text
    running = services.start_run(make(project, name="Kettles"))
    running.calls.create(job=running.jobs.get(), cost_usd=1.25)
    ended = finish_with_repair(services.start_run(make(project)))
    page = signed_in.get("/")
    assert (list(page.context["running"]), [row.run for row in page.context["page"]]) == ([running], [ended])
    assert "$1.25" in page.text
    assert "Ship only the repaired code" in page.text


def test_pages_and_lists_take_no_more_queries_for_more_rows(signed_in, api_key, project, experiment, run):
    def queries(url):
        with CaptureQueriesContext(connection) as made:
            assert signed_in.get(url, headers=api_key).status_code == 200
        return len(made)

    def add_rows():
        for each in (experiment, make(project, name=f"Number {Experiment.objects.count()}")):
            ended = finish_with_repair(services.start_run(each))
            reviews.record(ended.variation_runs.get(), reviews.Reviewer("Dana"), "approve")
            services.start_run(each)

    viewer = finish_with_repair(run).variation_runs.get().get_absolute_url()
    urls = ["/", "/experiments/", "/runs/", experiment.get_absolute_url(), viewer, f"/api/v1{viewer}reviews"]
    urls += [f"/api/v1/experiments{path}" for path in ("", "/undecided", f"/{experiment.pk}/runs")]
    add_rows()
    queries("/api/v1/experiments")  # a key's first use is noted
    few = {url: queries(url) for url in urls}
    for _ in range(3):
        add_rows()
    assert {url: queries(url) for url in urls} == few

    many = make(project, name="Many", variations=[CLEAN | {"name": f"V{number}"} for number in range(6)])
    assert len({queries(services.start_run(each).get_absolute_url()) for each in (experiment, many)}) == 1
