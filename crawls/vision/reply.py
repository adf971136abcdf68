"""What the model answers. Its docstrings and descriptions are sent as the reply's schema."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from visionqa.engine.controls.actions import Direction
from visionqa.engine.findings import DefectType

JOURNAL_LIMIT = 1200
MOST_ACTIONS = 5


def _percentage(value: object) -> object:
    """Some models answer 0.9 for 90."""
    if not isinstance(value, int | float):
        return value
    return round(min(100, max(0, value * 100 if 0 < value < 1 else value)))


Confidence = Annotated[int, BeforeValidator(_percentage)]


class Proposal(BaseModel):
    action: Literal["click", "type", "key", "scroll", "long_press", "back", "wait"]
    target: str | None = Field(None, description="An element's id or an OCR id")
    x: float | None = Field(None, description="With y, a point to use where no id fits")
    y: float | None = None
    text: str | None = Field(None, description="What to type, or the key's name")
    direction: Direction | None = Field(None, description="For a scroll")


class SeenDefect(BaseModel):
    type: DefectType
    target: str | None = Field(None, description="The id of the element or text that shows it")
    description: str


class Advice(BaseModel):
    journal: str = ""
    reasoning: str = ""
    confidence: Confidence = 0
    defects: list[SeenDefect] = []
    actions: list[Proposal] = []
