/** @param {Element} scroller @param {number} left @param {number} top */
export const jump = (scroller, left, top) => scroller.scrollTo({ left, top, behavior: "instant" });
/** @param {string} overflow */
export const isScrollable = (overflow) => overflow === "auto" || overflow === "scroll";
export const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** The element whose `overflow` the browser applies to the viewport. */
export function viewportOwner() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" && document.body ? document.body : root;
}
