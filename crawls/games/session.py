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
from crawls.games.moves import Gesture, click, wait
from crawls.games.player import Choice, Moment, Player
from crawls.games.reactions import Reaction
from crawls.games.reader import Reader
from crawls.games.scene import Scene
from crawls.games.take import Died, NotOpened
from crawls.games.twins import Trial, Twins, duration_ms
from crawls.games.verdict import LATE_MS, LEAST_RESPONSES, Evidence, Turn, Verdict, decide
from crawls.spec import CrawlSpec
from crawls.vision import sight
from visionqa.engine.browser import engines
from visionqa.engine.errors import Cancelled
from visionqa.engine.llm import Model

T = TypeVar("T")

LOADING_STEP_MS = 300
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
        self._steps = 0
        self._has_waited = False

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
            if self._twins.line:
                self._take_stock()
        except Died as error:
            self._seen.died = str(error)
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
        self._player.arrive(Moment(tuple(self._twins.line), begins=True))
        while self._twins.in_step and not self._is_dead():
            if seen.is_proven and not self._player.has_untried_keys() and self._survives():
                break
            if self._must_stop():  # a quick game never waits long enough to be polled
                raise Cancelled
            if self._steps >= self._spec.max_steps:
                return StopReason.MAX_STEPS
            self._let_time_pass()
            if choice := self._choose():
                self._make(choice)
            elif not self._go_back():
                break
        return StopReason.EXPLORED

    def _is_dead(self) -> bool:
        errors, turns = self._seen.play_errors, self._seen.turns
        return bool(errors) and self._seen.silence >= DEAD_AFTER and turns[-DEAD_AFTER].at_ms >= errors[0][0]

    def _survives(self) -> bool:
        """An error just after the last response would leave the game unproven."""
        self._idle(LAST_WATCH_MS)
        return self._seen.is_proven

    def _let_time_pass(self) -> None:
        """Once a control is known, what is left to learn is whether it goes on working."""
        responses = self._seen.responses
        if self._has_waited or not responses or responses[-1] is not self._seen.turns[-1]:
            return
        runs = responses[-1].moving
        if not runs or (len(responses) >= LEAST_RESPONSES and not self._player.has_untried_keys()):
            self._has_waited = True
            if (ms := self._seen.late_ms - self._twins.clock_ms) > 0:
                self._idle(ms)
                self._player.arrive(Moment(tuple(self._twins.line), runs, reading.is_over(self._twins.scene)))

    def _idle(self, ms: int) -> None:
        self._run(self._twins.attempt(wait(ms)))
        self._take_stock()

    def _go_back(self) -> bool:
        """Nothing is left to try here. The game may be over, and a player would load it again."""
        line, self._seen.was_stuck = self._player.go_back(), True
        if line is None or self._seen.play_errors or self._seen.is_proven:
            return False
        self._run(self._twins.go_back(line))
        return True

    def _choose(self) -> Choice | None:
        player, twins = self._player, self._twins
        while reading.is_loading(twins.scene) and twins.clock_ms < LONGEST_LOADING_MS:
            self._idle(LAST_WATCH_MS)
        plays = bool(self._seen.turns) and self._seen.turns[-1].reaction is Reaction.PLAY
        is_worth_reading = not plays and player.silence in (0, LEAST_RESPONSES, UNSURE_AFTER)
        scene = self._read() if is_worth_reading else twins.scene
        if choice := player.invited(scene):
            return choice
        if player.silence >= UNSURE_AFTER and self._advisor and self._advisor.has_questions_left:
            history = [f"{turn.move} ({turn.reaction.meaning.lower()})" for turn in self._seen.turns]
            if choice := self._advisor.choose(twins.frame, self._read(), self._state(), history, self._steps + 1):
                return choice
        return player.next_control(scene)

    def _read(self) -> Scene:
        return self._reader.scene(self._twins.frame, self._twins.scene)

    def _state(self) -> str:
        turns = self._seen.turns
        started = any(turn.reaction in (Reaction.SCREEN, Reaction.PLAY) for turn in turns)
        stage = "it reacted earlier, and may be playing or over" if started else "not started, as far as is known"
        return f"{stage}; the picture {'moves by itself' if turns and turns[-1].moving else 'is still'}"

    def _make(self, choice: Choice) -> None:
        move, twins, seen = choice.move, self._twins, self._seen
        self._steps += 1
        self._log.doing(choice)
        is_known = move.steers or choice.invitation or any(turn.move == move for turn in seen.responses)
        in_depth = not is_known and move.gesture not in (Gesture.POINT, Gesture.SEARCH, Gesture.WAIT)
        trial = self._run(twins.attempt(move, in_depth=in_depth))
        reaction = self._judge(choice, trial)
        over = reading.is_over(twins.scene)
        turn = Turn(move, duration_ms(trial.line), reaction, trial.moves_alone, over)
        seen.turns.append(turn)
        seen.refuses |= bool(choice.invitation) and over and reaction is Reaction.NONE
        seen.refuses &= reaction is not Reaction.SCREEN
        self._log.step(choice, trial, reaction)
        begins = reaction is Reaction.SCREEN
        after = Moment(tuple(twins.line), trial.goes_on if begins else trial.moves_alone, over and not begins, begins)
        is_switch = reaction is Reaction.PLAY and reactions.is_undone_by_itself(trial)
        self._player.learn(choice, turn, after, is_switch=is_switch)
        self._take_stock()
        if reaction is Reaction.LEAD:
            self._player.follow(self._run(twins.narrow(trial)))
        elif reaction is Reaction.TOGGLE:
            self._run(twins.go_back(trial.line))

    def _judge(self, choice: Choice, trial: Trial) -> Reaction:
        move, last = choice.move, self._seen.turns[-1:]
        in_play = any(turn.reaction in reactions.ADVANCING and turn.move.control == move.control for turn in last)
        reaction = reactions.of(trial, in_play=in_play)
        if choice.invitation:
            return Reaction.SCREEN if reaction in (Reaction.PLAY, Reaction.TOGGLE) else reaction
        starts = reaction is Reaction.SCREEN and reactions.sets_going(trial)
        if starts and move.points and not move.label and not trial.scene.cells and self._is_a_shot(trial):
            return Reaction.PLAY
        if reaction is Reaction.PLAY and trial.left_alone:
            played, unplayed = (
                self._reader.words_of_change(clip.after, trial) for clip in (trial.played, trial.unplayed)
            )
            before = self._reader.words_of_change(trial.before, trial) if unplayed else set()
            reaction = reactions.by_words(before, played, unplayed) or reaction
        return Reaction.MENU if reaction is Reaction.PLAY and self._is_in_menu() else reaction

    def _is_a_shot(self, trial: Trial) -> bool:
        if trial.move.gesture is Gesture.DRAG:
            return any(turn.reaction in reactions.ADVANCING for turn in self._seen.turns)
        other = next(point for spot in (0.3, 0.7) if (point := trial.scene.spot(spot, 0.35)) != trial.move.point)
        if any(map(reading.is_off_limits, trial.scene.lines_at(other))):
            return False
        return reactions.is_aimed(trial, self._run(self._twins.instead(trial, click(other, ms=trial.move.ms))))

    def _is_in_menu(self) -> bool:
        unanswered = self._player.unanswered
        return bool(unanswered) and any(each.text in unanswered for each in reading.invitations(self._read()))

    def _take_stock(self) -> None:
        twins, seen = self._twins, self._seen
        self._log.effects(twins.collect(), twins.frame, twins.clock_ms if self._steps else None)
        seen.missing_scripts = twins.lead.missing_scripts
        seen.blocked = twins.lead.blocked(code_only=not (seen.load_errors or seen.play_errors or self._is_waiting()))
        seen.blank, seen.ever_shown = twins.frame.is_blank(twins.scene.box), seen.ever_shown or not self._is_waiting()
        seen.in_step, seen.noise = twins.in_step, frames.share(twins.noise, twins.scene.box)
        seen.on_canvas = twins.scene.surface == "canvas"
        seen.wants_words |= reading.asks_for_words(twins.scene)
        seen.steering_keys = self._player.steering_keys

    def _finish(self) -> None:
        with suppress(Died):
            self._log.frame_rate = self._run(self._twins.lead.frame_rate())
