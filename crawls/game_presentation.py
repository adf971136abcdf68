"""Arranges a game's result for its page, its report and the command line."""

from typing import Any

from crawls.games.reactions import Reaction
from crawls.games.verdict import Verdict
from crawls.models import Crawl, Step
from visionqa.engine.findings import Status

STATUSES: dict[str, Status] = {
    Verdict.PLAYABLE: Status.PASS,
    Verdict.UNDECIDED: Status.NEEDS_REVIEW,
    Verdict.UNRESPONSIVE: Status.CRITICAL_DEFECT,
    Verdict.CRASHED: Status.CRITICAL_DEFECT,
    Verdict.NOT_LOADED: Status.CRITICAL_DEFECT,
}
TONES: dict[str, str] = {Verdict.PLAYABLE: "good", Verdict.UNDECIDED: "warn"}
CAPTIONS = ("Before", "After", "Same moment, no input")


def context(crawl: Crawl, steps: list[Step], crawl_stylesheet: str) -> dict[str, Any]:
    """The filmstrip stands in for a crawl's map and its table of steps."""
    game = crawl.game
    film = [
        {
            "step": step,
            **step.film,
            "pictures": list(zip(CAPTIONS, step.film["pictures"], strict=True)),
            "tone": {Reaction.PLAY: "good", Reaction.NONE: "plain"}.get(step.film["reaction"], "info"),
        }
        for step in steps
        if step.film
    ]
    return {
        "stylesheets": [crawl_stylesheet, "crawls/games.css"],
        "game": game and game | {"name": _name(game), "tone": TONES.get(game["verdict"], "bad")},
        "film": film[::-1] if crawl.run.is_open else film,
        "lanes": [],
        "steps": [],
    }


def summary(game: dict[str, Any]) -> tuple[str, ...]:
    """A heading, and lines to print below it."""
    figures = {
        "Controls that worked": ", ".join(game["controls"]) or "none",
        "Load time": game["load_seconds"] and f"{game['load_seconds']:.1f} s",
        "Frame rate": game["frame_rate"] and f"{game['frame_rate']} a second",
    }
    return _name(game), game["reason"], *(f"{name}: {value}" for name, value in figures.items() if value)


def _name(game: dict[str, Any]) -> str:
    return str(game["verdict"]).replace("_", " ").capitalize()
