"""Requests that fail only with the variation."""

from urllib.parse import urlsplit

from visionqa.engine.checks.base import Fault, Findings, Remark, check
from visionqa.engine.findings import DefectType
from visionqa.engine.measure.artifacts import Run
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.tracking import is_analytics

TELLING_KINDS = {"Image", "Script", "Stylesheet", "Font", "XHR", "Fetch", "Document", "Media"}


@check(DefectType.TECHNICAL_ERROR, order=150, needs=[Run], explains_no_change=True)
def find(scene: Scene) -> Findings:
    code = scene.applied.code.css + scene.applied.code.js
    # A broken <img> has its own check, and an advert that asks for something else on each load is noise.
    elsewhere = {node.source for node in scene.page.nodes if (node.broken and node.drawn) or scene.is_noise(node)}
    for url, exchange in {exchange.url: exchange for exchange in scene.network.requests}.items():
        if exchange.kind not in TELLING_KINDS or url in elsewhere or is_analytics(exchange):
            continue
        parts = urlsplit(url)
        is_own = parts.hostname == urlsplit(scene.page.url).hostname
        is_named = (parts.path.rpartition("/")[2] or url) in code or (not is_own and parts.netloc in code)
        if url in scene.network.blocked or (not exchange.finished and exchange.kind != "Media"):
            if is_named:
                fate = "we blocked" if url in scene.network.blocked else "had not answered in time"
                yield Remark(
                    "blocked", None, f"The variation requests {url}, which {fate}, so its effect was not checked."
                )
        elif exchange.failure and (is_own or is_named):
            user = next((node for node in scene.nodes if url in node.style["background-image"]), None)
            description = f"The request for {url} failed ({exchange.failure}); none like it fails in the control."
            yield Fault(
                user, description, f"{url} must answer, or the code must ask for an address that does.", breaks=True
            )
