"""Whether a noisy page gets the same verdict every time, and how the time grows with the size of a page."""

import argparse
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.sites import serving_folder
from benchmarks.speed import timed, visionqa_command
from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment
from visionqa.engine.viewports import NAMED_VIEWPORTS

REPEATS = 20
# `crypto` is used because VisionQA seeds Math.random, which would take the noise away.
NOISY = """<!doctype html>
<style>body { font: 16px Arial } .spin { width: 20px; animation: s 1s infinite } @keyframes s { to { rotate: 1turn } }
</style>
<h1>Shop</h1><p id=clock></p><div id=slide></div><div class=spin>*</div><aside id=advert></aside>
<p class=offer>Free delivery</p><button>Buy</button>
<script>
const any = (n) => crypto.getRandomValues(new Uint32Array(1))[0] % n;
const look = () => `height: ${40 + any(99)}px; background: hsl(${any(360)} 90% 50%)`;
const turn = () => (slide.innerHTML = `<p class=s${any(99)} style="${look()}">Offer ${any(999)}</p>`);
const sell = () => (advert.innerHTML = `<b>Advert ${any(999)}</b><img src=/${any(1e9)}.png alt=Ad>`.repeat(1 + any(3)));
turn();
setInterval(turn, 600 + any(900));
setInterval(() => (clock.textContent = new Date().toISOString()), 100);
setTimeout(sell, any(2000));
</script>"""
VARIATIONS = {
    "nothing": Code(js="console.log('nothing')"),
    "clean": Code(css=".offer{font-weight:700}"),
    "unreadable": Code(css=".offer{color:#eee}"),
}
CARD = "<div class=card><h3>Tea {0}</h3><p>Picked by hand in the spring.</p><b>${0}</b> <a href=#{0}>Buy</a></div>"
CATALOGUE = (
    "<!doctype html><style>body{font:14px Arial}.card{float:left;width:190px;margin:4px;background:#f3f4f6}</style>"
)


def noise(folder: Path, origin: str) -> None:
    (folder / "noisy.html").write_text(NOISY)
    url = f"{origin}/noisy.html"
    site, verdicts = Site(url=url, viewports=[NAMED_VIEWPORTS["desktop"]]), Counter[str]()
    for _ in range(REPEATS):
        control = capture_control(site)
        for name, code in VARIATIONS.items():
            found = inspect_variation(site, control, Treatment(code=code))
            verdicts[f"{name}: {[defect.check for defect in found.defects]}, {len(found.review)} notes"] += 1
    for verdict, count in sorted(verdicts.items()):
        print(f"{count} of {REPEATS}  {verdict}")


def catalogue(folder: Path, origin: str, cards: int) -> str:
    """Each card has five elements."""
    (folder / f"{cards}.html").write_text(CATALOGUE + "".join(map(CARD.format, range(cards))))
    return f"{origin}/{cards}.html"


def large(folder: Path, origin: str) -> None:
    """The whole command, with every card restyled."""
    case = {"id": "Tint", "request": "Tint the cards", "css": ".card{background:#fef3c7}", "js": ""}
    command = visionqa_command(folder, catalogue(folder, origin, 3000), [case], viewports=["desktop"])
    _, megabytes = timed(command, folder, watch_memory=True)  # this run also makes the database
    print(f"15,000 elements with every card restyled: {timed(command, folder)[0]:.1f} s, {megabytes:.0f} MB")


def growth(folder: Path, origin: str) -> None:
    """In the engine, with one card restyled. The command's own start would flatter the ratio."""

    def seconds_for(url: str) -> float:
        site, started = Site(url=url, viewports=[NAMED_VIEWPORTS["desktop"]]), time.monotonic()
        code = Code(css=".card:nth-of-type(3){background:#fef3c7}")
        inspect_variation(site, capture_control(site), Treatment(code=code))
        return time.monotonic() - started

    times = []
    for cards in (150, 1500):
        times.append(statistics.median(seconds_for(catalogue(folder, origin, cards)) for _ in range(3)))
        print(f"{cards * 5:,} elements with one change: {times[-1]:.2f} s")
    print(f"Ten times the elements take {times[1] / times[0]:.1f} times as long")


PARTS = {"noise": noise, "large": large, "growth": growth}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="*", default=list(PARTS), choices=list(PARTS))
    for part in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as scratch, serving_folder(Path(scratch)) as origin:
            PARTS[part](Path(scratch), origin)


if __name__ == "__main__":
    main()
