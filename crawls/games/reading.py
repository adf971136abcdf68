"""What a game's text asks of a player: how to get in, and which controls to use."""

import re
from dataclasses import dataclass

from crawls.games.moves import ARROWS, TAP_MS, WASD, Gesture, Move, click, press
from crawls.games.scene import Line, Scene
from visionqa.engine.controls import words
from visionqa.engine.controls.safety import label_hazard
from visionqa.engine.controls.words import Phrases, fold

LONGEST_LABEL = 4  # words
LONGEST_SIGN = 6
START = Phrases(
    """start, play, begin, launch, let's go, new run, enter game, spielen, starten, jouer, commencer, démarrer, jugar,
    empezar, comenzar, iniciar, jogar, gioca, inizia, играть, начать, старт, スタート, はじめる, 開始, 开始, 시작"""
)
CHOICE = Phrases("new game, easy, normal, classic, single player, singleplayer, 1 player, one player, level 1, deal")
AGAIN = Phrases("restart, reset, next, retry, try again, play again, replay, continue, resume, respawn, skip")
OVER = Phrases("game over, gameover, you died, you lose, you lost, you win, you won, play again, try again")
PAUSED = Phrases("pause, paused, resume, pausa, пауза, 暂停")
LOADING = Phrases("loading, downloading, please wait, initializing, preparing, chargement, cargando, wird geladen")
CHROME = Phrases(
    """new game, reset, menu, help, how to, settings, options, sound, music, mute, fullscreen, share, credits, about,
    theme, undo, hint, stop, shuffle, scores, leaderboard"""
)
TYPING = re.compile(r"(?i)\btype (the|each|these|as|a word)\b|\btyping\b")
_NAMED_KEYS = {
    r"arrows|arrow keys?|cursor keys|any arrow|direction keys": ARROWS,
    r"wasd|w\W{1,2}a\W{1,2}s\W{1,2}d": WASD,
    r"←|⬅|\bleft\b(?![ -](?:click|mouse))|arrowleft": ("ArrowLeft",),
    r"→|➡|\bright\b(?![ -](?:click|mouse))|arrowright": ("ArrowRight",),
    r"↑|⬆|(?<!sign )(?<!pick )\bup\b|arrowup": ("ArrowUp",),
    r"↓|⬇|\bdown\b|arrowdown": ("ArrowDown",),
    r"(?:\b|(?<=press))space(?: ?bar)?(?:\b|(?=to))|any ?key|leertaste|espace|espacio|空格": ("Space",),
    r"(?:\b|(?<=press))(?:enter|return)(?:\b|(?=to))(?! (?:your|a|the)\b)|entrée": ("Enter",),
    r"\bshift\b": ("Shift",),
    r"\b(?:ctrl|control key)\b": ("Control",),
}
_GESTURES = {
    Gesture.CLICK: r"\b(?:click|tap|touch)",
    Gesture.DRAG: r"\b(?:drag|swipe|slide)",
    Gesture.POINT: r"\b(?:mouse|pointer)\b",
}
_LETTER = re.compile(
    r"""(?i:press|hit|hold|use|key)\s+['"\[(]?([A-Za-z0-9])\b(?!\s+(?i:key|button))"""
    r"""|(?<![\w'\u2019])['"\[(]?([A-Z])['"\])]?(?=\s*(?:[/,:=]|[-\u2013]\s|(?i:to|and|or|for|key)\b))|(?<=[A-Z]/)([A-Z])\b"""
)
_INSTRUCTION = re.compile(
    r"(?i)press|\b(use|hold|hit|keys?|controls?|move|jump|shoot|fire|steer|click|tap|drag|to)\b|[←-↓:]"
)
_CLAUSES = re.compile(r"[.;!|·•\n]|,\s(?=\w+\s+(?:to|for)\b)|\s[-\u2013—]\s(?=\w+\s+(?:to|for)\b)")


@dataclass(frozen=True)
class Invitation:
    """A way past a dialog or a start screen. Its moves are tried in turn until one does something."""

    text: str
    moves: tuple[Move, ...]
    reason: str
    blocks: bool = False  # while it is shown and unanswered, the game has not started


def keys_in(text: str) -> list[str]:
    found = [(m.start(), keys) for pattern, keys in _NAMED_KEYS.items() if (m := re.search(pattern, text.lower()))]
    found += [(match.start(), (match[match.lastindex or 0].lower(),)) for match in _LETTER.finditer(text)]
    return list(dict.fromkeys(key for _, keys in sorted(found) for key in keys))


def gestures_in(text: str) -> list[Gesture]:
    return [gesture for gesture, pattern in _GESTURES.items() if re.search(pattern, text.lower())]


def hinted(hint: str) -> tuple[list[str], list[Gesture]]:
    """A user's hint is all about controls, so a lone letter in it is a key. "a" before a noun is the article."""
    letters = re.findall(r"(?<![\w'\u2019])(?!a (?!and |or |to |for )[a-z]{2,})([A-Za-z0-9])(?![\w'\u2019])", hint)
    return list(dict.fromkeys([*keys_in(hint), *map(str.lower, letters)])), gestures_in(hint)


def named(scene: Scene) -> tuple[list[str], list[Gesture]]:
    """The controls that the game names for playing, as against starting, pausing and its settings."""
    said = [(line, clause) for line in scene.lines if not line.link for clause in _CLAUSES.split(line.text)]
    clauses = [clause for line, clause in said if not _instruction(line, clause, scene)]
    plain = (re.sub(r"(?i)how to play", "", clause) for clause in clauses if _INSTRUCTION.search(clause))
    text = " ; ".join(c for c in plain if not any(each.within(c) for each in (START, AGAIN, PAUSED, CHROME)))
    return keys_in(text), gestures_in(text)


def invitations(scene: Scene, *, ended: bool = False) -> list[Invitation]:
    """Best first: dialogs, the player's name, instructions, buttons."""
    shown = [line for line in scene.lines if line.box.share_inside(scene.view) > 0.5]
    labels = [line for line in shown if len(line.text.split()) <= LONGEST_LABEL and not label_hazard(line.text)]
    found = [
        Invitation(line.text, (click_on(line),), "Dismiss a dialog")
        for phrases in (words.DECLINE, words.AGREE)
        for line in labels
        if line.pressable and line.floats and phrases.starts(line.text) and not re.fullmatch(r"(?i)x", line.text)
    ]
    found += [
        Invitation(line.text, (Move(Gesture.TYPE, line.field, line.box.centre),), "The game asks for it")
        for line in shown
        if line.field
    ]
    found += filter(None, (_instruction(line, clause, scene) for line in shown for clause in _CLAUSES.split(line.text)))
    over = ended or any(OVER.within(line.text) or PAUSED.equal(line.text) for line in shown)
    for phrases in (START, CHOICE, AGAIN):
        for line in labels:
            in_the_way = line.painted or (line.floats and line.box.share_inside(scene.box) > 0.5)
            on_game = line.box.share_inside(scene.box) > 0.5
            leads_away = line.link and (scene.cells or not on_game)  # such as "Play more games"
            wanted = (phrases is START or over or in_the_way) and not leads_away
            if wanted and (line.pressable or in_the_way) and phrases.starts(line.text) and not keys_in(line.text):
                keys = (press("Enter", TAP_MS), press("Space", TAP_MS)) if not line.pressable else ()
                found.append(
                    Invitation(
                        line.text, (click_on(line), *keys), "It looks like the way in", phrases is START and in_the_way
                    )
                )
    return found


def buttons(scene: Scene) -> list[Line]:
    """Those that may be the game's own, such as "Hit" or "Rock". Squares come last: they are tried anyway."""
    found = [line for line in scene.lines if line.pressable and line.box.share_inside(scene.view) > 0.5]
    return sorted(found, key=lambda line: bool(scene.cells) and scene.is_on_board(line.box.centre))


def asks_for_words(scene: Scene) -> bool:
    return any(TYPING.search(line.text) for line in scene.lines if not line.link)


def is_loading(scene: Scene) -> bool:
    return any(LOADING.starts(line.text) and len(line.text.split()) <= LONGEST_LABEL for line in scene.lines)


def is_over(scene: Scene) -> bool:
    """A sentence about the rules, or a button that is always there, is no sign."""
    signs = (line for line in scene.lines if line.painted or line.floats or not line.pressable)
    return any(
        OVER.within(part) and len(part.split()) <= LONGEST_SIGN for line in signs for part in _CLAUSES.split(line.text)
    )


def is_off_limits(line: Line) -> bool:
    """Clicking here would leave the game, do harm, or work the page around it."""
    is_label = line.pressable or (line.painted and len(line.text.split()) <= LONGEST_LABEL)
    is_chrome = any(phrases.within(line.text) for phrases in (CHROME, PAUSED, AGAIN, START))
    return bool(line.link) or (is_label and (is_chrome or label_hazard(line.text) is not None))


def _instruction(line: Line, clause: str, scene: Scene) -> Invitation | None:
    """Such as "Press ENTER", or "Tap to start"."""
    text = fold(clause)
    aim = re.search(r"to ?(start|play|begin|launch|serve|restart|retry|continue|resume|try again)", text)
    bare = re.fullmatch(r"(press|hit|push) ?(the )?(enter|return|space ?(bar)?|start|any ?(key|button))( key)?", text)
    if not (aim or bare) or text.startswith("how to"):
        return None
    said = clause.strip()
    moves = [press(key, TAP_MS) for key in keys_in(said)[:2]]
    if Gesture.CLICK in gestures_in(said):
        on_game = line.pressable or line.box.share_inside(scene.box) > 0.5
        moves.append(click_on(line) if on_game else click(scene.spot(0.5, 0.5)))
    if bare and not moves:
        moves = [press("Enter", TAP_MS), press("Space", TAP_MS)]
    starts = bool(bare or (aim and aim[1] in ("start", "begin")))
    is_aside = aim and aim[1] in ("restart", "resume", "retry") and not (line.painted or line.floats or is_over(scene))
    return Invitation(said, tuple(moves), f"The game says “{said[:80]}”", starts) if moves and not is_aside else None


def click_on(line: Line) -> Move:
    x, y = line.box.centre
    return click((round(x), round(y)), line.text[:60])
