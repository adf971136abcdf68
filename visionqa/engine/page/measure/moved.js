// Tells whether the page is still the same.
import { descendants } from "../core/dom.js";

const SAME_PX = 0.1; // text that is drawn again can come out a 64th of a pixel wider
/** @type {number[]} */
let places = [];

/** Whether any element that shows has, since this was last asked. */
export function hasMoved() {
  const before = places;
  places = descendants().flatMap((element) => {
    if (!element.checkVisibility({ visibilityProperty: true })) return [];
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height];
  });
  return places.length !== before.length || places.some((value, at) => Math.abs(value - before[at]) > SAME_PX);
}
