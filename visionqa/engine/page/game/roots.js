import { query } from "../core/dom.js";

/** @type {(Document | ShadowRoot)[]} closed ones too */
export const roots = [document];

/** @param {string} selector */
export const all = (selector) => roots.flatMap((root) => query(selector, root));
/** @param {DOMRect} box */
export const boxOf = ({ x, y, width, height }) => [x, y, width, height];
/** @param {Element} element */
export const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
/** @param {DOMRect} box */
export const inView = (box) =>
  box.width > 1 && box.height > 1 && box.bottom > 0 && box.right > 0 && box.y < innerHeight && box.x < innerWidth;
