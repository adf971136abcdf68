"""A screenshot whose pixels are decoded when they are first needed."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from visionqa.engine.geometry import Box

Pixels = NDArray[np.uint8]


@dataclass(eq=False)
class Picture:
    png: bytes
    region: Box  # the part of the page that it shows

    @cached_property
    def _image(self) -> Image.Image:
        # Opened as a PNG directly: a tall page is past the size at which `Image.open` suspects an attack.
        image = PngImagePlugin.PngImageFile(io.BytesIO(self.png))
        image.load()
        return image if image.mode == "RGB" else image.convert("RGB")

    def decode(self) -> None:
        """Ahead of need, while the browser is busy."""
        _ = self._image

    def crop(self, box: Box) -> Image.Image:
        inside = box.rounded().intersection(self.region).shifted(-self.region.x, -self.region.y)
        return self._image.crop(inside.edges)

    def patch(self, box: Box) -> Pixels:
        crop = self.crop(box)
        return np.frombuffer(crop.tobytes(), np.uint8).reshape(crop.height, crop.width, 3)
