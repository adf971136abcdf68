"""When the model is asked, what it is told, and how far it is obeyed."""

import io
import json

import pytest
from PIL import Image

from crawls.vision.prompt import INSTRUCTIONS
from crawls.vision.reply import JOURNAL_LIMIT
from crawls.vision.screenshot import ImageSettings, prepare
from tests.crawls.fake_app import CANVAS, FakeApp, Widget, explore, text_field
from tests.crawls.support import PASSWORD, act, advice, client
from tests.support.provider import Said, error
from visionqa.engine.controls.tree import Role
from visionqa.engine.geometry import Box
from visionqa.engine.llm import prices
from visionqa.engine.ocr import TextLine


def vision_steps(log):
    return [(step.action, step.target, step.outcome) for step in log.steps if step.layer == "vision"]


def test_the_model_is_not_asked_while_the_rules_are_sure(provider):
    log = explore(FakeApp(home=[Widget("Help", "help")], help=[Widget("Like")]), provider)

    assert (log.stop_reason, provider.chats) == ("explored", [])


def test_the_prompt_has_the_tree_the_text_the_history_and_the_journal(provider):
    provider.script(advice(act("click", "ocr_0"), journal="j" * 5000), advice())
    lines = [TextLine("Start game", Box(30, 30, 300, 60))]

    explore(FakeApp(density=3, home=[CANVAS, Widget("Help")]), provider, lines=lines, password=PASSWORD)

    first, second = provider.chats
    tree = json.loads(first.text.partition("## Element tree\n")[2].partition("\n")[0])
    assert first.text.startswith(INSTRUCTIONS)
    assert tree[0]["children"][1] == {
        "id": "e1",
        "type": "button",
        "text": "Help",
        "clickable": True,
        "bounds": [0, 102, 1024, 205],
    }
    assert 'ocr_0 = "Start game" [26, 26, 282, 77]' in first.text
    assert "type {{username}} and {{password}}" in first.text
    assert Image.open(io.BytesIO(first.images[0])).size == (1024, 2048)
    assert "Visits: 1. Attempt: 2." in second.text
    assert "## Last action\nClick “Start game”: no_effect" in second.text
    assert f"## Journal\n{'j' * JOURNAL_LIMIT}\n" in second.text


def test_a_point_in_a_downscaled_screenshot_at_pixel_ratio_3_lands(provider):
    provider.script(advice(act("click", x=512, y=150)))
    app = FakeApp(density=3, home=[CANVAS, Widget("Hidden door", "vault")], vault=[Widget("Like")])

    log = explore(app, provider)

    assert app.actions[1].point == pytest.approx((200, 58.6), abs=0.1)
    assert vision_steps(log) == [("click", "Hidden door", "new_screen")]


def test_the_same_dead_button_is_refused_after_the_second_try(provider):
    provider.default = advice(act("click", "e1"))
    app = FakeApp(home=[CANVAS, Widget("Dead")])

    log = explore(app, provider)

    assert log.outcomes("Dead") == ["no_effect", "no_effect", "refused"]
    assert app.clicked() == ["Dead", "Dead"]
    assert log.stop_reason == "explored"


@pytest.mark.parametrize(
    "answer", [advice(act("back"), confidence=69), Said("not JSON"), error(500), Said(refusal="No")]
)
def test_the_rules_go_on_when_the_model_is_unsure_or_fails(provider, answer):
    provider.default = answer

    log = explore(FakeApp(home=[CANVAS, Widget("Help", "help")], help=[Widget("Like")]), provider)

    assert (log.titles, vision_steps(log), log.stop_reason) == (["help", "home"], [], "explored")
    assert (log.steps[0].confidence, len(log.consultations)) == (50, 1)


def test_a_rate_limit_is_retried_and_a_bad_key_or_a_spent_budget_stops_the_crawl(provider):
    provider.script(error(429), advice(act("wait"), confidence=0.7), error(401, "Incorrect API key"))

    log = explore(FakeApp(home=[CANVAS]), provider)

    assert (vision_steps(log), log.stop_reason) == ([("wait", "", "no_effect")], "error")
    assert "key" in log.ending.error
    assert explore(FakeApp(home=[CANVAS]), model=client(provider, budget_usd=0)).stop_reason == "budget"


def test_three_actions_with_no_effect_bring_in_the_model(provider):
    provider.default = advice(
        act("long_press", "e0"), act("scroll", direction="up"), act("key", text="esc"), act("back")
    )

    log = explore(FakeApp(home=[*map(Widget, ["Red", "Green", "Blue"])]), provider)

    assert [step.action for step in log.steps[:7]] == ["click"] * 3 + ["long_press", "scroll", "key", "back"]
    assert "3 actions in a row had no effect" in provider.chats[0].text


def test_a_rejected_form_brings_in_the_model_whose_batch_ends_when_the_screen_changes(provider):
    def look_up(app):
        if app.values["Code"] == "AB-12":
            return "parcel"
        app.screens["home"][2:] = [Widget("Codes look like AB-12", None, Role.ALERT)]
        return None

    provider.script(advice(act("type", "e0", text="AB-12"), act("click", "e1"), act("back")))
    app = FakeApp(home=[text_field("Code"), Widget("Find", look_up)], parcel=[Widget("Like")])

    log = explore(app, provider)

    assert log.outcomes("Find") == ["rejected", "new_screen"]
    assert [action for action, *_ in vision_steps(log)] == ["type", "click"]


@pytest.mark.parametrize(
    ("proposal", "outcome"),
    [
        (act("click", "e1"), "withheld"),
        (act("click", x=10, y=50), "withheld"),
        (act("click", "ocr_0"), "withheld"),
        (act("key", "e1", text="Enter"), "withheld"),
        (act("key", "e2", text="Enter"), "withheld"),
        (act("type", "e2", text="{{password}}"), "refused"),
        (act("type", "e1", text="Hello"), "refused"),
        (act("key", text="Control+w"), "refused"),
        (act("click", "e99"), "refused"),
        (act("click", x=9000, y=5), "refused"),
        (act("click"), "refused"),
    ],
)
def test_the_models_choice_passes_the_same_rules(provider, proposal, outcome):
    provider.script(advice(proposal))
    app = FakeApp(home=[CANVAS, Widget("Delete account"), text_field("Comment")])

    log = explore(app, provider, lines=[TextLine("Sign out", Box(10, 5, 80, 20))], password=PASSWORD)

    assert [step.outcome for step in log.steps] == [outcome]
    assert len(app.actions) == 1


def test_the_model_cannot_lock_the_account_by_trying_again(provider):
    provider.default = advice(act("type", "e1", text="{{password}}"), act("click", "e2"))
    app = FakeApp(login=[text_field("Email"), text_field("Password", password=True), Widget("Log in")])

    explore(app, provider, password=PASSWORD)

    assert app.clicked() == ["Log in", "Log in"]


def test_a_defect_that_the_model_sees_is_recorded_once_with_its_place(provider):
    defects = [{"type": "text-unreadable", "target": "e1", "description": "It is cut off"}]
    provider.script(advice(act("wait"), defects=defects), advice(defects=[{**defects[0], "description": "Clipped"}]))

    (finding,) = explore(FakeApp(density=2, home=[CANVAS, Widget("Help")]), provider).findings

    assert (finding.defect.source, finding.defect.box) == ("model", (0, 80, 800, 80))


def test_no_image_is_sent_from_a_secure_screen_or_to_a_text_only_model(provider):
    provider.default = advice()

    log = explore(FakeApp(secure=["home"], home=[CANVAS]), provider)
    explore(FakeApp(home=[CANVAS]), provider, image=ImageSettings(send=False))

    assert [chat.images for chat in provider.chats] == [[], []]
    assert "rely on the element tree" in provider.chats[0].text
    assert log.screens[0].secure


def test_a_crowded_screen_costs_under_a_tenth_of_a_cent(provider):
    provider.default = advice()
    rows = [Widget(f"A long line of text about item {number} " * 3, None, Role.TEXT) for number in range(2000)]
    lines = [TextLine("A line that was read from the picture", Box(100, 100, 200, 20))] * 200
    model = client(provider)

    explore(FakeApp(home=[*rows, CANVAS]), model=model, lines=lines)

    prompt = model._ledger.calls[0].prompt
    assert '"type":"canvas"' in prompt.text
    assert prices.cost(provider.settings(model="gpt-6-luna"), prompt.tokens, 500) < 0.001


def test_the_screenshot_is_flattened_onto_white_and_never_enlarged():
    png = io.BytesIO()
    Image.new("RGBA", (300, 200), (0, 0, 0, 0)).save(png, "PNG")

    image = Image.open(io.BytesIO(prepare(png.getvalue(), ImageSettings()).jpeg))

    assert (image.format, image.size, image.getpixel((5, 5))) == ("JPEG", (300, 200), (255, 255, 255))
