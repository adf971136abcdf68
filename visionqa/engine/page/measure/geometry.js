import { latest } from "./latest.js";

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Sides */
/** Left, top, right and bottom on the page. @typedef {number[]} Edges */

export const NO_CLIP = [-1e6, -1e6, 1e6, 1e6];

/** @param {number} value */
export const round = (value) => Math.round(value * 10) / 10;

/** @param {Edges} a @param {Edges} b */
export const meet = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];

/** @param {Sides} rect */
export function edgesOf(rect) {
  const { x, y } = latest.origin;
  return [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y].map(round);
}

/** @param {Sides} rect @param {CSSStyleDeclaration} style @returns {Sides} */
export function contentRect(rect, style) {
  /** @param {"Left" | "Right" | "Top" | "Bottom"} side */
  const edge = (side) => parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`]);
  return {
    left: rect.left + edge("Left"),
    right: rect.right - edge("Right"),
    top: rect.top + edge("Top"),
    bottom: rect.bottom - edge("Bottom"),
  };
}
