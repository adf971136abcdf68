"""Weighs what a session saw."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from crawls.games.moves import Gesture, Move
from crawls.games.reactions import ADVANCING, Reaction

LEAST_RESPONSES = 3
LATE_MS = 4000  # after the first response; a game whose input dies soon after the start has died by then
ENDING_MS = 2000  # from the last response, within which the end of a round explains the silence
MOST_NOISE = 0.05  # of the game's area


class Verdict(StrEnum):
    PLAYABLE = "playable"
    UNRESPONSIVE = "unresponsive"
    CRASHED = "crashed"
    NOT_LOADED = "not_loaded"
    UNDECIDED = "undecided"


@dataclass
class Turn:
    move: Move
    at_ms: int
    reaction: Reaction
    moving: bool  # with no input
    over: bool = False  # it says so, after the input


@dataclass
class Evidence:
    turns: list[Turn] = field(default_factory=list)
    load_errors: list[str] = field(default_factory=list)
    play_errors: list[tuple[int, str]] = field(default_factory=list)  # each with the time at which it was first seen
    missing_scripts: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)  # scripts and frames that we kept from the game
    held: list[str] = field(default_factory=list)  # what it tried to send in play, and we held back
    steering_keys: list[str] = field(default_factory=list)  # named by the game or the user
    died: str = ""
    out_of_time: bool = False
    ever_shown: bool = False  # more than a blank or a loading screen
    blank: bool = False  # at the end
    on_canvas: bool = False
    wants_words: bool = False  # it says to type something
    was_stuck: bool = False  # at some moment, every input was tried in vain
    refuses: bool = False  # it is over, and the way that it names to play again does nothing
    in_step: bool = True
    noise: float = 0

    @property
    def responses(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.reaction is Reaction.PLAY]

    @property
    def late_ms(self) -> int:
        """From when a response shows that the first was not the game's last."""
        first = min(self.responses, key=lambda turn: turn.at_ms)
        return first.at_ms + (first.move.busy_ms if first.move.parts else 0) + LATE_MS

    @property
    def is_proven(self) -> bool:
        """It responded several times, after every error, and either late or for as long as it lasted."""
        moments = {turn.at_ms for turn in self.responses}
        if len(self.responses) < LEAST_RESPONSES or any(at_ms > max(moments) for at_ms, _ in self.play_errors):
            return False
        ended = self.ended_ms is not None and self.ended_ms <= max(moments) + ENDING_MS
        return max(moments) >= self.late_ms or (ended and self.was_stuck and len(moments) >= LEAST_RESPONSES)

    @property
    def in_vain(self) -> list[Turn]:
        """The inputs at later moments than any at which the game reacted, in the order of its clock."""
        last_ms = max((turn.at_ms for turn in self.turns if turn.reaction in ADVANCING), default=-1)
        return sorted((turn for turn in self.turns if turn.at_ms > last_ms), key=lambda turn: turn.at_ms)

    @property
    def silence(self) -> int:
        return len(self.in_vain)

    @property
    def ended_ms(self) -> int | None:
        """When, after its last response, the game said that it was over or stopped for good, and offered no more."""
        if self.refuses or not self.responses:
            return None
        turns = [max(self.responses, key=lambda turn: turn.at_ms), *self.in_vain]
        stopped = (turns[0].moving and not any(later.moving for later in turns[n:]) for n in range(len(turns)))
        return next((turn.at_ms for turn, still in zip(turns, stopped, strict=True) if turn.over or still), None)

    def stopped_at(self, at_ms: int) -> bool:
        """Whether it moved by itself until then, and not afterwards."""
        before = [turn.moving for turn in self.turns if turn.at_ms < at_ms]
        after = [turn.moving for turn in self.turns if turn.at_ms >= at_ms]
        return len(before) > 1 and all(before[-3:-1]) and bool(after) and not any(after)


def decide(seen: Evidence) -> tuple[Verdict, str]:
    """The verdict, and the reason for it in a sentence or two."""
    if seen.died:
        return (Verdict.CRASHED if seen.ever_shown else Verdict.NOT_LOADED), seen.died
    if seen.play_errors and seen.stopped_at(seen.play_errors[0][0]):
        return Verdict.CRASHED, f"The game stopped moving after an error. {seen.play_errors[0][1]}"
    if seen.is_proven and seen.in_step and not seen.blank:
        return _of_a_responding_game(seen)
    if seen.out_of_time:
        return _of_a_crash(seen) or (Verdict.UNDECIDED, "Time ran out before there was a verdict. Raise --max-seconds.")
    return _of_a_failed_load(seen) or _of_a_crash(seen) or _of_silence(seen)


def _of_a_responding_game(seen: Evidence) -> tuple[Verdict, str]:
    responses = seen.responses
    tried = {turn.move.key for turn in seen.turns if turn.move.key in seen.steering_keys}
    if len(tried) > 1 and not any(turn.move.steers for turn in responses):
        keys, worked = ", ".join(sorted(tried)), responses[-1].move.control
        return Verdict.UNDECIDED, f"{worked} changes the picture, but the named keys ({keys}) do not. Try them by hand."
    seconds = (max(turn.at_ms for turn in responses) - min(turn.at_ms for turn in responses)) / 1000
    return Verdict.PLAYABLE, (
        f"{len(responses)} inputs over {seconds:.0f} s of play each changed the game, "
        "against the same moment played without them."
        + " Then it was over, and only loading it started it again."
        * all(turn.at_ms < seen.late_ms for turn in responses)
    )


def _of_a_failed_load(seen: Evidence) -> tuple[Verdict, str] | None:
    lifeless = not seen.responses and not any(turn.moving for turn in seen.turns)
    if seen.missing_scripts and not seen.responses:
        return Verdict.NOT_LOADED, f"The script {seen.missing_scripts[0]} did not load, and the game did not run."
    if seen.blocked and (lifeless or not seen.ever_shown):
        return Verdict.UNDECIDED, f"The game may need {seen.blocked[0]}, which was blocked. Allow it, and try again."
    if not seen.ever_shown and not seen.responses and not (seen.play_errors and seen.turns and not seen.load_errors):
        cause = next(iter(seen.load_errors), "")
        return Verdict.NOT_LOADED, f"The game never got past a blank or loading screen. {cause}".strip()
    if seen.load_errors and lifeless and not any(turn.reaction is Reaction.SCREEN for turn in seen.turns):
        return Verdict.NOT_LOADED, f"The game failed as it loaded. {seen.load_errors[0]}"
    return None


def _of_a_crash(seen: Evidence) -> tuple[Verdict, str] | None:
    last_response_ms = max((turn.at_ms for turn in seen.responses), default=0)
    fatal = [error for at_ms, error in seen.play_errors if at_ms > last_response_ms]
    if fatal and seen.silence >= LEAST_RESPONSES:
        return Verdict.CRASHED, f"The game did not respond after an error. {fatal[0]}"
    if seen.blank and seen.silence >= LEAST_RESPONSES:
        return Verdict.CRASHED, "The game went blank, and stayed so."
    return None


def _may_be_a_ship(turn: Turn) -> bool:
    return turn.move.gesture is Gesture.POINT and turn.reaction is Reaction.COSMETIC and turn.moving


def _of_silence(seen: Evidence) -> tuple[Verdict, str]:
    if doubt := _doubt(seen):
        return Verdict.UNDECIDED, doubt
    if any(turn.reaction in ADVANCING for turn in seen.turns):
        return Verdict.UNRESPONSIVE, f"The game reacted at first, but none of {seen.silence} later inputs played it."
    return Verdict.UNRESPONSIVE, f"None of {seen.silence} inputs played the game."


def _doubt(seen: Evidence) -> str | None:
    """Why a game that was not seen to work may work all the same, and what to do about it."""
    vain, help_us = seen.in_vain, "Name its keys with --controls, or set up a model."
    if not seen.in_step or seen.noise > MOST_NOISE:
        return (
            "Two loads of the game differ even with no input, so a response cannot be told from movement. "
            "Test a build with no video or adverts, whose chance does not come from a server or a worker."
        )
    if seen.held:
        return f"The game may need {seen.held[0]}, which was held back. Allow it with --allow-request, and try again."
    if not seen.was_stuck:
        return "The limit was reached before the game had been tried in every way. Raise --max-steps."
    if any(turn.reaction is Reaction.MENU for turn in vain):
        return f"The start screen reacts, but nothing got past it. {help_us}"
    lost = any(one.reaction is Reaction.LEAD and two.reaction is Reaction.NONE for one, two in pairwise(vain))
    if lost or any(turn.reaction is Reaction.SOUND for turn in vain):
        return f"The game notices input, but no move that it accepts was found. {help_us}"
    if seen.wants_words and not seen.responses:
        return "The game seems to ask for words to be typed, which is not tested. Try it by hand."
    ran_on = sum(turn.moving and not turn.over for turn in vain) > 1
    if seen.ended_ms is not None and (not ran_on or len({turn.at_ms for turn in seen.responses}) >= LEAST_RESPONSES):
        return "The game responded, but was over too soon to be sure. Name the key that restarts it with --controls."
    if seen.on_canvas and not seen.responses and any(map(_may_be_a_ship, vain)):
        return "Only something under the pointer follows it, and that may be a cursor. Look at the filmstrip."
    return None
