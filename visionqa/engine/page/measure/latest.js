// The latest snapshot's elements. Later calls name an element by its index here.
import { drawnParent } from "../core/dom.js";

export const latest = {
  /** @type {HTMLElement[]} */
  elements: [],
  /** @type {Map<Node | null | undefined, number>} */
  indexes: new Map(),
  /** @type {HTMLElement[]} those whose background is clipped to their text */
  paintedIntoText: [],
  /** Where the screen's corner lies on the page. */
  origin: { x: 0, y: 0 },
};

/** @param {Node | null | undefined} node */
export function nearestIndex(node) {
  while (node && !latest.indexes.has(node)) node = drawnParent(node);
  return latest.indexes.get(node) ?? -1;
}

/** @param {Iterable<Node>} nodes */
export const indexesOf = (nodes) => [...nodes].flatMap((node) => latest.indexes.get(node) ?? []);
