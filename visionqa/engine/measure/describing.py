"""Claims that describe what the code was aimed at in one scene. What it reached by accident is left out."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from visionqa.engine.measure.artifacts import OwnStop
from visionqa.engine.measure.changes import fate, losses
from visionqa.engine.measure.order import as_seen
from visionqa.engine.measure.reach import accidents
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.selectors import kind, name, selector, sentence
from visionqa.engine.measure.snapshot import Node
from visionqa.engine.trial import Claim

# Those whose computed value is what a person would write, and does not follow from the layout.
STATED = (
    *("color", "background-color", "border-radius", "position", "flex-direction"),
    *("font-size", "font-weight", "font-style", "text-align", "text-transform", "text-decoration-line"),
)
MOST_OF_A_KIND = 50  # no more would fit in `expect`
LONGEST_TEXT = 120
MOST_CONTROLS = 5  # of one new block


class Described(NamedTuple):
    claim: Claim
    node: Node
    is_new: bool = False
    removal: str = ""  # in words


def describe(scene: Scene) -> list[Described]:
    # After the variation's own steps, the rest may be their doing.
    finders = [_additions] if scene.get(OwnStop) else [_removals, _additions, _orders, _edits]
    found = [one for finder in finders for one in islice(finder(scene), MOST_OF_A_KIND)]
    return [one for one in found if ">>" not in one.claim.selector]  # a claim cannot name a shadow root


def _removals(scene: Scene) -> Iterator[Described]:
    lost = scene.remember(losses)[:MOST_OF_A_KIND]
    sorts = {old.compound for old in lost}
    still_matched = {selector(node) for node in scene.nodes if node.compound in sorts}
    for old in lost:
        new, written = scene.successors.get(old), selector(old)
        if new and new in scene.remember(accidents):
            continue
        if old.parent and written.endswith(")") and (new is None or selector(new) != written):
            # A sibling has taken its place, which counting from both ends tells apart.
            later = sum(one.tag == old.tag and one.index >= old.index for one in old.parent.children)
            written += f":nth-last-of-type({later})"
        if written not in still_matched:
            words = sentence(f"{name(old)} was {fate(scene, old)}.")
            yield Described(Claim(selector=written, visible=False), old, removal=words)


def _additions(scene: Scene) -> Iterator[Described]:
    def is_new(node: Node) -> bool:
        return scene.twin(node) is None and (node.made or (scene.treatment.is_preview and not scene.get(OwnStop)))

    for node in scene.nodes:
        if node.parent and is_new(node) and not is_new(node.parent):
            controls = [part for part in node.subtree()[1:] if part.seen and part.control and is_new(part)]
            for part in (node, *controls[:MOST_CONTROLS]):
                link = {"href": part.href} if part.href else {}
                claim = Claim(selector=selector(part), visible=True, text=_first_text(part), attribute=link)
                yield Described(claim, part, is_new=True)


def _orders(scene: Scene) -> Iterator[Described]:
    for parent in scene.nodes:
        pairs = {child: twin for child in parent.children if child.seen and (twin := scene.twin(child))}
        is_touched = parent.edited or any(scene.differences(one) or one.edited for one in (parent, *pairs))
        if len(pairs) < 2 or not is_touched or any(map(scene.is_noise, pairs)):
            continue
        now = as_seen(child for child in pairs if _first_text(child) and not child.positioned)
        texts, before = [_first_text(child) or "" for child in now], [pairs[child] for child in now]
        if before != as_seen(before) and len(set(texts)) == len(texts):
            kinds = {kind(child) for child in now}
            children = f"{selector(parent)} > {kinds.pop() if len(kinds) == 1 else '*'}"
            yield Described(Claim(selector=children, order=texts), parent)


def _edits(scene: Scene) -> Iterator[Described]:
    meant = [node for node in scene.nodes if scene.differences(node) and node not in scene.remember(accidents)]
    claims = {node: _edit(scene, node) for node in meant}
    told: set[Node] = set()
    for rule in scene.applied.rules:
        nodes = [node for index in rule.nodes if (node := scene.page.nodes[index]).seen]
        first = claims.get(nodes[0]) if len(nodes) > 1 and ":" not in rule.selector else None
        if first and all(claims.get(node) == first for node in nodes):
            told |= set(nodes)
            yield Described(first.model_copy(update={"selector": rule.selector}), nodes[0])
    for node, claim in claims.items():
        if claim and node not in told:
            yield Described(claim.model_copy(update={"selector": selector(node)}), node)


def _edit(scene: Scene, node: Node) -> Claim | None:
    """Without its selector."""
    changed = scene.differences(node)
    claim = Claim(
        style={one: node.style[one] for one in STATED if one in changed and node.style.get(one)},
        text=_first_text(node) if "text" in changed else None,
        attribute={"href": node.href} if "link" in changed and node.href else {},
    )
    if claim != Claim():
        return claim
    is_aimed_at = scene.rules(node) or (node.edited and changed.keys() - {"size"})
    return Claim(visible=True) if is_aimed_at and node.tag not in ("html", "body") else None


def _first_text(node: Node) -> str | None:
    part = next((part for part in node.subtree() if part.seen_words and not part.carrier), None)
    text = (part.phrase or part.text) if part else ""
    return (text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT].rpartition(" ")[0]) or None
