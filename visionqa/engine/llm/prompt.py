"""What a model is sent."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image

from visionqa.engine.characters import without_halves

PATCH_PIXELS = 32
TOKENS_PER_PATCH = 1.2
GEMINI_IMAGE_TOKENS = 1120  # whatever the size
BYTES_PER_TOKEN = 3.3  # prose takes about 4.5, and a list of selectors about 3


def text_tokens(text: str) -> int:
    """An estimate, since each provider has a tokeniser of its own."""
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def image_tokens(width: float, height: float) -> int:
    return math.ceil(math.ceil(width / PATCH_PIXELS) * math.ceil(height / PATCH_PIXELS) * TOKENS_PER_PATCH)


@dataclass(frozen=True)
class Picture:
    data: bytes  # a PNG or a JPEG
    caption: str = ""  # sent as text just before it

    @property
    def media_type(self) -> str:
        return "image/png" if self.data.startswith(b"\x89PNG") else "image/jpeg"

    @property
    def tokens(self) -> int:
        return image_tokens(*Image.open(io.BytesIO(self.data)).size) + text_tokens(self.caption)

    def parts(self) -> list[dict[str, Any]]:
        url = f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"
        caption = [{"type": "text", "text": self.caption}] if self.caption else []
        return [*caption, {"type": "image_url", "image_url": {"url": url}}]


@dataclass(frozen=True)
class Prompt:
    purpose: str  # such as "judge"
    instructions: str  # the same for every call and sent first, so that a provider can cache them
    text: str
    pictures: Sequence[Picture] = ()
    max_output_tokens: int = 4000  # a reasoning model's thinking counts too
    temperature: float = 0.3

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", without_halves(self.text))

    @property
    def tokens(self) -> int:
        return text_tokens(self.instructions + self.text) + sum(picture.tokens for picture in self.pictures)

    def tokens_for(self, model: str) -> int:
        if "gemini" not in model.lower():
            return self.tokens
        captions = "".join(picture.caption for picture in self.pictures)
        return text_tokens(self.instructions + self.text + captions) + GEMINI_IMAGE_TOKENS * len(self.pictures)

    def messages(self, *, text_last: bool = False) -> list[dict[str, Any]]:
        text = {"type": "text", "text": self.text}
        parts = [part for picture in self.pictures for part in picture.parts()]
        content = self.text if not parts else [*parts, text] if text_last else [text, *parts]
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": content}]
