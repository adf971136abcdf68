"""Plays a game until there is a verdict, and tells the recorder as it goes."""

import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from crawls.drivers.web.page import in_browser_of
from crawls.explore.casebook import Casebook
from crawls.explore.ports import CrawlError, Ending, Recorder, StopReason
from crawls.explore.secrets import Secrets
from crawls.games import frames, reactions, reading
from crawls.games.advisor import GameAdvisor
from crawls.games.logbook import Logbook
from crawls.games.moves import Gesture, wait
from crawls.games.player import Choice, Player
from crawls.games.reactions import Reaction
from crawls.games.reader import Reader
from crawls.games.scene import Scene
from crawls.games.take import Died, NotOpened
from crawls.games.twins import BEAT, Trial, Twins
from crawls.games.verdict import LATE_MS, LEAST_RESPONSES, Evidence, Turn, Verdict, decide
from crawls.spec import CrawlSpec
from crawls.vision import sight
from visionqa.engine.browser import engines
from visionqa.engine.errors import Cancelled
from visionqa.engine.llm import Model

T = TypeVar("T")

LOADING_STEP_MS = 500
LONGEST_LOADING_MS = 20_000
LAST_WATCH_MS = 2000
UNSURE_AFTER = 7  # inputs in vain
DEAD_AFTER = 6  # inputs in vain since an error
GONE = (404, 410)


class _OutOfTime(Exception):
    pass


class Session:
    def __init__(self, spec: CrawlSpec, recorder: Recorder, secrets: Secrets, model: Model | None) -> None:
        casebook = Casebook(recorder, secrets)
        self._spec, self._recorder = spec, recorder
        self._twins, self._player = Twins(spec), Player(spec.controls)
        self._reader = Reader(casebook, sight.reader(self._must_stop))
        self._seen = Evidence()
        self._log = Logbook(spec, casebook, secrets, self._seen)
        self._advisor = GameAdvisor(model, spec.image, spec.controls, casebook, secrets) if model else None
        self._deadline = time.monotonic() + spec.max_seconds
        self._pending: tuple[Choice, Trial, Reaction] | None = None  # until the next trial tells what it was
        self._steps = 0
        self._looks_new = True

    def run(self) -> Ending:
        stop = StopReason.EXPLORED
        try:
            if self._load():
                stop = self._play()
                self._finish()
        except Cancelled:
            return Ending(StopReason.CANCELLED)
        except _OutOfTime:
            stop, self._seen.out_of_time = StopReason.MAX_SECONDS, True
            self._settle(None)
            if self._twins.line:
                self._take_stock()
        except Died as error:
            self._seen.died = str(error)
            self._settle(None)
        except NotOpened as error:
            if self._twins.line or not (error.status in GONE or error.status >= 500):
                raise CrawlError(f"{self._spec.target} could not be opened: {error}.") from error
            return self._log.end(Verdict.NOT_LOADED, f"The game's page answered {error}.", StopReason.STUCK, None)
        finally:
            engines.run(self._twins.close())
        verdict, reason = decide(self._seen)
        if verdict is not Verdict.UNDECIDED or stop is StopReason.EXPLORED:  # only "explored" clears earlier defects
            stop = StopReason.EXPLORED if verdict is Verdict.PLAYABLE else StopReason.STUCK
        return self._log.end(verdict, reason, stop, self._twins.frame if self._twins.line else None)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return engines.run(in_browser_of(self._twins.lead.tab, work), self._must_stop)

    def _must_stop(self) -> bool:
        """Polled during every wait, since one input to a slow game can outlast the time limit."""
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        return self._recorder.cancelled()

    def _load(self) -> bool:
        """Returns whether there is anything to play."""
        twins = self._twins
        engines.run(twins.open(), self._must_stop)
        self._run(twins.run_alone(LOADING_STEP_MS))
        while self._is_waiting() and not reading.invitations(twins.scene):
            lost = twins.lead.missing_scripts and twins.clock_ms >= LATE_MS
            if lost or twins.clock_ms >= LONGEST_LOADING_MS:
                break
            self._run(twins.run_alone(max(LOADING_STEP_MS, twins.clock_ms // 4)))
        self._log.loaded(twins.frame, twins.scene, self._run(twins.lead.title()), time.monotonic() - twins.opened_at)
        self._take_stock()
        return self._seen.ever_shown or not (self._seen.missing_scripts or self._seen.blocked)

    def _is_waiting(self) -> bool:
        return self._twins.frame.is_blank(self._twins.scene.box) or reading.is_loading(self._twins.scene)

    def _play(self) -> StopReason:
        seen = self._seen
        while self._twins.in_step and not self._is_dead():
            if seen.is_proven and not self._player.has_untried_keys() and self._survives():
                break
            if self._must_stop():  # a quick game never waits long enough to be polled
                raise Cancelled
            if self._steps >= self._spec.max_steps:
                return StopReason.MAX_STEPS
            self._let_time_pass()
            if (choice := self._choose()) is None:
                break
            self._make(choice)
        return StopReason.EXPLORED

    def _is_dead(self) -> bool:
        errors, turns = self._seen.play_errors, self._seen.turns
        return bool(errors) and self._seen.silence >= DEAD_AFTER and turns[-DEAD_AFTER].at_ms >= errors[0][0]

    def _survives(self) -> bool:
        """An error just after the last response would leave the game unproven."""
        self._idle(LAST_WATCH_MS)
        return self._seen.is_proven

    def _let_time_pass(self) -> None:
        """Once the controls are known, what is left to learn is whether they go on working."""
        responses, short = self._seen.responses, self._spec.max_steps - self._steps <= LEAST_RESPONSES
        enough = len(responses) >= LEAST_RESPONSES and not self._player.has_untried_keys()
        if responses and (enough or short) and (ms := responses[0].late_ms - self._twins.clock_ms) > 0:
            self._idle(max(ms, BEAT.ms))
            self._player.start_over()

    def _idle(self, ms: int) -> None:
        if self._pending:
            self._settle(self._run(self._twins.attempt(BEAT)))
            ms -= BEAT.ms
        if ms > 0:
            self._run(self._twins.attempt(wait(ms)))
        self._take_stock()

    def _choose(self) -> Choice | None:
        player, twins = self._player, self._twins
        if self._pending and self._is_worth_repeating(self._pending[0], self._pending[2]):
            return Choice(self._pending[0].move, 85, "Again, to tell play from a pause or a switch")
        while reading.is_loading(twins.scene) and twins.clock_ms < LONGEST_LOADING_MS:
            self._idle(LAST_WATCH_MS)
        unsure = player.silence >= UNSURE_AFTER
        scene = self._read() if self._looks_new or player.silence in (LEAST_RESPONSES, UNSURE_AFTER) else twins.scene
        self._looks_new = False
        if choice := player.invited(scene):
            return choice
        if unsure and self._advisor and self._advisor.has_questions_left:
            history = [f"{turn.move} ({turn.reaction.meaning.lower()})" for turn in self._seen.turns]
            if choice := self._advisor.choose(twins.frame, self._read(), self._state(), history, self._steps + 1):
                return choice
        choice = player.next_control(scene)
        if choice is None and self._seen.responses:
            player.start_over()
            choice = player.next_control(scene)
        return choice

    def _is_worth_repeating(self, choice: Choice, reaction: Reaction) -> bool:
        if choice.move.strokes:  # the same places would now be refused
            return False
        known = any(turn.move.control == choice.move.control for turn in self._seen.responses)
        earlier = [turn.reaction for turn in self._seen.turns[-2:] if turn.move == choice.move]
        is_settled = Reaction.COSMETIC in earlier or earlier == [Reaction.SCREEN] * 2
        return reaction is Reaction.TOGGLE or not (
            (known and reaction is Reaction.PLAY) or is_settled or self._seen.is_proven
        )

    def _read(self) -> Scene:
        return self._reader.scene(self._twins.frame, self._twins.scene)

    def _state(self) -> str:
        turns = self._seen.turns
        started = any(turn.reaction in (Reaction.SCREEN, Reaction.PLAY) for turn in turns)
        stage = "it reacted earlier, and may be playing or over" if started else "not started, as far as is known"
        return f"{stage}; the picture {'moves by itself' if turns and turns[-1].moving else 'is still'}"

    def _make(self, choice: Choice) -> None:
        self._steps += 1
        self._log.doing(choice)
        trial = self._run(self._twins.attempt(choice.move))
        undoes = self._settle(trial) is Reaction.TOGGLE and self._seen.turns[-1].move == choice.move
        reaction = Reaction.NONE if choice.move.gesture is Gesture.WAIT else reactions.at_first_sight(trial)
        if reaction in (Reaction.PLAY, Reaction.SCREEN) and undoes:
            reaction = Reaction.TOGGLE
        elif reaction in (Reaction.PLAY, Reaction.TOGGLE) and choice.invitation:
            reaction = Reaction.SCREEN
        elif reaction is Reaction.PLAY and self._is_in_menu():
            reaction = Reaction.MENU
        self._player.made(choice, reaction in (Reaction.PLAY, Reaction.SCREEN, Reaction.UNREPEATABLE))
        pauses = reaction is Reaction.TOGGLE and not undoes
        if pauses or (reactions.needs_hindsight(trial, reaction) and not choice.invitation):
            self._pending = choice, trial, reaction
        else:
            self._conclude(choice, trial, reaction)
        self._take_stock()

    def _is_in_menu(self) -> bool:
        unanswered = self._player.unanswered
        return bool(unanswered) and any(each.text in unanswered for each in reading.invitations(self._read()))

    def _settle(self, following: Trial | None) -> Reaction | None:
        if self._pending is None:
            return None
        choice, trial, reaction = self._pending
        if following:
            reaction = reactions.in_hindsight(trial, following, reaction, self._reader.words_of_change)
        self._pending = None
        self._conclude(choice, trial, reaction if following else Reaction.SCREEN)
        return reaction

    def _conclude(self, choice: Choice, trial: Trial, reaction: Reaction) -> None:
        self._looks_new |= reaction is Reaction.SCREEN
        self._player.learn(choice.move, reaction, moving=trial.moves_alone)
        self._seen.turns.append(Turn(choice.move, trial.at_ms, reaction, trial.moves_alone))
        self._log.step(choice, trial, reaction)

    def _take_stock(self) -> None:
        twins, seen = self._twins, self._seen
        self._log.effects(twins.collect(), twins.frame, twins.clock_ms if self._steps else None)
        seen.missing_scripts, seen.blocked = twins.lead.missing_scripts, twins.lead.blocked
        seen.blank, seen.ever_shown = twins.frame.is_blank(twins.scene.box), seen.ever_shown or not self._is_waiting()
        seen.over = reading.is_over(twins.scene) and not reading.invitations(twins.scene)
        seen.in_step, seen.noise = twins.in_step, frames.share(twins.noise, twins.scene.box)
        seen.steering_keys = self._player.steering_keys

    def _finish(self) -> None:
        if self._pending:
            self._idle(BEAT.ms)
        with suppress(Died):
            self._log.frame_rate = self._run(self._twins.lead.frame_rate())
