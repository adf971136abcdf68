"""Captures the state in which a try has left the page."""

import asyncio
from dataclasses import replace

from visionqa.engine.capture.frames import add_frames
from visionqa.engine.capture.taking import add_backdrop, add_clicks, add_covers, capture
from visionqa.engine.capture.tries.hand import Hand
from visionqa.engine.capture.tries.plan import Stop, Try
from visionqa.engine.capture.variation_arm import claims_to_measure
from visionqa.engine.measure.artifacts import Applied, Claims, ControlView, Network, State, Survey
from visionqa.engine.measure.capture import Capture
from visionqa.engine.measure.conduct import TO_THE_TOP, Conduct
from visionqa.engine.measure.dialogs import fills_screen
from visionqa.engine.measure.legibility import words_to_test
from visionqa.engine.measure.scene import Scene
from visionqa.engine.measure.snapshot import Node


async def control_state(hand: Hand, one: Try, conduct: Conduct) -> Capture:
    verb = one.attempt.verb
    async with hand.visit.holding_still(scrolled=verb == "scroll"):
        taken = await capture(hand.probe, () if verb == "view" else conduct.in_focus)
        await add_backdrop(hand.probe, taken, taken.page.nodes)
        await add_clicks(hand.probe, taken)
    return taken


async def variation_state(hand: Hand, one: Try, lost_at_rest: set[int], *, is_whole: bool) -> Scene:
    probe, base, attempt = hand.probe, one.stop.scene, one.attempt
    control = replace(base[ControlView], capture=one.control_capture or base[ControlView].capture)
    focus = attempt.variation.in_focus | (attempt.control or attempt.variation).in_focus
    async with hand.visit.holding_still(scrolled=attempt.verb == "scroll"):
        taken = await capture(probe, () if is_whole else focus)
        report = await probe.execution(claims_to_measure(base.treatment))
        applied = Applied(**report, code=base.applied.code, shared=base.applied.shared)
        if attempt.verb == "scroll":  # the rest of the screen shows other parts of the page in each arm
            nodes = (*taken.page.nodes, *control.capture.page.nodes)
            focus = {node.key for node in nodes if node.style.get("position") in ("fixed", "sticky")}
        at_rest = {node.key for node in one.stop.first.scene.page.nodes if node.seen}
        if attempt.node and (attempt.verb == "focus" or TO_THE_TOP in attempt.variation.calls):
            focus -= _only_scrolled(one.stop, attempt.node)
        layers = (node for node in taken.page.nodes if node.seen and node.layer == node.index)
        if any(fills_screen(layer) and layer.key not in at_rest for layer in layers):
            focus -= at_rest  # what lies under a dialog is covered on purpose
        if attempt.is_beyond_the_control:  # which so did not show how the page's own parts look in this state
            touched = one.stop.touched
            focus -= {node.key for node in base.page.nodes if node not in touched.within}
            if not base.treatment.is_preview:
                focus -= _drawn_by_the_page(taken, applied) - {node.key for node in base.page.nodes}
        scene = await asyncio.to_thread(
            Scene,
            taken,
            control,
            applied,
            Network(blocked=[*hand.visit.tab.blocked, *(request.url for request in hand.holder.ever_held)]),
            Claims(**report, claimed_before=base[Claims].claimed_before),
            Survey(media=base[Survey].media) if one.is_an_end else Survey(**await probe.survey()),
            State(attempt, None if is_whole else focus, base, lost_at_rest),
            treatment=base.treatment,
        )
        texts = await asyncio.to_thread(lambda: list(filter(scene[State].concerns, scene.suspect_texts)))
        await add_backdrop(probe, taken, texts)
        await add_clicks(probe, taken)
        await add_frames(probe, taken)
        await add_covers(probe, taken, await asyncio.to_thread(words_to_test, scene))
    return scene


def _only_scrolled(stop: Stop, used: Node) -> set[int]:
    """The keys of what lies far from it, where only the scrolling has changed anything. A restyled bar still counts."""
    near, touched = list(used.lineage())[:3][-1], stop.touched.within
    return {node.key for node in stop.scene.nodes if not (near.contains(node) or (node.layer >= 0 and node in touched))}


def _drawn_by_the_page(taken: Capture, applied: Applied) -> set[int]:
    """The keys of what the variation has neither made nor styled."""
    styled = {index for rule in applied.rules for index in rule.nodes}
    nodes = taken.page.nodes
    return {node.key for node in nodes if not any(one.made or one.index in styled for one in node.lineage())}
