/** While it is, the page is measured where it stands, from the corner of the screen. */
export let isScrollHeld = false;

/** @param {boolean} held */
export function holdScroll(held) {
  isScrollHeld = held;
}

/** @param {Element} scroller @param {number} left @param {number} top */
export const jump = (scroller, left, top) => isScrollHeld || scroller.scrollTo({ left, top, behavior: "instant" });
/** @param {string} overflow */
export const isScrollable = (overflow) => overflow === "auto" || overflow === "scroll";
export const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** The element whose `overflow` the browser applies to the viewport. */
export function viewportOwner() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" && document.body ? document.body : root;
}
