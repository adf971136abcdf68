"""What a visitor does on the page, in both arms, and where on the way it is checked."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

Action = Literal["click", "type", "hover", "scroll", "wait", "goto", "press", "leave", "checkpoint"]
ACTIONS: tuple[Action, ...] = get_args(Action)
LAST_CHECKPOINT = "After the steps"
LAST_OWN_CHECKPOINT = "After its own steps"
LONGEST_WAIT_MS = 60_000
EDGES = ("top", "bottom", "left", "right")
_KEY_NAMES = (
    "Escape Enter Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight "
    "Shift Control Alt Meta"
)
KEYS = {name.lower(): name for name in _KEY_NAMES.split()} | {"esc": "Escape", "return": "Enter", "ctrl": "Control"}


class Step(BaseModel):
    """`target` is a selector, an address, a checkpoint's name, a key, an edge, or pixels or milliseconds."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    action: Action
    target: str = Field(min_length=1, max_length=2000)
    text: str = Field("", max_length=2000)  # to type; a line break presses Enter

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, written: Any) -> Any:
        """People write `click: .buy`, and `type: {selector: "#q", text: tea}` or `type: "#q"` with `text` beside it."""
        if not isinstance(written, dict) or "action" in written:
            return written
        named = [key for key in written if str(key).strip().lower() in ACTIONS]
        if len(named) != 1:
            raise ValueError(f"must have exactly one of {', '.join(ACTIONS)}")
        rest, value = {key: one for key, one in written.items() if key != named[0]}, written[named[0]]
        if value is None:
            raise ValueError(f"{named[0]} has no value. In YAML, a selector that starts with # needs quotes")
        details = dict(value) if isinstance(value, dict) else {"selector": value}
        target = details.pop("selector", "")
        return {
            "action": named[0].strip().lower(),
            "target": target.strip() if isinstance(target, str) else target,
            **details,
            **rest,
        }

    @model_validator(mode="after")
    def _sensible(self) -> "Step":
        if self.text and self.action != "type":
            raise ValueError(f"{self.action} takes no text")
        if self.action == "leave" and self.target.lower() not in EDGES:
            raise ValueError(f"leave takes the edge by which the pointer goes: {', '.join(EDGES)}")
        if self.action == "press" and not all(key in KEYS.values() or len(key) == 1 for key in self.chord):
            raise ValueError(
                "press takes a key, such as Escape, Enter, ArrowDown or Shift+Tab. For a button, use click"
            )
        if self.action == "wait" and (self.amount or 0) > LONGEST_WAIT_MS:
            raise ValueError(f"waits for more than {LONGEST_WAIT_MS} ms")
        if (
            self.action == "goto"
            and self.target.partition(":")[0].lower() not in ("http", "https", self.target.lower())
            and self.target[0] not in "/?#."
        ):
            raise ValueError("goto takes a path, or an address that starts with http:// or https://")
        return self

    @property
    def amount(self) -> float | None:
        """Pixels or milliseconds, if the target is a number, with or without its unit."""
        number = self.target.lower().removesuffix("px").removesuffix("ms")
        scale = 1000 if number.endswith("s") else 1
        digits = number.removesuffix("s").strip()
        return float(digits) * scale if digits.isascii() and digits.replace(".", "", 1).isdigit() else None

    @property
    def chord(self) -> list[str]:
        """That `press` holds down together, as the DOM names them."""
        names = [name.strip() for name in self.target.split("+")] if self.target != "+" else ["+"]
        return [KEYS.get(name.lower().replace(" ", ""), name) for name in names]

    def __str__(self) -> str:
        return f"{self.action} {self.target}"


def with_last_checkpoint(steps: list[Step], name: str = LAST_CHECKPOINT) -> list[Step]:
    """Where the steps lead is always checked."""
    return steps if not steps or steps[-1].action == "checkpoint" else [*steps, Step(action="checkpoint", target=name)]


def checkpoint_names(shared: list[Step], own: list[Step]) -> list[str]:
    steps = [*with_last_checkpoint(shared), *with_last_checkpoint(own, LAST_OWN_CHECKPOINT)]
    return [step.target for step in steps if step.action == "checkpoint"]
