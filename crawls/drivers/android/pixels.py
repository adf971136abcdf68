"""What a device's screenshot shows beyond the tree."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from visionqa.engine import images
from visionqa.engine.controls.tree import Observation
from visionqa.engine.geometry import Box

MOST_PIXELS = 40_000_000
BARS = 0.07  # of the screen at each end, where the system's bars are drawn even over a secure window
DARKEST_INK = 8


def read(png: bytes, window: Box) -> Image.Image | None:
    """None for what Android gives in place of a secure screen: nothing, a placeholder or a black window."""
    try:
        width, height = Image.open(io.BytesIO(png)).size
        if min(width, height) <= 1 or width * height > MOST_PIXELS:
            return None
        image = images.decode(png)
    except (OSError, Image.DecompressionBombError):
        return None
    content = under(image, window.intersection(between_bars(image)))
    return None if content.size and content.max() < DARKEST_INK else image


def between_bars(image: Image.Image) -> Box:
    side = image.width * BARS if image.width > image.height else 0
    return Box.from_edges(side, image.height * BARS, image.width - side, image.height * (1 - BARS))


def under(image: Image.Image, box: Box) -> NDArray[np.uint8]:
    return np.asarray(images.crop(image, box.intersection(Box(0, 0, *image.size))))


def shows_something(image: Image.Image) -> bool:
    return bool(np.ptp(under(image, between_bars(image)), axis=(0, 1)).max() >= DARKEST_INK)


def mask(image: Image.Image, seen: Observation, password: str) -> None:
    for element in seen.elements:
        if password and password in f"{element.text} {element.value}":
            ImageDraw.Draw(image).rectangle(element.bounds.edges, fill="gray")
