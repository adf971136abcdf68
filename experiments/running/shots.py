"""Screenshots as rows keep them."""

import re
from collections.abc import Iterable
from typing import NotRequired, TypedDict

from experiments.models import VariationRun
from visionqa.engine.trial import View
from visionqa.engine.viewports import in_browser
from visionqa.runs import files
from visionqa.runs.models import Run


class StoredFrame(TypedDict):
    ms: int
    image: str


class Shot(TypedDict):
    """A `View` whose pixels are in storage."""

    id: str
    label: str
    viewport: str
    image: str
    width: int
    height: int
    page: str
    checkpoint: str
    filmstrip: list[StoredFrame]
    flicker_ms: int | None
    layout_shift: float | None
    browser: NotRequired[str]  # unless it is Chromium
    # Only a state's shot has these, since the control's own shots are all of the page at rest:
    state: NotRequired[str]
    control: NotRequired["Shot"]


def store(run: Run, views: Iterable[View]) -> list[Shot]:
    return [_stored(run, view) for view in views]


def _stored(run: Run, view: View) -> Shot:
    shot = Shot(
        id=view.id,
        label=view.label,
        viewport=view.viewport,
        image=files.save_image(run, view.screenshot),
        width=view.width,
        height=view.height,
        page=view.page,
        checkpoint=view.checkpoint,
        filmstrip=[StoredFrame(ms=frame.ms, image=files.save_image(run, frame.jpeg)) for frame in view.filmstrip],
        flicker_ms=view.flicker_ms,
        layout_shift=view.layout_shift,
    )
    if view.browser != "chromium":
        shot["browser"] = view.browser
    if view.state:
        shot["state"] = view.state
    if view.control:
        shot["control"] = _stored(run, view.control)
    return shot


def screen_of(shot: Shot) -> str:
    """Its viewport, and its engine."""
    return in_browser(shot["viewport"], shot.get("browser", ""))


def at_rest(view: str) -> str:
    """The id of the view from which a state was reached, or of the view itself."""
    return re.sub(r"-s\d+$", "", view)


def of_control(row: VariationRun) -> list[Shot]:
    """Those that this variation is compared with. Where the control was also loaded live, that load is for previews."""
    every: list[Shot] = row.run.experiment_run.control_views
    return [shot for shot in every if shot["id"].endswith("-live") == row.is_preview] or every


def paired(row: VariationRun, views: Iterable[Shot]) -> list[tuple[Shot | None, Shot]]:
    """Each of an iteration's shots, after the control's."""
    control = {shot["id"]: shot for shot in of_control(row)}
    return [(shot.get("control") or control.get(shot["id"]), shot) for shot in views]
