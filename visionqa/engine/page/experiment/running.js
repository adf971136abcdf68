// When the variation's code runs.
import { enter } from "./authorship.js";

/** @typedef {(run: () => void, source: string) => void} Schedule */

/** @type {Schedule} */
let schedule = (run) => run();
let source = "";

/** Lets a platform choose when, and how often, the code runs. @param {Schedule} chosen */
export function scheduleCode(chosen) {
  schedule = chosen;
}

/** @param {() => unknown} code the variation's, wrapped in a function */
export function run(code) {
  source = String(code);
  schedule(() => {
    enter();
    code();
  }, source);
}

/**
 * Only the variation's callbacks are answered. The page's own go unanswered in the control, so they must here too.
 * @param {unknown} callback @param {unknown[]} values
 */
export function answerIfOwn(callback, ...values) {
  const isOwn = typeof callback === "function" && source.includes(String(callback));
  if (isOwn) queueMicrotask(() => callback(...values));
  return isOwn;
}
