"""Small games of our own, and a way to test one with no Django."""

from pathlib import Path

from tests.crawls.support import crawl

GAMES = Path(__file__).with_name("games")


def game(name, **switches):
    """The page of a game. Its switches, which break it in various ways, are the global `is`."""
    flags = ", ".join(f"{switch}: {str(value).lower()}" for switch, value in switches.items())
    page = (GAMES / f"{name}.html").read_text("utf-8")
    return page.replace("<script>", f"<script>const is = {{{flags}}};", 1)


def play(site, page, provider=None, **options):
    log = crawl(site.add("/", page), provider, **{"kind": "game", "viewport": "480x400", **options})
    log.game = log.ending.game
    log.verdict = log.game["verdict"]
    log.reactions = [(step.target, step.film.reaction) for step in log.steps]
    print(log.game["reason"], log.reactions)  # shown if the test fails
    return log
