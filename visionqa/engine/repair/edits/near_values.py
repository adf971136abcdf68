"""Takes a value part of the way back to the control's, so that what was asked for is still to be seen."""

import re
from collections.abc import Iterator

from visionqa.engine.measure.snapshot import Node, pixels, sides
from visionqa.engine.repair.edits.restraints import OUT_OF_ROOM, unwrapped
from visionqa.engine.repair.edits.writing import in_media, px, shorthand
from visionqa.engine.repair.sheet import Declaration
from visionqa.engine.repair.source import Edit, edit
from visionqa.engine.repair.suspects import Case

KEPT = (0.75, 0.5, 0.3)  # of the change
SHRUNK = (0.85, 0.7)  # for a new element, which has nothing to go back to
GROWN = (1.3, 1.7, 2.2, 3)
NUMBER = re.compile(r"(?<![\w#.])-?(?:\d*\.)?\d+")
SIDES = ("top", "right", "bottom", "left")
MOST_DECLARATIONS = 2
OF_DEGREE = OUT_OF_ROOM | {"contrast", "hierarchy", "gap", "alignment", "cramped_text", "frame_content", "reach"}


def nearer(case: Case) -> Iterator[Edit]:
    if not case.checks & OF_DEGREE:
        return
    # A value that has been moved once is not moved again, or nothing of it would be left.
    written = [one for one in case.declarations if one.text in case.submitted.css]
    found = [(one, values) for one in written if case.is_likely(one) and (values := _values(case, one))]
    for one, values in found[:MOST_DECLARATIONS]:
        # A box that is held to one width by two declarations needs both changed.
        twins = [
            other
            for other in one.rule.declarations
            if other.value == one.value and other.name.endswith(one.name.removeprefix("max-"))
        ]
        # Part of a hole or of a misalignment is still one to the eye, so the least is kept.
        for value in list(dict.fromkeys(values))[-1 if case.checks <= {"gap", "alignment"} else 0 :]:
            if case.holds_from and not one.rule.is_nested:  # where it does no harm, it stays as it was asked for
                nearer = {each.name: value + each.importance for each in twins}
                narrow = in_media(
                    f"(max-width: {case.holds_from - 1}px)", case.sheet.written([one.rule.selector], nearer)
                )
                yield edit(one.rule.followed_by(narrow), *unwrapped(case))
            else:
                yield edit(*(each.becomes(value) for each in twins), *unwrapped(case))


def _values(case: Case, one: Declaration) -> list[str]:
    styled = [node for node in case.styled_by(one.rule) if node.style]
    related = [node for node in styled if any(node.is_related(other) for other in case.involved[:50])]
    node = next(iter(related or styled), None)
    if node is None or ("contrast" in case.checks) != (one.name == "opacity") or "var(" in one.value:
        return []
    if "%" in one.value and "width" in one.name and not node.is_picture:
        return []  # a share of a row says how many items it holds
    twin = case.scene.twin(node)
    if node.tag == "iframe" and one.name == "height":
        return [_scaled(one.value, factor) for factor in GROWN] if twin is None else _between(one, twin, node)
    if twin is None or "::" in one.rule.selector:
        is_size = re.fullmatch(r"font-size|(min-)?(width|height)|padding.*|margin.*|.*gap", one.name)
        return [_scaled(one.value, factor) for factor in SHRUNK] if is_size and NUMBER.search(one.value) else []
    return _between(one, twin, node)


def _between(one: Declaration, twin: Node, node: Node) -> list[str]:
    if one.name in ("margin", "padding") and "auto" not in one.value:
        pairs = list(zip(sides(twin.style[one.name]), sides(node.style[one.name]), strict=True))
        return [shorthand([px(old + (new - old) * kept) for old, new in pairs]) for kept in KEPT]
    if one.name in ("transform", "scale", "zoom", "translate"):
        rest = 1 if one.name in ("scale", "zoom") or one.value.startswith("scale") else 0
        is_one_function = one.value.count("(") <= 1
        return [_moved(one.value, rest, kept) for kept in KEPT] if is_one_function else []
    if one.name in SIDES and node.style["position"] == "relative":
        return [_scaled(one.value, kept) for kept in KEPT]
    old, new = _measure(twin, one.name), _measure(node, one.name)
    if old is None or new is None or old == new or len(NUMBER.findall(one.value)) != 1:
        return []
    targets = [old + (new - old) * kept for kept in KEPT]
    return [_scaled(one.value, target / new) if new else px(target) for target in targets]


def _measure(node: Node, name: str) -> float | None:
    family, _, side = name.partition("-")
    if family in ("margin", "padding") and side in SIDES:
        return sides(node.style[family])[SIDES.index(side)]
    if size := re.fullmatch(r"(?:min-|max-)?(width|height)", name):
        return float(getattr(node.box, size[1]))
    if name == "opacity":
        return float(node.style[name])
    if name.endswith("gap"):
        return pixels(node.style.get("gap", "").split(" ")[0 if name == "row-gap" else -1])
    return pixels(node.style[name]) if name in ("font-size", "letter-spacing", "word-spacing") else None


def _scaled(value: str, factor: float) -> str:
    return _moved(value, 0, factor)


def _moved(value: str, rest: float, kept: float) -> str:
    def nearer_to_rest(found: re.Match[str]) -> str:
        number = rest + (float(found[0]) - rest) * kept
        return f"{round(number, 0 if value.startswith('px', found.end()) else 2) + 0:g}"

    return NUMBER.sub(nearer_to_rest, value)
