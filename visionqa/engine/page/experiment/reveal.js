// Scrolls through the page as a visitor would, so that lazy images load and scroll-in animations play.
import { fire, timers } from "../clock/timers.js";
import { isVisible, queryDeep } from "../core/dom.js";
import { jump, pageScroller } from "../core/scrolling.js";
import { nextFrame, nextTask } from "../core/tasks.js";
import { watched } from "../core/watched.js";
import { finishAnimations, mainScroller, still } from "../measure/steady.js";
import { actingAs, listensToScroll, madeRoots, ownDepth } from "./authorship.js";
import { hideConsentDialogs } from "./consent.js";
import { runFrames, SHORT_MS } from "./winding.js";

const MOST_STOPS = 80;
/** @type {Set<Element>} */
const awaitingView = new Set();

class RevealingObserver extends IntersectionObserver {
  /** @param {IntersectionObserverCallback} callback @param {IntersectionObserverInit} [options] */
  constructor(callback, options) {
    const own = ownDepth > 0;
    const revealed = new WeakSet();
    super((entries, observer) => {
      // What the page has revealed stays revealed, so that one screenshot can show all of it.
      const kept = entries.filter((entry) => own || entry.isIntersecting || !revealed.has(entry.target));
      for (const entry of kept) {
        if (!entry.isIntersecting) continue;
        revealed.add(entry.target);
        if (!own) awaitingView.delete(entry.target);
      }
      if (kept.length && !still) actingAs(Number(own), () => Reflect.apply(callback, observer, [kept, observer]));
    }, options);
  }

  /** @param {Element} target */
  observe(target) {
    awaitingView.add(target);
    super.observe(target);
  }
}

export function watchReveals() {
  window.IntersectionObserver = Object.defineProperty(RevealingObserver, "name", { value: "IntersectionObserver" });
}

function noteSeenOnScroll() {
  if (madeRoots.size) finishAnimations();
  for (const root of madeRoots) {
    const { top, bottom } = root.getBoundingClientRect();
    if (isVisible(root) && bottom > 0 && top < innerHeight) watched.seenOnScroll.add(root);
  }
}

/** @param {Element} scroller @param {number} top @param {boolean} needsFrame */
async function visit(scroller, top, needsFrame) {
  jump(scroller, scroller.scrollLeft, top);
  if (needsFrame) {
    await nextFrame();
    await nextTask();
  } else {
    // Painting every screenful is the slow part, and scroll listeners do not need it.
    const isPage = scroller === pageScroller();
    (isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
    runFrames();
  }
  for (const [id, timer] of [...timers]) if (!timer.repeats && timer.delay < SHORT_MS) fire(id);
  noteSeenOnScroll();
}

async function reveal() {
  for (const element of queryDeep("[loading=lazy]")) Object.assign(element, { loading: "eager" });
  if (!listensToScroll && !window.onscroll && !awaitingView.size) return;
  const scroller = mainScroller() ?? pageScroller();
  const end = scroller.scrollHeight - scroller.clientHeight;
  const step = Math.max(scroller.clientHeight * 0.8, end / MOST_STOPS);
  const targets = [...awaitingView].filter((target) => target.isConnected && target.checkVisibility());
  const tops = targets.map((target) => target.getBoundingClientRect().top + scroller.scrollTop);
  const own = madeRoots.size > 0 && targets.length > 0;
  let painted = false;
  for (let top = step; top < end + step; top += step) {
    const needsFrame = own || tops.some((y) => y > top - step / 4 && y < top + scroller.clientHeight);
    await visit(scroller, top, needsFrame);
    painted ||= needsFrame;
  }
  await visit(scroller, 0, painted || targets.length > 0);
  awaitingView.clear();
}

/** @param {number} top */
export const scrollTo = (top) => visit(mainScroller() ?? pageScroller(), top, true);

/** @param {{ consent: boolean }} options */
export async function tidy({ consent }) {
  if (consent) hideConsentDialogs();
  await reveal();
}
