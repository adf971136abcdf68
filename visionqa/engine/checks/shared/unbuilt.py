"""CSS for what the page builds on demand, where no try has brought that up."""

from visionqa.engine.checks.base import Remark


def unbuilt(selector: str) -> Remark:
    description = f"{selector} is for something that the page builds on demand, and no try brought it up. Add a step."
    return Remark("cut", None, description, selector=selector, everywhere=True)
