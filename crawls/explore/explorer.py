"""The loop: choose a move, make it through the driver, and work out what came of it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from crawls.explore import sampling
from crawls.explore.atlas import Atlas, Control, Screen
from crawls.explore.casebook import Casebook
from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import fault
from crawls.explore.memory import Memory
from crawls.explore.moves import Move, Position
from crawls.explore.ports import (
    Browser,
    Change,
    CrawlError,
    Driver,
    Ending,
    Recorder,
    StepRecord,
    StopReason,
    Unreached,
)
from crawls.explore.rules import Rules
from crawls.explore.secrets import Secrets
from crawls.explore.session import Session
from crawls.explore.survey import Survey
from crawls.explore.widths import Widths
from visionqa.engine.controls.actions import Action, Hazard, Verb
from visionqa.engine.controls.forms import Persona
from visionqa.engine.controls.safety import Safety
from visionqa.engine.controls.tree import Role
from visionqa.engine.errors import BrowserError, BrowserLost, Cancelled
from visionqa.engine.llm import BudgetSpent, ModelUnusable

RULES_ACT_FROM = 80
MOST_IDLE_ACTIONS = 3
MOST_UNREACHED = 500
REJECTED = "A form rejected its input"
IDLE = f"{MOST_IDLE_ACTIONS} actions in a row had no effect"
REFUSED = "The app refused the test account, so nothing behind its sign-in was checked. Check the name and password."
NO_ACCOUNT = "The crawl reached nothing but the sign-in. Give it a test account or a saved browser state that is valid."
NOT_LET_IN = "The crawl reached nothing but the sign-in, and could not get past it with the test account."
NOT_SIGNED_IN = "its form could not be reached again after an interruption"
MAY_BE_SENT = "the crawl was interrupted as it sent this form, and did not send it again"


class SecondOpinion(Protocol):
    def act(self, explorer: "Explorer") -> bool:
        """Deal with the current screen's doubt through `take` and `decline`. False leaves this step to the rules."""


@dataclass(frozen=True)
class Brief:
    """What a crawl may do, and for how long."""

    safety: Safety
    secrets: Secrets = field(default_factory=Secrets)
    persona: Persona | None = None
    max_steps: int = 500
    max_seconds: float = 900
    remembered: Sequence[Change] = ()  # from the checkpoints of an interrupted crawl, which this one goes on with
    sweeps: bool = False


class _Stop(Exception):
    def __init__(self, reason: StopReason) -> None:
        self.reason = reason


class Explorer:
    LASTING = ("steps", "last_step", "journal", "_seconds", "_sending")

    def __init__(self, driver: Driver, brief: Brief, recorder: Recorder, vision: SecondOpinion | None = None) -> None:
        self.driver, self.brief, self._recorder, self._vision = driver, brief, recorder, vision
        self.casebook = Casebook(recorder, brief.secrets)
        self.session = Session(brief.safety.has_credentials)
        self.atlas = Atlas()
        self.steps = 0
        self.last_step = ""
        self.journal = ""  # the model's
        self._rules = Rules(self.atlas, self.session, driver, brief.persona)
        self._survey = Survey(self.atlas, driver, brief.safety, self.casebook)
        self._preparation: list[str] = []  # the fields filled since the last other step
        self._idle = 0
        self._seconds = 0.0  # spent, as of the last checkpoint
        self._sending: Control | None = None  # a form that may have been sent by now
        parts = (self, self.atlas, self.atlas.families, self.session, self.casebook, self._rules, self._survey)
        self._memory = Memory(parts, brief.remembered)
        self._began = time.monotonic() - self._seconds
        self.at: Position

    def run(self) -> Ending:
        error = ""
        try:
            self._start()
            self._explore()
            if self.session.seeks_door and self.session.door:
                self.casebook.gaps.append(Unreached(self.session.door.number, "Signing in", NOT_SIGNED_IN))
            is_stuck = self._rules.stranded() or self.session.refused or self.casebook.gaps
            reason = StopReason.STUCK if is_stuck else StopReason.EXPLORED
        except _Stop as stop:
            reason = stop.reason
        except Cancelled:
            reason = StopReason.CANCELLED
        except BudgetSpent as spent:
            reason = StopReason.BUDGET
            self.casebook.remark(str(spent))
        except BrowserLost:
            raise
        except (CrawlError, BrowserError, ModelUnusable) as failure:
            reason, error = StopReason.ERROR, str(failure)
        finished = reason in (StopReason.EXPLORED, StopReason.STUCK)
        untried = self._rules.unreached() if finished else self._rules.untried()
        left = [*self.casebook.gaps, *untried, *self.casebook.outside.values()]
        routes = {screen.number: self._survey.opening + steps for screen, steps in self.atlas.routes().items()}
        ending = Ending(reason, error, left[:MOST_UNREACHED], routes, samples=sampling.samples(self.atlas))
        if reason not in (StopReason.CANCELLED, StopReason.ERROR):
            self._judge_access(ending)
        return self.brief.secrets.redact(ending)

    def _explore(self) -> None:
        try:
            while self._advance():
                pass
        except _Stop as stop:
            if stop.reason is StopReason.MAX_STEPS:  # what follows takes no steps
                self._look_further()
            raise
        self._look_further()

    def _look_further(self) -> None:
        if not isinstance(self.driver, Browser):
            return
        can_open = self.driver.addressable and not self.session.fragile
        if self.brief.sweeps:
            Widths(self.atlas, self.driver, self.brief.safety, self.casebook).sweep(self._pause, can_open=can_open)
        if can_open:
            sampling.request_the_rest(self.atlas, self.driver, self.casebook, self._pause)
        self.checkpoint()

    def _judge_access(self, ending: Ending) -> None:
        ending.is_locked_out = self.session.is_locked_out(self.atlas.screens)
        if self.session.refused:
            ending.error = REFUSED
        elif ending.is_locked_out:
            ending.error = NOT_LET_IN if self.brief.safety.has_credentials else NO_ACCOUNT
        if ending.is_locked_out and ending.stop_reason is StopReason.EXPLORED:
            ending.stop_reason = StopReason.STUCK

    def take(self, move: Move) -> Outcome:
        """Make one move, which has passed the safety rules, and record it."""
        self._check_limits()
        before, action = self.at, move.action
        pixels = self.driver.screenshot() if move.layer == "vision" and before.seen.opaque else None
        if action.may_write and move.control:
            self._sending = move.control
            self.checkpoint()
        effect, self._sending = self.driver.perform(self._with_secrets(action)), None
        # A link may be opened from anywhere, but it belongs to the screen that shows it.
        origin = move.control.screen if move.control and action.verb is Verb.OPEN else before.screen
        steps = self._in_words(move)
        after, is_new = self._survey.arrive(self.driver.observe(), before, move, origin, steps)
        self.at = after
        outcome = effect.outcome or self._compare(move, before, after, is_new, effect)
        if outcome is Outcome.NO_EFFECT and pixels and pixels != self.driver.screenshot():
            outcome = Outcome.CHANGED
        interrupted = self.session.follow(move, before, after)
        if move.form and move.form.signs_in and self.session.refused:
            outcome = Outcome.REJECTED
        self._rules.learn(move, before, after, outcome, interrupted)
        if move.control and not interrupted and before.screen and after.screen not in (None, before.screen):
            self._survey.note_exit(before, move.control, after)
        self._record(move, origin, outcome, effect.detail)
        self._report(
            effect, action, origin, steps, arrived=after.screen is not origin and after.seen.url != before.seen.url
        )
        self._notice_doubts(move, before, outcome)
        self._survey.audit(after)
        self.checkpoint()
        return outcome

    def decline(self, move: Move, outcome: Outcome, why: str) -> Outcome:
        """Record a move that was proposed and not made."""
        self._check_limits()
        self._record(move, self.at.screen, outcome, why)
        self.checkpoint()
        return outcome

    def checkpoint(self) -> None:
        self._seconds = time.monotonic() - self._began
        self.casebook.checkpoint(self._memory.changes())

    def look_again(self) -> None:
        waiting = Move(Action(Verb.WAIT), 100, "")
        self.at, _ = self._survey.arrive(self.driver.observe(), self.at, waiting, self.at.screen, [str(waiting.action)])

    def _start(self) -> None:
        action, resumes = Action(Verb.RESTART), bool(self.atlas.screens)
        if self._sending:  # better never than twice
            self._sending.done = True
            self.casebook.gaps.append(Unreached(self._sending.screen.number, self._sending.label, MAY_BE_SENT))
            self._sending = None
        if resumes:
            self._check_limits()
        effect = self.driver.perform(action)
        seen = self.driver.observe()
        if seen.away:
            cause = effect.detail or f"it led to {seen.url}, which is out of scope"
            advice = (
                " Check the address, and that the app is running." if "ERR_CONN" in cause or "ERR_NAME" in cause else ""
            )
            raise CrawlError(f"The app could not be opened: {cause.rstrip('.')}.{advice}")
        self.at = self._survey.begin(seen)
        if resumes:
            self.session.resume(self.at, kept=self.driver.keeps_session)
            self._record(Move(action, 100, "Go on after an interruption"), None, Outcome.CHANGED, "")
        self._report(effect, action, self.at.screen, [], arrived=True)
        self._survey.audit(self.at)
        self.checkpoint()

    def _advance(self) -> bool:
        move, screen = self._rules.propose(self.at), self.at.screen
        if screen and screen.doubt and (move is None or move.confidence < RULES_ACT_FROM):
            if self._vision:
                self._check_limits()
                if self._vision.act(self):
                    return True
            if move:
                move = replace(move, reason=f"{move.reason} (unsure: {screen.doubt.lower()})")
            screen.doubt = ""
        if move:
            self.take(move)
        return move is not None

    def _pause(self) -> None:
        """Between pieces of work that are not steps."""
        self.checkpoint()
        self._check_limits(is_step=False)

    def _check_limits(self, *, is_step: bool = True) -> None:
        if self._recorder.cancelled():
            raise Cancelled
        if is_step and self.steps >= self.brief.max_steps:
            raise _Stop(StopReason.MAX_STEPS)
        if time.monotonic() - self._began >= self.brief.max_seconds:
            raise _Stop(StopReason.MAX_SECONDS)

    def _with_secrets(self, action: Action) -> Action:
        return replace(action, text=self.brief.secrets.reveal(action.text)) if action.verb is Verb.TYPE else action

    def _in_words(self, move: Move) -> list[str]:
        """The move as a person would repeat it, after opening its menu and filling in its form."""
        control = move.control
        opening = [control.opener.instruction] if control and control.opener and control.opener.instruction else []
        steps = [*opening, *self._preparation, str(move.action)]
        self._preparation = [*self._preparation, str(move.action)] if move.prepares else []
        if control:
            control.instruction = str(move.action)
        return steps

    def _compare(self, move: Move, before: Position, after: Position, is_new: bool, effect: Effect) -> Outcome:
        if after.seen.away:
            return Outcome.LEFT_APP
        if effect.held and not is_new:
            return Outcome.LEFT_APP if effect.held[0][0] is Hazard.OUT_OF_SCOPE else Outcome.WITHHELD
        if move.form and after.seen.url == before.seen.url and set(_complaints(after)) - set(_complaints(before)):
            return Outcome.REJECTED
        if after.screen is not before.screen:
            return Outcome.NEW_SCREEN if is_new else Outcome.KNOWN_SCREEN
        if after.seen.state != before.seen.state:
            return Outcome.CHANGED
        return Outcome.NEW_TAB if effect.opened else Outcome.ERROR if effect.faults else Outcome.NO_EFFECT

    def _record(self, move: Move, origin: Screen | None, outcome: Outcome, detail: str) -> None:
        self.steps += 1
        self.last_step = f"{move.action}: {outcome}" + (f" ({detail})" if detail else "")
        if origin and not (move.leg or move.seeks):
            origin.add_attempt(self.last_step)
        action, landed = move.action, self.at.screen
        step = StepRecord(
            self.steps,
            origin.number if origin else None,
            action.verb,
            action.target,
            move.layer,
            move.confidence,
            move.reason,
            outcome,
            landed.number if landed else None,
            detail,
            self.at.seen.url,
        )
        self.casebook.write(step)

    def _report(
        self, effect: Effect, action: Action, origin: Screen | None, steps: list[str], *, arrived: bool
    ) -> None:
        """What goes wrong as a page loads belongs to that page, and anything else to the screen acted on."""
        origin = origin or self.at.screen or self.atlas.screens[0]
        screen, steps = (self.at.screen, []) if arrived and self.at.screen else (origin, steps)
        faults = list(effect.faults)
        if self.at.screen and self.at.seen.blank and not (effect.held or effect.lacks_script):
            faults.append(fault(f"blank {self.at.screen.key}", f"The screen at {self.at.seen.url} is blank."))
        if faults := [defect for defect in faults if self.casebook.is_new(screen, defect)]:
            screenshot = self.driver.screenshot()
            for defect in faults:
                self.casebook.defect(screen, defect, screenshot, steps)
        for hazard, detail in effect.held:
            self.casebook.withhold(origin, action.target, hazard, detail)
        for url in effect.opened:
            self._survey.note_address(origin, url, action.target)
        for note in effect.notes:
            self.casebook.remark(note)

    def _notice_doubts(self, move: Move, before: Position, outcome: Outcome) -> None:
        screen = self.at.screen
        if screen is not before.screen or outcome is not Outcome.NO_EFFECT:
            self._idle = 0
        elif move.control and move.action.verb is not Verb.SCROLL:
            self._idle += 1
        if screen and outcome is Outcome.NO_EFFECT and move.action.verb is not Verb.WAIT:
            screen.duds[dud_key(move.action)] += 1
        if screen and move.layer == "heuristic":
            if outcome is Outcome.REJECTED:
                screen.raise_doubt(REJECTED)
            elif self._idle >= MOST_IDLE_ACTIONS:
                screen.raise_doubt(IDLE)


def dud_key(action: Action) -> str:
    """The same for two tries at one thing, even if they point a few pixels apart."""
    if action.point and not action.label and not action.element:
        return f"{action.verb} {action.point[0] // 32} {action.point[1] // 32}"
    return f"{action} {action.element.shape if action.element else ''}"


def _complaints(at: Position) -> Iterator[str]:
    has_form = any(offer.form for offer in at.offers.values())
    for element in at.seen.usable:
        if element.invalid or (has_form and element.type is Role.ALERT):
            yield f"{element.resource_id} {element.wording}"
