"""Text or an icon that does not render as it was meant to, and a block that shows twice."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

from visionqa.engine.checks.base import Fault, Findings, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.legibility import is_moving
from visionqa.engine.measure.scene import Cause, Scene
from visionqa.engine.measure.selectors import name, selector
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.measure.things import things

SLIPS = {
    "The value must come from something that the page has, and be checked before it is shown.": re.compile(
        r"\b(undefined|NaN|Invalid Date)|\[object \w+\]|(?<![\w-])null(?![\w-]| and| hypo)|[$€£-]Infinity|Infinity%"
        r"|\d\.\d*(0{6}|9{6})\d*"
    ),
    "The placeholder must be filled in before the text is shown.": re.compile(
        r"\$\{[^}]*\}|\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\{[\w.]+\}|\[\[.+?\]\]|(?<![\w%])%[sd]\b|%%?[A-Za-z_]{3,}%|\*\|\w+\|\*"
        r"|__[A-Z_]+__|\[[A-Z]+(_[A-Z]+)+\]"
    ),
    "Visitors must see the characters that are meant, and no markup or code for them.": re.compile(
        r"</[a-z]\w*>|<(br|hr|img)\b[^>]*>|&([a-z]{2,8}|#\d+|#x[\da-f]+);|\\u[\da-fA-F]{4}|\\n|\w%20\w"
    ),
}
LONG_BLOCK_WORDS = 20  # less than this is repeated on purpose, as a call to action is


@check(
    DefectType.TECHNICAL_ERROR, DefectType.ELEMENT_MISSING, DefectType.LAYOUT_BROKEN, order=160, explains_no_change=True
)
def find(scene: Scene) -> Findings:
    for node in scene.page.nodes:
        if node.drawn and not scene.is_noise(node):
            yield from _slips(scene, node)
            yield from _lost_icon(scene, node)
            yield from _second_bullet(scene, node)
    yield from _repeats(scene)


def _written(node: Node | None) -> str:
    contents = [style.get("content", "") for style in node.pseudo.values()] if node else []
    return " ".join([node.text, *(text[1:-1] for text in contents if text.startswith('"'))]) if node else ""


def _slips(scene: Scene, node: Node) -> Findings:
    text, before = _written(node), _written(scene.twins.get(node))
    if text == before or not node.seen or any(above.tag in ("code", "pre", "kbd") for above in node.lineage()):
        return
    found = [(match[0], fix) for fix, pattern in SLIPS.items() if (match := pattern.search(text))]
    found += [(word, "The code must be saved and served as UTF-8.") for word in text.split(" ") if _is_misread(word)][
        :1
    ]
    for slip, fix in found:
        if slip not in scene.remember(_control_text):
            yield Fault(node, f'{name(node)} shows "{slip}" to visitors.', fix, Cause(fix, node))


def _control_text(scene: Scene) -> str:
    return " ".join(_written(node) for node in scene.before.page.nodes if node.seen) if scene.before else ""


def _is_misread(word: str) -> bool:
    """UTF-8 that was read as a Western code page turns back into it, which real words do not."""
    for run in re.findall(r"[^\x00-\x7f]{2,}", word):
        raw = b"".join(letter.encode("cp1252", "ignore") or letter.encode("latin-1", "replace") for letter in run)
        with suppress(UnicodeDecodeError):
            if run[0] in "ÂÃÐÑâð" and (raw.startswith((b"\xe2\x80", b"\xf0\x9f")) or raw.decode()):
                return True
    return "\ufffd" in word


def _lost_icon(scene: Scene, node: Node) -> Findings:
    twin, harm = scene.twins.get(node), ""
    if node.missing_glyph and node.seen and not (twin and twin.missing_glyph):
        harm = f"its font has no glyph for U+{ord(node.missing_glyph):X}"
    elif twin and _is_ligature(twin) and node.seen_words and node.text.isascii() and not _is_ligature(node):
        harm = f'it shows the word "{node.text}"'
    elif node.tag == "i" and node.classes and (node.made or node.edited) and _draws_nothing(node):
        harm = "no style of the page draws it" if twin is None or not _draws_nothing(twin) else ""
    if harm:
        fix = f"The icon of {selector(node)} must be one that a font on this page has, and be set in that font."
        description = f"An icon is missing in {name(node)}: {harm}."
        yield Fault(node, description, fix, scene.cause(node), type=DefectType.ELEMENT_MISSING)


def _is_ligature(node: Node) -> bool:
    """A word that an icon font draws as one sign."""
    return len(node.words) == 1 and len(node.text) > 3 and 0.9 < node.words[0].box.width / node.drawn_font_size < 1.1


def _draws_nothing(node: Node) -> bool:
    return not (node.text or node.children or node.pseudo or things(node) or node.style["border-width"] != "0px")


def _has_two_bullets(node: Node) -> bool:
    sign = node.pseudo.get("::before", {}).get("content", "")
    has_own = bool(re.fullmatch(r'"\W\W?"', sign) or re.match(r"[\u2022\u2600-\u27bf]", node.text))
    return has_own and "::marker" in node.ornaments


def _second_bullet(scene: Scene, node: Node) -> Findings:
    if node.seen and _has_two_bullets(node) and scene.is_new(node, _has_two_bullets):
        description = f"{name(node)} shows two bullets: the list's and its own."
        fix = f"Each item of {selector(node.parent or node)} must show one bullet."
        yield Fault(node, description, fix, scene.cause(node), type=DefectType.LAYOUT_BROKEN)


def _repeats(scene: Scene) -> Findings:
    """A copy of a block, where the original stays; a twin for other widths that shows too; an insertion made twice."""
    arrived = [node for node in scene.nodes if not scene.twin(node) and node.parent and scene.twin(node.parent)]
    alike = defaultdict(list)
    for node in scene.nodes if arrived else ():
        alike[node.wording(length=200)].append(node)
    for node in arrived:
        wording = node.wording(length=200)
        if _is_strewn(node, copies := [one for one in alike[wording] if one.made and one.compound == node.compound]):
            description = f"{name(node)} was added {len(copies)} times, to parts of the page that are not alike."
            yield Fault(
                node,
                description,
                "It must be added only where it is meant.",
                scene.cause(node),
                type=DefectType.LAYOUT_BROKEN,
            )
            continue
        others = [
            one for one in alike[wording] if not one.is_related(node) and (one.index < node.index or scene.twin(one))
        ]
        other = next((one for one in others if _is_repeat(scene, node, one, wording)), None)
        if other and len(wording) > 3 and _says_more(scene, node) and not is_moving(node.lineage()):
            fix = (
                f"Only one of {selector(other)} and {selector(node)} may show, and what the page had must keep working."
            )
            description = f"{name(node)} shows twice: {selector(other)} says the same."
            yield Fault(node, description, fix, scene.cause(node), type=DefectType.LAYOUT_BROKEN)


def _is_strewn(node: Node, copies: list[Node]) -> bool:
    """The same line in each card or under each field is meant. Under a title, a field and a button alike, it is not."""
    home = node.parent.parent if node.parent else None
    hosts = [one.parent for one in copies if one.parent and one.parent.parent is home]
    return len(node.wording().split()) > 2 and len({(host.tag, *host.classes[:1]) for host in hosts}) > 2


def _says_more(scene: Scene, node: Node) -> bool:
    """A page that repeats itself may be rebuilt with the same repeats."""
    texts = [part.text for part in node.subtree() if part.seen_words]
    return not texts or any(scene.remember(_gained_texts)[text] for text in texts)


def _gained_texts(scene: Scene) -> Counter[str]:
    olds = scene.before.page.nodes if scene.before else []
    return Counter(node.text for node in scene.texts) - Counter(node.text for node in olds if node.seen_words)


def _is_repeat(scene: Scene, node: Node, other: Node, wording: str) -> bool:
    if node.layer != other.layer and node.layer >= 0 and not scene.twin(scene.page.nodes[node.layer]):
        return False  # a bar that follows the visitor
    is_near = node.box.distance(other.box) < max(node.box.height, other.box.height)
    if node in scene.twins:
        was_there = (twin := scene.twin(other)) is not None and twin.wording(length=200) == wording
        return is_near and was_there and not scene.twins[node].style
    if node.compound != other.compound:
        return False
    is_clone = scene.twin(other) is not None
    is_nested = bool(node.parent and other.parent and node.parent.is_related(other.parent))  # as rows within rows are
    if (node.parent is other.parent or (is_nested and not is_clone)) and node.tag not in ("td", "th"):
        is_a_call_to_action = any(part.control for part in node.subtree())
        if is_near or (is_clone and not is_a_call_to_action):
            return True
    return is_clone and bool(node.children) and len(wording.split()) >= LONG_BLOCK_WORDS
