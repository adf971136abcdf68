"""Claims and a variation's own steps in files and forms, and saving the suggested claims."""

import pytest

from experiments.editing import services
from experiments.models import Experiment, Iteration
from experiments.qa import results
from experiments.spec import SpecError, parse_text, parse_values
from experiments.spec.writing import dump_yaml
from tests.web.samples import CLEAN, SPEC
from tests.web.test_form import as_shown
from visionqa.engine.trial import Code

BRIEF = CLEAN | {
    "steps": [{"leave": "top"}, {"press": "esc"}, {"checkpoint": "Closed"}],
    "expect": [
        {"selector": ".bar", "in_view": False, "viewports": "Mobile", "checkpoint": "Closed"},
        {"selector": "h2", "order": ["Pro, yearly", "Free"], "count": 2, "attribute": {"href": "/a?b=c"}},
        {"event": "lead", "times": 0},
    ],
}
TINT = {"selector": ".offer", "style": {"background-color": "#fde68a"}}
GONE = [{"selector": name, "visible": False} for name in (".ad", ".terms")]


def spec_with(variation):
    return parse_values(SPEC | {"variations": [variation]})


def saved(project, variation):
    return services.save(Experiment(project=project), spec_with(variation))


def test_a_brief_survives_the_file_and_the_form(signed_in, project):
    spec, experiment = spec_with(BRIEF), saved(project, BRIEF)
    assert parse_text(dump_yaml(spec)) == spec
    assert "Pro, yearly" in signed_in.get(f"/experiments/{experiment.pk}/edit/").text
    assert signed_in.post(f"/experiments/{experiment.pk}/edit/", as_shown(experiment)).status_code == 302
    assert services.spec_of(Experiment.objects.get()).variations == spec.variations


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"expect": [{"selector": "a", "visible": True, "viewports": ["desktop"]}]}, "which `viewports` lacks"),
        ({"expect": [{"selector": "a", "event": "lead"}]}, "both an event and an element"),
        ({"expect": [{"selector": "a", "times": 2}]}, "use count"),
        ({"steps": [{"press": ".buy"}]}, "press takes a key"),
        ({"steps": [{"leave": "page"}]}, "leave takes the edge"),
    ],
)
def test_a_brief_that_cannot_be_measured_is_refused(keys, message):
    with pytest.raises(SpecError, match=message):
        spec_with(CLEAN | keys)


def test_a_password_in_a_variations_steps_is_sealed(project):
    experiment = saved(project, CLEAN | {"steps": [{"type": "#password", "text": "hunter2-hunter2"}]})
    assert experiment.values()["variations"][0]["steps"][0]["text"] == "${PASSWORD}"
    assert experiment.access.open()["secrets"] == {"PASSWORD": "hunter2-hunter2"}


def test_the_button_saves_the_claims_and_only_the_removals_that_were_ticked(signed_in, project):
    experiment = saved(project, CLEAN)
    row = services.start_run(experiment).variation_runs.get()
    found = results.Iteration(
        number=1,
        author="user",
        code=Code(css=CLEAN["css"]),
        status="NEEDS_REVIEW",
        events=[{"event": "generate_lead", "page": "/", "viewport": "375x812", "control": 1, "variation": 0}],
        suggested_expect=[*GONE, TINT],
        suggested_removals=[{"selector": one["selector"], "description": "It was hidden."} for one in GONE],
    )
    Iteration.objects.create(variation_run=row, number=1, data=found.model_dump(mode="json"))
    row.end(results.Stop(reason="needs_review", message="Look"))
    page = signed_in.get(row.get_absolute_url()).text
    assert ("This is what I asked for" in page, "generate_lead" in page) == (True, True)

    assert signed_in.post(f"{row.get_absolute_url()}confirm/", {"removed": [".ad"]}).status_code == 302
    claims = services.spec_of(experiment).variations[0].expect
    assert [claim.model_dump(exclude_defaults=True) for claim in claims] == [GONE[0], TINT]
    assert "changed since this run" in signed_in.post(f"{row.get_absolute_url()}confirm/").text
