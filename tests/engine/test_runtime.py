"""The runtime measures a page alike whatever the page does to the browser's globals, methods and properties."""

import pytest

from tests.engine.lab import DESKTOP, checks, page
from tests.support.hostile import NO_METHODS, OLD_LIBRARY, named_elements, own_globals
from visionqa.engine.browser import engines
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.tab import open_tab
from visionqa.engine.page import source
from visionqa.engine.page.probe import ask

SECONDS = 30
TREE = {"secret": "", "mask": ""}
SCRIPTS = {"library": OLD_LIBRARY, "methods": NO_METHODS, **{f"globals {turn}": own_globals(turn) for turn in range(4)}}
CALLS = {
    "arrival": None,
    "tidy": {"consent": True},
    "tag": None,
    "applyCss": {"css": "form p{color:oklch(60% .2 20)}", "imports": "", "js": "", "holdFromMs": None},
    "advance": 1000,
    "tree": TREE,
    "aim": 2,
    "steady": {"ignore": []},
    "snapshot": {"limit": 1000},
    "clicks": [[4, [0, 0, 900, 600]]],
    "covers": [[3, 10, 25]],
    "count": {"css": "form p:hover{color:red}", "selectors": ["a"]},
    "execution": [{"selector": "form", "style": {"color": "red"}, "attribute": {"id": "a"}, "most": 1}],
}


def booking(script="", prefix="harmless-"):
    return page(
        "<form style='translate:1px;transform:scale(1)'><p>Book a <b>room</b></p><a href=/terms>Terms</a>"
        "<select><option>One<option>Two</select><input placeholder=Name><button>Book</button>"
        f"{named_elements(prefix)}</form><div style='height:2000px'></div><script>{script}</script>"
    )


def in_tab(settings, work):
    async def opened():
        tab = await open_tab(BrowserOptions(), DESKTOP, [])
        try:
            await tab.page.add_script(source(settings))
            return await work(tab.page)
        finally:
            await tab.close()

    return engines.run(opened())


async def show(tab, site, html):
    await tab.open(site.add("/", html))
    await tab.wait_until("load", SECONDS)


def test_every_call_answers_as_on_a_plain_page(site):
    async def answers(tab, html):
        await show(tab, site, html)
        return {name: await ask(tab, name, argument, SECONDS) for name, argument in CALLS.items()}

    async def compare(tab):
        plain = await answers(tab, booking())
        assert [word[0] for word in plain["snapshot"]["rows"][3]["words"]] == ["Book", "a"]
        for name, script in SCRIPTS.items():
            assert await answers(tab, booking(script)) == plain, name
        assert await answers(tab, booking(prefix="")) == plain

    in_tab({"date": 0, "early": False, "seed": 1}, compare)


def test_the_page_keeps_what_it_made(site):
    async def work(tab):
        await show(tab, site, booking(OLD_LIBRARY))
        await ask(tab, "tree", TREE, SECONDS)
        return await tab.evaluate("[JSON.stringify([1, 2]), [7].reduce(), Object.keys({}).length]", SECONDS)

    assert in_tab({"task": "crawl"}, work) == ['"[1, 2]"', 7, 0]


def test_fields_are_filled_and_frames_are_read_on_a_page_with_its_own_globals(site):
    site.add("/still", "<button>No scripts here</button>")
    site.add("/live", "<p id=card>Card</p><script>card.addEventListener('click', () => {})</script>")
    frames = "<iframe sandbox=allow-same-origin src=/still></iframe><iframe src=/live></iframe>"

    async def work(tab):
        await show(tab, site, page(f"<select><option>One<option>Two</select>{frames}<script>{own_globals()}</script>"))
        await ask(tab, "tree", TREE, SECONDS)
        await tab.hands.fill("__visionqa.control(0)", "Two")
        return (await ask(tab.frames()[0], "tree", TREE, SECONDS))["root"]["children"]

    choice, still, live = in_tab({"task": "crawl"}, work)
    assert choice["value"] == "Two"
    assert [(part["type"], part["text"]) for part in (still, live)] == [
        ("button", "No scripts here"),
        ("button", "Card"),
    ]


def test_a_game_with_its_own_globals_is_wound_and_read(site):
    game = """const pen = document.querySelector("canvas").getContext("2d"); let ticks = 0;
        setInterval(() => ticks++, 100);
        function draw() { pen.clearRect(0, 0, 300, 150); pen.fillText(ticks, 9, 19); requestAnimationFrame(draw); }
        draw();"""

    async def work(tab):
        await show(tab, site, page(f"<canvas></canvas><script>{own_globals()}{OLD_LIBRARY}{game}</script>"))
        left = 33
        while left:
            left = await ask(tab.frames()[0], "advance", {"count": left, "shown": True}, SECONDS)
        return await ask(tab.frames()[0], "survey", None, SECONDS)

    assert [line["text"] for line in in_tab({"task": "game", "date": 0}, work)["lines"]] == ["5"]


@pytest.mark.parametrize("inject", ["settled", "start"])
def test_a_variation_is_judged_on_a_page_that_does_all_of_it(lab, inject):
    html = booking(own_globals() + OLD_LIBRARY, prefix="")

    assert checks(lab.run("form p{color:#fafafa}", html=html, inject=inject)) == ["contrast"]
