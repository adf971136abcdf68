// An experiment winds the page's clock, so both arms see the same moments, and seconds pass in milliseconds.
import { takeOverDate } from "../clock/date.js";
import { clock, fire, fireNext, frames, runFrame, takeOverFrames, takeOverTimers, timers } from "../clock/timers.js";
import { isVisible } from "../core/dom.js";
import { wrap } from "../core/patch.js";
import { nextTask, realNow } from "../core/tasks.js";
import { finishAnimationChains, finishAnimations, unsteady } from "../measure/steady.js";
import { actingAs, madeRoots, ownDepth } from "./authorship.js";

/** @import { Timer } from "../clock/timers.js" */

export const SHORT_MS = 200; // shorter timers also run in real time, since loading often waits on them
export const SLICE_MS = 300; // real time after which `advance` reports back, to show that the page is alive
const MOST_OWN_FRAMES = 20;
const LATEST_OWN_MS = 60_000;

export let requestsStarted = 0;
/** @type {number | null} the delay of the variation's timer that took all of its elements out of sight */
export let vanishedAtMs = null;
let holdOwnFromMs = Infinity;
let pausedAt = 0;
let pausedMs = 0;

/** A date that stood still would keep pollers from timing out. */
const pageNow = () => realNow() - pausedMs + clock.ms;

/** The variation's timers of this length or more do not fire. @param {number} ms */
export function holdOwnTimers(ms) {
  holdOwnFromMs = ms;
}

/** @param {Timer} timer @param {() => void} run */
function runAsItsAuthor({ own, delay, repeats }, run) {
  const mayHide = own && delay >= SHORT_MS && !repeats;
  if (mayHide && delay >= holdOwnFromMs) return;
  const wasShown = mayHide && [...madeRoots].some(isVisible);
  try {
    actingAs(own, run);
  } finally {
    if (wasShown) finishAnimations();
    if (wasShown && ![...madeRoots].some(isVisible)) vanishedAtMs ??= delay;
  }
}

/** @param {number} date */
export function takeOverClock(date) {
  takeOverDate(date, pageNow);
  takeOverTimers({
    realUnderMs: SHORT_MS,
    leastMs: { once: 4, repeating: 10 },
    onSet: (timer) => (timer.own = ownDepth),
    around: runAsItsAuthor,
  });
  takeOverFrames(pageNow);
  /** @param {unknown} _ @param {() => unknown} run */
  const counted = (_, run) => {
    requestsStarted++;
    return run();
  };
  wrap(window, "fetch", counted);
  wrap(XMLHttpRequest.prototype, "send", counted);
}

export function runFrames() {
  for (const id of [...frames.keys()]) runFrame(id, pageNow());
}

/**
 * Winds the clock towards `until`. Stops early at a new request, so that its time-out does not overtake its answer.
 * @param {number} until
 */
export async function advance(until) {
  const started = realNow();
  const requests = requestsStarted;
  while (fireNext(until)) {
    await nextTask();
    if (requestsStarted > requests || realNow() - started > SLICE_MS) return clock.ms;
  }
  clock.ms = Math.max(clock.ms, until);
  let rounds = 0;
  do {
    runFrames();
    await nextTask();
  } while (++rounds < MOST_OWN_FRAMES && [...frames.values()].some((frame) => frame.own));
  return clock.ms;
}

/** Runs what the variation has put off for longer than we wind the page's clock, such as a pop-up after ten seconds. */
export async function runOwnTimeouts() {
  for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
    if (!timers.has(id) || !timer.own || timer.repeats || timer.delay > LATEST_OWN_MS) continue;
    fire(id);
    await nextTask();
  }
}

export function thaw() {
  unsteady();
  clock.frozen = false;
  runFrames();
}

export function freeze() {
  clock.frozen = true;
  return finishAnimationChains();
}

export function pause() {
  clock.frozen = true;
  pausedAt = realNow();
}

/** For the page, no time has passed since `pause`. */
export function resume() {
  pausedMs += realNow() - pausedAt;
  clock.frozen = false;
  runFrames();
}
