// The one clock on which the page's timers and frames run. Experiments, crawls and games each give it their pace.

/**
 * @typedef {object} Timer A frame's callback is one with no delay.
 * @property {Function | string} callback
 * @property {unknown[]} values
 * @property {number} delay
 * @property {boolean} repeats
 * @property {number} due
 * @property {number} own above 0 if a variation's code set it
 * @property {number} [real] the id of the browser's timer that fires it, unless the clock is wound past it first
 *
 * @typedef {object} Pace
 * @property {number} realUnderMs shorter timers also run in real time
 * @property {{ once: number, repeating: number }} leastMs
 * @property {(timer: Timer) => void} [onSet]
 * @property {(timer: Timer, run: () => void) => void} [around]
 */

/** While it is `frozen`, nothing runs in real time. */
export const clock = { ms: 0, frozen: false };
/** @type {Map<number, Timer>} */
export const timers = new Map();
/** @type {Map<number, Timer>} */
export const frames = new Map();
let lastId = 0;
/** @type {Pace} */
let pace;

/** @param {Timer["callback"]} callback @param {unknown[]} values */
function timerFor(callback, delay = 0, values = [], repeats = false) {
  const timer = { callback, values, repeats, delay: Math.max(0, +delay || 0), due: 0, own: 0 };
  pace.onSet?.(timer);
  return timer;
}

/** @param {number} id @param {Timer} timer */
function arm(id, timer) {
  timer.due = clock.ms + Math.max(timer.delay, timer.repeats ? pace.leastMs.repeating : pace.leastMs.once);
  if (timer.delay < pace.realUnderMs) timer.real = setTimeout(() => clock.frozen || fire(id), timer.delay);
  timers.set(id, timer);
  return id;
}

/** @param {Timer["callback"]} callback @param {number} [delay] @param {unknown[]} [values] @param {boolean} [repeats] */
export const schedule = (callback, delay, values, repeats) => arm(++lastId, timerFor(callback, delay, values, repeats));

/** @param {unknown} id */
export function cancel(id) {
  clearTimeout(timers.get(Number(id))?.real);
  timers.delete(Number(id));
}

/** @param {Timer} timer */
function call(timer) {
  const { callback, values } = timer;
  // biome-ignore lint/security/noGlobalEval: a timer may be given its code as text
  const run = () => (typeof callback === "function" ? Reflect.apply(callback, window, values) : window.eval(callback));
  try {
    if (pace.around) pace.around(timer, run);
    else run();
  } catch (error) {
    reportError(error);
  }
}

/** @param {number} id */
export function fire(id) {
  const timer = timers.get(id);
  if (!timer) return;
  cancel(id);
  if (timer.repeats) arm(id, timer);
  call(timer);
}

/** Winds the clock to the next timer that is due by `until` and fires it, if there is one. @param {number} until */
export function fireNext(until) {
  let [next, due] = [0, Infinity];
  for (const [id, timer] of timers) if (timer.due < due) [next, due] = [id, timer.due];
  if (due > until) return false;
  clock.ms = Math.max(clock.ms, due);
  fire(next);
  return true;
}

/** Returns whether it was still waiting. @param {number} id @param {number} time */
export function runFrame(id, time) {
  const frame = frames.get(id);
  frames.delete(id);
  if (frame) call({ ...frame, values: [time] });
  return Boolean(frame);
}

/** @param {Pace} wanted */
export function takeOverTimers(wanted) {
  pace = wanted;
  /** @param {boolean} repeats @returns {typeof setTimeout} */
  const scheduler =
    (repeats) =>
    (callback, delay, ...values) =>
      schedule(callback, delay, values, repeats);
  Object.assign(window, {
    setTimeout: scheduler(false),
    setInterval: scheduler(true),
    clearTimeout: cancel,
    clearInterval: cancel,
  });
}

/** @param {() => number} [realFrameTime] with it, frames also run in real time */
export function takeOverFrames(realFrameTime) {
  /** @param {FrameRequestCallback} callback */
  window.requestAnimationFrame = (callback) => {
    const id = ++lastId;
    frames.set(id, timerFor(callback));
    if (realFrameTime) requestAnimationFrame(() => clock.frozen || runFrame(id, realFrameTime()));
    return id;
  };
  /** @param {number} id */
  window.cancelAnimationFrame = (id) => void frames.delete(id);
}
