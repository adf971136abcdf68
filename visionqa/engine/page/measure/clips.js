import { isScrollable, viewportOwner } from "../core/scrolling.js";
import { NO_CLIP, round } from "./geometry.js";
import { latest } from "./latest.js";

/**
 * @import { Edges } from "./geometry.js"
 * @import { Styles } from "./styles.js"
 *
 * @typedef {object} Clips The numbers are elements' indexes, or -1.
 * @property {Edges} clip what a user could scroll to
 * @property {Edges} window what shows now
 * @property {number} clipper
 * @property {number} scroller
 * @property {number} layer
 */

/** @type {Clips} */
export const UNCLIPPED = { clip: NO_CLIP, window: NO_CLIP, clipper: -1, scroller: -1, layer: -1 };

/**
 * @param {HTMLElement} element @param {Styles} styles @param {DOMRect} rect @param {number} index
 * @param {Clips} own those of the element itself @returns {Clips}
 */
export function clipsInside(element, styles, rect, index, own) {
  const clipsOverflow =
    element !== viewportOwner() &&
    element !== document.documentElement &&
    !/^(inline|contents|table-row)/.test(styles.display.replace("inline-", ""));
  if (!clipsOverflow || (styles["overflow-x"] === "visible" && styles["overflow-y"] === "visible")) return own;
  const left = rect.left + latest.origin.x + element.clientLeft;
  const top = rect.top + latest.origin.y + element.clientTop;
  const scale = element.offsetWidth ? rect.width / element.offsetWidth : 1;
  const inner = [left, top, left + element.clientWidth * scale, top + element.clientHeight * scale].map(round);
  const clip = [...own.clip];
  const window = [...own.window];
  let { clipper, scroller } = own;
  ["overflow-x", "overflow-y"].forEach((property, axis) => {
    if (styles[property] === "visible") return;
    window[axis] = Math.max(window[axis], inner[axis]);
    window[axis + 2] = Math.min(window[axis + 2], inner[axis + 2]);
    const extra = axis ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
    const [from, to] = [Math.max(clip[axis], inner[axis]), Math.min(clip[axis + 2], inner[axis + 2])];
    const scrolls = isScrollable(styles[property]) && extra > 1 && to - from > 2;
    if (scrolls) [clip[axis], clip[axis + 2], scroller] = [NO_CLIP[0], NO_CLIP[2], index];
    else [clip[axis], clip[axis + 2], clipper] = [from, to, index];
  });
  return { ...own, clip, window, clipper, scroller };
}
