"""What can be done to an app, and why something may not be."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from visionqa.engine.controls.tree import Element

Direction = Literal["up", "down", "left", "right"]
Point = tuple[float, float]

# These stand for the credentials in all that is typed, until it reaches a driver.
USERNAME = "{{username}}"
PASSWORD = "{{password}}"


class Verb(StrEnum):
    CLICK = "click"
    LONG_PRESS = "long_press"
    TYPE = "type"  # replaces what the field holds
    SELECT = "select"
    KEY = "key"
    SCROLL = "scroll"
    SWIPE = "swipe"  # a drag, from the element or point to `to`
    BACK = "back"
    WAIT = "wait"
    OPEN = "open"  # the address in `text`
    RESTART = "restart"  # go to the app's first screen, starting the app if need be


@dataclass(frozen=True)
class Action:
    verb: Verb
    element: Element | None = None
    point: Point | None = None  # in the observation's units; wins over the element's own position
    text: str = field(default="", repr=False)  # what to type or select, a key's name as in the DOM, or an address
    label: str = ""  # names a target that is no element
    direction: Direction = "down"  # of a scroll: where the content to be revealed lies
    far: bool = False  # the tree already lists all that is loaded, so a driver may scroll straight to the end
    to: Point | None = None
    seconds: float = 0  # how long to wait, or to hold a key or a press
    may_write: bool = False  # the safety rules have allowed it to change data
    guesses: bool = False  # it looks up values that the crawl made up, so "not found" is a fair answer

    @property
    def target(self) -> str:
        if self.verb is Verb.KEY:
            return self.text
        if self.verb is Verb.SCROLL:
            return self.direction
        if self.label or self.element:
            return self.label or (self.element.name if self.element else "")
        return f"{self.point[0]:.0f}, {self.point[1]:.0f}" if self.point else self.text

    def __str__(self) -> str:
        """As a step that a person can follow."""
        target = f"“{self.target}”"
        return {
            Verb.CLICK: f"Click {target}",
            Verb.LONG_PRESS: f"Press and hold {target}",
            Verb.TYPE: f"Type “{self.text}” into {target}",
            Verb.SELECT: f"Choose “{self.text}” in {target}",
            Verb.KEY: f"Press {self.text}",
            Verb.SCROLL: f"Scroll {self.direction}",
            Verb.SWIPE: f"Drag from {target}",
            Verb.BACK: "Go back",
            Verb.WAIT: "Wait",
            Verb.OPEN: f"Follow the link {target}" if self.label else f"Open {self.text}",
            Verb.RESTART: "Open the app",
        }[self.verb]


class Hazard(StrEnum):
    """Why something was withheld."""

    SIGN_OUT = "sign_out"
    DESTRUCTIVE = "destructive"
    PAYMENT = "payment"
    SENDING = "sending"
    WRITES = "writes"
    SIGN_UP = "sign_up"
    NO_CREDENTIALS = "no_credentials"
    CONFIRMATION = "confirmation"  # the app asked whether to go on, and was told no
    OUT_OF_SCOPE = "out_of_scope"
