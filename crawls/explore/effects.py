"""What comes of an action."""

from dataclasses import dataclass, field
from enum import StrEnum

from visionqa.engine.controls.actions import Hazard
from visionqa.engine.findings import Defect


class Outcome(StrEnum):
    NEW_SCREEN = "new_screen"
    KNOWN_SCREEN = "known_screen"
    CHANGED = "changed"  # the same screen, in another state
    NO_EFFECT = "no_effect"
    REJECTED = "rejected"  # a form refused its input
    NEW_TAB = "new_tab"
    DOWNLOAD = "download"
    WITHHELD = "withheld"  # by the safety rules, or a request that it started was held back
    REFUSED = "refused"  # the model's choice was not on the screen, or had already failed twice
    LEFT_APP = "left_app"
    DENIED = "denied"  # the server wants other credentials, or fewer requests
    ERROR = "error"  # a dead link, a server error, a hang or a crash
    FAILED = "failed"  # the driver could not do it


@dataclass
class Effect:
    """What a driver noticed during an action, beyond what the next observation shows."""

    outcome: Outcome | None = None  # set only where comparing screens cannot tell
    detail: str = ""
    faults: list[Defect] = field(default_factory=list)  # made by `faults.fault`
    held: list[tuple[Hazard, str]] = field(default_factory=list)  # each with a description, such as "POST /cart"
    opened: list[str] = field(default_factory=list)  # addresses that the app tried to open in a new tab
    lacks_script: bool = False  # one of the faults is a missing script, which explains a blank screen
    is_hobbled: bool = False  # a script of the page did not load, whoever's it is
    notes: list[str] = field(default_factory=list)  # for the report, such as a request that was blocked
