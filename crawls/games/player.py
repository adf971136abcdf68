"""The rules that choose a game's next input."""

import random
from collections import Counter
from dataclasses import dataclass

from crawls.explore.ports import Layer
from crawls.games import reading
from crawls.games.moves import ARROWS, HOLD_MS, LONG_HOLD_MS, TAP_MS, WASD, Gesture, Move, click, press, swap
from crawls.games.reactions import Reaction
from crawls.games.reading import Invitation
from crawls.games.scene import Scene
from visionqa.engine.controls.actions import Point

SPOTS = ((0.5, 0.5), (0.5, 0.68), (0.25, 0.3), (0.75, 0.75), (0.75, 0.3), (0.25, 0.75), (0.05, 0.05), (0.95, 0.95))
DRAGS = (((0.45, 0.5), (0.7, 0.5)), ((0.3, 0.7), (0.3, 0.35)), ((0.7, 0.35), (0.35, 0.35)), ((0.6, 0.3), (0.6, 0.7)))
POINTS = ((0.2, 0.4), (0.8, 0.45), (0.35, 0.6), (0.7, 0.3))
SWAPS, STROKES = 8, 16
# How many swaps a still game is worth, by what came of a plain drag. One that moves might only be paused by them.
PUZZLE_SIGNS = {Reaction.NONE: 1, Reaction.SOUND: SWAPS, Reaction.COSMETIC: SWAPS}
MOST_NAMED_KEYS = 6
MOST_ANSWERS = 3  # to one invitation
PATIENCE = 3  # inputs in vain before a game that worked is taken to have ended


@dataclass(frozen=True)
class Choice:
    move: Move
    confidence: int
    reason: str
    layer: Layer = "heuristic"
    invitation: Invitation | None = None


class Player:
    def __init__(self, hint: str) -> None:
        self._hint = reading.hinted(hint)
        self._keys: list[str] = []  # that the game has named
        self._gestures: list[Gesture] = []
        self._met: set[Move] = set()  # tried since the screen last changed
        self._tried: set[Move] = set()  # and not worth another try for now
        self._worked: list[Move] = []
        self._starters: list[Move] = []
        self._toggles: set[Move] = set()
        self._swaps = 0  # that are worth trying
        self._in_vain: set[tuple[str, Move]] = set()
        self._shown: list[Invitation] = []
        self._answers: Counter[str] = Counter()
        self._answered: set[str] = set()  # and shown ever since
        self.unanswered: set[str] = set()  # start prompts that nothing has got past
        self.silence = 0  # inputs since the game last reacted

    @property
    def steering_keys(self) -> list[str]:
        """Those that the user or the game names."""
        return [key for key in (*self._hint[0], *self._keys) if press(key).steers]

    def invited(self, scene: Scene) -> Choice | None:
        keys, gestures = reading.named(scene)
        self._keys = list(dict.fromkeys([*self._keys, *keys]))[:MOST_NAMED_KEYS]
        self._gestures = list(dict.fromkeys([*self._gestures, *gestures]))
        self._shown = reading.invitations(scene)
        self._answered &= {invitation.text for invitation in self._shown}
        for invitation in self._shown:
            if invitation.text in self._answered or self._answers[invitation.text] >= MOST_ANSWERS:
                continue
            for move in invitation.moves:
                if (invitation.text, move) not in self._in_vain:
                    return Choice(move, 90, invitation.reason, invitation=invitation)
        return None

    def next_control(self, scene: Scene) -> Choice | None:
        choices = (each for each in self._candidates(scene) if self._is_usable(each.move, scene))
        return next(choices, None)

    def has_untried_keys(self) -> bool:
        """One key works, and the report should say whether its siblings and the named ones do."""
        used = {move.key for move in self._worked}
        family = next((keys for keys in (ARROWS, WASD) if self._worked and self._worked[-1].key in keys), ())
        tried = {move.key for move in self._met | self._toggles}
        return bool({*family, *self._hint[0], *self._keys} - used - tried)

    def start_over(self) -> None:
        self._tried.clear()

    def made(self, choice: Choice, reacted: bool) -> None:
        self._met.add(choice.move)
        if not (reacted and choice.move in self._worked):
            self._tried.add(choice.move)
        self.silence = 0 if reacted else self.silence + 1
        if (invitation := choice.invitation) and reacted:
            self._answers[invitation.text] += 1
            # A page may say "Press Enter" twice over, and a second Enter may pause or reload it.
            self._answered |= {each.text for each in self._shown if choice.move in each.moves}
            self.unanswered.clear()
        elif invitation:
            self._in_vain.add((invitation.text, choice.move))
            if invitation.blocks and not self._starters:
                self.unanswered.add(invitation.text)

    def learn(self, move: Move, reaction: Reaction, *, moving: bool) -> None:
        if move.gesture in (Gesture.DRAG, Gesture.SWAP) and not (moving or self._worked):
            self._swaps = max(self._swaps, PUZZLE_SIGNS.get(reaction, 0))
        if reaction is Reaction.PLAY:
            self._worked.append(move)
            self._tried.discard(move)
        elif reaction is Reaction.TOGGLE:
            self._toggles.add(move)
        elif reaction is Reaction.SCREEN:
            self._starters.append(move)
            self.unanswered.clear()
            self._met.clear()
            self.start_over()

    def _is_usable(self, move: Move, scene: Scene) -> bool:
        if move in self._tried or move in self._toggles:
            return False
        pressed = move.point if move.gesture is not Gesture.POINT and move not in self._starters else None
        points = [pressed] if pressed else [point for stroke in move.strokes for point in stroke]
        return not any(_is_off_limits(point, scene) for point in points)

    def _candidates(self, scene: Scene) -> list[Choice]:
        clicks = [click(scene.spot(*spot)) for spot in SPOTS]
        drags = [Move(Gesture.DRAG, point=scene.spot(*a), to=scene.spot(*b), ms=HOLD_MS) for a, b in DRAGS]
        points = [Move(Gesture.POINT, point=scene.spot(*spot)) for spot in POINTS]
        swaps = [move for seed in range(SWAPS if self._swaps else 0) if (move := _swap(scene, seed)).strokes]
        by_gesture = {Gesture.CLICK: clicks, Gesture.DRAG: drags, Gesture.POINT: points}
        arrows, wasd = [press(key) for key in ARROWS], [press(key) for key in WASD]
        space, enter = press("Space"), press("Enter", TAP_MS)

        def offer(moves: list[Move], confidence: int, reason: str) -> list[Choice]:
            return [Choice(move, confidence, reason) for move in moves]

        def named(keys: list[str], gestures: list[Gesture]) -> list[Move]:
            return [*map(press, keys), *(move for gesture in gestures for move in by_gesture[gesture][:2])]

        families = (arrows, wasd, clicks, drags, points, swaps)
        alike = [move for family in families if set(family) & set(self._worked[-1:]) for move in family]
        named_keys = map(press, [*self._hint[0], *self._keys] if self._worked else [])
        fresh = [move for move in (*alike, *named_keys) if move not in self._met and move not in self._worked]
        proven = offer(fresh, 90, "It is named, or its like has worked") + offer(
            self._worked[::-1], 95, "It has worked"
        )
        if self._worked and self.silence >= PATIENCE:
            proven = offer([*self._starters[-1:], space, enter], 80, "The game may have ended")
            proven += offer(self._worked[:-3:-1], 95, "It has worked")
        unread_menu = [enter] if scene.surface == "canvas" and not self._starters else []
        common = [
            *(clicks[:1] if scene.cells and not self._keys else []),
            *arrows,
            space,
            clicks[0],
            *([] if self._starters else [enter]),
            points[0],
            drags[0],
            *wasd[:3],
            clicks[1],
            press("ArrowRight", LONG_HOLD_MS),
            press("ArrowUp", TAP_MS),
            press("ArrowLeft", TAP_MS),
            clicks[2],
            wasd[3],
            enter,
            click(scene.spot(0.5, 0.5), ms=LONG_HOLD_MS),
            press("Space", TAP_MS),
            *clicks[3:],
            *drags[1:],
            *map(press, "zx"),
        ]
        return [
            *proven,
            *offer(swaps[: self._swaps], 80, "It may be a puzzle that refuses most moves"),
            *offer(named(*self._hint), 95, "The hint names it"),
            *offer(unread_menu, 80, "A canvas may show a menu"),
            *offer(named(self._keys, self._gestures), 90, "The game names it"),
            *offer(common, 80, "A common control"),
        ]


def _is_off_limits(point: Point, scene: Scene) -> bool:
    return any(map(reading.is_off_limits, scene.lines_at(point)))


def _swap(scene: Scene, seed: int) -> Move:
    place = random.Random(seed).uniform
    strokes = (scene.neighbours(place(0.2, 0.8), place(0.2, 0.8), sideways=n % 2 == 0) for n in range(STROKES))
    return swap([stroke for stroke in strokes if not any(_is_off_limits(point, scene) for point in stroke)])
