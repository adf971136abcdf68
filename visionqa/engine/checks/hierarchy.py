"""A heading that looks weaker than the body text under it."""

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure import colour, ink
from visionqa.engine.measure.outline import HEADINGS
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node, pixels

LEAST_BODY_LETTERS = 20
SMALLEST_BOLD_SHARE = 0.86  # a bolder subheading may be a little smaller than its text
GREY_CHROMA = 0.15
LOOK_AHEAD = 12


@check(DefectType.HIERARCHY_BROKEN, order=770, symptom_of=["cramped_text"])
def find(scene: Scene) -> Findings:
    for heading in filter(_is_heading, scene.nodes):
        pair = _weakness(heading)
        if pair is None or not scene.is_new(heading, _weakness):
            continue
        title, body = pair
        description = (
            f"{name(heading)} ({_look(title)}) is weaker than {name(body)} under it ({_look(body)}); "
            "it must be larger or bolder."
        )
        fix = f"{selector(heading)} must be larger or bolder than {selector(body)}."
        yield Fault(heading, description, fix, scene.cause(title) or scene.cause(body), other=body)


def _is_heading(node: Node) -> bool:
    return node.tag in HEADINGS or node.role == "heading"


def _weakness(heading: Node) -> tuple[Node, Node] | None:
    """The heading's largest text and its body text, if the heading is the weaker."""
    title = max((part for part in heading.subtree() if part.seen_words), key=lambda part: part.font_size, default=None)
    body = _body(heading)
    if title is None or body is None:
        return None
    share = title.drawn_font_size / body.drawn_font_size
    bolder = float(title.style["font-weight"]) - float(body.style["font-weight"])
    may_be_eyebrow = heading.tag != "h1" and (heading.tag != "h2" or pixels(title.style["letter-spacing"]) > 0)
    is_eyebrow = may_be_eyebrow and title.style["text-transform"] == "uppercase" and bolder > 0 and share > 0.7
    least_share = SMALLEST_BOLD_SHARE if bolder > 0 and heading.tag not in ("h1", "h2") else 0.97
    weaker = share < least_share or (share <= 1.03 and bolder < 0)
    same_type = all(title.style[name] == body.style[name] for name in ("text-transform", "font-family"))
    is_as_bold = bolder == 0 or (bolder <= 100 and float(title.style["font-weight"]) < 600)  # few fonts have a medium
    alike = share <= 1.03 and is_as_bold and same_type and (title.ink == body.ink or _is_paler(title, body))
    is_set_apart = any(node.framed for node in body.below(heading))  # as a tip in a box of its own is
    return (title, body) if (weaker or (alike and not is_set_apart)) and not is_eyebrow else None


def _is_paler(title: Node, body: Node) -> bool:
    """A heading in an accent colour stands out by its hue, so only a grey one counts."""
    own, other = (ink.from_styles(node, node.seen_words[0]) for node in (title, body))
    return bool(own and other and own.contrast < other.contrast and colour.chroma(own.text) < GREY_CHROMA)


def _body(heading: Node) -> Node | None:
    for node in heading.page.nodes[heading.end : heading.end + LOOK_AHEAD]:
        if _is_heading(node) and node.seen:
            return None
        below = node.box.y >= heading.box.y and node.box.intersection(heading.box._replace(height=400)).area > 0
        if node.seen_words and _is_prose(node) and below and not node.control:
            return node
    return None


def _is_prose(node: Node) -> bool:
    """A price or a figure may be larger than its heading."""
    short_sentence = node.tag == "p" and len(node.text.split()) >= 3 and not any(map(str.isdigit, node.text))
    return short_sentence or len(node.text) >= LEAST_BODY_LETTERS


def _look(node: Node) -> str:
    return f"{node.drawn_font_size:.0f} px, weight {node.style['font-weight']}"
