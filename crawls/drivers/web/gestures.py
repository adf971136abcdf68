"""Does to a page what a person's hands would."""

import asyncio

from crawls.drivers.web.page import call, index_of
from visionqa.engine.browser.interface import Page
from visionqa.engine.controls.actions import Action, Point, Verb
from visionqa.engine.errors import Declined

LONG_PRESS_SECONDS = 0.8
DRAG_STEPS = 8


async def make(page: Page, action: Action) -> None:
    if action.verb is Verb.WAIT:
        await asyncio.sleep(action.seconds)
    elif action.verb is Verb.SCROLL:
        index = index_of(action.element) if action.element else -1
        await call(page, "scrollControl", {"index": index, "direction": action.direction, "far": action.far})
    elif action.verb is Verb.KEY:
        if action.element:
            await call(page, "focusControl", index_of(action.element))
        await page.hands.press(action.text, action.seconds)
    elif action.verb in (Verb.TYPE, Verb.SELECT):
        await page.hands.fill(f"__visionqa.control({index_of(action.element) if action.element else -1})", action.text)
    elif action.verb is Verb.SWIPE and action.to:
        await page.hands.move(*await _point(page, action))
        await page.hands.button(down=True)
        await page.hands.move(*action.to, steps=DRAG_STEPS)
        await page.hands.button(down=False)
    else:
        held = action.seconds or (LONG_PRESS_SECONDS if action.verb is Verb.LONG_PRESS else 0)
        await page.hands.click(*await _point(page, action), held)


async def _point(page: Page, action: Action) -> Point:
    if action.point:
        return action.point
    point = await call(page, "aim", index_of(action.element)) if action.element else None
    if not point:
        raise Declined("it is covered, or no longer on the page")
    return point[0], point[1]
