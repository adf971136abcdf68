// A crawl leaves the page's timers to real time, and learns which of them are worth waiting for.
import { cancel, takeOverTimers, timers } from "../clock/timers.js";
import { silence, watchListeners } from "../core/listeners.js";
import { watchShadows } from "../core/shadows.js";
import { realNow, realPause } from "../core/tasks.js";
import { answers, sources, statusOfAddress } from "./asking.js";
import { inherit, resume, traceConsequences } from "./consequences.js";
import { backToTop, bringIntoView, fitsPhones, hideSought, onTop, sketch } from "./sketch.js";

/** @import { Timer } from "../clock/timers.js" */

const OUR_INPUT = /^(click|submit|input|change|keydown|keyup|mouse(up|down)|pointer(up|down))$/;
const LONGEST_REACTION_MS = 2500;
const LONGEST_START_MS = 1000;
const QUIET_MS = 30;
const RESTLESS_MS = 500;
const LONGEST_WAIT_MS = 3000;

/** @type {WeakSet<Timer>} set in answer to our input */
const reactions = new WeakSet();
/** @type {WeakSet<Timer>} set as the page loaded */
const starts = new WeakSet();
let inTimeout = false;
let audited = false;
let isSwept = false;

/** A timer set by another is a poll or an animation, and would be waited for without end. @param {Timer} timer */
function noteCause(timer) {
  if (timer.repeats) return;
  inherit(timer);
  if (OUR_INPUT.test(event?.type ?? "")) reactions.add(timer);
  else if (!inTimeout && timer.delay <= LONGEST_START_MS) starts.add(timer);
}

/** @param {Timer} timer @param {() => void} run */
function runTimer(timer, run) {
  inTimeout = !timer.repeats;
  resume(timer);
  try {
    run();
  } finally {
    inTimeout = false;
  }
}

/** @param {Animation} animation */
const endsSoon = (animation) =>
  animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) <= 1000;

/** Resolves once the page has stopped changing, or has shown that it never will. @param {{ firstVisit: boolean }} options */
async function calm({ firstVisit }) {
  /** @param {Timer} timer */
  const isAwaited = (timer) =>
    reactions.has(timer) ? timer.delay <= LONGEST_REACTION_MS : firstVisit && starts.has(timer);
  const started = realNow();
  let [changed, waited] = [started, started];
  const observer = new MutationObserver(() => (changed = realNow()));
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  for (;;) {
    await realPause(10);
    const now = realNow();
    // Skipping to the end of a transition gives the same page sooner.
    // Asking works out the styles, which is wasted on half a document.
    for (const animation of document.readyState === "loading" ? [] : document.getAnimations().filter(endsSoon)) {
      animation.finish();
      changed = now;
    }
    if (document.readyState === "loading" || [...timers.values()].some(isAwaited)) changed = waited = now;
    if (now - changed >= QUIET_MS || now - waited >= RESTLESS_MS || now - started >= LONGEST_WAIT_MS) break;
  }
  observer.disconnect();
}

function dropReactions() {
  for (const [id, timer] of timers) if (reactions.has(timer)) cancel(id);
}

/** @param {boolean} isAudited */
function markAudit(isAudited) {
  audited = isAudited;
}

/** @param {boolean} sweeping */
function markSweep(sweeping) {
  isSwept = sweeping;
}

/** Must run before the page's own scripts. Returns the calls that need it. */
export function watchCrawl() {
  // Outside a sweep, a resize comes from a full-page screenshot. An audit also scrolls.
  silence(["resize"], ({ isTrusted }) => isTrusted && !isSwept);
  silence(["scroll", "scrollend"], ({ isTrusted }) => isTrusted && audited);
  watchListeners();
  watchShadows();
  traceConsequences();
  takeOverTimers({ realUnderMs: Infinity, leastMs: { once: 0, repeating: 0 }, onSet: noteCause, around: runTimer });
  return {
    answers,
    backToTop,
    bringIntoView,
    calm,
    dropReactions,
    fitsPhones,
    hideSought,
    markAudit,
    markSweep,
    onTop,
    sketch,
    sources,
    statusOfAddress,
  };
}
