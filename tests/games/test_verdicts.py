"""Small games in a real browser, whole and broken."""

import html
import io
import time
import wave

import pytest

from crawls.games.moves import wait
from crawls.games.take import Take
from crawls.spec import CrawlSpec
from tests.games.support import game, play
from tests.support.site import Reply
from visionqa.engine.browser import engines


def test_a_game_is_started_as_its_canvas_says_and_its_controls_are_found(site):
    log = play(site, game("dodge"))

    assert (log.verdict, log.game["controls"], log.defects) == ("playable", ["ArrowLeft", "ArrowRight"], [])
    assert log.reactions[:3] == [("Enter", "screen"), ("ArrowLeft", "play"), ("ArrowUp", "none")]
    assert log.game["load_seconds"] > 0
    assert log.stop_reason == "explored"


def test_rain_a_pause_a_cursor_a_ripple_and_a_page_that_scrolls_are_no_response(site):
    log = play(site, game("dodge", deaf=True, cursor=True), max_steps=11)

    assert (log.verdict, log.game["controls"]) == ("undecided", [])
    assert {"screen", "toggle", "cosmetic"} <= {reaction for _, reaction in log.reactions}


def test_a_game_that_stops_listening_is_unresponsive(site):
    log = play(site, game("dodge", deafLater=True))

    assert (log.verdict, log.reactions[1]) == ("unresponsive", ("ArrowLeft", "play"))


def test_a_crash_in_play_is_reported_with_its_error_and_its_steps(site):
    log = play(site, game("dodge", crash=True))

    assert log.verdict == "crashed"
    assert "reading 'update'" in log.game["errors"][0]
    assert log.findings[0].steps[0] == "Press Enter"


@pytest.mark.parametrize(
    "page", ["<canvas width=400 height=300></canvas><script src=/game.js></script>", Reply("Gone", 404)]
)
def test_a_missing_script_or_page_is_not_loaded(site, page):
    log = play(site, page)

    assert (log.verdict, log.game["load_seconds"]) == ("not_loaded", None)


def test_a_board_of_elements_is_played_behind_its_dialog(site):
    log = play(site, game("lights"))

    assert (log.verdict, log.game["controls"], log.steps[0].target) == ("playable", ["Click"], "Reject all")


def test_hover_and_pressed_styles_are_no_response(site):
    log = play(site, game("lights", deaf=True), viewport="320x320", max_steps=17)

    assert {reaction for _, reaction in log.reactions[1:]} == {"none", "cosmetic"}


def test_webgl_in_an_iframe_is_given_the_keyboard(site):
    frame = f'<iframe sandbox="allow-scripts" width=340 height=260 srcdoc="{html.escape(game("slider"))}"></iframe>'

    log = play(site, f'<h1>Arcade</h1><div style="height: 500px"></div>{frame}', max_steps=2)

    assert (log.game["controls"], log.game["surface"]) == (["ArrowLeft"], "canvas in an iframe")


def test_a_game_whose_chance_is_out_of_reach_is_undecided(site):
    log = play(site, game("slider", worker=True, deaf=True), max_steps=4)

    assert (log.verdict, log.game["reason"][:9]) == ("undecided", "Two loads")
    assert "play" not in {reaction for _, reaction in log.reactions}


def test_a_game_of_one_key_and_no_words_is_playable(site):
    assert play(site, game("flap")).verdict == "playable"


def test_a_key_that_only_starts_each_round_is_not_play(site):
    log = play(site, game("flap", deaf=True), controls="Space", max_steps=8)

    assert log.game["controls"] == []
    assert log.reactions.count(("Space", "screen")) > 1


def test_a_game_that_ends_in_a_second_for_good_gets_each_input_while_it_is_live(site):
    log = play(site, game("balloon"))

    assert (log.verdict, log.game["controls"]) == ("playable", ["ArrowDown"])
    assert "Then it was over" in log.game["reason"]


def test_a_search_finds_a_key_that_is_not_named(site):
    log = play(site, game("slider", oddKey=True), viewport="320x320", max_steps=17)

    assert log.game["controls"] == ["J"]
    assert log.reactions[log.reactions.index(("43 keys", "lead")) + 1] == ("J", "play")


def test_ocr_reads_the_way_in_and_a_hint_names_the_keys(site, real_ocr):
    log = play(site, game("dodge", bitmapText=True, oddKeys=True), controls="J and L move", max_steps=3)

    assert "Press ENTER" in log.steps[0].reason
    assert (log.game["controls"], log.stop_reason) == (["J", "L"], "max_steps")


def test_the_model_finds_a_start_button_that_the_rules_cannot(site, provider):
    unsure = {"reasoning": "Perhaps", "action": "key", "target": "q", "x": None, "y": None, "confidence": 40}
    provider.script(unsure, unsure | {"action": "click", "target": "A square", "x": 440, "y": 40, "confidence": 90})

    log = play(site, game("dodge", pictureButton=True), provider, max_steps=11)

    assert log.game["controls"] == ["ArrowLeft"]
    assert {step.target for step in log.steps if step.layer == "vision"} == {"440, 40"}
    assert len(provider.chats[1].images) == 1
    assert all(
        part in provider.chats[1].text for part in ("Attempt: 2", "Previous action: ", "Game state: not started")
    )


def test_the_clock_stands_still_while_a_sound_that_the_game_waits_for_is_loading(site):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(800))
    site.add("/beep.wav", lambda _: time.sleep(0.5) or sound.getvalue())
    script = """setTimeout(() => { const beep = document.createElement('audio');
    beep.addEventListener('canplaythrough', () => document.title = 'Ready'); beep.setAttribute('src', '/beep.wav') })"""
    spec = CrawlSpec(target=site.add("/", f"<script>{script}</script>"), kind="game")

    async def title_after_a_moment():
        take = await Take.create(spec, set())
        await take.load(0)
        await take.replay(wait(200))
        title = await take.title()
        await take.close()
        return title

    assert engines.run(title_after_a_moment()) == "Ready"


def test_a_game_whose_answer_is_too_faint_to_see_is_not_called_broken(site):
    letters = "<canvas width=40 height=40></canvas>" * 9
    marking = "onmousedown = (event) => (event.target.style.background = '#fafafa')"

    log = play(site, f"<h1>Find the words</h1>{letters}<script>{marking}</script>", viewport="240x240")

    assert (log.verdict, log.defects) == ("undecided", [])
    assert "notices input" in log.game["reason"]
