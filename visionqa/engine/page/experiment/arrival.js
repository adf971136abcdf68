// Finds the moment on the page's clock at which its content has arrived.
import { clock } from "../clock/timers.js";
import { CONTROLS, descendants, isVisible, OPAQUE, ownText, queryDeep } from "../core/dom.js";
import { nextTask, realNow } from "../core/tasks.js";
import { mutationCount } from "./authorship.js";
import { advance, requestsStarted, SLICE_MS } from "./winding.js";
import { workersStarted } from "./workers.js";

export const STEP_MS = 250;
const MORE_TEXT = 20;

/** @type {{ elements: number, text: number } | null} */
let mostContent = null;
let measuredAtMutation = -1;

export const laidOut = () => descendants().filter((element) => element.checkVisibility());

export function hasGrown() {
  if (mutationCount === measuredAtMutation) return false;
  measuredAtMutation = mutationCount;
  const shown = laidOut();
  const now = { elements: shown.length, text: shown.reduce((sum, element) => sum + ownText(element).length, 0) };
  const most = mostContent ?? now;
  mostContent = { elements: Math.max(most.elements, now.elements), text: Math.max(most.text, now.text) };
  return now.elements > most.elements || now.text > most.text + MORE_TEXT;
}

/** Like `advance`, but it also stops after a step in which the page gained content. @param {number} until */
export async function advanceUntilGrown(until) {
  const started = realNow();
  while (clock.ms < until && realNow() - started < SLICE_MS) {
    const target = Math.min(until, clock.ms + STEP_MS - (clock.ms % STEP_MS));
    const requests = requestsStarted;
    await advance(target);
    if (clock.ms < target || requestsStarted > requests) break;
    if (hasGrown()) return { clockMs: clock.ms, grown: true };
  }
  return { clockMs: clock.ms, grown: false };
}

/** @param {boolean} untilIdle */
export async function progress(untilIdle) {
  document.documentElement?.getBoundingClientRect(); // laying the page out is what requests its fonts and backgrounds
  await workersStarted();
  if (untilIdle && typeof requestIdleCallback === "function")
    await new Promise((idle) => requestIdleCallback(idle, { timeout: 200 }));
  else await nextTask();
}

/** @param {string} selector */
export const shows = (selector) => queryDeep(selector).some(isVisible);

/** @param {Element} element */
const isContent = (element) =>
  OPAQUE.has(element.localName) || element.localName === "img" || ownText(element) || element.matches(CONTROLS);

export const arrival = () => ({
  parsed: document.readyState !== "loading",
  empty: !document.body || !descendants(document.body).some((element) => isContent(element) && isVisible(element)),
  password: shows("input[type=password]"),
});
