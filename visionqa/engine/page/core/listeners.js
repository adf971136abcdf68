// The one patch that learns who listens for what.
import { wrap } from "./patch.js";

export const PRESSES = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"];
export const INPUTS = [...PRESSES, "submit", "change", "input"];

/** @type {WeakMap<EventTarget, Set<string>>} */
const heard = new WeakMap();

/** @param {EventTarget} target @param {string[]} types some of `INPUTS` */
export const listensFor = (target, types) => heard.has(target) && types.some((type) => heard.get(target)?.has(type));

/** @param {(target: EventTarget, type: string) => void} [onListen] */
export function watchListeners(onListen) {
  wrap(EventTarget.prototype, "addEventListener", (self, run, [type]) => {
    const target = self ?? window;
    if (INPUTS.includes(type)) heard.set(target, (heard.get(target) ?? new Set()).add(type));
    onListen?.(target, type);
    return run();
  });
}

/**
 * Keeps events from the page. It works for listeners that are added later.
 * @param {string[]} types @param {(event: Event) => boolean} when
 */
export function silence(types, when) {
  for (const type of types)
    window.addEventListener(type, (event) => when(event) && event.stopImmediatePropagation(), true);
}
