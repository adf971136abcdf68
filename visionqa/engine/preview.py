"""The page as it is, a selector for each of its elements, and what an experiment's own match. No code is applied."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from pydantic import BaseModel

from visionqa.engine.browser import engines
from visionqa.engine.capture.control_arm import visiting_at_rest
from visionqa.engine.capture.stylesheet import Stylesheet
from visionqa.engine.geometry import Box
from visionqa.engine.limits import MOST_ELEMENTS
from visionqa.engine.measure import selectors as naming
from visionqa.engine.measure.snapshot import Node, Snapshot
from visionqa.engine.page.probe import Probe
from visionqa.engine.trial import Site, Treatment

MAX_HEIGHT = 8_000
MOST_PICKABLE = 5_000
QUERY = re.compile(
    r"""(?P<call>querySelector(?:All)?|waitForElement|observeSelector|getElementById|jQuery|\$)\(\s*"""
    r"""(?P<quote>['"`])(?P<text>(?:(?!(?P=quote)|\$\{)[^<\n]){1,500})(?P=quote)\s*[,)]"""
)


class Match(BaseModel):
    selector: str
    count: int | None  # None if the selector is not valid
    visible: int
    boxes: list[Box]  # of the first visible ones


class Pickable(BaseModel):
    id: int
    parent: int | None
    selector: str  # matches it alone
    box: Box


class PagePreview(BaseModel):
    viewport: str
    image: str  # a data URL
    width: int
    height: int
    matches: list[tuple[str, list[Match]]]  # after the name of the variation that has them
    elements: list[Pickable]  # where two overlap, a click means the later one


def preview_page(site: Site, treatments: Mapping[str, Treatment]) -> PagePreview:
    """At the site's widest viewport."""
    return engines.run(_preview(site, treatments))


def queried_selectors(js: str) -> Iterator[str]:
    """Those that a script spells out; one that it computes cannot be known without running it."""
    for query in QUERY.finditer(js):
        text = re.sub(r"\\(.)", r"\1", query["text"])
        yield f"[id={json.dumps(text, ensure_ascii=False)}]" if query["call"] == "getElementById" else text


async def _preview(site: Site, treatments: Mapping[str, Treatment]) -> PagePreview:
    viewport = max(site.viewports, key=lambda each: each.width)
    async with visiting_at_rest(site, viewport) as visit:
        matches = [(name, await _count(visit.probe, each)) for name, each in treatments.items()]
        if options := list(filter(None, [site.wait_for, *site.ignore])):
            matches.append(("Options", await _count(visit.probe, Treatment(), *options)))
        whole = size["height"] if (size := await visit.probe.size(MOST_ELEMENTS, slow=True)) else 0
        height = int(min(max(whole, viewport.height), MAX_HEIGHT))
        png = await visit.tab.page.screenshot(Box(0, 0, viewport.width, height), beyond_screen=height > viewport.height)
        elements = _pickable(Snapshot(await visit.probe.snapshot(MOST_ELEMENTS)), Box(0, 0, viewport.width, height))
    image = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return PagePreview(
        viewport=str(viewport), image=image, width=viewport.width, height=height, matches=matches, elements=elements
    )


def _pickable(page: Snapshot, pictured: Box) -> list[Pickable]:
    """CSS cannot reach into a shadow root, so its host stands for all that is in it."""
    shown = (node for node in page.nodes if node.seen and node.host < 0 and node.tag != "html")
    boxes = ((node, node.box.intersection(node.window).intersection(pictured)) for node in shown)
    found = dict(islice(((node, box) for node, box in boxes if box.area > 1), MOST_PICKABLE))
    return [
        Pickable(
            id=node.index,
            parent=next((above.index for above in node.lineage() if above is not node and above in found), None),
            selector=naming.selector(node),
            box=found[node].rounded(),
        )
        for node in sorted(found, key=lambda node: (_floats(node), -found[node].area))
    ]


def _floats(node: Node) -> bool:
    """Whether it is part of a fixed bar or dialog that hides the page behind it."""
    return node.layer >= 0 and any(above.filled and above.layer == node.layer for above in node.lineage())


async def _count(probe: Probe, treatment: Treatment, *others: str) -> list[Match]:
    written = Stylesheet.parse(treatment.code.css).selectors
    understood = await probe.supports([[selector] for selector in written])
    selectors = [
        *(selector for selector, is_valid in zip(written, understood, strict=True) if not is_valid),
        *queried_selectors(treatment.code.js),
        *(claim.selector for claim in treatment.expect if claim.selector),
        *others,
    ]
    matches = await probe.count(treatment.code.css, selectors)
    return [Match.model_validate(match) for match in matches]
