"""What the judge and the fixer are told of states and of the controls that were tried."""

from dataclasses import replace

from experiments.qa import judge
from tests.experiments.qa.fakes import PHONE, Run, code, defect, seen, view
from tests.support.provider import verdict
from visionqa.engine import images
from visionqa.engine.findings import Change, Coverage, Used

OPENED = 'after clicking "Menu"'
HOW = {"state": OPENED, "steps": ["Scroll down", "Click Menu"]}


def opened(**fields):
    state = replace(view(colour="blue"), id=f"{PHONE}-s1", label=f"Screen {PHONE} · {OPENED}", state=OPENED)
    state.control = replace(state, screenshot=view(colour="lime").screenshot)
    change = Change(kind="added", selector=".sale", description="New", view=state.id, box=(9, 9, 90, 20), **HOW)
    return seen(views=[view(), state], changes=[change], **fields)


def tried(count):
    used = [
        Used(name=f'The "Item {n}" button', selector=f"#b{n}", viewport=size, outcome=f"sends POST /cart/{n} " * 9)
        for n in range(count)
        for size in (PHONE, "1280x800")
    ]
    return Coverage(controls=used)


def test_the_judge_gets_a_line_for_each_control_within_its_budget():
    few, many = (Run([opened(coverage=tried(count))], [verdict()]).prompts[0] for count in (12, 300))
    assert [few.text.count(f'"Item {n}"') for n in range(12)] == [1] * 12
    assert "more did not fit" in many.text
    assert max(few.tokens, many.tokens) + judge.SCHEMA_TOKENS <= judge.INPUT_TOKENS


def test_the_judge_sees_both_arms_in_the_state_and_its_defect_lands_there():
    found = {"type": "color-clash", "selector": ".sale", "viewport": "all", "description": "It clashes"}
    run = Run([opened()], [verdict("MAJOR_DEFECT") | {"defects": [found]}], fix=False)
    (picture,) = [each for each in run.prompts[0].pictures if OPENED in each.caption and "original" in each.caption]
    assert {(0, 255, 0), (0, 0, 255)} <= {
        colour for _, colour in images.decode(picture.data).convert("RGB").getcolors()
    }
    (placed,) = run.outcome.best.defects
    assert (placed.view, placed.state, placed.steps) == (f"{PHONE}-s1", OPENED, HOW["steps"])


def test_the_fixer_is_told_how_to_reach_a_defect():
    run = Run([seen(defect(**HOW), broken=True), seen()], [code("b{}"), verdict()])
    assert f"({OPENED}) Steps: Scroll down; Click Menu." in run.prompts[0].text
