"""Reading an uploaded logo. It is only ever shown by <img>, in which an SVG runs no script and loads nothing."""

import base64
import io
from contextlib import suppress
from xml.etree import ElementTree

from django.core.exceptions import ValidationError
from PIL import Image, ImageOps

MOST_BYTES = 5_000_000
MOST_SVG_BYTES = 300_000
MOST_PIXELS = 40_000_000
SIZE = (600, 160)  # enough for a dense screen


def as_url(content: bytes) -> str:
    """Takes up to a byte more than the limit."""
    if len(content) > MOST_BYTES:
        raise ValidationError("A logo can have at most 5 MB.")
    if not _is_svg(content):
        return _url("image/png", _shrunk(content))
    if len(content) > MOST_SVG_BYTES:
        raise ValidationError("An SVG can have at most 300 kB. Save this one as a PNG.")
    return _url("image/svg+xml", content)


def _is_svg(content: bytes) -> bool:
    with suppress(ElementTree.ParseError, LookupError, ValueError):
        return ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg"
    return False


def _shrunk(content: bytes) -> bytes:
    try:
        opened = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"])
        if opened.width * opened.height > MOST_PIXELS:
            raise ValidationError("This picture is too large. Scale it down first.")
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise ValidationError("This is not a PNG, JPEG, WebP, GIF or SVG picture, or it is damaged.") from None
    picture.thumbnail(SIZE)
    picture.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def _url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
