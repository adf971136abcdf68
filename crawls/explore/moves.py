"""What the two layers hand to the explorer, and what they look at to decide."""

from dataclasses import dataclass, field

from crawls.explore.atlas import Control, Screen
from crawls.explore.controls import Key, Offer
from crawls.explore.ports import Layer
from crawls.explore.travel import Leg
from visionqa.engine.controls.actions import Action, Hazard
from visionqa.engine.controls.forms import Form
from visionqa.engine.controls.tree import Observation


@dataclass(frozen=True)
class Position:
    """Where the crawl is."""

    seen: Observation
    screen: Screen | None = None  # None outside the app
    offers: dict[Key, Offer] = field(default_factory=dict)

    @property
    def sign_in(self) -> Offer | None:
        sending = (offer for offer in self.offers.values() if offer.form and offer.element is offer.form.trigger)
        return next((offer for offer in sending if offer.form and offer.form.signs_in), None)

    @property
    def can_sign_out(self) -> bool:
        return any(offer.hazard is Hazard.SIGN_OUT for offer in self.offers.values())


@dataclass(frozen=True)
class Move:
    action: Action
    confidence: int
    reason: str
    layer: Layer = "heuristic"
    control: Control | None = None  # the one that this move tries
    form: Form | None = None  # the one that it sends
    prepares: bool = False  # it fills in a form that a later move sends
    seeks: Control | None = None  # it should make this control appear again
    leg: Leg | None = None  # it is part of a journey
    goal: Screen | None = None  # and this is where the journey ends
