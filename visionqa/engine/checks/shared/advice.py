"""What must become true, where several checks say the same."""

from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node

WAITING = "The script must not use {0} before it exists. `waitForElement({0!r}, (element) => {{ ... }})` waits for it."


def fitting(node: Node) -> str:
    width = node.page.screen.width
    return f"All of {selector(node)} must lie within a screen {width:.0f} px wide, with nothing cut off or hidden."
