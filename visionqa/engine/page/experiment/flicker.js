// For `inject: start`: times how long the original was painted before the variation replaced it.
import { clock } from "../clock/timers.js";
import { descendants, drawnParent, elementOf, isElement, isVisible } from "../core/dom.js";
import { nextFrame } from "../core/tasks.js";
import { watched } from "../core/watched.js";
import { tagged } from "../measure/identity.js";
import { still } from "../measure/steady.js";
import { TELLING_ATTRIBUTES } from "./undone.js";

const LONGEST_FRAME_MS = 34; // a slow machine is not the variation's flicker

/** @type {{ element: Element, ms: number } | null} */
export let flicker = null;
let paintedMs = 0;
let layoutShift = 0;
/** @type {PerformanceObserver | undefined} */
let shifts;
const arrivedAt = new WeakMap();
const timed = new WeakSet();
const shownMs = () => paintedMs + (paintedMs ? clock.ms : 0);

/** @param {HTMLElement} node */
export function notePageAddition(node) {
  for (const element of descendants(node)) {
    if (watched.made.has(element) || arrivedAt.has(element)) continue;
    arrivedAt.set(element, shownMs());
    tagged.add(element);
  }
}

/** @param {MutationRecord} record */
export function timeOwnWrite(record) {
  const element = elementOf(record.target);
  if (!element || !arrivedAt.has(element) || timed.has(element)) return;
  if (record.attributeName && !TELLING_ATTRIBUTES.has(record.attributeName)) return;
  const added = [...record.addedNodes].filter(isElement);
  const subject = added[0] ?? element;
  // A pop-up that comes late replaces nothing, and neither does something out of sight.
  if (
    added.length &&
    !record.removedNodes.length &&
    added.every((node) => !node.checkVisibility() || /fixed|absolute/.test(getComputedStyle(node).position))
  )
    return;
  timed.add(element);
  const ms = shownMs() - arrivedAt.get(element);
  const onScreen = subject.getBoundingClientRect().top < innerHeight && isVisible(drawnParent(subject) ?? subject);
  if (onScreen && !element.matches("html,body[style]") && ms > (flicker?.ms ?? 0)) flicker = { element: subject, ms };
}

export function watchPainting() {
  /** @type {number | null} */
  let last = null;
  /** @param {number} now */
  const count = (now) => {
    paintedMs += last === null ? 0.01 : Math.min(now - last, LONGEST_FRAME_MS);
    last = now;
    if (!still) requestAnimationFrame(count);
  };
  requestAnimationFrame(count);
  shifts = new PerformanceObserver((list) => addShifts(list.getEntries()));
  shifts.observe({ type: "layout-shift", buffered: true });
}

/** @param {PerformanceEntryList} entries */
function addShifts(entries) {
  for (const entry of entries) if (!still) layoutShift += Reflect.get(entry, "value");
}

/** Waits for a frame, and returns the layout shift so far. */
export async function painted() {
  await nextFrame();
  addShifts(shifts?.takeRecords() ?? []); // a busy browser has not delivered them yet
  return layoutShift;
}
