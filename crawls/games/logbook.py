"""Turns a game's session into the records that every crawl has, and its own result."""

import io

from crawls.explore.casebook import Casebook
from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import fault
from crawls.explore.ports import Ending, Film, Finding, ScreenRecord, StepRecord, StopReason, Withheld
from crawls.explore.secrets import Secrets
from crawls.games import frames
from crawls.games.frames import Frame
from crawls.games.player import Choice
from crawls.games.reactions import Reaction
from crawls.games.scene import Scene
from crawls.games.twins import Trial
from crawls.games.verdict import Evidence, Verdict
from crawls.spec import CrawlSpec
from visionqa.engine import images
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box

SCREEN = 1  # a game is one screen
FILM_SIZE = 480
MOST_ERRORS = 20
LEAST_FRAME_RATE = 3  # below it, a game draws only when something happens
BROKEN = (Verdict.UNRESPONSIVE, Verdict.CRASHED, Verdict.NOT_LOADED)


class Logbook:
    def __init__(self, spec: CrawlSpec, casebook: Casebook, secrets: Secrets, seen: Evidence) -> None:
        self._spec, self._casebook, self._secrets, self._seen = spec, casebook, secrets, seen
        self._scene: Scene | None = None
        self._load_seconds: float | None = None
        self._errors: dict[str, str] = {}  # by cause
        self._done: list[str] = []
        self.frame_rate = 0.0

    def loaded(self, frame: Frame, scene: Scene, title: str, seconds: float) -> None:
        self._scene, self._load_seconds = scene, round(seconds, 2)
        self._screen(title, frame.jpeg)

    def doing(self, choice: Choice) -> None:
        self._done.append(str(choice.move))

    def step(self, choice: Choice, trial: Trial, reaction: Reaction) -> None:
        self._scene, move = trial.played.scene, choice.move
        outcome = Outcome.NO_EFFECT if reaction is Reaction.NONE else Outcome.CHANGED
        number, action = len(self._seen.turns), move.gesture.value
        record = StepRecord(
            number, SCREEN, action, move.target, choice.layer, choice.confidence, choice.reason, outcome
        )
        record.landed, record.detail, record.url = SCREEN, reaction.meaning, self._spec.target
        record.film = _film(trial, reaction)
        self._casebook.write(record)

    def effects(self, effects: list[Effect], frame: Frame, at_ms: int | None) -> None:
        """`at_ms` is None while the game loads."""
        for effect in effects:
            for note in effect.notes:
                self._casebook.remark(note)
            for hazard, request in effect.held:
                if hazard not in (Hazard.OUT_OF_SCOPE, Hazard.CONFIRMATION) and request not in self._seen.held:
                    self._seen.held.append(request)
                    self._casebook.write(Withheld(SCREEN, self._done[-1] if self._done else "", hazard, request))
            for defect in effect.faults:
                if defect.element not in self._errors and len(self._errors) < MOST_ERRORS:
                    self._error(defect, frame, at_ms)
        self._casebook.checkpoint()

    def end(self, verdict: Verdict, reason: str, stop: StopReason, frame: Frame | None) -> Ending:
        if self._scene is None:
            self._screen("", None)
        is_reported = any(error in reason for error in self._errors.values())  # one cause is one defect
        if verdict in BROKEN and not is_reported:
            defect = fault(f"game {verdict}", reason)
            self._casebook.write(Finding(SCREEN, defect, frame.jpeg if frame else None, list(self._done)))
        worked = list(dict.fromkeys(turn.move.control for turn in self._seen.responses))
        tried = dict.fromkeys(turn.move.control for turn in self._seen.turns if turn.move.control)
        scene = self._scene
        game = {
            "verdict": verdict.value,
            "reason": reason,
            "surface": scene and scene.surface + " in an iframe" * scene.framed,
            "controls": worked,
            "controls_tried": list(tried),
            "errors": list(self._errors.values()),
            "load_seconds": self._load_seconds if self._seen.ever_shown and verdict is not Verdict.NOT_LOADED else None,
            "frame_rate": round(self.frame_rate) if self.frame_rate >= LEAST_FRAME_RATE else None,
        }
        return Ending(stop, game=self._secrets.redact(game))

    def _screen(self, title: str, jpeg: bytes | None) -> None:
        url, size = self._spec.target, self._spec.viewport
        route = [f"Open {url}"]
        self._casebook.write(ScreenRecord(SCREEN, "game", url, title, size.width, size.height, jpeg, route=route))

    def _error(self, defect: Defect, frame: Frame, at_ms: int | None) -> None:
        self._errors[defect.element] = defect.description
        self._casebook.write(Finding(SCREEN, defect, frame.jpeg, list(self._done)))
        if defect.element.startswith("exception") and at_ms is None:
            self._seen.load_errors.append(defect.description)
        elif defect.element.startswith("exception") and at_ms is not None:
            self._seen.play_errors.append((at_ms, defect.description))


def _film(trial: Trial, reaction: Reaction) -> Film:
    """The moment that shows the difference: after the input if it lasted, and else during it."""
    lasted = trial.lasting.any() or not trial.changed.any()
    played, unplayed = (clip.after if lasted else clip.during for clip in (trial.played, trial.unplayed))
    window = trial.box.rounded()
    changed = frames.bounds(trial.between(played, unplayed))
    pictures = [_small(frame, window) for frame in (trial.before, played, unplayed)]
    box = list(changed.shifted(-window.x, -window.y)) if changed else None
    return Film(str(trial.move), reaction.value, window.width, window.height, box, pictures)


def _small(frame: Frame, window: Box) -> bytes:
    buffer = io.BytesIO()
    scale = min(1.0, FILM_SIZE / max(window.width, window.height))
    images.crop(images.decode(frame.jpeg), window, scale).save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
