"""The page without any variation: captured once for each run, and stored for every variation to be compared with."""

import asyncio
import io
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from visionqa.engine.browser.interface import Ability
from visionqa.engine.browser.replay import Recording
from visionqa.engine.capture.live_tests import Enrolment
from visionqa.engine.capture.spares import Spares
from visionqa.engine.capture.visit import Course
from visionqa.engine.geometry import Box
from visionqa.engine.measure.artifacts import Walked
from visionqa.engine.measure.capture import Capture, Miss
from visionqa.engine.measure.conduct import Conduct
from visionqa.engine.measure.noise import Signatures
from visionqa.engine.measure.outline import outline
from visionqa.engine.measure.picture import Picture
from visionqa.engine.trial import View
from visionqa.engine.viewports import BROWSERS

MOST_OUTLINES = 3


class Load(BaseModel):
    """How the control's load went, so that a variation's can go the same way."""

    course: Course
    page_number: int = 0  # counted from 1 if the experiment has several pages
    is_second: bool = False  # a live load, beside one of the same page without its platform
    ready_ms: float = 0  # the moment on the page's clock at which its content had arrived
    seconds: float = 0  # until it was first captured
    redirects: int = 0  # by the page's own scripts
    recording: Recording = Recording()
    lacks: list[Ability] = []  # in its engine
    stalled: set[str] = set()  # requests that never finished
    requested: set[str] = set()
    sources: list[str] = []  # the addresses of its first document, and of that one's styles and scripts
    outcomes: dict[str, str] = {}  # see same_page.py
    blocked: list[str] = []
    refusals: list[str] = []  # the address guard's, in words
    errors: set[str] = set()
    events: dict[str, int] = {}  # sent to analytics, along all the steps
    fired: dict[str, int] = {}  # the same by name
    walked: Walked = Walked()
    enrolment: Enrolment = Enrolment()  # only if previews are compared with it
    layout_shift: float = 0
    when_ready: Signatures = {}
    again: Signatures = {}  # in a second load


@dataclass
class Checkpoint:
    name: str  # empty for the page as it loads
    capture: Capture
    signatures: Signatures


@dataclass
class Baseline:
    """The control of one page at one viewport."""

    load: Load
    checkpoints: list[Checkpoint]
    # What the control did in each try so far, and the state that it reached. It is not stored.
    tried: dict[object, tuple[Conduct, Capture | None]] = field(default_factory=dict)
    trying: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that no two variations make the same try in it
    spares: Spares = field(default_factory=Spares)  # loaded ahead, up to the moment at which the control was ready
    measured: Spares = field(default_factory=Spares)  # the page that was captured, for the first tries to go on with
    read_elsewhere: set[tuple[str, str]] = field(default_factory=set)  # CSS that only its engine has dropped

    def view(self, number: int, capture: Capture) -> View:
        """Of either arm, at the checkpoint with this number."""
        course, page, name = self.load.course, self.load.page_number, self.checkpoints[number].name
        address = urlsplit(course.page)._replace(scheme="", netloc="").geturl() or "/"
        extras = (
            [(f"p{page}", address)] * bool(page)
            + [(f"c{number}", name)] * bool(number)
            + [(course.browser, BROWSERS[course.browser])] * (course.browser != "chromium")
            + [("live", "live")] * self.load.is_second
        )
        size, region = str(course.viewport), capture.shot.region
        return View(
            id="-".join([size, *(mark for mark, _ in extras)]),
            label=" · ".join([f"{course.viewport.device.capitalize()} {size}", *(words for _, words in extras)]),
            viewport=size,
            screenshot=capture.shot.png,
            width=int(region.width),
            height=int(region.height),
            page=course.page,
            checkpoint=name,
            browser=course.browser,
        )


class _StoredCheckpoint(BaseModel):
    name: str
    signatures: Signatures
    snapshot: dict[str, Any]
    misses: dict[int, Miss]
    pictures: dict[str, tuple[str, Box]]  # the name of each file, and the region that it shows


class _StoredBaseline(BaseModel):
    load: Load
    checkpoints: list[_StoredCheckpoint]


@dataclass
class Control:
    """`live` baselines keep the testing platform's snippet. They are only there if previews need ones of their own."""

    baselines: list[Baseline] = field(default_factory=list)

    def baselines_for(self, *, preview: bool) -> list[Baseline]:
        fitting = [baseline for baseline in self.baselines if baseline.load.course.live == preview]
        return fitting or self.baselines

    @property
    def views(self) -> list[View]:
        return [
            one.view(number, point.capture) for one in self.baselines for number, point in enumerate(one.checkpoints)
        ]

    @cached_property
    def outline(self) -> str:
        """Of the first page, and then of what only the first checkpoints and further pages have."""
        by_width = sorted(self.baselines_for(preview=False), key=lambda one: one.load.course.viewport.width)
        narrow = {one.load.page_number: one for one in reversed(by_width)}
        wide = sorted({one.load.page_number: one for one in by_width}.items())
        lines: dict[str, None] = {}
        views = [(number, one, index) for number, one in wide for index in range(len(one.checkpoints))]
        for page, one, index in views[:MOST_OUTLINES]:
            capture = one.checkpoints[index].capture
            title = [f"Also at {one.view(index, capture).label}:"] if lines else []
            lines |= dict.fromkeys(
                [*title, *outline(capture.page, narrow[page].checkpoints[index].capture.page).splitlines()]
            )
        return "\n".join(lines)

    def dump(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for number, baseline in enumerate(self.baselines):
                points = [
                    _store(point, archive, f"{number}-{index}") for index, point in enumerate(baseline.checkpoints)
                ]
                text = _StoredBaseline(load=baseline.load, checkpoints=points).model_dump_json()
                archive.writestr(f"{number}.json", text, zipfile.ZIP_DEFLATED, compresslevel=1)
        return buffer.getvalue()

    @classmethod
    def load(cls, data: bytes) -> "Control":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            stored = [
                _StoredBaseline.model_validate_json(archive.read(name))
                for name in archive.namelist()
                if name.endswith(".json")
            ]
            return cls([Baseline(one.load, [_restore(point, archive) for point in one.checkpoints]) for one in stored])


def _store(point: Checkpoint, archive: zipfile.ZipFile, prefix: str) -> _StoredCheckpoint:
    taken, pictures = point.capture, {}
    for kind, picture in (("shot", taken.shot), ("backdrop", taken.backdrop)):
        if picture:
            pictures[kind] = (f"{prefix}-{kind}.png", picture.region)
            archive.writestr(pictures[kind][0], picture.png)
    return _StoredCheckpoint(
        name=point.name, signatures=point.signatures, snapshot=taken.data, misses=taken.misses, pictures=pictures
    )


def _restore(point: _StoredCheckpoint, archive: zipfile.ZipFile) -> Checkpoint:
    pictures = {kind: Picture(archive.read(name), region) for kind, (name, region) in point.pictures.items()}
    return Checkpoint(
        point.name, Capture(point.snapshot, pictures["shot"], pictures.get("backdrop"), point.misses), point.signatures
    )
