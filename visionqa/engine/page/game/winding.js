// Owns a game's time and chance. Nothing moves until `advance` is called, so two loads that get the same input show the
// same pictures, however busy the machine is.
import { random, reseed, takeOverChance } from "../clock/chance.js";
import { takeOverDate } from "../clock/date.js";
import {
  cancel,
  clock,
  fireNext,
  frames,
  runFrame,
  schedule,
  takeOverFrames,
  takeOverTimers,
} from "../clock/timers.js";
import { nextTask, realNow, realPause } from "../core/tasks.js";
import { underWay } from "./holding.js";
import { frame } from "./painting.js";
import { roots } from "./roots.js";

const FRAME_MS = 1000 / 60;
const SLICE_MS = 500; // real time after which `advance` reports back, to show that the page is alive
const FRAMES_A_TASK = 6; // between tasks the browser may paint, which is slow

let callbacksRun = 0;
let readings = 0;

/** A hidden frame is never painted. */
const realFrame = () => Promise.race([new Promise((done) => requestAnimationFrame(done)), realPause(250)]);

/** @param {object | undefined} owner @param {string} name @param {() => number} get */
const answer = (owner, name, get) => owner && Object.defineProperty(owner, name, { get, configurable: true });

function takeOverCrypto() {
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) bytes[index] = random() * 256;
    return array;
  };
  const randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(random() * 16).toString(16));
  if (isSecureContext) Object.assign(crypto, { randomUUID });
}

/** @param {number} date */
export function takeOverClock(date) {
  takeOverChance(0);
  takeOverCrypto();
  // A clock that stood quite still would hang a loop that works "for 5 ms", so a great many readings move it on.
  takeOverDate(date, () => clock.ms + Math.floor(++readings / 5000));
  answer(Event.prototype, "timeStamp", () => clock.ms);
  answer(AnimationTimeline.prototype, "currentTime", () => clock.ms);
  answer(window.BaseAudioContext?.prototype, "currentTime", () => clock.ms / 1000);
  takeOverTimers({
    realUnderMs: 0,
    leastMs: { once: 1, repeating: 4 },
    around(_, run) {
      callbacksRun++;
      run();
    },
  });
  takeOverFrames();
  window.requestIdleCallback = (callback) =>
    schedule(callback, FRAME_MS, [{ didTimeout: false, timeRemaining: () => 10 }]);
  Object.assign(window, {
    cancelIdleCallback: cancel,
    webkitRequestAnimationFrame: window.requestAnimationFrame,
    webkitCancelAnimationFrame: window.cancelAnimationFrame,
  });
}

/** The browser's own timeline is stopped from outside. Returns whether an animation ended. @param {number} ms */
function windAnimations(ms) {
  const running = roots
    .flatMap((root) => root.getAnimations())
    .filter(({ playState, timeline }) => playState === "running" && timeline instanceof DocumentTimeline);
  for (const animation of running) animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
  return running.some(({ playState }) => playState === "finished");
}

/** What awaited one callback goes on before the next. */
const letPromisesRun = () => Promise.resolve().then();

/** @param {number} ms */
async function playFrame(ms) {
  const until = clock.ms + ms;
  // Each frame has a seed of its own, so that a spark that an input sets off does not change all later chance.
  reseed(Math.imul(++frame.number, 0x9e3779b1));
  readings = 0;
  while (fireNext(until)) await letPromisesRun();
  clock.ms = until;
  for (const id of [...frames.keys()]) if (runFrame(id, clock.ms)) await letPromisesRun();
  return windAnimations(ms);
}

/**
 * Runs up to `count` frames, and returns how many are left. If `shown`, a picture may be taken of the last.
 * @param {{ count: number, shown: boolean }} stretch
 */
export async function advance({ count, shown }) {
  const started = realNow();
  while (count > 0 && realNow() - started < SLICE_MS) {
    await nextTask();
    if (underWay.size) {
      await Promise.race([Promise.all(underWay), realPause(SLICE_MS)]);
      continue;
    }
    let animationEnded;
    do {
      frame.unseen = --count > 0 || !shown;
      animationEnded = await playFrame(FRAME_MS);
    } while (count % FRAMES_A_TASK && !animationEnded && !underWay.size);
    frame.unseen = false;
    if (animationEnded) await realFrame(); // which sends its events
  }
  await nextTask();
  return count;
}

/** Lets the page run in real time, and returns in how many frames a second it did something. @param {number} ms */
export async function frameRate(ms) {
  await realFrame();
  const started = realNow();
  let busyFrames = 0;
  for (let last = started; last - started < ms; ) {
    await realFrame();
    const [now, before] = [realNow(), callbacksRun];
    await playFrame(now - last);
    if (callbacksRun > before) busyFrames++;
    last = now;
  }
  return (busyFrames * 1000) / (realNow() - started);
}
