// Holds the page still and lays all of it out, so that the snapshot and both screenshots show one and the same thing.
import { childrenOf, descendants, drawnParent, is, openRoots } from "../core/dom.js";
import { silence } from "../core/listeners.js";
import { isScrollable, isScrollHeld, jump, pageScroller, viewportOwner } from "../core/scrolling.js";
import { adoptEverywhere } from "../core/sheets.js";
import { nextFrame } from "../core/tasks.js";
import { watched } from "../core/watched.js";
import { attributeHash } from "./identity.js";
import { latest } from "./latest.js";

const STILL =
  "*,*::before,*::after{transition:none!important;caret-color:transparent!important;scroll-snap-type:none!important}";
const STIRRED =
  "resize scroll scrollend mouseout mouseleave mouseover mouseenter mousemove pointerout pointerleave pointerover";

const MOST_CHAINED = 4;

export let still = false;
/** @type {HTMLElement | null} */
export let unrolled = null;
/** @type {Map<HTMLElement, { css: string, attributes: number, position: string }>} each as it was before we styled it */
export const forced = new Map();
/** @type {(() => void)[]} */
const undoSteadying = [];
/** @type {(() => void) | null} */
let showText = null;

/** A full-page screenshot fires `resize`, and measuring scrolls. The page must not react to either. */
export const keepQuietWhileStill = () => silence(STIRRED.split(" "), () => still);

let owesEvents = false;

export function finishAnimations() {
  for (const animation of openRoots().flatMap((root) => root.getAnimations())) {
    owesEvents ||= animation.playState === "running";
    const ends =
      animation.timeline === document.timeline && Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playbackRate) animation.finish();
    else animation.cancel();
  }
}

/** The page hears of an animation's end in the next frame, and may then begin another. */
export async function finishAnimationChains() {
  finishAnimations();
  for (let link = 0; owesEvents && link < MOST_CHAINED; link++) {
    owesEvents = false;
    await nextFrame();
    finishAnimations();
  }
}

/** In an app shell the document stays put and one large element scrolls. @returns {HTMLElement | null} */
export function mainScroller() {
  const owner = viewportOwner();
  if (pageScroller().scrollHeight > innerHeight + 20 && getComputedStyle(owner).overflowY !== "hidden") return null;
  const scrollers = descendants().filter(
    (element) =>
      element !== owner &&
      element !== document.documentElement &&
      element.clientHeight > innerHeight * 0.4 &&
      element.clientWidth > innerWidth * 0.4 &&
      element.scrollHeight > element.clientHeight + 2 &&
      isScrollable(getComputedStyle(element).overflowY) &&
      !watched.made.has(element),
  );
  return scrollers.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? null;
}

/** @param {HTMLElement} element @param {Record<string, string>} styles */
function force(element, styles) {
  if (!forced.has(element))
    forced.set(element, {
      css: element.style.cssText,
      attributes: attributeHash(element),
      position: getComputedStyle(element).position,
    });
  for (const [property, value] of Object.entries(styles)) element.style.setProperty(property, value, "important");
}

/** Makes the scroller, and all around it, as tall as its content. @param {HTMLElement} scroller */
function unroll(scroller) {
  const { scrollLeft, scrollTop } = scroller;
  undoSteadying.push(() => jump(scroller, scrollLeft, scrollTop));
  jump(scroller, 0, 0);
  const extra = scroller.scrollHeight - scroller.clientHeight;
  const plan = childrenOf(scroller).map((element) => ({ element, height: element.offsetHeight, growth: 0 }));
  for (let /** @type {HTMLElement | null} */ element = scroller; element; element = drawnParent(element))
    plan.push({ element, height: element.offsetHeight, growth: extra });
  for (const { element, height, growth } of plan) {
    const size = `${height + growth}px`;
    if (height || growth)
      force(element, { "box-sizing": "border-box", height: size, "min-height": size, "max-height": size });
    if (growth && getComputedStyle(element).position === "fixed") force(element, { position: "absolute" });
  }
}

/** @param {{ ignore: string[] }} options */
export function steady({ ignore }) {
  still = true;
  const unseen = ignore.map((selector) => `${selector},:is(${selector}) *{visibility:hidden!important}`);
  undoSteadying.push(adoptEverywhere(STILL + unseen.join("")));
  finishAnimations();
  getSelection()?.removeAllRanges();
  const [left, top] = [scrollX, scrollY];
  undoSteadying.push(() => jump(pageScroller(), left, top));
  jump(pageScroller(), 0, 0);
  for (const element of descendants()) {
    const style = getComputedStyle(element);
    // Picturing the whole page lays it out anew, which can scroll a box. Charts learn their size from such boxes.
    const { scrollLeft, scrollTop } = element;
    if (scrollLeft || scrollTop) undoSteadying.push(() => jump(element, scrollLeft, scrollTop));
    if (style.contentVisibility === "auto") force(element, { "content-visibility": "visible" });
    if (style.backgroundAttachment.includes("fixed")) force(element, { "background-attachment": "scroll" });
    if (is(element, "video") && !element.paused) {
      element.pause();
      undoSteadying.push(() => element.play().catch(() => {}));
    }
  }
  unrolled = isScrollHeld ? null : mainScroller();
  if (unrolled) unroll(unrolled);
}

export function unsteady() {
  still = false;
  for (const [element, { css }] of forced) element.style.cssText = css;
  // With transitions back on, each element whose text was hidden would begin one.
  if (showText) {
    showText();
    showText = null;
    document.getAnimations(); // which brings all styles up to date
  }
  for (const undo of undoSteadying.splice(0)) undo();
  forced.clear();
}

/** Takes the glyphs off the page, to show what lies behind them. Borders and icons keep their `currentColor`. */
export function hideText() {
  const glyphs = "*,*::before,*::after,*::placeholder,*::first-letter,*::first-line";
  const unseen = ["-webkit-text-fill-color", "-webkit-text-stroke-color", "text-decoration-color"].map(
    (name) => `${name}:transparent!important`,
  );
  showText ??= adoptEverywhere(`@layer visionqa{${glyphs}{${unseen.join(";")}}}`);
  for (const element of latest.paintedIntoText) force(element, { background: "none" });
}
