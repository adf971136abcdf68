// Reaching a control: with the pointer, with the keyboard, and by scrolling.
import { childrenOf, drawnParent, elementAt } from "../core/dom.js";
import { isScrollable } from "../core/scrolling.js";
import { shadowOf } from "../core/shadows.js";
import { control } from "./tree.js";

/** @import { AnyElement } from "../core/dom.js" */

const POINTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];
const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** @param {Element} element @param {number} x @param {number} y in the element's own frame */
function reaches(element, x, y) {
  /** @type {AnyElement | null} */
  let node = elementAt(x, y, shadowOf, element.ownerDocument);
  while (node && node !== element && node.control !== element) node = drawnParent(node);
  return node !== null;
}

/** Where an element's frame lies on the screen. @param {Element} element @returns {number[]} */
function frameOffset(element) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return [0, 0];
  const [[x, y], box] = [frameOffset(frame), frame.getBoundingClientRect()];
  return [x + box.left + frame.clientLeft, y + box.top + frame.clientTop];
}

/** @param {Element} element @param {Element} target the element itself, or something that may stand for it */
function pointOn(element, target) {
  const [shiftX, shiftY] = frameOffset(element);
  for (const box of target.getClientRects()) {
    for (const [across, down] of POINTS) {
      const [x, y] = [box.left + box.width * across, box.top + box.height * down];
      const [screenX, screenY] = [x + shiftX, y + shiftY];
      const onScreen = screenX >= 0 && screenX < innerWidth && screenY >= 0 && screenY < innerHeight;
      if (onScreen && reaches(element, x, y)) return [screenX, screenY];
    }
  }
  return null;
}

/**
 * Scrolls an element into view and returns a point at which a click reaches it, or null if it is covered.
 * @param {AnyElement | undefined} element
 */
export function aimAt(element) {
  if (!element?.isConnected) return null;
  // A styled checkbox is often hidden, and clicked through its label.
  for (const target of [element, ...(element.labels ?? []), ...childrenOf(element)]) {
    for (const block of /** @type {const} */ ([null, "center", "end", "start"])) {
      if (block) target.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      const found = pointOn(element, target);
      if (found) return found;
    }
  }
  return null;
}

/** @param {number} index */
export const aim = (index) => aimAt(control(index));

/** @param {number} index */
export const focusControl = (index) => control(index)?.focus();

function scrollerInTheMiddle() {
  let part = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  while (part && !(part.scrollHeight > part.clientHeight && isScrollable(getComputedStyle(part).overflowY)))
    part = part.parentElement;
  return part ?? document.documentElement;
}

/**
 * Scrolls an element, or else whatever scrolls at the middle of the screen, by most of its size or to its end.
 * @param {{ index: number, direction: keyof typeof DIRECTIONS, far: boolean }} how
 */
export function scrollControl({ index, direction, far }) {
  let part = control(index) ?? scrollerInTheMiddle();
  if (part === part.ownerDocument.documentElement) part = part.ownerDocument.scrollingElement ?? part;
  const [across, down] = DIRECTIONS[direction];
  const [width, height] = far
    ? [part.scrollWidth, part.scrollHeight]
    : [part.clientWidth * 0.8, part.clientHeight * 0.8];
  part.scrollBy({ left: across * width, top: down * height, behavior: "instant" });
}
