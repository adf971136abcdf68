"""Edits that can be made to any page, and whose label follows from how they are made.

Each is given an element, and returns code, or None if the element is not of its kind. They know nothing of the checks.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from visionqa.engine.findings import DefectType as Type
from visionqa.engine.measure import colour
from visionqa.engine.measure.selectors import selector
from visionqa.engine.measure.snapshot import Node, sides
from visionqa.engine.trial import Code

Maker = Callable[[Node], Code | None]
LAYOUT = (Type.LAYOUT_BROKEN, Type.TEXT_UNREADABLE, Type.TEXT_MISALIGNED, Type.SPACING_ISSUE, Type.NOT_CLICKABLE)


class Edit(NamedTuple):
    name: str
    make: Maker
    types: tuple[Type, ...]  # of the defect that it makes; none if it is harmless


EDITS: list[Edit] = []


def edit(*types: Type) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        EDITS.append(Edit(make.__name__, make, types))
        return make

    return register


def css(node: Node, declarations: str) -> Code:
    return Code(css=f"{selector(node)} {{ {declarations.replace(';', ' !important;')} !important }}")


def js(node: Node, statements: str) -> Code:
    return Code(js=f"const el = document.querySelector({json.dumps(selector(node))}); {statements}")


def _lines(node: Node) -> int:
    return len({round(word.baseline) for word in node.seen_words})


def _is_prose(node: Node) -> bool:
    return node.tag == "p" and len(node.seen_words) > 7 and not node.children


def _is_button(node: Node) -> bool:
    return node.control and node.framed and not node.is_field and bool(node.seen_words) and node.box.height < 80


def _beside(node: Node) -> list[Node]:
    """Its like siblings in the same row."""
    row = [one for one in (node.parent.children if node.parent else []) if one.seen and one.box.y == node.box.y]
    return [one for one in row if one is not node and one.compound == node.compound and one.box.x != node.box.x]


def _is_card(node: Node) -> bool:
    return node.framed and 100 < node.box.height < 900 and node.box.width < node.page.screen.width - 8


def _stands_alone(node: Node) -> bool:
    """In the page's flow, with nothing beside it that its height could put out of step."""
    return node.layer < 0 and not any(_beside(above) or above.positioned for above in node.lineage())


def _is_section(node: Node) -> bool:
    is_wide = node.box.width >= node.page.screen.width - 1 and node.box.y > 300
    return is_wide and node.box.height > 150 and bool(node.wording()) and _stands_alone(node)


@edit(Type.TEXT_UNREADABLE)
def faint_text(node: Node) -> Code | None:
    return css(node, "opacity: .08") if _is_prose(node) else None


@edit(*LAYOUT)
def lines_run_together(node: Node) -> Code | None:
    return css(node, "line-height: .5") if _is_prose(node) and _lines(node) > 1 else None


@edit(*LAYOUT)
def label_outgrows_button(node: Node) -> Code | None:
    narrow = f"display: inline-block; width: {node.box.width:.0f}px; white-space: nowrap; box-sizing: border-box"
    label = json.dumps(" ".join(["and much more"] * int(node.box.width / 50 + 1)))
    return (
        Code(css=css(node, narrow).css, js=js(node, f"el.append({label})").js)
        if _is_button(node) and not node.carrier
        else None
    )


@edit(*LAYOUT, Type.ELEMENT_MISSING)
def card_cuts_its_button_off(node: Node) -> Code | None:
    button = next((part for part in node.subtree() if _is_button(part) and part.box.y > node.box.y + 80), None)
    if not (button and _is_card(node)):
        return None
    return css(node, f"max-height: {button.box.y - node.box.y - 4:.0f}px; min-height: 0; overflow: hidden")


@edit(*LAYOUT)
def one_slips_out_of_its_row(node: Node) -> Code | None:
    return css(node, "position: relative; top: 14px") if _beside(node) and node.extent and not node.positioned else None


@edit(*LAYOUT)
def row_wraps(node: Node) -> Code | None:
    row = node.parent
    if not (row and len(_beside(node)) > 1 and node.box.height > 100 and row.style.get("flex-wrap") == "wrap"):
        return None
    is_full = node.box.width * (len(_beside(node)) + 1) > row.box.width - 20
    return css(row, "column-gap: 24px") if is_full and node.style["display"] == "block" else None


@edit(*LAYOUT)
def text_is_pulled_over_text(node: Node) -> Code | None:
    above = [one for one in node.page.nodes[: node.index] if one.seen_words][-1:]
    if not (_is_prose(node) and above and above[0].box.intersection(node.box.shifted(0, -80)).area):
        return None
    return css(node, f"position: relative; top: {above[0].seen_words[-1].box.y - node.seen_words[0].box.y:.0f}px")


@edit(*LAYOUT)
def centring_is_lost(node: Node) -> Code | None:
    is_centred = _is_prose(node) and node.style["text-align"] == "center" and "auto" not in node.style["margin"]
    in_a_block = node.parent is not None and node.parent.style["display"] == "block"
    return css(node, f"max-width: {node.box.width * 0.6:.0f}px") if is_centred and in_a_block else None


@edit(*LAYOUT)
def text_meets_the_edge(node: Node) -> Code | None:
    inset = sides(node.style["padding"])[3]
    is_flush = any(word.box.x - node.box.x - inset < 2 for part in node.subtree() for word in part.seen_words)
    is_bordered = min(sides(node.style["border-width"])) > 0 or node.style["box-shadow"] != "none"
    return css(node, "padding-left: 0") if node.framed and is_bordered and inset > 8 and is_flush else None


@edit(*LAYOUT)
def picture_is_stretched(node: Node) -> Code | None:
    if not node.ratio or node.box.height < 60 or ".svg" in node.source:
        return None
    size = f"width: {node.box.width:.0f}px; height: {node.box.height * 0.6:.0f}px"
    return css(node, f"{size}; object-fit: fill")


@edit(Type.ELEMENT_MISSING)
def icon_loses_its_font(node: Node) -> Code | None:
    content = node.pseudo.get("::before", {}).get("content", "")
    if not (len(content) == 3 and "\ue000" <= content[1] <= "\uf8ff"):
        return None
    return Code(css=f"{selector(node)}::before {{ font-family: Georgia, serif !important }}")


@edit(Type.TECHNICAL_ERROR)
def text_is_garbled(node: Node) -> Code | None:
    slips = ["Only {{count}} left", "Itâ€™s free", "Save NaN%", "Tea &amp; cake", "Hello, %s"]
    return js(node, f"el.textContent = {json.dumps(slips[node.index % len(slips)])}") if _is_prose(node) else None


@edit(*LAYOUT)
def block_shows_twice(node: Node) -> Code | None:
    return js(node, "el.after(el.cloneNode(true))") if _is_prose(node) else None


@edit()
def another_theme(node: Node) -> Code | None:
    """Turning the hue keeps every contrast nearly as it is."""
    fill = colour.parse(node.style["background-color"])
    if not (_is_button(node) and fill[1] == 1 and colour.chroma(fill[0]) > 0.3):
        return None
    return css(node, "filter: hue-rotate(140deg)")


@edit()
def same_dom_built_again(node: Node) -> Code | None:
    if not _is_section(node) or any(
        part.handler or part.tag in ("canvas", "iframe", "form") for part in node.subtree()
    ):
        return None
    return Code(css=css(node, "text-decoration: underline").css, js=js(node, "el.innerHTML = el.innerHTML").js)


@edit()
def shorter_text(node: Node) -> Code | None:
    return js(node, "el.textContent = 'Try it free for a month.'") if _is_prose(node) and _stands_alone(node) else None


@edit()
def one_more_paragraph(node: Node) -> Code | None:
    if not (_is_prose(node) and _stands_alone(node) and node.parent and node.parent.style["display"] == "block"):
        return None
    return js(node, "const more = el.cloneNode(); more.textContent = 'Cancel at any time.'; el.after(more)")


@edit()
def rounder_cards(node: Node) -> Code | None:
    return css(node, "border-radius: 14px; box-shadow: 0 6px 20px #0005") if _is_card(node) else None


@edit()
def cards_change_places(node: Node) -> Code | None:
    like = [one for one in _beside(node) if one.index > node.index and one.box[2:] == node.box[2:]]
    is_plain = like and like[0].style == node.style and like[0].wording() != node.wording()
    return js(like[0], "el.previousElementSibling.before(el)") if is_plain and node.extent else None


@edit()
def section_is_removed(node: Node) -> Code | None:
    return css(node, "display: none") if _is_section(node) and node.box.height < node.page.area.height / 2 else None


@edit()
def band_is_added(node: Node) -> Code | None:
    band = '<p style="margin:0;padding:16px;background:#0b3d75;color:#fff;text-align:center">Free delivery</p>'
    is_clear = min(sides(node.style["margin"])) >= 0 and node.parent and node.parent.style["display"] == "block"
    return js(node, f"el.insertAdjacentHTML('afterend', '{band}')") if _is_section(node) and is_clear else None


@edit()
def heading_is_emphasised(node: Node) -> Code | None:
    is_heading = node.tag in ("h1", "h2", "h3") and _lines(node) == 1 and _stands_alone(node)
    return css(node, f"font-size: {node.font_size + 2:.0f}px; font-style: italic") if is_heading else None
