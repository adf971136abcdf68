"""Chooses a game's next input, and the moment from which to try it."""

from collections import Counter
from dataclasses import dataclass, field

from crawls.explore.ports import Layer
from crawls.games import reading
from crawls.games.moves import ARROWS, LONG_HOLD_MS, WASD, Gesture, Move, click, press, wait
from crawls.games.reactions import ADVANCING, Reaction
from crawls.games.reading import Invitation
from crawls.games.repertoire import Repertoire
from crawls.games.scene import Scene
from crawls.games.verdict import Turn

INTRODUCTION_MS = 8000
MOST_NAMED_KEYS = 6
MOST_ANSWERS = 3  # to one invitation
MOST_RETURNS = 4  # to earlier moments, once a control has worked


@dataclass(frozen=True)
class Choice:
    move: Move
    confidence: int
    reason: str
    layer: Layer = "heuristic"
    invitation: Invitation | None = None


@dataclass
class Moment:
    """A state of the game that a fresh load can be brought back to."""

    line: tuple[Move, ...]
    runs: bool = False  # the game moves by itself, so it has ended if it stops
    ended: bool = False
    begins: bool = False  # a screen, so that nothing before it is worth returning to
    tried: set[Move] = field(default_factory=set)


class Player:
    def __init__(self, hint: str) -> None:
        self._hint = reading.hinted(hint)
        self._keys: list[str] = []  # that the game has named
        self._gestures: list[Gesture] = []
        self._moments: list[Moment] = []  # on the way to the present
        self._met: set[Move] = set()  # tried on this screen, while the game was live
        self._spent: set[Move] = set()  # and in vain since the last response
        self._worked: list[Move] = []
        self._starters: list[Move] = []
        self._banned: set[Move] = set()
        self._lead: Move | None = None  # what a search has found
        self._prepared: Move | None = None  # the search or the choice that has just done something
        self._prelude: Move | None = None  # the last of those that a response followed
        self._is_puzzle = False
        self._returns = 0
        self._in_vain: set[tuple[str, Move]] = set()
        self._shown: list[Invitation] = []
        self._answers: Counter[str] = Counter()
        self._answered: set[str] = set()  # and shown ever since
        self.unanswered: set[str] = set()  # start prompts that nothing has got past
        self.silence = 0  # inputs since the present moment was reached
        self.was_stuck = False  # at some moment, all was tried in vain

    @property
    def steering_keys(self) -> list[str]:
        """Those that the user or the game names."""
        return [key for key in (*self._hint[0], *self._keys) if press(key).steers]

    def has_untried_keys(self) -> bool:
        """One key works, and the report should say whether its siblings and the named ones do."""
        family = next((keys for keys in (ARROWS, WASD) if self._worked and self._worked[-1].key in keys), ())
        tried = {move.key for move in (*self._met, *self._banned, *self._worked)}
        return not (self.was_stuck or self._moments[-1].ended) and bool({*family, *self._hint[0], *self._keys} - tried)

    def arrive(self, moment: Moment) -> None:
        self._moments.append(moment)
        self.silence = 0

    def go_back(self) -> tuple[Move, ...] | None:
        """Gives up the present moment. Returns the way to the one before, if that is worth another input."""
        left, self.was_stuck, self.silence = self._moments.pop(), True, 0
        self._returns += bool(self._worked)
        if self._worked:
            self._spent.clear()
        return None if left.begins or self._returns > MOST_RETURNS else self._moments[-1].line

    def follow(self, lead: Move) -> None:
        self._lead = lead

    def invited(self, scene: Scene) -> Choice | None:
        keys, gestures = reading.named(scene)
        self._keys = list(dict.fromkeys([*self._keys, *keys]))[:MOST_NAMED_KEYS]
        self._gestures = list(dict.fromkeys([*self._gestures, *gestures]))
        if lead := self._lead:
            self._lead = None
            return Choice(lead, 90, "The search found it")
        self._shown = reading.invitations(scene, ended=self._moments[-1].ended)
        self._answered &= {invitation.text for invitation in self._shown}
        for invitation in self._shown:
            if invitation.text in self._answered or self._answers[invitation.text] >= MOST_ANSWERS:
                continue
            for move in invitation.moves:
                if (invitation.text, move) not in self._in_vain:
                    return Choice(move, 90, invitation.reason, invitation=invitation)
        return None

    def next_control(self, scene: Scene) -> Choice | None:
        moment = self._moments[-1]
        if moment.ended and self.was_stuck:
            return None
        useless = moment.tried | self._banned | (set() if moment.ended else self._spent)
        for moves, confidence, reason in self._offers(scene, moment):
            if move := next((move for move in moves if move not in useless), None):
                return Choice(move, confidence, reason)
        return None

    def learn(self, choice: Choice, turn: Turn, after: Moment, *, is_switch: bool = False) -> None:
        move, reaction, moment = choice.move, turn.reaction, self._moments[-1]
        self._note_answer(choice, reaction in ADVANCING)
        self._note_prelude(choice, reaction)
        self._is_puzzle |= move.gesture is Gesture.DRAG and reaction in (Reaction.SOUND, Reaction.COSMETIC)
        if (reaction is Reaction.TOGGLE and move not in self._worked) or is_switch:
            self._banned.add(move)
        has_ended = reaction not in ADVANCING and (turn.over or (moment.runs and not turn.moving))
        if has_ended and not moment.ended and (self.silence or turn.moving):
            if turn.moving:  # else it came too late, and is still to be tried
                self._note_try(move, moment, reaction)
            self.arrive(Moment(after.line, ended=True))
            return
        moment.ended |= has_ended
        moment.runs |= turn.moving and len(self._moments) == 1 and not moment.tried
        self._note_try(move, moment, reaction)
        self.silence += 1
        if reaction is Reaction.PLAY:
            if not (self._worked or move.steers):  # it may only have started the game, so that the keys work now
                self._met = {move}
            self._worked.append(move)
            self._spent.clear()
        elif reaction is Reaction.SCREEN:
            if self._starters.count(move) < (1 if moment.ended else MOST_ANSWERS):  # else it is the same round again
                self._met, self._spent, self.was_stuck = set(), set(), False
            self._starters.append(move)
            self.unanswered.clear()
        if reaction in ADVANCING:
            self.arrive(after)

    def _note_try(self, move: Move, moment: Moment, reaction: Reaction) -> None:
        moment.tried.add(move)
        if not moment.ended:
            self._met.add(move)
            if reaction is not Reaction.SCREEN or self._starters.count(move) >= MOST_ANSWERS:
                self._spent.add(move)

    def _note_prelude(self, choice: Choice, reaction: Reaction) -> None:
        chooses = reaction is Reaction.SCREEN and choice.move.gesture is Gesture.CLICK and not choice.invitation
        if reaction is Reaction.LEAD or chooses:
            self._prepared = choice.move
        elif reaction is Reaction.PLAY and self._prepared:
            self._prelude, self._prepared = self._prepared, None

    def _note_answer(self, choice: Choice, reacted: bool) -> None:
        if (invitation := choice.invitation) and reacted:
            self._answers[invitation.text] += 1
            # A page may say "Press Enter" twice over, and a second Enter may pause or reload it.
            self._answered |= {each.text for each in self._shown if choice.move in each.moves}
        elif invitation:
            self._in_vain.add((invitation.text, choice.move))
            if invitation.blocks and not self._starters:
                self.unanswered.add(invitation.text)

    def _preludes(self, can: Repertoire) -> list[Move]:
        """Each move may need its own search, as in a typing game, or a click that first chooses a ship or a tower."""
        if not (self._worked and (last := self._prelude)):
            return []
        return [last] if last.parts else [*(can.like(last) or can.buttons)[:1], *can.allowed([last])]

    def _offers(self, scene: Scene, moment: Moment) -> list[tuple[list[Move], int, str]]:
        can = Repertoire(scene, self._banned)
        space, enter, middle = press("Space"), press("Enter"), click(scene.spot(0.5, 0.5))
        alike = can.like(self._worked[-1]) if self._worked else []
        alike = alike or (can.buttons if self._worked and self._worked[-1].label else [])
        named = can.of([*self._hint[0], *self._keys], []) if self._worked else []
        worked = can.allowed(list(dict.fromkeys(self._worked[::-1]))[:4])
        known = [
            (
                [move for move in (*alike[:3], *named) if move not in self._met],
                90,
                "It is named, or its like has worked",
            ),
            ([*(move for move in alike if move in worked), *worked], 95, "It has worked"),
            ([*alike[:4], *(can.squares if set(worked) & set(can.clicks) else [])], 85, "Its like has worked"),
            (self._preludes(can), 85, "It led to the last response"),
        ]
        if self._worked and self.was_stuck:
            return [*known, (can.buttons[:3], 80, "A button")]
        ways_on = [*self._starters[-1:], space, enter, *can.allowed([middle])] if moment.ended else []
        held = [press(key, LONG_HOLD_MS) for key in ("Space", "Enter")]  # last, as a game may ignore them for a while
        if moment.ended and reading.is_over(scene):
            return [([*ways_on, *can.searches(0.5), *held], 80, "The game is over")]
        # What starts a game is often its one control, unless it is a button, Enter, or a letter such as N for "new".
        again = [move for move in self._starters[-1:] if moment.begins and not self._keys]
        again = [move for move in again if move.key in ("", "Space") or move.steers]
        again = [move for move in again if scene.surface == "canvas" or not move.label]
        common = [
            *(can.clicks[:2] if scene.cells and not self._keys else []),
            *can.arrows,
            space,
            *can.clicks[:1],
            *can.squares,
            *can.buttons[:3],
            enter,
            *can.points[:1],
            *can.drags[:1],
            *can.wasd[:2],
            *can.allowed([click(scene.spot(0.6, 0.4), ms=LONG_HOLD_MS)]),
        ]
        swaps = [] if moment.runs else can.swaps[: None if self._is_puzzle else 3 if scene.cells else 1]
        later = [wait(INTRODUCTION_MS), *can.searches(0.9)] if not self._worked else []
        return [
            (ways_on, 80, "The game may have ended"),
            *known,
            (can.of(*self._hint), 95, "The hint names it"),
            (
                [enter] if scene.surface == "canvas" and not (self._starters or self._keys) else [],
                80,
                "It may be a menu",
            ),
            (can.of(self._keys, self._gestures), 90, "The game names it"),
            (can.allowed(again), 85, "It started the game"),
            (sorted(common, key=self._met.__contains__), 80, "A common control"),
            (swaps, 80, "It may be a puzzle that refuses most moves"),
            ([*can.searches(0.5), *later, *held], 80, "No common control did anything"),
        ]
