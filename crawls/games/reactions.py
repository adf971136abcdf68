"""Tells play from all else that follows an input: a new screen, a pause, a cursor, a ripple."""

from collections.abc import Iterable
from enum import StrEnum

from crawls.games import frames, reading
from crawls.games.frames import Cells, Frame
from crawls.games.moves import Gesture
from crawls.games.twins import Trial
from visionqa.engine.controls.words import Phrases

WHOLE_SCREEN = 0.6  # of the game's area
LARGEST_PADDLE = 0.3
CURSOR_REACH = 48  # pixels


class Reaction(StrEnum):
    PLAY = "play"
    SCREEN = "screen"
    TOGGLE = "toggle"
    MENU = "menu"
    COSMETIC = "cosmetic"
    LEAD = "lead"
    UNREPEATABLE = "unrepeatable"
    SOUND = "sound"
    NONE = "none"

    @property
    def meaning(self) -> str:
        return {
            Reaction.PLAY: "The game responded",
            Reaction.SCREEN: "It led to another screen, which proves nothing yet",
            Reaction.TOGGLE: "It only paused the game, or switched something on and off",
            Reaction.MENU: "Only the start screen reacted",
            Reaction.COSMETIC: "Only a cursor, a hover or a click effect",
            Reaction.LEAD: "One of them did something, and is tried alone",
            Reaction.UNREPEATABLE: "The picture differed, but not in the same way twice",
            Reaction.SOUND: "It made a sound or touched the page, but nothing that can be seen",
            Reaction.NONE: "The same as with no input",
        }[self]


ADVANCING = (Reaction.PLAY, Reaction.SCREEN, Reaction.UNREPEATABLE)


def of(trial: Trial, *, in_play: bool) -> Reaction:
    """`in_play` says that this control has only just started or played the game, so that it would not start it now."""
    move = trial.move
    if move.gesture is Gesture.WAIT or not trial.changed.any():
        return Reaction.SOUND if trial.is_noticed else Reaction.NONE
    if not trial.repeatable:
        return Reaction.UNREPEATABLE
    if move.gesture is Gesture.SEARCH:
        return Reaction.LEAD
    if move.gesture is Gesture.POINT:
        return Reaction.PLAY if _steers_by_pointer(trial) else Reaction.COSMETIC
    texts = ({line.text for line in scene.lines} for scene in (trial.scene, trial.played.scene, trial.unplayed.scene))
    if reaction := by_words(*texts):
        return reaction
    if move.steers:
        return Reaction.PLAY
    may_be_a_piece = move.points and (not trial.scene.board or trial.scene.is_on_board(move.points[0]))
    if _pauses(trial) or (is_undone_by_itself(trial) and not may_be_a_piece):
        return Reaction.TOGGLE
    only_at_pointer = move.points and not frames.away_from(trial.changed, move.points, CURSOR_REACH).any()
    if (only_at_pointer or move.parts) and trial.left_alone and _is_gone(trial, trial.left_alone):
        return Reaction.COSMETIC
    if frames.share(trial.lasting, trial.box) > WHOLE_SCREEN and not in_play:
        return Reaction.SCREEN
    if move.points and (trial.scene.board or trial.played.scene.board):
        # What lies around a game works the page, and what brings or takes away a board changes the screen.
        on_board = all(scene.is_on_board(move.points[0]) for scene in (trial.scene, trial.played.scene))
        if not on_board or trial.scene.cells:
            return Reaction.PLAY if on_board else Reaction.SCREEN
    return Reaction.SCREEN if sets_going(trial) else Reaction.PLAY


def by_words(before: set[str], played: set[str], unplayed: set[str]) -> Reaction | None:
    """A "Game over" that the input only brings on, or puts off, is play. One that it takes away is a new screen."""

    def shows(phrases: Phrases, texts: Iterable[str]) -> bool:
        return any(map(phrases.within, texts))

    came, went = played - unplayed, (before & unplayed) - played
    signs = [text for text in came if not reading.keys_in(text) or reading.AGAIN.within(text)]
    if shows(reading.PAUSED, signs) and not shows(reading.PAUSED, went) and not shows(reading.START, went):
        return Reaction.TOGGLE
    # "X to play" that becomes "O to play" is no sign.
    kinds = (reading.START, reading.OVER, reading.AGAIN, reading.PAUSED)
    return Reaction.SCREEN if any(shows(kind, went) and not shows(kind, came) for kind in kinds) else None


def sets_going(trial: Trial) -> bool:
    return not trial.moves_alone and trial.goes_on


def is_aimed(trial: Trial, elsewhere: Trial) -> bool:
    """A start button does the same wherever it is hit. A shot does not."""
    differing: Cells = trial.between(trial.played.after, elsewhere.played.after)
    points = [*trial.move.points, *elsewhere.move.points]
    return bool(elsewhere.changed.any() and frames.away_from(differing, points, CURSOR_REACH // 2).any())


def is_undone_by_itself(trial: Trial) -> bool:
    """Whether the change stays until the same input is made again."""
    if not (trial.left_alone and trial.made_twice):
        return False
    return not _is_gone(trial, trial.left_alone) and _is_gone(trial, trial.made_twice.after)


def _pauses(trial: Trial) -> bool:
    stops = trial.between(trial.unplayed.during, trial.unplayed.after).any() and not trial.goes_on
    again = trial.made_twice
    return bool(stops and again and trial.between(again.during, again.after).any())


def _is_gone(trial: Trial, later: Frame) -> bool:
    """Whether what the move changed has come to look as if it had never been made."""
    return not (trial.lasting & later.differs(trial.unplayed.after)).any()


def _steers_by_pointer(trial: Trial) -> bool:
    """Unlike a cursor or a parallax, a paddle is small, lies away from the pointer, and is in a game that runs."""
    points = [point for point in (trial.pointer_from, trial.move.point) if point]
    elsewhere = frames.bounds(frames.away_from(trial.lasting, points, CURSOR_REACH))
    return elsewhere is not None and elsewhere.area < LARGEST_PADDLE * trial.box.area and trial.moves_alone
