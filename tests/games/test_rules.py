"""Reading a game's text, and weighing what was seen. No browser is needed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawls.games import reading
from crawls.games.moves import ARROWS, Gesture, click, drag, press
from crawls.games.player import Moment, Player
from crawls.games.reactions import Reaction, by_words
from crawls.games.repertoire import Repertoire
from crawls.games.scene import Line, Scene
from crawls.games.verdict import Evidence, Turn, decide
from visionqa.engine.geometry import Box

VIEW = Box(0, 0, 800, 600)


def showing(text, **kind):
    return Scene(VIEW, VIEW, "canvas", lines=[Line(text, Box(300, 200, 200, 40), **kind or {"painted": True})])


def turns(*reactions, key="ArrowLeft"):
    return [Turn(press(key), 2000 * number, reaction, True) for number, reaction in enumerate(reactions)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Press ENTER", "Press Enter"),
        ("PRESSSPACETOSTART", "Press Space"),
        ("Press N to start a new game", "Press N"),
        ("Press any key", "Press Space"),
        ("Arrows to move. Hit [X] to begin", "Press X"),
        ("Tap to play", "Click “Tap to play”"),
        ("START GAME", "Click “START GAME”"),
        ("How to play", None),
        ("Score: 0", None),
        ("Buy now", None),
    ],
)
def test_the_way_in_is_read(text, first):
    assert next((str(each.moves[0]) for each in reading.invitations(showing(text))), None) == first


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("How to play: Use your arrow keys to move the tiles.", list(ARROWS)),
        ("A/D to move, Space to fire, P to pause", ["a", "d", "Space"]),
        ("Press a key. Enter your name to sign up", []),
    ],
)
def test_named_controls_are_read(text, keys):
    assert reading.named(showing(text))[0] == keys


@pytest.mark.parametrize(("hint", "keys"), [("j, l", ["j", "l"]), ("a and d steer", ["a", "d"]), ("click a tile", [])])
def test_a_hint_is_read(hint, keys):
    assert reading.hinted(hint)[0] == keys


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([each for each in Reaction if each is not Reaction.PLAY]), max_size=20))
def test_nothing_but_play_makes_a_game_playable(reactions):
    seen = Evidence(turns(Reaction.PLAY, Reaction.PLAY, *reactions), ever_shown=True)

    assert decide(seen)[0] != "playable"


def test_an_error_is_survived_only_if_play_follows_it():
    played = turns(*[Reaction.PLAY] * 3, *[Reaction.NONE] * 3)

    assert decide(Evidence(played, play_errors=[(1000, "Oops")], ever_shown=True))[0] == "playable"
    assert decide(Evidence(played, play_errors=[(4600, "Oops")], ever_shown=True))[0] == "crashed"


def test_a_key_that_reshuffles_does_not_make_up_for_dead_named_keys():
    dead = [turn for key in ARROWS for turn in turns(Reaction.NONE, key=key)]
    seen = Evidence([*dead, *turns(*[Reaction.PLAY] * 3, key="Space")], steering_keys=list(ARROWS))

    assert decide(seen)[0] == "undecided"


@pytest.mark.parametrize("ours", [{"blocked": ["https://cdn.example/engine.js"]}, {"held": ["POST /move"]}])
def test_what_we_kept_from_a_game_is_not_its_fault(ours):
    still = [Turn(press("ArrowLeft"), 0, Reaction.NONE, False)] * 10

    assert decide(Evidence(still, ever_shown=True, was_stuck=True, **ours))[0] == "undecided"


def test_a_game_is_not_blamed_when_time_runs_out():
    assert decide(Evidence(out_of_time=True))[0] == "undecided"


def test_a_still_game_is_tried_as_a_puzzle_clear_of_its_buttons():
    scene = showing("Shuffle")
    can = Repertoire(scene, set())

    points = [point for move in (*can.swaps, *can.searches(0.5)) for point in move.points]

    assert len(points) > 100
    assert not any(map(scene.lines_at, points))


@pytest.mark.parametrize(
    ("before", "played", "unplayed", "reaction"),
    [
        ("", "", "Game over", None),
        ("", "Game over", "", None),
        ("Game over", "", "Game over", Reaction.SCREEN),
        ("X to play", "O to play", "X to play", None),
        ("", "Paused", "", Reaction.TOGGLE),
    ],
)
def test_only_taking_a_sign_away_is_a_new_screen(before, played, unplayed, reaction):
    assert by_words({before}, {played}, {unplayed}) is reaction


@pytest.mark.parametrize(
    ("responses", "live", "facts", "verdict"),
    [
        (3, 0, {}, "playable"),
        (3, 0, {"refuses": True}, "unresponsive"),
        (3, 0, {"was_stuck": False}, "undecided"),
        (2, 0, {}, "undecided"),
        (2, 3, {}, "unresponsive"),
        (3, 6, {}, "undecided"),
    ],
)
def test_silence_after_the_end_of_a_round_is_no_fault(responses, live, facts, verdict):
    reactions = [Reaction.PLAY] * responses + [Reaction.NONE] * 10
    made = [Turn(press("Space"), 600 * n, each, n < responses + live) for n, each in enumerate(reactions)]

    assert decide(Evidence(made, ever_shown=True, **{"was_stuck": True} | facts))[0] == verdict


def test_too_few_inputs_are_undecided_and_say_what_to_do():
    verdict, reason = decide(Evidence(turns(*[Reaction.NONE] * 12), ever_shown=True))

    assert (verdict, "--max-steps" in reason) == ("undecided", True)


def responses_within(steps, scene, react):
    """Lets the player choose, against a game that is only a function from a move to its reaction."""
    player, line, responses = Player(""), [], 0
    player.arrive(Moment((), begins=True))
    while len(line) < steps and (choice := player.invited(scene) or player.next_control(scene)):
        reaction = react(choice.move, player)
        line.append(choice.move)
        responses += reaction is Reaction.PLAY
        after = Moment(tuple(line), begins=reaction is Reaction.SCREEN)
        player.learn(choice, Turn(choice.move, 0, reaction, False), after)
    return responses


def test_a_move_may_be_a_click_that_chooses_and_one_that_places():
    tower, chosen = Line("Tower", Box(700, 20, 80, 30), pressable=True), []

    def react(move, _):
        if move.label == "Tower" and not chosen:
            chosen.append(move)
            return Reaction.SCREEN
        return Reaction.PLAY if move.gesture is Gesture.CLICK and chosen and chosen.pop() else Reaction.NONE

    assert responses_within(30, Scene(VIEW, Box(0, 0, 600, 600), "canvas", lines=[tower]), react) >= 3


def test_a_search_that_found_one_move_is_made_again_for_the_next():
    word = list("mint")

    def react(move, player):
        if word and press(word[0]).key in {part.key for part in move.parts}:
            player.follow(press(word[0]))
            return Reaction.LEAD
        return Reaction.PLAY if word and move.key == word[0] and word.pop(0) else Reaction.NONE

    assert responses_within(30, Scene(VIEW, VIEW), react) == 4


def test_a_game_that_asks_for_words_is_not_called_unresponsive():
    wants_words = reading.asks_for_words(showing("Type the falling words"))
    silence = {"turns": turns(*[Reaction.NONE] * 9), "ever_shown": True, "was_stuck": True}

    assert decide(Evidence(**silence, wants_words=wants_words))[0] == "undecided"
    assert decide(Evidence(**silence))[0] == "unresponsive"


def test_a_game_that_only_looks_pressed_is_unresponsive():
    pressings = [Turn(move, 0, Reaction.COSMETIC, False) for move in (click((9, 9)), drag((9, 9), (50, 9)))]

    assert decide(Evidence(pressings, ever_shown=True, was_stuck=True))[0] == "unresponsive"
