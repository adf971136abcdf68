"""The windows in which a page is seen."""

from typing import Literal

from pydantic import BaseModel

Device = Literal["phone", "tablet", "desktop"]


class Viewport(BaseModel, frozen=True):
    width: int
    height: int
    device: Device = "desktop"  # a phone or tablet has touch and a mobile user agent

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


NAMED_VIEWPORTS = {
    "phone": Viewport(width=375, height=812, device="phone"),
    "tablet": Viewport(width=768, height=1024, device="tablet"),
    "desktop": Viewport(width=1280, height=800),
}
