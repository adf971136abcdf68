"""What really changed about one element, leaving out what merely follows from a change elsewhere."""

import re
from functools import lru_cache

from visionqa.engine.measure.snapshot import Node

Differences = dict[str, tuple[str, str]]  # by property: the control's value and the variation's

INHERITED = re.compile(
    r"^(color|-webkit-text-fill|font-|line-height|(letter|word)-sp|text-(align|transform|shadow)|white-space|pointer-events|cursor|fill|stroke)"
)
PAINT = re.compile(
    r"^(color|-webkit-text-fill|background|opacity|filter|mix-blend|text-shadow|text-decoration|border-(color|radius)|box-shadow|outline|fill|stroke|cursor|pointer-events|::placeholder)"
)
SIZING = re.compile(
    r"^((min-|max-)?(width|height|(inline|block)-size)|flex-(basis|grow|shrink)|aspect-ratio|zoom|grid-(column|row)|box-sizing|align-self)"
)
IN_EMS = {"margin", "padding", "line-height", "letter-spacing", "gap", "border-radius", "inset", "box-shadow"}
FAMILIES = [
    (re.compile(r"^border-.*(width|style|color|radius)$"), r"border-\1"),
    (re.compile(r"^(margin|padding|outline|background-position|inset)-.*"), r"\1"),
    (re.compile(r"^(top|right|bottom|left)$"), "inset"),
    (re.compile(r"^grid-(column|row)-(start|end)$"), r"grid-\1"),
    (re.compile(r"^(row|column)-gap$"), "gap"),
    (re.compile(r"^(white-space-collapse|text-wrap-mode)$"), "white-space"),
]


@lru_cache(maxsize=2048)
def family(longhand: str) -> str:
    """The name under which the snapshot keeps a property."""
    return next((pattern.sub(name, longhand) for pattern, name in FAMILIES if pattern.match(longhand)), longhand)


def resized(old: Node, new: Node) -> bool:
    return abs(old.box.width - new.box.width) > 1 or abs(old.box.height - new.box.height) > 1


def style_differences(old: Node, new: Node, declared: set[str]) -> Differences:
    """`declared` are the properties that the variation is known to set on the element."""
    found: Differences = {}
    if old.style != new.style:
        for name in dict.fromkeys([*old.style, *new.style]):
            before, after = old.style.get(name), new.style.get(name)
            if before != after and (name in declared or not _follows(name, old, new)):
                found[name] = (before or "none", after or "none")
    if old.pseudo != new.pseudo:
        found |= _pseudo_differences(old, new)
    return found


def _follows(name: str, old: Node, new: Node) -> bool:
    before, after = old.style.get(name), new.style.get(name)
    if before is None or after is None:
        return name not in ("border-color", "outline") or (name == "border-color" and after is None)
    if name in ("-webkit-text-fill-color", "border-color", "fill", "stroke") and after == new.style["color"]:
        return before == old.style["color"]
    if not (old.parent and new.parent):
        return False
    if INHERITED.match(name) and name in new.parent.style:
        parent_before, parent_after = old.parent.style.get(name), new.parent.style[name]
        if parent_before != parent_after and (after == parent_after or name == "font-size"):
            return True
    if name == "display":
        return old.parent.style.get("display") != new.parent.style.get("display")
    if name in IN_EMS and old.style["font-size"] != new.style["font-size"]:
        return True
    # A translation by a percentage is reported in pixels, and so moves with the element's size.
    return name == "transform" and resized(old, new) and before.split(",")[:4] == after.split(",")[:4]


def _pseudo_differences(old: Node, new: Node) -> Differences:
    found: Differences = {}
    for pseudo in sorted({*old.pseudo, *new.pseudo}):
        before, after = old.pseudo.get(pseudo), new.pseudo.get(pseudo)
        if before is None or after is None:
            found[pseudo] = (_summary(before), _summary(after))
            continue
        for name, value in after.items():
            follows = (
                resized(old, new)
                if name in ("width", "height")
                else value == new.style.get(name) and before[name] == old.style.get(name)
            )
            if (
                before[name] != value
                and not follows
                and not (name in ("width", "height") and before["font-size"] != after["font-size"])
            ):
                found[f"{pseudo} {name}"] = (before[name], value)
    return found


def _summary(style: dict[str, str] | None) -> str:
    telling = ("content", "background-color", "background-image", "box-shadow")
    values = [style[name] for name in telling if style and style.get(name, "none") not in ("none", '""', "#00000000")]
    return " ".join(values) or ("present" if style else "none")
