// The one patch that learns who listens for what.
import { wrap } from "./patch.js";

export const PRESSES = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart", "touchend"];
export const INPUTS = [...PRESSES, "submit", "change", "input"];

// What is heard is kept on the target, where the runtime of another frame can read it.
const HEARD = Symbol.for("visionqa listeners");

/** @param {EventTarget} target @returns {Set<string> | undefined} */
const heardBy = (target) => Reflect.get(target, HEARD);

/** @param {EventTarget} target @param {string[]} types some of `INPUTS` */
export function listensFor(target, types) {
  const heard = heardBy(target);
  return heard !== undefined && types.some((type) => heard.has(type));
}

/** @param {(target: EventTarget, type: string) => void} [onListen] */
export function watchListeners(onListen) {
  wrap(EventTarget.prototype, "addEventListener", (self, run, [type]) => {
    const target = self ?? window;
    if (INPUTS.includes(type))
      Reflect.defineProperty(target, HEARD, { value: (heardBy(target) ?? new Set()).add(type) });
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
