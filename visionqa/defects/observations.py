"""What an app that does runs tells the history, from its kind's `observe`."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from visionqa.defects.models import Ending
from visionqa.engine.findings import Defect
from visionqa.engine.geometry import Box

MEASURED, MODEL = "measured", "model"  # the means that every kind of run has, named as `Defect.source` names them


class Crop(TypedDict):
    """Both boxes are in the pixels of the whole screenshot, as the defect's own box is."""

    image: str
    region: Box  # what the image shows
    window: Box  # the part worth looking at
    box: Box | None


class Place(NamedTuple):
    subject: str
    viewport: str


class Shadow(NamedTuple):
    """Where a finding may have kept another defect from being reported."""

    check: str | None  # the check whose defects it hides; None for all
    box: Box | None  # None for everywhere

    def hides(self, defect: Defect) -> bool:
        if self.check not in (None, defect.check):
            return False
        if self.box is None or defect.box is None:
            return self.box is None
        box = Box(*self.box)  # a list, once it has been stored
        # One check can tell two faults of one element apart, but folds those of its children into it.
        return defect.box.share_inside(box) > 0.9 and (self.check is None or box.area > defect.box.area)


@dataclass
class Sighting:
    place: Place
    subject_name: str
    defect: Defect
    means: str
    crop: Crop | None = None
    steps: list[str] = field(default_factory=list)
    repaired: bool = False


@dataclass
class Observation:
    target_key: str
    target_name: str
    sightings: list[Sighting] = field(default_factory=list)
    checks: set[tuple[Place, str]] = field(default_factory=set)  # each place that was checked in full, and the means
    shadows: dict[Place, list[Shadow]] = field(default_factory=dict)
    gone: set[Place] = field(default_factory=set)  # those among the checked that no longer exist
    endings: list[Ending] = field(default_factory=list)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def cause_of(defect: Defect) -> str:
    return fingerprint(*defect.identity)
